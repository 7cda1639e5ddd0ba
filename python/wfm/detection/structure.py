"""What tells a wide signal from a receiver's noise, where the spectrum cannot.

Real noise is seldom plain: it is clipped, it clicks, and a computer's clocks make it repeat. So
each test looks for what only a signal gives. `bandwidth` is in cycles a sample.
"""

import numpy as np
import scipy.fft

from ..core.types import Array
from .thresholds import ECHO, FLAT_ENVELOPE, GAP_DEPTH, SIGNIFICANCE, SYMBOL_LINE

FEWEST = 100  # independent samples; less shows nothing
LAGS_TRIED = 6


def _scatter(sizes: Array) -> float:
    return float(np.sqrt(np.mean(sizes**2)))


def _has_gaps(power: Array, bandwidth: float) -> bool:
    """Packets that follow each other within a row, or the empty symbols of a cell."""
    size = int(32 / bandwidth)
    means = power[: len(power) // size * size].reshape(-1, size).mean(axis=1)
    return bool(np.sort(means)[len(means) // 32] < 1 / GAP_DEPTH)


def _has_symbol_line(power: Array, bandwidth: float) -> bool:
    """The envelope of PSK and QAM has a line at the symbol rate, which is about the bandwidth."""
    sizes = np.abs(scipy.fft.fft(np.minimum(power, 4) - 1, scipy.fft.next_fast_len(len(power)))) / len(power)
    near = sizes[int(0.7 * bandwidth * len(sizes)) : int(1.15 * bandwidth * len(sizes))]
    return bool(near.max() > max(SYMBOL_LINE, SIGNIFICANCE * _scatter(near)))


def _has_cyclic_prefix(samples: Array, bandwidth: float) -> bool:
    """OFDM correlates at one lag. What merely repeats does so at its multiples too."""
    size, shortest = scipy.fft.next_fast_len(len(samples), real=True), int(32 / bandwidth)
    sizes = np.abs(scipy.fft.rfft(np.abs(scipy.fft.fft(samples, size)) ** 2)) / (size * len(samples))
    left = sizes[shortest : size // 4 - 2].copy()
    least = max(SIGNIFICANCE * _scatter(left), SYMBOL_LINE) if len(left) else 0
    for _ in range(LAGS_TRIED):
        if not len(left) or left[peak := int(left.argmax())] < least:
            break
        lag = shortest + peak
        multiples = np.arange(2 * lag, min(5 * lag, len(sizes) - 2), lag)[:, None] + np.arange(-2, 3)
        if sizes[multiples].max() < ECHO * sizes[lag]:
            return True
        left[max(peak - 4, 0) : peak + 5] = 0
    return False


def is_signal(samples: Array, bandwidth: float, has_edges: bool) -> bool:
    """`bandwidth` is below 0.85. It is the signal's own only if it `has_edges` in view."""
    power = samples.real**2 + samples.imag**2
    if len(samples) * bandwidth < FEWEST or not power.mean() > 0:
        return False
    samples, power = samples / np.sqrt(power.mean()), power / power.mean()
    kurtosis = np.mean(power**2)  # 2 for noise
    return bool(
        kurtosis < FLAT_ENVELOPE
        or _has_gaps(power, bandwidth)
        or (kurtosis < 2.1 and has_edges and _has_symbol_line(power, bandwidth))
        or _has_cyclic_prefix(samples, bandwidth)
    )
