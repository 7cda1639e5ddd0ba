"""Files from GNU Radio's File Meta Sink: a header before each run of samples, or all headers in NAME.hdr.

A header is two serialised PMT dictionaries. Only its numbers are read, so GNU Radio is not needed.
"""

import math
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.types import WfmError
from ..core.windows import Segment, checked_rate
from .binary import Binary, Extent, file_opener
from .recording import Capture, overlaid

MAGIC = re.compile(rb"\t\x07\x02\x00.(strt|bytes|rx_rate|rx_time|cplx|type|size|version)", re.DOTALL)
FIXED_HEADER, LONGEST_HEADER, MOST_HEADERS = 149, 1 << 20, 1_000_000
_COMPONENTS = {0: "i1", 1: "<i2", 2: "<i4", 3: "<i4", 4: "<i8", 5: "<f4", 6: "<f8"}  # by gr_file_types
# By PMT's tag: int32, double, uint64, int64, and a tuple of a uint64 and a double.
_LAYOUTS = {b"\x03": ">i", b"\x04": ">d", b"\x0b": ">Q", b"\x0d": ">q", b"\x0c": ">5xQxd"}


@dataclass(frozen=True)
class _Run:
    component: str
    segment: Segment
    offset: int
    size: int


def detached_header(path: Path) -> Path | None:
    header = Path(f"{path}.hdr")
    if not header.is_file():
        return None
    with header.open("rb") as file:
        return header if MAGIC.match(file.read(16)) else None


def _symbol(key: str) -> bytes:
    return struct.pack(">BH", 2, len(key)) + key.encode()


def _field(header: bytes, key: str) -> Any:
    """A number, a pair of numbers, or None."""
    value = header.partition(_symbol(key))[2]
    layout = _LAYOUTS.get(value[:1])
    if layout is None or len(value) <= struct.calcsize(layout):
        return None
    numbers = struct.unpack_from(layout, value, 1)
    if not all(map(math.isfinite, numbers)):
        return None
    return numbers if len(numbers) > 1 else numbers[0]


def _runs(path: Path) -> Iterator[_Run]:
    detached, offset = detached_header(path), 0
    size, end = path.stat().st_size, (detached or path).stat().st_size
    with (detached or path).open("rb") as file:
        for _ in range(MOST_HEADERS):
            start, header = file.tell(), file.read(FIXED_HEADER)
            length, count, kind, rate, time = (
                _field(header, key) for key in ("strt", "bytes", "type", "rx_rate", "rx_time")
            )
            whole = type(length) is type(count) is int and FIXED_HEADER <= length <= LONGEST_HEADER and count >= 0
            if not (MAGIC.match(header) and whole and kind in _COMPONENTS and isinstance(time, tuple)):
                raise WfmError(f"its File Meta Sink header at byte {start:,} is cut off or damaged")
            if _symbol("cplx") + b"\x00" not in header:  # PMT's tag for true
                raise WfmError("its header says that the samples are real, and complex I/Q is needed")
            centre = _field(file.read(length - FIXED_HEADER), "rx_freq")
            offset = offset if detached else start + length
            # The sink fills in a run's length afterwards, so a flowgraph that died left the last at 0.
            if not count and not MAGIC.match(file.read(16)):
                count = max(size - offset, 0)
                count -= count % (2 * np.dtype(_COMPONENTS[kind]).itemsize)
                end = 0
            segment = Segment(0, checked_rate(rate), None if isinstance(centre, tuple) else centre, time)
            yield _Run(_COMPONENTS[kind], segment, offset, count)
            offset += count
            if (following := start + length if detached else offset) >= end:
                return
            file.seek(following)
    raise WfmError(f"it has more than {MOST_HEADERS:,} headers: convert it to SigMF")


def _is_tagged_time(run: _Run, before: _Run, frame: int) -> bool:
    """Without an rx_time tag, the sink repeats the last header's time, or adds the last run's length to it."""
    assert run.segment.time and before.segment.time
    seconds = sum(now - then for now, then in zip(run.segment.time, before.segment.time, strict=True))
    return seconds != 0 and abs(seconds * (before.segment.rate or 1) - before.size // frame) > 0.5


def file_meta_captures(path: Path, named: Segment) -> list[Capture]:
    """A capture ends at a retune or an overflow, and not where the sink merely repeated its header."""
    runs = list(_runs(path))
    binary, sample = Binary(file_opener(path), np.dtype(runs[0].component)), 0
    groups: list[tuple[Segment, list[Extent]]] = []
    for before, run in zip([None, *runs], runs, strict=False):
        segment = replace(
            run.segment, first_sample=sample, time=run.segment.time if run.segment.time != (0, 0) else None
        )
        if before is None or _is_tagged_time(run, before, binary.frame):
            groups.append((segment, []))
        elif (segment.rate, segment.frequency) != (before.segment.rate, before.segment.frequency):
            groups.append((replace(segment, time=groups[-1][0].time_at(sample)), []))
        groups[-1][1].append((run.offset, run.size))
        sample += run.size // binary.frame
    captures = [
        binary.scattered(overlaid(named if not segment.first_sample else replace(named, time=None), segment), extents)
        for segment, extents in groups
    ]
    return [capture for capture in captures if capture.count] or captures[:1]
