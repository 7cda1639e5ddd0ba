"""The symbol rate of FSK and PSK, and an FSK's levels and deviation."""

from typing import NamedTuple

import numpy as np

from ..core.types import Array
from .channel import OVERSAMPLING, Channel, moving_mean, quantiles
from .lines import NO_LINE, Line, Spectrum

FEWEST_SYMBOLS, MOST_SYMBOLS = 24, 4000
CLEAR_LINE, FAINT_LINE = 30, 7  # heights: that needs no open eye to be believed, and that is worth a look
OPEN_EYE = {2: 0.36, 4: 0.34}  # for each number of levels: the scatter around them, over half their distance
SPANS = (2, 6, 18, 54)  # samples over which the frequency is averaged, since wide tones allow slow symbols


class Keying(NamedTuple):
    symbol_rate: float
    levels: int | None = None
    deviation: float | None = None


def _eye(channel: Channel, rate: float) -> Array:
    """The frequency in each symbol that is on, at the timing where it spreads most."""
    count = min(int(len(channel.samples) / channel.rate * rate) - 2, MOST_SYMBOLS)
    times = (np.arange(count) + 0.5 + np.arange(8)[:, None] / 8) / rate
    values = channel.mean_frequency(times, 0.6 / rate)[:, channel.is_on[(times[4] * channel.rate).astype(int)]]
    if values.shape[1] < FEWEST_SYMBOLS:
        return np.zeros(0)
    low, high = quantiles(values[0], 0.04, 0.96)
    values = np.clip(values - (low + high) / 2, 0.7 * (low - high), 0.7 * (high - low))
    return values[np.abs(values).mean(axis=1).argmax()]


def _fit(values: Array, levels: int) -> tuple[float, float, Array]:
    """Evenly spaced levels: the scatter around them over half their distance, the outer one, and each symbol's."""
    centre, outer = 0.0, quantiles(np.abs(values), 0.75 if levels == 2 else 0.85)[0] or 1.0
    for _ in range(3):
        steps = np.clip(np.floor((values - centre) / outer * (levels - 1) / 2 + levels / 2), 0, levels - 1)
        ideal = 2 * steps / (levels - 1) - 1
        spread = ideal - ideal.mean()
        outer = float((spread * values).sum() / ((spread * spread).sum() or 1)) or 1.0
        centre = float(values.mean() - outer * ideal.mean())
    rarest = np.bincount(steps.astype(int), minlength=levels).min() / len(values)
    scatter = np.abs(values - centre - outer * ideal).mean() * 1.25 * (levels - 1) / abs(outer)
    return float(scatter) if rarest > 0.04 else np.inf, outer, steps


def _keying(channel: Channel, rate: float) -> tuple[float, Keying]:
    """The eye's scatter over the most that it may have, and what it shows."""
    if not len(values := _eye(channel, rate)):
        return np.inf, Keying(rate)
    scatter, deviation, steps = _fit(values, 2)
    changes = np.flatnonzero(np.diff(steps))
    if len(changes) < FEWEST_SYMBOLS / 3:
        return np.inf, Keying(rate)
    for factor in (2, 3, 5):  # at a multiple of the rate, no run is as short as one symbol
        if scatter < OPEN_EYE[2] and np.mean(np.diff(changes) % factor == 0) > 0.9:
            return _keying(channel, rate / factor)
    # A Gaussian filter also gives inner levels, but only to symbols between two others of the opposite sign.
    steady = np.flatnonzero((steps[:-2] == steps[1:-1]) & (steps[1:-1] == steps[2:])) + 1
    if len(steady) > 8 and 0.1 < steps[steady].mean() < 0.9:
        steady_scatter, deviation, _ = _fit(values[steady], 2)
    else:
        steady_scatter = scatter
    scatter_of_4, deviation_of_4, _ = _fit(values, 4)
    if scatter_of_4 < OPEN_EYE[4] and scatter_of_4 < 1.8 * steady_scatter and steady_scatter > 0.25:
        return scatter_of_4 / OPEN_EYE[4], Keying(rate, 4, deviation_of_4)
    return max(scatter, steady_scatter) / OPEN_EYE[2], Keying(rate, 2, deviation)


def _transition_lines(channel: Channel) -> list[Line]:
    """Each change of frequency falls on a symbol's edge, so the size of the changes has a line at the rate."""
    lines, frequency = [], channel.frequency
    for span in SPANS:
        step = max(span // 3, 1)
        smooth = moving_mean(frequency[: MOST_SYMBOLS * 3 * span], span)[::step]
        if len(smooth) < 2 * FEWEST_SYMBOLS:
            break
        low, high = quantiles(smooth, 0.04, 0.96)
        smooth = np.clip(smooth, low, high) - np.float32((low + high) / 2)
        lag, fastest = span // step, channel.rate / (1.0 * span)
        slowest = max(fastest / 6, FEWEST_SYMBOLS * channel.rate / len(frequency))
        for feature in (np.square(smooth), np.square(smooth[lag:] - smooth[:-lag])):
            lines.append(Spectrum(feature, channel.rate / step).strongest(slowest, fastest, FAINT_LINE))
        if span == SPANS[0] and max(line.height for line in lines) > CLEAR_LINE * 3:
            break
    return sorted((line for line in lines if line.height), key=lambda line: -line.height)


def fsk_keying(channel: Channel) -> Keying | None:
    tried: list[tuple[float, Keying]] = []
    lines = _transition_lines(channel)
    for line in lines:
        if all(abs(line.frequency / keying.symbol_rate - 1) > 0.01 for _, keying in tried):
            tried.append(_keying(channel, line.frequency))
            if tried[-1][0] < 0.8 or len(tried) == 4:
                break
    if tried and min(tried)[0] < 1:
        return min(tried)[1]
    return Keying(lines[0].frequency) if lines and lines[0].height > CLEAR_LINE else None


def psk_symbol_rate(channel: Channel) -> float | None:
    """The envelope has a line at the rate, which is near the bandwidth. Offset QPSK has two in its square instead."""
    width = channel.rate / OVERSAMPLING
    low, high = max(0.3 * width, FEWEST_SYMBOLS * channel.rate / len(channel.power)), 1.5 * width
    line = Spectrum(channel.power, channel.rate).strongest(low, high, CLEAR_LINE / 1.5)
    if line is NO_LINE:
        squares = Spectrum(np.square(channel.samples), channel.rate)
        lower, upper = (squares.strongest(*ends, CLEAR_LINE / 1.5) for ends in ((-high, -low), (low, high)))
        if lower.height and upper.height and abs(lower.frequency + upper.frequency) < 0.3 * width:
            return (upper.frequency - lower.frequency) / 2
    return line.frequency or None
