"""Which taught class a signal is. Each lesson is compared alone, so neither their order nor their number matters.

A distance is 0 between equals, and 1 at the limit of what one device varies by.
"""

from collections.abc import Callable, Sequence

import numpy as np

from .card import LONGEST_LABEL, Lesson
from .catalogue import broader, kind_of
from .fingerprint import Fingerprint
from .signatures import unpack
from .types import UNKNOWN, Array, WfmError

# How far a signal may be from a lesson and still match it. Most limits are the log of a ratio.
PERIOD, WIDTH = 0.07, 0.36  # of a pulse; the latter is a share of the pulse or its gap, whichever is shorter
UNMATCHED = 0.25  # the share of either one's pulses that the other lacks
SYMBOL_RATE, DEVIATION = 0.05, 0.25
STANDARD_LENGTH, ANY_LENGTH = 0.015, 0.7  # of a burst
BANDWIDTH = 0.2
UNLIKE = {"length": 0.6, "shape": 0.25}  # 1 less the cosine of two signatures
FIXED_LENGTH = 0.05  # a burst this near to a length that its standard fixes is like any other
TIED = 0.25  # classes whose distances differ by less are one, unless a trait parts them
# Each trait, and how far it may stray in one device.
TRAITS: tuple[tuple[Callable[[Fingerprint], float | None], float], ...] = (
    (lambda one: one.message_pulses, 0.015),
    (lambda one: min((period for _, period, _ in one.pulses), default=one.measurements.symbol_rate), 0.005),
    (lambda one: one.burst_length if one.basis == "tones" else None, 0.03),
    (lambda one: one.measurements.deviation, 0.05),
)
JOINT = " or "  # between the names of classes that cannot be told apart


def is_distinct(fingerprint: Fingerprint) -> bool:
    """Whether anything tells it from the other signals of its standard."""
    length, fixed = fingerprint.burst_length, kind_of(fingerprint.was).burst_lengths
    is_usual = not length or any(abs(length / usual - 1) < FIXED_LENGTH for usual in fixed)
    return fingerprint.basis != "length" or not is_usual


def _apart(values: Array, value: float | None, limit: float, if_lacking: float = 0) -> Array:
    """A value that is lacking is NaN."""
    return np.nan_to_num(np.abs(np.log(values / (value or np.nan))) / limit, nan=if_lacking, posinf=np.inf)


