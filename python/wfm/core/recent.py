"""The latest samples of a stream."""

import numpy as np

from .types import Array

MOST = 1 << 25  # samples


class RecentSamples:
    """A ring buffer that is read by the stream's own count."""

    def __init__(self, size: float, first: int = 0) -> None:
        self._ring = np.zeros(int(min(max(size, 1), MOST)), np.complex64)
        self.span = range(first, first)

    @property
    def size(self) -> int:
        return len(self._ring)

    def copy(self) -> "RecentSamples":
        other = RecentSamples(len(self.span), self.span.start)
        other.add(self.read(self.span.start, self.span.stop))
        return other

    def add(self, samples: Array) -> None:
        stop, kept = self.span.stop + len(samples), samples[-self.size :]
        at = (stop - len(kept)) % self.size
        fits = min(len(kept), self.size - at)
        self._ring[at : at + fits], self._ring[: len(kept) - fits] = kept[:fits], kept[fits:]
        self.span = range(max(self.span.start, stop - self.size), stop)

    def read(self, start: int, stop: int) -> Array:
        """A copy. Both ends lie within `span`."""
        at, count = start % self.size, max(stop - start, 0)
        return np.concatenate([self._ring[at : at + count], self._ring[: max(at + count - self.size, 0)]])
