"""A recording as another receiver might have heard it."""

import numpy as np

from ..core.types import Array, Rng
from .channel import multipath, retune, to_spectrum
from .draw import chance, decibels, log_uniform, pick
from .receiver import receive
from .scene import peak_power


def _occupied(samples: Array) -> tuple[float, float]:
    """The frequencies (cycles a sample) between which nine tenths of the power lie."""
    power = np.cumsum(np.abs(to_spectrum(samples[: 1 << 16])) ** 2, dtype=float)
    low, high = np.searchsorted(power, [0.05 * power[-1], 0.95 * power[-1]]) / len(power) - 0.5
    return float(low), float(high)


def reheard(rng: Rng, samples: Array, rate: float | None, new_rate: float | None = None) -> Array:
    """Off centre, through echoes, with more noise and a receiver's faults; perhaps at another rate."""
    stretch = new_rate / rate if rate and new_rate else 1
    count = max(int(len(samples) * stretch), 512)
    samples = samples - samples.mean()
    low, high = _occupied(samples)
    spare = max(0.9 * stretch - (high - low), 0) / 2
    shift = rng.uniform(-spare, spare) * pick(rng, [0.05, 1]) - (low + high) / 2
    echoes = multipath(rng, (new_rate or rate or 1e6) * log_uniform(rng, 2e-8, 3e-7)) if chance(rng, 0.6) else None
    antenna = retune(samples, 1, stretch, shift, count, echoes)
    level = decibels(rng, 8, 45)
    antenna *= np.float32(level / (peak_power(antenna) ** 0.5 or 1))
    return receive(rng, antenna, new_rate or rate or 1e6, min(20, 20 * np.log10(level) - 12))
