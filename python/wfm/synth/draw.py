"""Random choices that every part of the synthesiser makes."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from ..core.types import Array, Rng

T = TypeVar("T")


def chance(rng: Rng, probability: float) -> bool:
    return bool(rng.random() < probability)


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def weighted(rng: Rng, weights: Mapping[T, float]) -> T:
    edges = np.cumsum(list(weights.values()))
    return list(weights)[int(np.searchsorted(edges, rng.random() * edges[-1], side="right"))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def decibels(rng: Rng, low: float, high: float) -> float:
    """An amplitude ratio, uniform in dB."""
    return float(10 ** (rng.uniform(low, high) / 20))


def gaussian(rng: Rng, count: int) -> Array:
    """Complex white noise of unit power."""
    return rng.standard_normal(2 * count, np.float32).view(np.complex64) * np.float32(0.5**0.5)


def wander(rng: Rng, count: int, step: float) -> Array:
    """A real process of about unit variance that takes `step` samples to change."""
    knots = rng.standard_normal(int(count / step) + 3)
    return np.interp(np.arange(count) / step + rng.random(), np.arange(len(knots)), knots)


def payload(rng: Rng, count: int, whitened: bool = True) -> Array:
    """Bits. Unwhitened ones hold the zero runs, text and repeated bytes of real frames."""
    octets = rng.integers(0, 256, count // 8 + 1, np.uint8)
    if not whitened:
        for start in rng.integers(0, len(octets), 1 + len(octets) // 8):
            field = octets[start : start + rng.integers(1, 12)]
            field[:] = pick(rng, [0, 0, 0, 255, field[0], field & 0x0F, field & 0x1F | 0x60])
    return np.unpackbits(octets)[:count].astype(np.int8)
