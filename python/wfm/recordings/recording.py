"""What every kind of recording offers: segments, and their samples a piece at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ..core.types import Array, WfmError
from ..core.windows import Segment

PIECE = 1 << 20  # samples


class Reader(Protocol):
    def __call__(self, skip: int = 0, most: int | None = None) -> Iterator[Array]: ...


@dataclass(frozen=True)
class Capture:
    segment: Segment
    count: int | None  # None for a pipe
    read: Reader
    # Where the samples lie in a file as interleaved I and Q: their type, and each run's offset and size in bytes.
    component: np.dtype[Any] | None = None
    extents: tuple[tuple[int, int], ...] = ()


def overlaid(*segments: Segment) -> Segment:
    """One segment from several, in which each later one overrides what it knows."""
    known = {key: value for segment in segments for key, value in vars(segment).items() if value is not None}
    return Segment(**known)


@dataclass(frozen=True)
class Recording:
    name: str
    captures: list[Capture]
    annotations: list[dict[str, Any]] = field(default_factory=list)
    files: tuple[Path, ...] = ()  # all that it is read from, with the one that stands for it first
    metadata: Path | None = None  # its .sigmf-meta file, if it has one

    @property
    def rate(self) -> float | None:
        return self.captures[0].segment.rate

    @property
    def count(self) -> int:
        return sum(capture.count or 0 for capture in self.captures)

    def tuned(self, rate: float | None, frequency: float | None) -> "Recording":
        """The same, with what the user says in place of what the file says."""
        given: dict[str, Any] = {
            key: value for key, value in (("rate", rate), ("frequency", frequency)) if value is not None
        }
        return replace(
            self, captures=[replace(capture, segment=replace(capture.segment, **given)) for capture in self.captures]
        )

    def samples(self, most: int = 1 << 28) -> Array:
        """The whole recording as one array."""
        pieces: list[Array] = [np.zeros(0, np.complex64)]
        total = 0
        for capture in self.captures:
            for piece in capture.read():
                total += len(piece)
                if max(total, self.count) > most:
                    raise WfmError(f"it holds more than the {most:,} samples that this can take: cut it shorter")
                pieces.append(piece)
        return np.concatenate(pieces)
