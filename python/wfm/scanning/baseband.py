"""One box of the spectrogram as samples of its own, and what can be measured on them."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import scipy.fft
from scipy.ndimage import maximum_filter

from ..core import _kernels
from ..core.simd import simd_target
from ..core.types import Array
from .spectra import ROW_FRAMES, Spectra, alternating

_NOISE = np.random.default_rng(0).standard_normal(2 * 65521, np.float32).view(np.complex64) * np.float32(0.5**0.5)


@dataclass(frozen=True)
class Baseband:
    samples: Array
    start: int  # in the stream's samples
    ratio: float  # of its rate to the stream's
    centre: float  # cycles a sample of the stream

    def tuned(self, centre: float) -> "Baseband":
        turns = np.arange(len(self.samples)) * ((self.centre - centre) / self.ratio)
        return replace(self, samples=self.samples * np.exp(2j * np.pi * turns).astype(np.complex64), centre=centre)


def _blank(frames: Array, cells: Array, floor: float) -> None:
    """Put noise in (rows, bins) cells. Frames of independent noise add up with less power, hence 4/3."""
    chosen, count = np.repeat(cells[:, None], ROW_FRAMES, axis=1), np.count_nonzero(cells) * ROW_FRAMES
    frames[chosen] = np.resize(_NOISE[:count], count) * np.float32((floor * 4 / 3) ** 0.5)


def shadowed(spectra: Spectra, rows: range, own: range) -> Array:
    """The rows in which a far wider signal lies over `own`, with nothing there standing out of it."""
    if 3 * len(own) >= spectra.bins:
        return np.zeros(len(rows), bool)
    covered = spectra.cover.cut(rows, own).max(axis=1) > 3 * len(own)
    if not covered.any():
        return covered
    power = spectra.power.cut(rows, range(own.start - 6, own.stop + 6))
    return covered & (
        power[:, 6:-6].max(axis=1) < 6 * np.maximum(power[:, :5].mean(axis=1), power[:, -5:].mean(axis=1))
    )


def extract(spectra: Spectra, rows: range, own: range, floor: float) -> Baseband:
    """The bins `own`, with enough of the band around them to look like a capture tuned to them.

    Other signals there give way to noise, since a model expects noise and not a hole.
    """
    size = min(2 * scipy.fft.next_fast_len(max(int(1.4 * len(own)), 4), real=True), spectra.bins)
    middle = (own.start + own.stop) // 2 if size < spectra.bins else size // 2
    bins = range(middle - size // 2, middle + size // 2)
    frames, busy = spectra.editable(rows, bins), spectra.busy.cut(rows, bins)
    inside = slice(max(own.start - bins.start, 0), own.stop - bins.start)
    hidden = shadowed(spectra, rows, own)
    others = busy[~hidden].max(axis=0, initial=False)
    others[max(inside.start - 2, 0) : inside.stop + 2] = False
    if np.count_nonzero(others) or np.count_nonzero(hidden):
        foreign = np.convolve(others, np.ones(5), "same") > 0
        foreign[inside] = False
        _blank(frames, hidden[:, None] | foreign, floor)
    return _to_baseband(spectra, frames, rows, middle)


def background(spectra: Spectra, rows: range, floor: float) -> Baseband:
    """The whole band, with noise in place of all that was detected in it, and of the cells beside that."""
    bins = range(spectra.bins)
    frames = spectra.editable(rows, bins)
    _blank(frames, maximum_filter(spectra.busy.cut(rows, bins), (3, 9)), floor)
    return _to_baseband(spectra, frames, rows, spectra.bins // 2)


def _to_baseband(spectra: Spectra, frames: Array, rows: range, middle: int) -> Baseband:
    start, ratio = rows.start * spectra.row, frames.shape[-1] / spectra.bins
    samples = spectra.to_samples(frames, middle)[: int((spectra.samples - start) * ratio)]
    return Baseband(samples, start, ratio, middle / spectra.bins - 0.5)


def occupied_band(samples: Array, noise: float = 0, low: float = -0.5, high: float = 0.5) -> tuple[float, float, float]:
    """The edges (cycles a sample, within `low` and `high`) and power of a signal over noise of that power.

    The band holds nine tenths of the power, and is then widened by a ninth: a flat spectrum's edges.
    """
    finest = 2 * scipy.fft.next_fast_len(max(len(samples) // 32, 16), real=True)
    lower, upper, power = _edges(samples, min(finest, 256), noise, low, high)
    if finest > 256 and upper - lower < 12 / 256:
        lower, upper, power = _edges(samples, min(finest, 1 << 16), noise, low, high)
    spare = (upper - lower) / 18
    return max(lower - spare, -0.5), min(upper + spare, 0.5), power


@lru_cache(32)
def _taper(size: int) -> Array:
    """Its squares add up to one at half overlap."""
    return alternating(np.sin(np.pi * np.arange(size) / size))


def _edges(samples: Array, size: int, noise: float, low: float, high: float) -> tuple[float, float, float]:
    hop = size // 2
    hops = len(samples) // hop + 2
    step = (hops + 1) // 128 + 1  # a long signal is only sampled
    frames = np.empty((-(-hops // step), size), np.complex64)
    _kernels.taper(samples, _taper(size), -hop, step * hop, frames, simd_target())
    means = _kernels.mean_powers(scipy.fft.fft(frames, overwrite_x=True), len(frames), simd_target())[0]
    density = means.astype(float) * (len(frames) * step / len(samples))
    edges = (np.arange(size + 1) - 0.5) / size - 0.5
    # Bins within the noise's own scatter would only widen the band.
    heard = (density > noise * (1.15 + 3 / len(frames) ** 0.5)) & (edges[1:] > low) & (edges[:-1] < high)
    power = np.concatenate([[0], np.cumsum((density - noise) * heard)]) / size
    if not power[-1] > 0:
        return low, high, 0.0
    lower, upper = np.interp([0.05 * power[-1], 0.95 * power[-1]], power, edges)
    return float(lower), float(upper), float(power[-1])
