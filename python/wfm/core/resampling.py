"""Bringing windows to the nearest sample rate that a model was trained at.

A window is resampled alone, so its result does not depend on how the stream arrives.
"""

import math
from functools import lru_cache

import numpy as np

from .fft import fast_size, fft, ifft
from .types import Array

FURTHEST = 8  # the largest factor by which a rate is raised or lowered
STEP = 16  # samples; a window's length is a multiple of this


def nearest_rate(rates: tuple[float, ...], rate: float) -> int:
    """An index into `rates`, by ratio."""
    return min(range(len(rates)), key=lambda index: abs(math.log(rates[index] / rate)))


@lru_cache(256)
def span_at(rates: tuple[float, ...], rate: float, window: int) -> int:
    """The samples at `rate` that make one window: the nearest count whose FFT is fast, which is within 2%."""
    ratio = min(max(rate / rates[nearest_rate(rates, rate)], 1 / FURTHEST), FURTHEST)
    if abs(ratio - 1) * window < STEP / 2:
        return window
    steps = ratio * window / STEP
    fast = {fast_size(max(count, 1)) for count in range(int(0.9 * steps), int(steps) + 2)}
    return STEP * int(min(fast, key=lambda count: (abs(count - steps), count)))


def resampled(windows: Array, length: int) -> Array:
    """(N, any even length) samples as (N, length), at the same level. What lies outside the new band is dropped."""
    if windows.shape[1] == length:
        return windows
    spectra = fft(windows.astype(np.complex64, copy=False), mean=True)
    half, kept = min(windows.shape[1], length) // 2, np.zeros((len(windows), length), np.complex64)
    kept[:, :half], kept[:, -half:] = spectra[:, :half], spectra[:, -half:]
    return ifft(kept, in_place=True)
