"""What tells a wide signal from a receiver's noise, where the spectrum cannot.

Real noise is seldom plain: it is clipped, it clicks, and a computer's clocks make it repeat. So
each test looks for what only a signal gives. Frequencies are in cycles a sample.
"""

import numpy as np

from ..core.fft import fast_size, fft, ifft, rfft
from ..core.series import magnitudes, powers
from ..core.types import Array
from .thresholds import ECHO, FLAT_ENVELOPE, GAP_DEPTH, SIGNIFICANCE, SYMBOL_LINE

FEWEST = 100  # independent samples; less shows nothing
FILLED = 0.8  # of an FFT, at most; the zeros after it keep a correlation from wrapping around
MOST_PEAK_LAGS = 8  # a comb of spurs correlates about equally at many
SHORTEST_LAG = 20  # below it, the shape of the spectrum correlates too
NARROW_LAGS = 200  # and below this, so may a narrow signal in one part


def _scatter(sizes: Array) -> float:
    return float(np.sqrt(np.mean(sizes**2)))


def _power(samples: Array) -> Array:
    """Each sample's power over the mean power."""
    power = powers(samples)
    return power / (power.mean() or 1)


def _has_symbol_line(power: Array, bandwidth: float) -> bool:
    """The envelope of PSK and QAM has a line at the symbol rate: the bandwidth, or half of one taken far down."""
    sizes = magnitudes(fft(np.minimum(power, 4) - 1, fast_size(len(power)))) / len(power)
    near = sizes[int(0.4 * bandwidth * len(sizes)) : int(1.15 * bandwidth * len(sizes))]
    return bool(near.max() > max(SYMBOL_LINE, SIGNIFICANCE * _scatter(near)))


def _has_vestige(spectrum: Array, low: int, high: int) -> bool:
    """Around each edge of a vestigial sideband, such as ATSC's, the spectrum mirrors itself."""
    sizes = magnitudes(spectrum)
    levelled = spectrum / np.maximum(sizes / (3 * np.median(sizes[low:high]) or 1), 1)  # without spurs
    reach = (high - low) // 10
    for edge in (low, high):
        part = levelled.take(range(edge - reach, edge + reach), mode="wrap")
        mirrored = magnitudes(fft(np.square(ifft(part, fast_size(4 * reach), mean=True))))
        if mirrored.max() < 1.5 * SIGNIFICANCE * _scatter(mirrored[reach : 3 * reach]):
            return False
    return True


def _has_gaps(part: Array, filled: float) -> bool:
    """Whether a part of the spectrum has brief gaps, as between packets that follow each other within a row, or at the
    empty symbols of a cell.
    """
    power = _power(ifft(part, mean=True)[: int(filled * len(part))])
    means = power[: len(power) // 24 * 24].reshape(-1, 24).mean(axis=1)
    return len(means) > 8 and bool(np.sort(means)[len(means) // 32 + 1] < 1 / GAP_DEPTH)


def _has_cyclic_prefix(parts: list[Array]) -> bool:
    """OFDM correlates at one lag, in every part of its spectrum. What merely repeats does so at its multiples too."""
    count = len(parts[0])
    spectra = np.array([_power(part) for part in parts]) * np.sin(np.linspace(0, np.pi, count, dtype=np.float32))
    # There are two lags a sample, so that none is missed.
    each = np.pi / 2 * magnitudes(rfft(spectra, 2 * count)) / count
    sizes = each.min(axis=0)
    left = sizes.copy()  # without the lags that proved to repeat
    searched = left[SHORTEST_LAG : int(2 * (1 - FILLED) * count) - 2]
    if not len(searched):
        return False
    for _ in range(12):  # pilots repeat, and may correlate more than the prefix
        lag, peak = SHORTEST_LAG + int(searched.argmax()), float(searched.max())
        noise = SIGNIFICANCE * _scatter(searched)
        if peak < max(noise, SYMBOL_LINE) or sizes[lag - 8] > peak / 2:
            return False
        if lag < NARROW_LAGS and np.any(
            each[:, lag - 16 : lag - 7].max(axis=1) > each[:, lag]
        ):  # that part has no peak
            return False
        multiples = np.arange(lag, len(sizes) - 16, lag)[:16, None]
        if sizes[multiples[1:3] + np.arange(-1, 2)].max(initial=0) < max(ECHO * peak, noise / 2):
            return peak > 2 * noise or np.count_nonzero(3 * searched > 2 * peak) <= MOST_PEAK_LAGS
        left[multiples + np.arange(-8, 9)] = 0
    return False


def is_signal(samples: Array, band: tuple[float, float], has_edges: bool, is_low: bool = False) -> bool:
    """Whether one signal fills `band`, which is under 0.85 wide. It is that signal's own if it `has_edges` in view.

    If it `is_low` over the floor beside it, a flat envelope is a limiter's doing: added noise would have spoilt it.
    """
    bandwidth, power = band[1] - band[0], _power(samples)
    if len(samples) * bandwidth < FEWEST or not power.any():
        return False
    kurtosis = np.mean(power**2)  # 2 for noise
    if (kurtosis < FLAT_ENVELOPE[has_edges] and not is_low) or (
        kurtosis < 2.1 and has_edges and _has_symbol_line(power, bandwidth)
    ):
        return True
    # A narrower signal on top of noise shows in one of the band's outer thirds at most.
    size = fast_size(int(len(samples) / FILLED))
    spectrum = np.fft.fftshift(fft(samples, size))
    low, high = (round((edge + 0.5) * len(spectrum)) for edge in band)
    count = fast_size((high - low) // 3, real=True)
    parts = [spectrum[low : low + count], spectrum[high - count : high]]
    if all(_has_gaps(part, len(samples) / size) for part in parts) or _has_cyclic_prefix(parts):
        return True
    return has_edges and _has_vestige(spectrum, low, high)
