"""A recording as another receiver might have heard it."""

import numpy as np

from ..core.types import Array, Rng
from .channel import multipath, retune
from .draw import chance, decibels, gaussian, log_uniform, pick
from .dsp import occupied_band, phasor
from .receiver import receive
from .scene import peak_power


def other_traffic(rng: Rng, samples: Array) -> Array:
    """With other traffic. A sparse signal gets its bursts again at other times; a steady one, pauses."""
    samples = samples - samples.mean()
    power = np.mean(np.abs(samples[: len(samples) // 64 * 64].reshape(-1, 64)) ** 2, axis=1)
    loud = np.flatnonzero(np.repeat(power > 3 * np.median(power), 64)) if len(power) else np.zeros(0, int)
    if len(power) and np.percentile(power, 10) > 0.5 * np.percentile(power, 90):
        return _chopped(rng, samples)
    if not 0 < len(loud) < 0.15 * len(samples):
        return samples
    bursts = samples[loud]
    for _ in range(min(int(log_uniform(rng, 0.1, 0.8) * len(samples) / len(loud)), 40)):
        samples[(loud + rng.integers(len(samples))) % len(samples)] += bursts * gaussian(rng, 1) * decibels(rng, -10, 0)
    return samples


def _chopped(rng: Rng, samples: Array) -> Array:
    """Keyed on and off, as the same transmitter is in a slotted mode."""
    slot = log_uniform(rng, 1000, 12_000)
    return (samples - samples.mean()) * ((np.arange(len(samples)) / slot + rng.random()) % 2 < 1)


def retimed(rng: Rng, samples: Array, slower: float) -> Array:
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


def reheard(rng: Rng, samples: Array, rate: float | None, new_rate: float | None = None) -> Array:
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
