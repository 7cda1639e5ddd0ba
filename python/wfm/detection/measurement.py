"""What can be measured of one signal without a model: its ends, its band, its power, and whether it is a bare carrier."""

import math
from functools import lru_cache

import numpy as np
import scipy.fft

from ..core.types import Array
from .thresholds import CARRIER_PURITY, CARRIER_TIME, OCCUPIED


def quiet_lead(samples: Array, signal: float, noise: float) -> int:
    """How many samples pass before a signal of that power begins: the likeliest change point."""
    contrast = min(1 + signal / noise, 50)
    threshold = (signal + noise) * math.log(contrast) / (contrast - 1)
    excess = np.minimum(samples.real**2 + samples.imag**2, 8 * threshold) - threshold
    sums = np.concatenate([[0], np.cumsum(excess, dtype=float)])
    top = int((sums - np.minimum.accumulate(sums)).argmax())  # the end of the stretch that is most surely on
    return int(sums[: top + 1].argmin())


def occupied_band(excess: Array) -> tuple[float, float]:
    """The edges, in bins from the first one's centre, of a spectrum without its noise.

    The band holds nine tenths of the power, and is then widened by a ninth: a flat spectrum's edges.
    """
    total = np.maximum.accumulate(np.cumsum(excess, dtype=float))
    spare = (1 - OCCUPIED) / 2 * total[-1]
    low, high = np.interp((spare, total[-1] - spare), np.concatenate([[0], total]), np.arange(len(total) + 1)) - 0.5
    widening = (high - low) * (1 / OCCUPIED - 1) / 2
    return float(low - widening), float(high + widening)


@lru_cache(64)
def _hann(size: int) -> Array:
    window = np.sin(np.pi * (np.arange(size) + 0.5) / size) ** 2
    return (window / np.sqrt(np.sum(window**2))).astype(np.float32)


def fine_spectra(samples: Array, rate: float) -> Array:
    """(segments, bins) power, lowest frequency first, over CARRIER_TIME each. White noise of unit power gives 1."""
    size = 1 << int(min(max(CARRIER_TIME * rate, 64), len(samples))).bit_length() - 1
    count = -(-len(samples) // size)
    starts = np.linspace(0, len(samples) - size, count).astype(int)
    spectra = scipy.fft.fft(samples[starts[:, None] + np.arange(size)] * _hann(size), overwrite_x=True)
    return np.roll(spectra.real**2 + spectra.imag**2, size // 2, axis=1)


def is_carrier(spectra: Array, reach: int, own: slice) -> bool:
    """Whether each segment is one line, of `reach` bins a side, with little around it but noise.

    `own` is the bins to look at. The noise is taken from all, so that another signal's splatter counts as noise.
    """
    noise, spectra = np.median(spectra, axis=1, keepdims=True) / math.log(2), spectra[:, own]
    peaks = spectra.argmax(axis=1)[:, None]
    in_line, excess = np.abs(np.arange(spectra.shape[1]) - peaks) <= reach, spectra - noise
    line, rest = float(excess[in_line].sum()), float(excess[~in_line].sum())
    count = max(spectra.size - np.count_nonzero(in_line), 1)
    # In the noise, a keyed carrier's sidebands are told by their share: a third or more.
    faint, lost = float(noise.mean()) * count, float(noise.mean()) * 3 * math.sqrt(count)
    return rest < max(line / CARRIER_PURITY, min(faint, line / 4), min(lost, line))
