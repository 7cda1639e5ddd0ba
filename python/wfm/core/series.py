"""Passes over a series of values, for which numpy would take several, or a slower way."""

import numpy as np

from . import _kernels
from .types import Array

MOST_RANKED = 2000


def powers(samples: Array) -> Array:
    return _kernels.powers(samples, False)


def magnitudes(samples: Array) -> Array:
    """The size of each complex sample."""
    return _kernels.powers(samples, True)


def moving_mean(values: Array, length: int) -> Array:
    """The mean of each `length` values in a row, so the result is shorter by `length` - 1."""
    return _kernels.moving_mean(np.ascontiguousarray(values), length)


def shifted(samples: Array, cycles: float, phase: float = 0.0) -> Array:
    """The samples moved in frequency by so many cycles a sample, from a `phase` in cycles."""
    return _kernels.shifted(samples, cycles, phase)


def quantiles(values: Array, *shares: float) -> list[float]:
    """The values at these shares of the way from the least to the most, among at most MOST_RANKED of them."""
    some = values[:: len(values) // MOST_RANKED + 1]
    return _kernels.ranked(some, [int(share * (len(some) - 1)) for share in shares])


def runs(on: Array) -> list[range]:
    """The stretches where `on` is true."""
    edges = _kernels.run_edges(on).tolist()
    return list(map(range, edges[::2], edges[1::2]))
