"""Fourier transforms along the last axis, by DUCC, which picks its instruction set at run time.

They are plain sums in both directions. With `mean` they are divided by their length. A `size` pads with zeros.
"""

import ducc0
import numpy as np

from .types import Array

_c2c, _r2c, _LAST = ducc0.fft.c2c, ducc0.fft.r2c, (-1,)


def fast_size(least: int, real: bool = False) -> int:
    """The next length with only small prime factors: up to 11, or for a `real` transform up to 5."""
    return int(ducc0.fft.good_size(least, real))


def _padded(values: Array, size: int) -> Array:
    padded = np.zeros((*values.shape[:-1], size), values.dtype)
    padded[..., : values.shape[-1]] = values
    return padded


def fft(values: Array, size: int = 0, mean: bool = False, in_place: bool = False, forward: bool = True) -> Array:
    if size > values.shape[-1]:
        values, in_place = _padded(values, size), values.dtype.kind == "c"
    if not values.size:
        return values.astype(np.result_type(values, np.complex64))
    return _c2c(values, _LAST, forward, 2 * mean, values if in_place else None)


def ifft(values: Array, size: int = 0, mean: bool = False, in_place: bool = False) -> Array:
    return fft(values, size, mean, in_place, forward=False)


def rfft(values: Array, size: int = 0) -> Array:
    """The spectrum of real values, from 0 to half the rate."""
    return _r2c(_padded(values, size) if size > values.shape[-1] else values, _LAST)
