"""Which reader a name calls for, and what the name itself says."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np

from ..core.types import Array, WfmError
from ..core.units import parse_hertz
from ..core.windows import Segment, checked_rate
from . import sigmf_files
from .binary import Binary, checked_channel, file_opener
from .recording import PIECE, Capture, Recording

_TYPES = {
    "<f4": "cf32 fc32 cfile complex",
    "<f8": "cf64 fc64",
    "<i2": "cs16 sc16 ci16 complex32s",
    "<u2": "cu16 complex32u",
    "i1": "cs8 sc8 ci8 complex16s",
    "u1": "cu8 complex16u",
}
RAW_FORMATS = {name: np.dtype(component) for component, names in _TYPES.items() for name in names.split()}
ENDINGS = (sigmf_files.META, *sigmf_files.ARCHIVES, ".wav", ".npy", *(f".{name}" for name in RAW_FORMATS))
_GQRX = re.compile(r"gqrx_\d{8}_\d{6}_(\d+)_(\d+)_fc")
_RTL_433 = re.compile(r"(?:^|_)(\d+(?:\.\d+)?[MG])(?:Hz)?_(\d+(?:\.\d+)?[kM])(?:sps)?(?:$|_)")


def open_recording(
    path: str | os.PathLike[str],
    format: str | None = None,
    rate: float | None = None,
    frequency: float | None = None,
    channel: int | None = None,
) -> Recording:
    """`-` is standard input. `format` is for files whose name does not tell their sample type."""
    name = os.fspath(path)
    recording = _open(name, format and format.lower().removesuffix("_le"), channel)
    if not recording.count and recording.captures[0].count is not None:
        raise WfmError("it holds no samples")
    return recording.tuned(checked_rate(rate), frequency)


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Put a file's name in front of any error about it."""
    try:
        yield
    except WfmError as error:
        raise WfmError(f"{os.fspath(path)}: {error}") from None


def is_recording(path: Path) -> bool:
    """Whether a file's name marks it as a recording. A SigMF pair counts once."""
    return not path.name.startswith(".") and (path.name.lower().endswith(ENDINGS) or bool(_GQRX.match(path.name)))


def _open(name: str, format: str | None, channel: int | None) -> Recording:
    path = Path(name)
    if name != "-" and (meta := sigmf_files.meta_path(path)):
        return sigmf_files.open_pair(name, meta, channel)
    if name != "-" and not path.exists() and Path(f"{name}.sigmf").is_file():
        path = Path(f"{name}.sigmf")
    if path.name.lower().endswith(sigmf_files.ARCHIVES):
        return sigmf_files.open_archive(name, path, channel)
    size = None if name == "-" or path.is_fifo() else path.stat().st_size
    if path.is_dir():
        raise WfmError("it is a folder; name the recordings in it")
    if size == 0:
        raise WfmError("it is empty")
    checked_channel(channel, 1)
    ending, segment = path.suffix.lower()[1:], _named_segment(path.stem)
    if ending == "wav":
        return Recording(name, [_wav(path, segment)])
    if ending == "npy":
        return Recording(name, [_npy(path, segment)])
    format = format or (
        "cf32" if _GQRX.match(path.name) and ending == "raw" else ending if ending in RAW_FORMATS else None
    )
    if format not in RAW_FORMATS:
        problem = f"{format!r} is not a sample type" if format else "its name does not tell its sample type"
        raise WfmError(f"{problem}: give --format cf32, cs16, cs8 or cu8")
    opener = (lambda: nullcontext(sys.stdin.buffer)) if name == "-" else file_opener(path)
    return Recording(name, [Binary(opener, RAW_FORMATS[format]).capture(segment, 0, size)])


def _named_segment(stem: str) -> Segment:
    match = _GQRX.match(stem) or _RTL_433.search(stem)
    return Segment(0, checked_rate(parse_hertz(match[2])), parse_hertz(match[1])) if match else Segment()


def _wav(path: Path, named: Segment) -> Capture:
    import soundfile

    try:
        info = soundfile.info(path)
    except soundfile.LibsndfileError as error:
        raise WfmError(f"it is not a readable WAV file: {error.error_string}") from None
    if info.channels != 2:
        raise WfmError(f"it has {info.channels} channel{'s' * (info.channels > 1)}, so it is audio: I/Q needs two")

    def read(skip: int = 0, most: int | None = None) -> Iterator[Array]:
        heard, differs = False, False
        for block in soundfile.blocks(path, PIECE, start=skip, frames=-1 if most is None else most, dtype="float32"):
            heard, differs = heard or block.any(), differs or not np.array_equal(block[:, 0], block[:, 1])
            if heard and not differs:
                raise WfmError("its two channels are the same, so it is audio and not I/Q")
            yield block.reshape(-1).view(np.complex64)
        # libsndfile reads what there is of a cut-off file, and says so only in its log.
        if re.search(r"^data : [1-9]\d* \(should be \d+\)", info.extra_info, re.MULTILINE):
            raise WfmError(f"it is cut off after {info.frames:,} whole samples")

    return Capture(Segment(0, float(info.samplerate), named.frequency), info.frames, read)


def _npy(path: Path, segment: Segment) -> Capture:
    try:
        array = np.lib.format.open_memmap(path, "r")
    except ValueError as error:
        raise WfmError(f"it is not a whole array of numbers: {error}") from None
    stream = array.dtype.kind == "c" and array.size == max(array.shape, default=0)
    pairs = array.dtype.kind in "fiu" and array.shape[1:] == (2,) and array.flags.c_contiguous
    if not (stream or pairs):
        raise WfmError(f"it holds {array.dtype} of shape {array.shape}; complex (N,), or I and Q as (N, 2), is needed")
    binary = Binary(file_opener(path), array.real.dtype)
    return binary.capture(segment, array.offset, array.nbytes)
