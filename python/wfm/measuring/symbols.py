"""The symbol rate of FSK and PSK, and an FSK's levels and deviation."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core._kernels import fit_levels
from ..core.series import moving_mean, quantiles
from ..core.types import Array
from .channel import OVERSAMPLING, Channel
from .lines import NO_LINE, Line, Spectrum

FEWEST_SYMBOLS, MOST_SYMBOLS = 24, 2000
CLEAR_LINE, FAINT_LINE = 30, 7  # heights: that is surely a line, and that is worth a look
OPEN_EYE = 0.5  # the scatter around the levels, over half their distance; values with no levels give 0.62
CLEAR_EYE = 0.6  # of the scatter that is allowed
CARSON = 1.25  # a signal is no wider than this times its tones' distance and its symbol rate together
FAINTEST_DIPS = 0.008  # the line in a PSK's power, over the mean
LONGEST_USUAL_RUN = 4  # symbols
SPANS = (2, 6, 18, 54)  # samples over which the frequency is averaged, since wide tones allow slow symbols
_TIMINGS = 0.5 + np.arange(8)[:, None] / 8  # within a symbol, at which its eye is looked at


class Keying(NamedTuple):
    symbol_rate: float
    levels: int
    deviation: float
    scatter: float = 1.0  # of its eye, over the most that it may have


def _eye(channel: Channel, rate: float) -> Array:
    """The frequency in each symbol that is on, at the timing where it spreads most."""
    count = min(int(len(channel.samples) / channel.rate * rate) - 2, MOST_SYMBOLS)
    times = np.arange(count) / rate + _TIMINGS / rate
    values = channel.mean_frequency(times, 0.6 / rate).compress(channel.is_on[(times[4] * channel.rate).astype(int)], 1)
    if values.shape[1] < FEWEST_SYMBOLS:
        return np.zeros(0)
    low, high = quantiles(values[0], 0.04, 0.96)
    values = (values - (low + high) / 2).clip(0.7 * (low - high), 0.7 * (high - low))
    return values[np.abs(values).sum(axis=1).argmax()]


def _fit(values: Array, levels: int) -> tuple[float, float, Array]:
    """Fits evenly spaced levels.

    It returns the scatter around them over half their distance, the outer level, and each symbol's level.
    """
    guess = quantiles(np.abs(values), 0.75 if levels == 2 else 0.85)[0] or 1.0
    distance, outer, steps = fit_levels(values, levels, guess)
    rarest = np.bincount(steps, minlength=levels).min() / len(values)
    return distance * 1.25 * (levels - 1) / abs(outer) if rarest > 0.04 else np.inf, outer, steps


def _two_levels(values: Array) -> tuple[float, float, Array]:
    """As `_fit`. A Gaussian filter gives inner levels to symbols between others of the opposite sign, so the
    deviation and the scatter are those of symbols between their like, where there are enough.
    """
    scatter, deviation, steps = _fit(values, 2)
    steady = np.flatnonzero((steps[:-2] == steps[1:-1]) & (steps[1:-1] == steps[2:])) + 1
    if len(steady) > 12 and 0.1 < np.count_nonzero(steps[steady]) / len(steady) < 0.9:
        scatter, deviation, _ = _fit(values[steady], 2)
    return scatter, deviation, steps


def _is_tone(channel: Channel, rate: float) -> bool:
    """A preamble alternates as a tone does, but has flat tops. A sine's mean size is 0.9 of its RMS."""
    values = channel.mean_frequency(np.arange(8, 8 * FEWEST_SYMBOLS) / (7.7 * rate), 0.15 / rate)
    return bool(np.abs(values - values.mean()).mean() < 0.94 * values.std())


def _keying(channel: Channel, rate: float) -> Keying | None:
    if not len(values := _eye(channel, rate)):
        return None
    scatter, deviation, steps = _two_levels(values)
    changes = (steps[1:] != steps[:-1]).nonzero()[0]
    if len(runs := changes[1:] - changes[:-1]) < FEWEST_SYMBOLS / 3:
        return None
    singles, (usual,) = np.count_nonzero(runs == 1) / len(runs), quantiles(runs, 0.5)
    if singles > 0.97 and _is_tone(channel, rate):
        return None
    if singles < 0.12 or usual > LONGEST_USUAL_RUN:  # the symbols are longer, so any faster rate finds two levels
        factor = int(np.bincount(runs[runs <= usual]).argmax())
        return _keying(channel, rate / factor) if factor > 1 and np.mean(runs % factor == 0) > 0.9 else None
    limit = OPEN_EYE - 1.1 / math.sqrt(len(values))  # few values may cluster by chance
    scatter_of_4, deviation_of_4, _ = _fit(values, 4)
    if scatter_of_4 < limit and scatter_of_4 < 1.5 * scatter and scatter > 0.3:
        return Keying(rate, 4, deviation_of_4, scatter_of_4 / limit)
    return Keying(rate, 2, deviation, scatter / (0.85 * limit))


def keying_at(channel: Channel, rate: float, levels: int) -> Keying | None:
    """The keying of a signal whose sync word has shown its levels and its symbol rate."""
    if not len(values := _eye(channel, rate)):
        return None
    scatter, deviation, _ = _two_levels(values) if levels == 2 else _fit(values, levels)
    return Keying(rate, levels, deviation, scatter / OPEN_EYE)


def _transition_lines(channel: Channel) -> Iterator[list[Line]]:
    """Each change of frequency falls on a symbol's edge, so the size of the changes has a line at the rate.

    The fastest rates come first.
    """
    frequency = channel.frequency
    for span in SPANS:
        lines, step = list[Line](), max(span // 3, 1)
        smooth = moving_mean(frequency[: MOST_SYMBOLS * 3 * span], span)[::step]
        if len(smooth) < 2 * FEWEST_SYMBOLS:
            break
        low, high = quantiles(smooth, 0.04, 0.96)
        smooth = smooth.clip(low, high) - (low + high) / 2
        lag, fastest = span // step, channel.rate / (1.0 * span)
        slowest = max(fastest / 6, FEWEST_SYMBOLS * channel.rate / len(frequency))
        for feature in (np.square(smooth), np.square(smooth[lag:] - smooth[:-lag])):
            spectrum, middle = Spectrum(feature, channel.rate / step), max(slowest, fastest / 2.5)
            least = max(FAINT_LINE, math.log(len(feature)) + 1.5)  # noise reaches the log of its bins
            lines += [spectrum.strongest(*ends, least) for ends in ((middle, fastest), (slowest, middle))]
        yield sorted((line for line in lines if line.height), key=lambda line: -line.height)


def fsk_keying(channel: Channel) -> Keying | None:
    """The keying at the symbol rate whose eye is most open, among those with a line.

    Data that repeat give slower lines too.
    """
    rates: list[float] = []
    best = None
    for lines in _transition_lines(channel):
        for rate in (line.frequency for line in lines):
            if any(abs(rate / tried - 1) < 0.002 for tried in rates):
                continue
            rates.append(rate)
            keying = _keying(channel, rate)
            if keying and CARSON * (2 * keying.deviation + keying.symbol_rate) > channel.rate / OVERSAMPLING:
                handicap = 0.15 * np.sign(best.symbol_rate - keying.symbol_rate) if best else 0
                best = keying if keying.scatter < min(best.scatter - handicap if best else 1, 1) else best
            if best and best.scatter < CLEAR_EYE:
                return best
    return best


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
    return line.frequency if line.size > FAINTEST_DIPS * channel.power.mean() else None
