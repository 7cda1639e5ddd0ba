"""Spectral lines: where they are, and how far they stand over the spectrum around them."""

import math
from typing import NamedTuple

import numpy as np

from ..core._kernels import strongest_line
from ..core.fft import fast_size, fft, rfft
from ..core.types import Array

NEIGHBOURS = 48  # bins whose median is the floor


class Line(NamedTuple):
    frequency: float  # Hz
    height: float  # its power over the mean of the floor; noise reaches h once in e^h bins
    size: float  # its amplitude


NO_LINE = Line(0.0, 0.0, 0.0)


class Spectrum:
    """The spectrum of real or complex values, with two bins to each 1 / duration.

    A complex one's bins run from -rate / 2.
    """

    def __init__(self, values: Array, rate: float) -> None:
        size = fast_size(2 * len(values), real=True)
        if values.dtype.kind == "c":
            self._bins, self._zero = np.fft.fftshift(fft(values, size)), size // 2
        else:
            self._bins, self._zero = rfft(values - float(values.sum()) / len(values), size), 0
        self._count, self.spacing = len(values), rate / size

    def strongest(self, low: float, high: float, least_height: float = 0) -> Line:
        """The largest line between two frequencies, of those that reach `least_height`."""
        first = max(math.floor(low / self.spacing) + self._zero, 1)
        last = min(math.ceil(high / self.spacing) + self._zero + 1, len(self._bins) - 1)
        if last <= first or not (found := strongest_line(self._bins, first, last, least_height, NEIGHBOURS)):
            return NO_LINE
        place, height, size = found
        return Line((place - self._zero) * self.spacing, height, size / self._count)

    def near(self, frequency: float, tolerance: float = 0) -> Line:
        reach = max(abs(frequency) * tolerance, self.spacing)
        return self.strongest(frequency - reach, frequency + reach)
