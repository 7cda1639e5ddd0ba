"""The short-time spectrum of a stream, kept long enough to turn any part of it back into samples.

Frames are Hann-windowed and overlap by half, so they add up to the stream again. Frame f is
centred on sample f x hop. A row is a few frames, a step is a fixed number of rows, and a block is
a fixed number of steps.
"""

import math
from functools import cache

import numpy as np

from ..core import _kernels
from ..core.fft import ifft
from ..core.simd import simd_target
from ..core.types import Array
from .thresholds import BIN_WIDTH, BLOCK, BLOCK_SAMPLES, FEWEST_BINS, MOST_BINS, STEPS, WIDEBAND

GROUPS = 16  # of bins, for the coarse spectrum
LEAD = 3  # steps by which the transform may run ahead, since bursts come unevenly


class Ring:
    """The latest rows of an array whose last axis is the bins."""

    def __init__(self, shape: tuple[int, ...], dtype: type) -> None:
        self.cells: Array = np.empty(shape, dtype)

    def cut(self, rows: range, bins: range | None = None) -> Array:
        """A view, unless the rows wrap around the ring or the bins around the band. No step's rows do."""
        cells, start = self.cells, rows.start % len(self.cells)
        parts = [cells[start : start + len(rows)]]
        if start + len(rows) > len(cells):
            parts.append(cells[: start + len(rows) - len(cells)])
        if bins is not None:
            inside = bins.start >= 0 and bins.stop <= cells.shape[-1]
            parts = [
                part[..., bins.start : bins.stop] if inside else part.take(bins, -1, mode="wrap") for part in parts
            ]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)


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
        size = self.block + (2 + LEAD) * self.step
        self.frames = Ring((size, self.row_frames, self.bins), np.complex64)  # lowest frequency first
        self.power = Ring((size, self.bins), np.float32)  # white noise of unit power gives 1
        self.coarse = Ring((size, GROUPS), np.float32)
        hann = np.sin(np.pi * np.arange(self.bins) / self.bins) ** 2
        self._gain = float(np.sum(hann**2)) ** -0.5
        # For interleaved I and Q, with signs that put 0 Hz in the middle of the spectrum.
        self.taper = np.repeat(hann * self._gain * (1 - 2 * (np.arange(self.bins) % 2)), 2).astype(np.float32)

    def edges(self, bins: range) -> tuple[float, float]:
        """In cycles a sample."""
        return (bins.start - 0.5) / self.bins - 0.5, (bins.stop - 0.5) / self.bins - 0.5

    def spectrum(self, rows: range, bins: range | None = None) -> Array:
        """The mean power of each bin."""
        return np.add.reduce(self.power.cut(rows, bins), 0) / np.float32(len(rows))

    def profile(self, rows: range, bins: range) -> Array:
        """The total power of each row."""
        return np.einsum("rb->r", self.power.cut(rows, bins))

    def to_samples(self, frames: Array, middle: int) -> Array:
        """Frames of M bins around bin `middle`, as samples at M / bins of the rate, from the first frame's centre.

        `frames` is used up. The phase counts from the stream's start, so that pieces follow on.
        """
        frames = ifft(frames.reshape(-1, frames.shape[-1]), in_place=True)
        # An odd `middle` turns half a cycle each frame, from one before the first. A row has an even number of them.
        return _kernels.overlap_add(frames, (-1) ** middle / (self._gain * self.bins), middle % 2 == 1, simd_target())


@cache
def _noise() -> Array:
    return np.random.default_rng(0).standard_normal(2 * 163_841, np.float32).view(np.complex64) * np.float32(0.5**0.5)


def fill_with_noise(frames: Array, cells: Array, floor: Array) -> None:
    """In the (rows, bins) `cells` of (rows, frames, bins). Independent frames add up with less power, hence 4/3."""
    noise = np.resize(_noise()[: frames.size], frames.shape)
    np.copyto(frames, noise * np.sqrt(floor * np.float32(4 / 3)), where=cells[:, None])
