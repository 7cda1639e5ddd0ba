"""The small headers and side files of single recorders: SDRangel's .sdriq, and a PortaPack's .TXT."""

import re
import struct
import zlib
from pathlib import Path

import numpy as np

from ..core.types import WfmError
from ..core.units import parse_hertz
from ..core.windows import Segment, checked_rate
from .binary import Binary, file_opener
from .recording import Capture, overlaid

PORTAPACK = (".c16", ".c8")
_SDRIQ = struct.Struct("<IQQI4xI")  # rate, centre, time, bits, and the CRC of what comes before it


def sdriq_captures(path: Path, named: Segment) -> list[Capture]:
    with path.open("rb") as file:
        header = file.read(_SDRIQ.size).ljust(_SDRIQ.size)
    rate, centre, stamp, bits, check = _SDRIQ.unpack(header)
    if check != zlib.crc32(header[:-4]) or bits not in (16, 24):
        raise WfmError("its .sdriq header is damaged, or too old to have a checksum: mend it with rescuesdriq")
    milliseconds = stamp if stamp > 10**11 else 1000 * stamp  # older versions count seconds
    time = (milliseconds // 1000, milliseconds % 1000 / 1000) if stamp else None
    # Samples of 24 bits lie in the lower part of 32.
    binary = Binary(file_opener(path), np.dtype("<i2" if bits == 16 else "<i4"), gain=1 if bits == 16 else 256)
    segment = overlaid(named, Segment(0, checked_rate(rate), float(centre) or None, time))
    return [binary.capture(segment, _SDRIQ.size, path.stat().st_size - _SDRIQ.size)]


def sibling(path: Path, *endings: str) -> Path | None:
    """The file of the same name with one of these endings, in either case."""
    others = (path.with_suffix(case(ending)) for ending in endings for case in (str.upper, str.lower))
    return next(filter(Path.is_file, others), None)


def portapack_segment(notes: Path) -> Segment:
    with notes.open(encoding="utf-8-sig", errors="replace") as file:
        fields = dict(re.findall(r"^[ \t]*(\w+)[ \t]*=(.*)", file.read(4096).lower(), re.MULTILINE))
    try:
        rate, centre = (parse_hertz(fields.get(key, "0")) for key in ("sample_rate", "center_frequency"))
        if not rate:
            raise WfmError("it has no line such as sample_rate=500000, in UTF-8")
        return Segment(0, checked_rate(rate), centre or None)
    except WfmError as error:
        raise WfmError(f"{notes.name}: {error}") from None
