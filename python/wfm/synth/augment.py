"""A recording as another receiver might have heard it."""

import numpy as np

from ..core.types import Array, Rng
from .channel import multipath, retune
from .draw import chance, decibels, log_uniform, pick
from .dsp import occupied_band, phasor
from .receiver import receive
from .scene import peak_power


def time_stretched(rng: Rng, samples: Array, slower: float) -> Array:
    """The signal with other timing: resampled, or with its frequencies kept where they were."""
    samples, count = samples - samples.mean(), int(len(samples) * slower)
    steps = samples[1:] * samples[:-1].conj()
    if chance(rng, 0.5):
        return retune(samples, 1, slower, -float(np.angle(steps.sum())) / (2 * np.pi), count)
    turns, n, at = (
        np.r_[0, np.cumsum(np.angle(steps), dtype=float)] / (2 * np.pi),
        np.arange(len(samples)),
        np.arange(count) / slower,
    )
    return phasor(slower * np.interp(at, n, turns)) * np.interp(at, n, np.abs(samples)).astype(np.float32)


def augmented(rng: Rng, samples: Array, rate: float | None, new_rate: float | None = None) -> Array:
    """Off centre, through echoes, with more noise and a receiver's faults; perhaps at another rate."""
    stretch = new_rate / rate if rate and new_rate else 1
    count = max(int(len(samples) * stretch), 512)
    samples = samples - samples.mean()
    low, high = occupied_band(samples[: 1 << 16])
    spare = max(0.9 * stretch - (high - low), 0) / 2
    shift = rng.uniform(-spare, spare) * pick(rng, [0.05, 1]) - (low + high) / 2
    echoes = multipath(rng, (new_rate or rate or 1e6) * log_uniform(rng, 2e-8, 3e-7)) if chance(rng, 0.6) else None
    antenna = retune(samples, 1, stretch, shift, count, echoes)
    level = decibels(rng, 8, 45)
    antenna *= np.float32(level / (peak_power(antenna) ** 0.5 or 1))
    return receive(rng, antenna, new_rate or rate or 1e6, min(20, 20 * np.log10(level) - 12))
