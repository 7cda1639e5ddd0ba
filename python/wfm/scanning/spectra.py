"""The short-time spectrum of a stream, kept long enough to turn any part of it back into samples.

Frames are Hann-windowed and overlap by half, so they add up to the stream again. Frame f is
centred on sample f x hop. A row is ROW_FRAMES frames, and a tile is a fixed number of rows.
"""

import numpy as np
import scipy.fft

from ..core import _kernels
from ..core.simd import simd_target
from ..core.types import Array

ROW_FRAMES = 16
TILE_SECONDS = 0.016
LEAD = 4  # tiles by which the transform may run ahead, since bursts come unevenly
LONGEST_SAMPLES, LONGEST_SECONDS = 1 << 21, 0.25  # a longer signal is classified in pieces


class Ring:
    """The latest rows of an array whose last axis is the bins."""

    def __init__(self, shape: tuple[int, ...], dtype: type) -> None:
        self._cells: Array = np.empty(shape, dtype)

    def cut(self, rows: range, bins: range | None = None) -> Array:
        """A view, unless the rows wrap around the ring or the bins around the band. No tile's rows do."""
        cells, start = self._cells, rows.start % len(self._cells)
        parts = [cells[start : start + len(rows)]]
        if start + len(rows) > len(cells):
            parts.append(cells[: start + len(rows) - len(cells)])
        if bins is not None:
            inside = bins.start >= 0 and bins.stop <= cells.shape[-1]
            parts = [
                part[..., bins.start : bins.stop] if inside else part.take(bins, -1, mode="wrap") for part in parts
            ]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)


class Spectra:
    """The rows from `oldest` up to `rows` can be read. LEAD tiles more may be being written."""

    def __init__(self, rate: float) -> None:
        self.bins = 256 if rate < 1.5e6 else 512 if rate < 32e6 else 1024
        self.hop = self.bins // 2
        self.row = ROW_FRAMES * self.hop  # samples
        self.tile_rows = int(np.clip(TILE_SECONDS * rate // self.row, 16, 64))
        self.longest = max(int(min(LONGEST_SAMPLES, LONGEST_SECONDS * rate)) // self.row, 16)  # rows
        self.rows = self.samples = 0  # so far
        self._kept = (-(-self.longest * 3 // 2 // self.tile_rows) + 3) * self.tile_rows
        size = self._kept + LEAD * self.tile_rows
        self.frames = Ring((size, ROW_FRAMES, self.bins), np.complex64)  # lowest frequency first
        self.power = Ring((size, self.bins), np.float32)  # white noise of unit power gives 1
        self.busy = Ring((size, self.bins), bool)  # which cells hold a signal
        self.cover = Ring((size, self.bins), np.int16)  # the width of any wide signal on or beside a cell
        hann = np.sin(np.pi * np.arange(self.bins) / self.bins) ** 2
        self._gain = float(np.sum(hann**2)) ** -0.5
        self.taper = alternating(hann * self._gain)
        self._scratch = np.empty(self._kept * ROW_FRAMES * self.bins, np.complex64)  # fresh memory is slow

    @property
    def oldest(self) -> int:
        return max(-(-self.rows // self.tile_rows) * self.tile_rows - self._kept, 0)

    def frame_powers(self, rows: range, bins: range) -> Array:
        """The sum over `bins`, for each frame."""
        parts = self.frames.cut(rows, bins).view(np.float32)
        return np.einsum("rfb,rfb->rf", parts, parts).ravel()

    def editable(self, rows: range, bins: range) -> Array:
        """A copy of some frames, for `to_samples`. It lasts until the next is made."""
        frames = self.frames.cut(rows, bins)
        copy = self._scratch[: frames.size].reshape(frames.shape)
        copy[...] = frames
        return copy

    def to_samples(self, spectra: Array, middle: int) -> Array:
        """Frames of M bins around bin `middle`, as samples at M / bins of the rate, from the first frame's centre."""
        # An odd `middle` turns half a cycle each frame.
        frames = scipy.fft.ifft(spectra.reshape(-1, spectra.shape[-1]), norm="forward", overwrite_x=True)
        return _kernels.overlap_add(frames, 1 / (self._gain * self.bins), middle % 2 == 1, simd_target())


def alternating(weights: Array) -> Array:
    """A taper for interleaved I and Q, with signs that put 0 Hz in the middle of the spectrum."""
    return np.repeat(weights * (1 - 2 * (np.arange(len(weights)) % 2)), 2).astype(np.float32)
