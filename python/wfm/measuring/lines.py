"""Spectral lines: where they are, and how far they stand over the spectrum around them."""

from typing import NamedTuple

import numpy as np

from ..core.fft import fast_size, fft, rfft
from ..core.types import Array

NEIGHBOURS = 48  # bins whose median is the floor


class Line(NamedTuple):
    frequency: float  # Hz
    height: float  # its power over the mean of the floor; noise reaches h once in e^h bins
    size: float  # its amplitude


NO_LINE = Line(0.0, 0.0, 0.0)


class Spectrum:
    """Of real or complex values, with two bins to each 1 / duration. A complex one's run from -rate / 2."""

    def __init__(self, values: Array, rate: float) -> None:
        size = fast_size(2 * len(values), real=True)
        if np.iscomplexobj(values):
            spectrum, self._zero = np.fft.fftshift(fft(values, size)), size // 2
        else:
            spectrum, self._zero = rfft(values - values.mean(), size), 0
        self._sizes, self.spacing = np.abs(spectrum) / len(values), rate / size

    def _floor(self, first: int, last: int) -> Array:
        """The median size around each of these bins, by the higher of the two stretches that it lies between."""
        start = max(min(first - NEIGHBOURS, len(self._sizes) - 2 * NEIGHBOURS), 0)
        around = self._sizes[start : max(last + NEIGHBOURS, start + 2 * NEIGHBOURS)]
        length = min(NEIGHBOURS, len(around))
        medians = np.sort(around[: len(around) // length * length].reshape(-1, length))[:, length // 2]
        stretch = (np.arange(first, last) - start - length // 2) // length
        return np.maximum(medians.take(stretch, mode="clip"), medians.take(stretch + 1, mode="clip")) + 1e-30

    def strongest(self, low: float, high: float, least_height: float = 0) -> Line:
        """The largest between two frequencies, of those that are high enough."""
        first = max(int(np.floor(low / self.spacing)) + self._zero, 1)
        last = min(int(np.ceil(high / self.spacing)) + self._zero + 1, len(self._sizes) - 1)
        if last <= first:
            return NO_LINE
        sizes = self._sizes[first:last]
        heights = np.log(2) * np.square(sizes / self._floor(first, last), dtype=float)
        best = int((sizes * (heights >= least_height)).argmax())
        before, size, after = self._sizes[first + best - 1 : first + best + 2].tolist()
        if heights[best] < least_height or size <= max(before, after):
            return NO_LINE
        shift = (after - before) / (2 * (2 * size - before - after))
        return Line((first + best + shift - self._zero) * self.spacing, float(heights[best]), size)

    def near(self, frequency: float, tolerance: float = 0) -> Line:
        reach = max(abs(frequency) * tolerance, self.spacing)
        return self.strongest(frequency - reach, frequency + reach)
