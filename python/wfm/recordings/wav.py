"""WAV and RF64. Recorders that die, or pass 4 GiB, leave a wrong length in the header, which libsndfile would trust."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path
from typing import IO

import numpy as np

from ..core.types import Array, WfmError
from ..core.windows import Segment, checked_rate
from .binary import Binary, file_opener
from .recording import Capture, overlaid

MAGIC = re.compile(rb"(RIFF|RIFX|RF64|BW64)....WAVE", re.DOTALL)
MOST_CHUNKS, LONGEST_CHUNK = 1000, 1 << 16
OPEN_ENDED = 0x7FFF0000  # programs that write to a pipe claim about 2 or 4 GiB
PCM, FLOAT, EXTENSIBLE = 1, 3, 0xFFFE
_COMPONENTS = {(PCM, 1): "u1", (PCM, 2): "i2", (PCM, 3): "V3", (PCM, 4): "i4", (FLOAT, 4): "f4", (FLOAT, 8): "f8"}


def _chunks(file: IO[bytes], start: int, order: str) -> tuple[dict[bytes, bytes], int, int]:
    """The chunks from `start` up to `data` or to anything else; where they end; and the length that `data` claims."""
    found: dict[bytes, bytes] = {}
    for _ in range(MOST_CHUNKS):
        file.seek(start)
        if not re.fullmatch(rb"[\w ]{4}....", header := file.read(8), re.DOTALL):
            break
        name, length = struct.unpack(f"{order}4sI", header)
        if name == b"data":
            return found | {name: b""}, start + 8, length
        found[name] = file.read(min(length, LONGEST_CHUNK))
        start += 8 + length + length % 2
    return found, start, 0


def _auxi(chunk: bytes) -> Segment:
    """Two Windows SYSTEMTIMEs and the centre, as SpectraVue defined it; or SDR Console's XML, in UTF-16."""
    if (text := chunk.replace(b"\0", b"")).lstrip(b"\xff\xfe").startswith(b"<"):
        centre, seconds = (re.search(rb' %s="(\d{1,12})"' % key, text) for key in (b"RadioCenterFreq", b"UTCSeconds"))
        return Segment(0, None, float(centre[1]) if centre else None, (int(seconds[1]), 0.0) if seconds else None)
    if len(chunk) < 36:
        return Segment()
    year, month, _, day, hour, minute, second, millisecond, hertz = struct.unpack_from("<8H16xI", chunk)
    time = None
    with suppress(ValueError):
        time = int(datetime(year, month, day, hour, minute, second, 0, timezone.utc).timestamp()), millisecond / 1000
    return Segment(0, None, float(hertz) or None, time)


def _layout(path: Path) -> tuple[dict[bytes, bytes], str, int, int, bool]:
    """The chunks; the byte order; where the samples start; their length; and whether the header had that."""
    size = path.stat().st_size
    with path.open("rb") as file:
        if not (magic := MAGIC.match(file.read(12))):
            raise WfmError("it is not a readable WAV file: it does not start as one")
        order = ">" if magic[1] == b"RIFX" else "<"
        chunks, start, claimed = _chunks(file, 12, order)
        if b"data" not in chunks or len(chunks.get(b"fmt ", b"")) < 16:
            raise WfmError("it is not a readable WAV file: it lacks its format or its data")
        rest, open_ended = size - start, claimed >= OPEN_ENDED
        if len(chunks.get(b"ds64", b"")) >= 16:
            claimed, open_ended = struct.unpack_from("<Q", chunks[b"ds64"], 8)[0], False
        if claimed > rest:
            return chunks, order, start, rest if open_ended else claimed, not open_ended
        # The length is right, but for its wraps at 4 GiB, if whole chunks fill the file from there on.
        length = rest - (rest - claimed) % 2**32
        following, end, _ = _chunks(file, start + length + length % 2, order)
        if size <= end <= size + 1:
            return following | chunks, order, start, length, True
        return chunks, order, start, rest, False


def wav_captures(path: Path, named: Segment) -> list[Capture]:
    chunks, order, start, length, exact = _layout(path)
    encoding, channels, rate, _, _, bits = struct.unpack_from(f"{order}HHIIHH", chunks[b"fmt "])
    if encoding == EXTENSIBLE and len(chunks[b"fmt "]) >= 26:
        (encoding,) = struct.unpack_from(f"{order}H", chunks[b"fmt "], 24)
    if channels != 2:
        raise WfmError(f"it has {channels} channel{'s' * (channels != 1)}, so it is audio: I/Q needs two")
    component = _COMPONENTS.get((encoding, -(-bits // 8)))
    if component is None or order + component == ">V3":
        raise WfmError(f"its encoding (number {encoding}, with {bits} bits) cannot be read: save it as PCM or floats")
    binary = Binary(file_opener(path), np.dtype(order + component))
    segment = overlaid(named, replace(_auxi(chunks.get(b"auxi", b"")), rate=checked_rate(rate)))
    capture = binary.capture(segment, start, length if exact else length - length % binary.frame)

    def read(skip: int = 0, most: int | None = None) -> Iterator[Array]:
        heard, differs = False, False
        for piece in capture.read(skip, most):
            heard, differs = heard or bool(piece.any()), differs or not np.array_equal(piece.real, piece.imag)
            if heard and not differs:
                raise WfmError("its two channels are the same, so it is audio and not I/Q")
            yield piece

    return [replace(capture, read=read)]
