"""The pulses of an on-off keyed signal, and their commonest lengths."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core._kernels import pulse_edges, ranked, run_edges
from ..core.fft import fft
from ..core.series import magnitudes, moving_mean, powers, quantiles, shifted
from ..core.types import Array

SMOOTHING = (2, 4, 6, 10, 16, 32, 64, 128, 256)  # samples, tried in turn
PLAIN = 6  # up to this smoothing, what has no gap is surely one pulse
PASSES = 0.75  # the most cycles of the signal's width in a mean of its samples
CLEAR = 2.2  # half the distance of the two levels, over the scatter of the envelope
SURE = 5  # from which more smoothing would not help
DEPTH = 2.2  # the least ratio of the two amplitudes
GLITCHES = 0.015  # the share of pulses and gaps that may be shorter than the smoothing allows
CUT = 0.05  # of a pulse: a shorter gap, where two pieces of a signal meet, is none
LIKE = 1.18  # lengths within this ratio of a cluster's middle are one
MOST_LENGTHS = 6
KEPT_SILENCE = 2 * SMOOTHING[-1]  # samples, on either side of a burst
NEARLY_ALL = 0.9
WIDENED, MOSTLY = 10, 0.7  # a band over what its carrier needs; and the share of pulses that should be long


class Pulses(NamedTuple):
    starts: Array  # seconds
    stops: Array

    @property
    def widths(self) -> Array:
        return self.stops - self.starts

    @property
    def gaps(self) -> Array:
        return self.starts[1:] - self.stops[:-1]

    def then(self, later: "Pulses") -> "Pulses":
        """These pulses followed by `later` ones.

        A pulse that was cut in two is one again, and where both cover the same time, the later ones count.
        """
        cut = int(np.searchsorted(self.starts, later.starts[0])) if len(later.starts) else len(self.starts)
        starts, stops = (np.concatenate([own[:cut], others]) for own, others in zip(self, later, strict=True))
        if cut and len(later.starts) and starts[cut] - stops[cut - 1] < CUT * (stops[cut] - starts[cut - 1]):
            starts, stops = np.delete(starts, cut), np.delete(stops, cut - 1)
        return Pulses(starts, stops)


NO_PULSES = Pulses(np.zeros(0), np.zeros(0))


def _levels(envelope: Array) -> tuple[float, float, float]:
    """The envelope's level when off, its level when on, and the scatter of the samples near them."""
    some = np.ascontiguousarray(envelope[:: len(envelope) // 8000 + 1])
    count = len(some)
    threshold = ranked(some, [count - count // 400 - 1])[0] / 2

    def rank(first: int, last: int, share: float) -> int:
        return first + int(share * (last - first - 1))

    for _ in range(2):
        off = np.count_nonzero(some < threshold)
        ranks = rank(off, count, 0.6), rank(off, count, 0.9), rank(0, off, 0.4), rank(0, off, 0.75)
        high, upper, low, lower = ranked(some, ranks) if off else (*ranked(some, ranks[:2]), 0.0, 0.0)
        threshold = (low + high) / 2
    low = max(low, 0)  # a running sum may leave silence a little below 0
    return low, high, max(min(upper - high, 3 * (lower - low) or math.inf), lower - low)


def _envelopes(samples: Array, centre: float, width: float) -> Iterator[tuple[int, Array]]:
    """Yields ever smoother envelopes, each with the samples that it spans.

    Averaging before the size is taken removes more noise, for as long as that passes the signal's band. `centre` and
    `width` are in cycles a sample.
    """
    envelope, centred = magnitudes(samples), None
    yield 1, envelope
    for length in (one for one in SMOOTHING if 4 * one <= len(samples)):
        yield length, moving_mean(envelope, length)
        if (span := min(length, int(PASSES / width))) > max(2, length / 3):
            centred = shifted(samples, -centre) if centred is None else centred
            yield length, moving_mean(magnitudes(moving_mean(centred, span)), length - span + 1)


def _carrier_alone(samples: Array, width: float) -> tuple[Array, int] | None:
    """A keyed carrier without the harmonics and the noise that widen its band, and the samples that each value spans.

    None unless one line holds a quarter of the power. `width` is in cycles a sample.
    """
    span = round(WIDENED / width)
    if len(samples) < 64 * span or span > 256:
        return None
    frames = samples[: len(samples) // (4 * span) * 4 * span].reshape(-1, 4 * span)
    spectra = fft(frames[:: len(frames) // 256 + 1])
    power = powers(spectra).sum(axis=0)
    line = int(power.argmax())
    if not 4 * power.take(range(line - 1, line + 2), mode="wrap").sum() > power.sum():
        return None
    return moving_mean(shifted(samples, -line / len(power)), span)[:: span // 4], span


def find_pulses(samples: Array, rate: float, centre: float, width: float) -> Pulses:
    """The pulses in samples that start and end with the signal.

    There are none unless the envelope has two clear levels. If they are nearly all silence, as between brief
    bursts, that is left out of the search.
    """
    silences = run_edges(samples == 0).reshape(-1, 2)
    cuts = silences[silences[:, 1] - silences[:, 0] > 4 * KEPT_SILENCE] + [KEPT_SILENCE, -KEPT_SILENCE]
    left_out = np.concatenate([[0], np.cumsum(cuts[:, 1] - cuts[:, 0])])
    if left_out[-1] < NEARLY_ALL * len(samples):
        return _clearest_pulses(samples, rate, centre, width)
    pulses = _clearest_pulses(np.concatenate(np.split(samples, cuts.ravel())[::2]), rate, centre, width)
    joins = (cuts[:, 0] - left_out[:-1]) / rate
    return Pulses(*(times + left_out[np.searchsorted(joins, times)] / rate for times in pulses))


def _clearest_pulses(samples: Array, rate: float, centre: float, width: float) -> Pulses:
    """The pulses of its whole band, or of its carrier alone where that shows slow ones better."""
    direct = _find_pulses(samples, rate, centre, width)
    shortest = 2 * WIDENED / width  # of the pulses that the carrier alone can show
    is_slow = direct.widths[direct.widths > shortest].sum() >= MOSTLY * direct.widths.sum()
    is_clean = len(direct.starts) > 1 and np.mean(np.minimum(direct.widths[1:], direct.gaps) > shortest / 2) > MOSTLY
    if is_slow and not is_clean and (alone := _carrier_alone(samples, width / rate)):
        carrier, span = alone
        found = _find_pulses(carrier, rate / (span // 4), 0, rate / span)
        if len(found.starts) > 1 and np.median(found.widths) > shortest:
            return Pulses(*(times + span / 2 / rate for times in found))
    return direct


def _find_pulses(samples: Array, rate: float, centre: float, width: float) -> Pulses:
    best, longest, clearest = NO_PULSES, math.inf, CLEAR
    for length, smooth in _envelopes(samples, centre / rate, width / rate):
        if length > longest:
            break
        low, high, scatter = _levels(smooth)
        if high > DEPTH * low and high - low > 2 * clearest * scatter:
            edges = pulse_edges(smooth, (low + high) / 2, (high - low) / 6)
            lengths = edges[1:] - edges[:-1]
            pulses = Pulses(*((edges + length / 2) / rate).reshape(-1, 2).T)
            if len(lengths) == 1 and length > PLAIN:  # noise may have filled its gaps
                best = best if len(best.starts) else pulses
            elif np.count_nonzero(lengths < 0.6 * length + 1) < GLITCHES * len(lengths):
                best = pulses
                longest = min(longest, quantiles(lengths, 0.15)[0] / 2)
                if (clearest := (high - low) / (2 * scatter or 1e-30)) > SURE:
                    break
    return best


def commonest(lengths: Array) -> tuple[tuple[float, ...], float]:
    """The middles of the clusters, the fullest first; and the share of the lengths that lie in them."""
    rest, found = np.sort(lengths), list[float]()
    while len(rest) and len(found) < MOST_LENGTHS:
        ends = np.searchsorted(rest, rest * LIKE**2, "right")
        first = int((ends - np.arange(len(rest))).argmax())
        if ends[first] - first < max(2, len(lengths) / 100):
            break
        found.append(float(f"{rest[(first + ends[first]) // 2]:.3g}"))
        rest = np.delete(rest, slice(first, ends[first]))
    return tuple(found), 1 - len(rest) / (len(lengths) or 1)
