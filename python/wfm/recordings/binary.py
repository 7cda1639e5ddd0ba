"""Interleaved I and Q, from a file, a member of an archive or a pipe."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..core._kernels import full_scale
from ..core.types import Array, WfmError
from ..core.windows import Segment
from .recording import PIECE, Capture
from .sample_type import check_sample_type

Opener = Callable[[], AbstractContextManager[IO[bytes]]]
Extent = tuple[int, int]  # an offset and a size, in bytes
MOST_CHANNELS = 1024


def file_opener(path: Path) -> Opener:
    return lambda: path.open("rb")


def checked_channel(channel: int | None, channels: int) -> int:
    if not 1 <= channels <= MOST_CHANNELS:
        raise WfmError(f"it has {channels} channels, and 1 to {MOST_CHANNELS} can be read")
    if (channel is None and channels > 1) or not 0 <= (channel or 0) < channels:
        raise WfmError(
            f"it has {channels} channel{'s' * (channels > 1)}: choose with --channel, from 0 to {channels - 1}"
        )
    return channel or 0


def to_complex(values: Array) -> Array:
    """Interleaved values of any type to complex64. Integers are scaled to a full scale of 1, except
    those of 64 bits, which are numpy's default and no converter's."""
    if values.dtype.kind == "V":  # 24 bits, little-endian
        values = np.pad(np.ascontiguousarray(values).view(np.uint8).reshape(-1, 3), ((0, 0), (1, 0))).view("<i4")
    if values.dtype.kind in "iu" and values.itemsize <= 4:
        floats = full_scale(np.require(values, values.dtype.newbyteorder("="), ("C", "A")))
    else:
        with np.errstate(over="ignore", invalid="ignore"):
            floats = np.ascontiguousarray(values, np.float32)
    return floats.reshape(-1).view(np.complex64)


@dataclass(frozen=True)
class Binary:
    open: Opener
    component: np.dtype[Any]
    channels: int = 1
    channel: int = 0
    gain: int = 1
    remedy: str | None = None  # for a type that may be wrong, which the samples are then checked against

    @property
    def frame(self) -> int:
        return 2 * self.component.itemsize * self.channels

    def capture(self, segment: Segment, offset: int, size: int | None) -> Capture:
        """`size` bytes from `offset`; or, without a size, all that a pipe gives."""
        if size is None:
            return Capture(segment, None, partial(self._read, offset, None))
        return self.scattered(segment, [(offset, size)])

    def scattered(self, segment: Segment, extents: list[Extent]) -> Capture:
        """Runs of samples that follow one another in time, but not in the file."""
        firsts = [0, *accumulate(size // self.frame for _, size in extents)]

        def read(skip: int = 0, most: int | None = None) -> Iterator[Array]:
            for index in range(min(bisect_right(firsts, skip), len(extents)) - 1, len(extents)):
                first = max(skip, firsts[index])
                left = None if most is None else skip + most - first
                if left is not None and left <= 0:
                    return
                yield from self._read(*extents[index], first - firsts[index], left)

        return Capture(segment, firsts[-1], read, self.component, tuple(extents))

    def _read(self, offset: int, size: int | None, skip: int = 0, most: int | None = None) -> Iterator[Array]:
        if size is not None:
            offset, size = offset + skip * self.frame, size - skip * self.frame
            size = size if most is None else min(size, most * self.frame)
        # A pipe may be a live radio, whose events should not wait for a large piece to fill.
        step, done = max((PIECE // 64 if size is None else PIECE) // self.channels, 1) * self.frame, 0
        with self.open() as file:
            if offset:
                file.seek(offset)
            while size is None or done < size:
                data = np.empty(step if size is None else min(step, size - done), np.uint8)
                got = file.readinto(data)  # type: ignore[attr-defined]
                if self.remedy and not (done or skip):
                    check_sample_type(data[:got], self.component, self.remedy)
                done += got
                if got >= self.frame:
                    frames = data[: got - got % self.frame].view(self.component).reshape(-1, self.channels, 2)
                    samples = to_complex(frames[:, self.channel])
                    yield samples if self.gain == 1 else samples * np.float32(self.gain)
                if got < len(data):
                    break
        if done % self.frame or done < (size or 0):
            raise WfmError(f"it is cut off after {done // self.frame:,} whole samples, or has another sample type")
        if size is None and not done:
            raise WfmError("it is empty")
