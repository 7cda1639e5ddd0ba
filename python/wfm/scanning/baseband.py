"""One box of the spectrogram as samples of its own, and what can be measured on them."""

from dataclasses import dataclass

import numpy as np
import scipy.fft

from ..core.types import Array
from .spectra import ROW_FRAMES, Spectra

OCCUPIED = 0.95  # the share of a signal's power between its reported edges
_NOISE = np.random.default_rng(0).standard_normal(2 * 65521, np.float32).view(np.complex64) * np.float32(0.5**0.5)


@dataclass(frozen=True)
class Baseband:
    samples: Array
    start: int  # in the stream's samples
    ratio: float  # of its rate to the stream's
    centre: float  # cycles a sample of the stream


def extract(spectra: Spectra, rows: range, own: range, floor: float, clear_own: bool = False) -> Baseband:
    """The bins `own`, with enough of the band around them to look like a capture tuned to them.

    Other signals there give way to noise, since a model expects noise and not a hole.
    """
    size = min(2 * scipy.fft.next_fast_len(max(int(1.4 * len(own)), 4), real=True), spectra.bins)
    middle = (own.start + own.stop) // 2 if size < spectra.bins else size // 2
    bins = range(middle - size // 2, middle + size // 2)
    frames, busy = spectra.cut("spectra", rows, bins), spectra.cut("busy", rows, bins)
    inside = slice(max(own.start - bins.start, 0), own.stop - bins.start)
    if not clear_own:
        busy[:, max(inside.start - 2, 0) : inside.stop + 2] = False
    foreign = np.convolve(busy.any(axis=0), np.ones(5), "same") > 0
    foreign[inside] &= clear_own
    if foreign.any():
        frames[:, foreign] = np.resize(_NOISE, (len(frames), foreign.sum())) * np.float32((floor * 4 / 3) ** 0.5)
    start, ratio = rows.start * ROW_FRAMES * spectra.hop, size / spectra.bins
    samples = spectra.to_samples(frames, middle)[: int((spectra.samples - start) * ratio)]
    return Baseband(samples, start, ratio, middle / spectra.bins - 0.5)


def occupied_band(samples: Array, noise: float = 0, low: float = -0.5, high: float = 0.5) -> tuple[float, float, float]:
    """The edges (cycles a sample, within `low` and `high`) and power of a signal over noise of that power."""
    size = int(np.clip(2 ** int(np.log2(max(len(samples), 8) / 8)), 32, 1024))
    padded = np.pad(samples, (size // 2, size - len(samples) % (size // 2)))
    frames = np.lib.stride_tricks.sliding_window_view(padded, size)[:: size // 2]
    step = len(frames) // 512 + 1
    spectra = scipy.fft.fft(frames[::step] * np.sin(np.pi / size * np.arange(size, dtype=np.float32)), overwrite_x=True)
    density = scipy.fft.fftshift(np.sum(spectra.real**2 + spectra.imag**2, axis=0, dtype=float)) * step / len(samples)
    edges = (np.arange(size + 1) - 0.5) / size - 0.5
    # Bins within the noise's own scatter would only widen the band.
    heard = (density > noise * (1.15 + 2.5 * (step / len(frames)) ** 0.5)) & (edges[1:] > low) & (edges[:-1] < high)
    power = np.r_[0, np.cumsum((density - noise) * heard)] / size
    if power[-1] <= 0:
        return low, high, 0.0
    lower, upper = np.interp(np.array([1 - OCCUPIED, 1 + OCCUPIED]) / 2 * power[-1], power, edges)
    return max(float(lower), -0.5), float(upper), float(power[-1])
