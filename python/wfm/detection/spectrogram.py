"""The short-time spectrum of a stream, kept long enough to turn any part of it back into samples.

Frames are Hann-windowed and overlap by half, so they add up to the stream again. Frame f is
centred on sample f x hop. A row is a few frames, a step is a fixed number of rows, and a block is
a fixed number of steps. Rows are added a stride at a time, which is a step or half of one.
"""

import math
from functools import cache

import numpy as np

from ..core import _kernels
from ..core.fft import ifft
from ..core.simd import simd_target
from ..core.types import Array
from .thresholds import (
    BIN_WIDTH,
    BLOCK,
    BLOCK_SAMPLES,
    FEWEST_BINS,
    LONGEST_STRIDE,
    MOST_BINS,
    OCCUPIED,
    STEPS,
    WIDEBAND,
)

GROUPS = 16  # of bins, for the coarse spectrum
LEAD = STEPS  # steps by which detection may run ahead of extraction, since bursts come unevenly


class Ring:
    """The latest rows of an array."""

    def __init__(self, shape: tuple[int, ...], dtype: type) -> None:
        self.cells: Array = np.empty(shape, dtype)

    def cut(self, rows: range) -> Array:
        """A view, unless the rows wrap around the ring. No step's rows do."""
        cells, start = self.cells, rows.start % len(self.cells)
        part = cells[start : start + len(rows)]
        return part if len(part) == len(rows) else np.concatenate([part, cells[: len(rows) - len(part)]])


class Spectrogram:
    """The last block of rows and two steps more can be read. LEAD steps more may be being written."""

    def __init__(self, rate: float, longest: float | None = None) -> None:
        """`longest` shortens the block, in seconds."""
        self.rate = rate
        self.bins = min(max(1 << max(math.ceil(math.log2(rate / BIN_WIDTH)), 0), FEWEST_BINS), MOST_BINS)
        self.row_frames = 2
        if rate > WIDEBAND:
            self.bins, self.row_frames = MOST_BINS // 2, 4
        self.hop = self.bins // 2
        self.row = self.row_frames * self.hop  # samples
        self.dof = self.row_frames / 2  # independent samples in a cell, among its neighbours
        samples = min(max(int(min(BLOCK, longest or BLOCK) * rate), BLOCK_SAMPLES[0], 16 * self.row), BLOCK_SAMPLES[1])
        self.block = (1 << samples.bit_length() - 1) // self.row  # rows
        self.step = self.block // STEPS
        self.stride = self.step // 2 if self.step * self.row > LONGEST_STRIDE * rate else self.step
        size = self.block + (2 + LEAD) * self.step
        self.frames = Ring((size, self.row_frames, self.bins), np.complex64)  # lowest frequency first
        self.power = Ring((size, self.bins), np.float32)  # white noise of unit power gives 1
        self.coarse = Ring((size, GROUPS), np.float32)
        hann = np.sin(np.pi * np.arange(self.bins) / self.bins) ** 2
        self._gain = float(np.sum(hann**2)) ** -0.5
        # For interleaved I and Q, with signs that put 0 Hz in the middle of the spectrum.
        self.taper = np.repeat(hann * self._gain * (1 - 2 * (np.arange(self.bins) % 2)), 2).astype(np.float32)

    def edges(self, bins: range) -> tuple[float, float]:
        """The lower and upper frequency of these bins, in cycles a sample."""
        return (bins.start - 0.5) / self.bins - 0.5, (bins.stop - 0.5) / self.bins - 0.5

    def sums(
        self, rows: range, bins: range, hidden: Array | None = None, floor: Array | None = None
    ) -> tuple[Array, Array]:
        """A box's `spectrum` and `profile`, with the `floor` of its bins in place of any `hidden` cells.

        Here and below, the bins may wrap around the band.
        """
        return _kernels.box_sums(self.power.cells, rows.start, len(rows), bins.start, len(bins), hidden, floor)

    def spectrum(self, rows: range, bins: range) -> Array:
        """The mean power of each bin."""
        return self.sums(rows, bins)[0]

    def profile(self, rows: range, bins: range) -> Array:
        """The total power of each row."""
        return self.sums(rows, bins)[1]

    def copied_frames(self, rows: range, bins: range, size: int = 0, place: int = 0) -> Array:
        """A copy of a box's spectra, as (rows, frames, bins).

        With `size`, there are so many bins: zeros, and the box's from bin `place` on.
        """
        count = len(bins)
        return _kernels.copied_frames(self.frames.cells, rows.start, len(rows), bins.start, count, size or count, place)

    def to_samples(self, frames: Array, middle: int) -> Array:
        """Frames of M bins around bin `middle`, as samples at M / bins of the rate, from the first frame's centre.

        `frames` is used up. The phase counts from the stream's start, so that pieces follow on.
        """
        frames = ifft(frames.reshape(-1, frames.shape[-1]), in_place=True)
        # An odd `middle` turns half a cycle each frame, from one before the first. A row has an even number of them.
        return _kernels.overlap_add(frames, (-1) ** middle / (self._gain * self.bins), middle % 2 == 1, simd_target())


def occupied_band(excess: Array) -> tuple[float, float]:
    """The edges, in bins from the first one's centre, of a spectrum without its noise.

    The band holds nine tenths of the power, and is then widened by a ninth: a flat spectrum's edges.
    """
    low, high = _kernels.power_edges(excess, OCCUPIED)
    widening = (high - low) * (1 / OCCUPIED - 1) / 2
    return low - 0.5 - widening, high - 0.5 + widening


@cache
def _noise() -> Array:
    return np.random.default_rng(0).standard_normal(2 * 163_841, np.float32).view(np.complex64) * np.float32(0.5**0.5)


def fill_with_noise(frames: Array, cells: Array, floor: Array) -> None:
    """Puts noise at the `floor` into the chosen (rows, bins) `cells` of (rows, frames, bins).

    Independent frames add up with less power than overlapping ones, hence the 4/3.
    """
    _kernels.fill_cells(frames, cells, np.sqrt(floor * np.float32(4 / 3)), _noise())