class Comparison:
    """Fingerprints as columns, to compare one with all of them at once."""

    def __init__(self, known: Sequence[Fingerprint]) -> None:
        self._bases, self._has_rate = np.array([one.basis for one in known]), np.array([one.has_rate for one in known])
        self._names = [{UNKNOWN, *broader(one.was)} for one in known]
        sizes = [
            (m.symbol_rate, m.deviation, m.levels, m.subcarrier_spacing, m.chirp_bandwidth, m.spreading_factor, *own)
            for m, *own in ((one.measurements, one.bandwidth, one.burst_length) for one in known)
        ]
        self._sizes = np.array(sizes, float).T
        self._signatures = np.concatenate([unpack(one.signature) for one in known])
        self._pulses = np.array([pulse for one in known for pulse in one.pulses]).reshape(-1, 3)
        counts = np.array([len(one.pulses) for one in known])
        self._pulsed, self._first_pulses = np.flatnonzero(counts), (np.cumsum(counts) - counts)[counts > 0]

    def distances(self, new: Fingerprint) -> Array:
        rate, deviation, levels, spacing, chirp, factor, bandwidth, length = self._sizes
        measured, found = new.measurements, np.full(len(self._bases), np.inf)
        if new.pulses and len(self._pulsed):
            found[self._pulsed] = self._by_pulses(np.array(new.pulses))
        if new.basis == "tones":
            by_rate = _apart(rate, measured.symbol_rate, SYMBOL_RATE)
            by_tones = np.maximum(by_rate, _apart(deviation, measured.deviation, DEVIATION))
            found = np.where((self._bases == "tones") & (levels == measured.levels), by_tones, found)
        pairs = (rate, measured.symbol_rate), (spacing, measured.subcarrier_spacing), (chirp, measured.chirp_bandwidth)
        by_rates = [_apart(old, own, SYMBOL_RATE) for old, own in (*pairs, (factor, measured.spreading_factor))]
        unlike = 1 - np.einsum("ks,s->k", self._signatures, unpack(new.signature)[0])
        if new.basis == "shape":
            by_size = _apart(bandwidth, new.bandwidth, BANDWIDTH), _apart(length, new.burst_length, ANY_LENGTH)
            found = np.where(self._bases == "shape", np.max([*by_rates, *by_size, unlike / UNLIKE["shape"]], 0), found)
        by_length = _apart(length, new.burst_length, STANDARD_LENGTH, np.inf)
        for index in np.flatnonzero((self._bases == "length") & (by_length < 1)):
            if new.was in self._names[index]:
                found[index] = max(column[index] for column in (*by_rates, by_length, unlike / UNLIKE["length"]))
        return np.where(self._has_rate == new.has_rate, found, np.inf)

    def _by_pulses(self, new: Array) -> Array:
        """Both must have the same kinds of pulse. How many of each they have depends on the message."""
        widths, periods, shares = self._pulses.T[..., None]
        by_period = np.abs(np.log(periods / new[:, 1])) / PERIOD
        is_like = (by_period < 1) & (np.abs(widths - new[:, 0]) < WIDTH * np.minimum(widths, periods - widths))
        nearest = np.minimum.reduceat(np.where(is_like, by_period, np.inf), self._first_pulses)
        matched = np.isfinite(nearest) * new[:, 2]
        lacking = np.add.reduceat(shares[:, 0] * ~is_like.any(axis=1), self._first_pulses)
        unmatched = np.maximum(lacking, new[:, 2].sum() - matched.sum(axis=1)) / UNMATCHED
        by_periods = (np.minimum(nearest, 1) * matched).sum(axis=1) / np.maximum(matched.sum(axis=1), 1e-9)
        return np.maximum(unmatched, by_periods)


class Lessons:
    def __init__(self, lessons: Sequence[Lesson], signature_size: int) -> None:
        if any(unpack(one.signature).size != signature_size for lesson in lessons for one in lesson.fingerprints):
            raise WfmError("a lesson is for another network")
        self._known = {lesson.label: lesson.fingerprints for lesson in lessons}
        self._labels = [lesson.label for lesson in lessons for _ in lesson.fingerprints]
        self._comparison = Comparison([one for lesson in lessons for one in lesson.fingerprints])

    def match(self, new: Fingerprint) -> tuple[str, float] | None:
        """A label, or several joined by JOINT; and a confidence that falls with the distance."""
        distances = self._comparison.distances(new)
        if (least := float(distances.min())) >= 1:
            return None
        tied = sorted({self._labels[index] for index in np.flatnonzero(distances < min(least + TIED, 1))})
        for trait, limit in TRAITS:
            tied = [label for label in tied if self._may_have(label, trait, trait(new), limit, tied)] or tied
        label = JOINT.join(tied)
        return (label, 1 - least**2 / 2) if len(label) <= LONGEST_LABEL else None

    def _may_have(
        self,
        label: str,
        trait: Callable[[Fingerprint], float | None],
        value: float | None,
        limit: float,
        tied: list[str],
    ) -> bool:
        """A trait counts once each of the tied classes has shown it in two recordings."""
        values = {name: [size for one in self._known[name] if (size := trait(one))] for name in tied}
        if len(tied) < 2 or not value or min(map(len, values.values())) < 2:
            return True
        low, high = min(values[label]), max(values[label])
        spare = high - low + limit * high
        return low - spare <= value <= high + spare
