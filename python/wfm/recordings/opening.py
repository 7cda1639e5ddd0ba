"""Which reader a file calls for, and which files make one recording."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from ..core.types import WfmError
from ..core.windows import Segment, checked_rate
from . import file_meta, sigmf_files, wav
from .arrays import mat_captures, npy_captures
from .binary import Binary, checked_channel, file_opener
from .names import RAW_FORMATS, named_format, named_segment
from .recorders import PORTAPACK, portapack_segment, sdriq_captures, sibling
from .recording import Capture, Recording, overlaid
from .sigmf_files import ARCHIVES, META

Container = Callable[[Path, Segment], list[Capture]]  # reads a form that tells its own sample type
_CONTAINERS: dict[str, Container] = {
    ".wav": wav.wav_captures,
    ".rf64": wav.wav_captures,
    ".sdriq": sdriq_captures,
    ".npy": npy_captures,
    ".mat": mat_captures,
}
_PACKED = (".zip", ".gz", ".tgz", ".xz", ".bz2", ".zst", ".7z", ".tar", ".npz", ".h5", ".hdf5", ".flac")
_REMEDY = "give the right type with --format"


def open_recording(
    path: str | os.PathLike[str],
    format: str | None = None,
    rate: float | None = None,
    frequency: float | None = None,
    channel: int | None = None,
) -> Recording:
    """`-` is standard input. `format` is for files that do not tell their sample type."""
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


def main_file(path: Path) -> Path:
    """The one file that stands for a recording, from any of its files or from a SigMF recording's bare name."""
    ending = path.suffix.lower()
    if meta := sigmf_files.meta_path(path) or sigmf_files.describing(path):
        return sigmf_files.annotated_file(meta) or meta
    if ending == ".txt":
        return sibling(path, *PORTAPACK) or path
    if ending == ".hdr" and file_meta.detached_header(path.with_suffix("")):
        return path.with_suffix("")
    archive = Path(f"{path}.sigmf")
    return archive if not path.exists() and archive.is_file() else path


def is_recording(path: Path) -> bool:
    """Whether a file opens without a format, by its name or its first bytes. Of a recording's files, only one does."""
    ending = path.suffix.lower()
    if path.name.startswith(".") or main_file(path) != path:
        return False
    named = path.name.lower().endswith((META, *ARCHIVES)) or named_format(path.stem, ending)
    return bool(named or _container(path) or sigmf_files.describing(path))


def _container(path: Path) -> Container | None:
    """A header outweighs the name and any format that was given, or it would be read as samples."""
    if path.is_file() and os.access(path, os.R_OK):
        with path.open("rb") as file:
            start = file.read(16)
        if wav.MAGIC.match(start):
            return wav.wav_captures
        if file_meta.MAGIC.match(start) or file_meta.detached_header(path):
            return file_meta.file_meta_captures
    return _CONTAINERS.get(path.suffix.lower())


def _open(name: str, format: str | None, channel: int | None) -> Recording:
    if name == "-":
        checked_channel(channel, 1)
        pipe = Binary(lambda: nullcontext(sys.stdin.buffer), RAW_FORMATS[_checked_format(format)], remedy=_REMEDY)
        return Recording(name, [pipe.capture(Segment(), 0, None)])
    path = main_file(Path(name))
    if path.suffix.lower() == META:
        return sigmf_files.open_pair(name, path, channel)
    if path.name.lower().endswith(ARCHIVES):
        from .archives import open_archive

        return open_archive(name, path, channel)
    checked_channel(channel, 1)
    if not (sidecar := sigmf_files.describing(path)):
        return _open_file(name, path, format, Segment())
    # What an earlier --annotate was told need not be said again.
    described = sigmf_files.open_pair(name, sidecar, None)
    format = format or sigmf_files.datatype_of(described.captures[0]).removesuffix("_le")
    recording = _open_file(name, path, format, replace(described.captures[0].segment, first_sample=0))
    return replace(recording, annotations=described.annotations, files=(*recording.files, sidecar), metadata=sidecar)


def _checked_format(format: str | None) -> str:
    if format is None or format not in RAW_FORMATS:
        problem = f"{format!r} is not a sample type" if format else "its name does not tell its sample type"
        raise WfmError(f"{problem}: if it holds bare I/Q with no header, give --format cf32, cs16, cs8 or cu8")
    return format


def _open_file(name: str, path: Path, format: str | None, known: Segment) -> Recording:
    size, ending = None if path.is_fifo() else path.stat().st_size, path.suffix.lower()
    if path.is_dir():
        raise WfmError("it is a folder; name the recordings in it")
    if size == 0:
        raise WfmError("it is empty")
    notes = sibling(path, ".txt") if ending in PORTAPACK else None
    segment = overlaid(named_segment(path.stem), portapack_segment(notes) if notes else Segment(), known)
    files = (path, *filter(None, (notes, file_meta.detached_header(path))))
    if container := _container(path):
        return Recording(name, container(path, segment), files=files)
    if ending in _PACKED:
        raise WfmError(f"a {ending} file holds no bare samples: unpack or convert it first")
    component = RAW_FORMATS[_checked_format(format or named_format(path.stem, ending))]
    return Recording(
        name, [Binary(file_opener(path), component, remedy=_REMEDY).capture(segment, 0, size)], files=files
    )
