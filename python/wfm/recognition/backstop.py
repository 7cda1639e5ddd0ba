"""Energy that the model takes for noise is still a signal, `unknown` if need be.

Where the model is sure of nothing for a whole stretch, the scanner's detection has a look. That
costs far more than the model, so it looks again only when the power has changed, or after a while.
"""

import math
from dataclasses import replace

import numpy as np

from ..core.types import Array
from ..core.windows import ASSUMED_RATE, Segment, Windows
from .scorer import Scores

STRETCH, STRETCH_SAMPLES = 0.13, (1 << 14, 1 << 17)  # seconds, and the limits
SURE = 0.001  # the probability of noise below which the model needs no help
LIKELY = 0.3  # and below which its word suffices for a weak signal that detection finds too
# The model knows a receiver's clicks, spurs and flicker, so its word stands for anything as brief, or as narrow
# with no start or end.
CLICK, SPUR = 8192, 0.15  # samples, and cycles a sample
CHANGE = 1.4  # a ratio of mean powers
PEAK = 5  # a sixteenth of a window over the mean power
LOOKS_A_SECOND, MOST_SAVED = 5, 4  # of the stream; and how many looks can be saved up
LONGEST_TRUST = 2.0, 1 << 25  # seconds or samples, after which it looks anyway


def _signals(samples: Array, rate: float) -> list[tuple[int, int, bool]]:
    """The start and stop of each signal, and whether it outweighs the noise of the whole band."""
    from ..detection.finder import find_bursts  # most files never need it

    bursts = find_bursts(samples, rate)
    # What has only just begun may be a gain step. The next stretch will show.
    bursts = [burst for burst in bursts if burst.ended or 8 * burst.length > len(samples)]
    return [
        (burst.start, burst.stop, burst.power * (burst.band[1] - burst.band[0]) > (burst.noise or 0))
        for burst in bursts
        if burst.length > CLICK
        and (burst.band[1] - burst.band[0] > SPUR or ((burst.began or burst.ended) and not burst.pure))
    ]


class Backstop:
    """For one segment. Stretches count from its first sample, however the stream arrives.

    A stretch's scores are held back until it is whole, unless the model has just been sure of
    something: an event that is under way never waits.
    """

    def __init__(self, segment: Segment, window: int, noise_column: int) -> None:
        self._rate, self._window, self._noise = segment.rate or ASSUMED_RATE, window, noise_column
        self._length = max(int(np.clip(STRETCH * self._rate, *STRETCH_SAMPLES)) // window, 1)  # windows
        self._stretch: list[tuple[Array, Scores, slice]] = []  # its samples so far, and where their scores are
        self._count = self._sure = self._sure_before = 0  # windows in it, sure ones, and those of the one before
        self._held: list[Scores] = []
        self._looks, self._since_look, self._last_power = float(MOST_SAVED), math.inf, 0.0
        self._steady = False  # the last look found a signal that lasted for all of its stretch

    @property
    def held_from(self) -> int | None:
        return self._held[0].span.first_sample if self._held else None

    def feed(self, windows: Windows, scores: Scores) -> list[Scores]:
        """The scores that can go on, with `present` filled in."""
        count, span = len(scores.power), scores.span
        scores = replace(scores, present=np.zeros(count, bool))
        sure = np.concatenate([[0], np.cumsum(scores.probabilities[:, self._noise] < SURE)]).tolist()
        first = decided = 0
        while first < count or (span.ends_segment and self._stretch):
            part = slice(first, first := min(first + self._length - self._count, count))
            self._count, self._sure = self._count + part.stop - part.start, self._sure + sure[first] - sure[part.start]
            self._stretch.append((windows.samples[part], scores, part))
            if self._steady:
                _mark(scores, part, scores.power[part] * CHANGE**2 > self._last_power)
            if self._count == self._length or (span.ends_segment and first == count):
                self._end_stretch(span.first_sample + span.sample_count)
            if not self._stretch or self._sure or self._sure_before:
                decided = first
        if self._stretch and self._stretch[-1][1] is scores:  # the caller's samples do not last
            self._stretch[-1] = (self._stretch[-1][0].copy(), *self._stretch[-1][1:])
        if not (decided or span.ends_segment):
            self._held += [scores] if count else []
            return []
        ready, rest = scores.split(decided, self._window) if decided < count else (scores, None)
        released, self._held = [*self._held, ready], [rest] if rest else []
        return released

    def _end_stretch(self, end: int) -> None:
        """`end` is the last sample that has arrived."""
        stretch, samples = self._stretch, self._count * self._window
        self._looks = min(self._looks + LOOKS_A_SECOND * samples / self._rate, MOST_SAVED)
        self._since_look += samples
        if 2 * self._sure < self._count and self._looks >= 1:
            power = np.concatenate([scores.power[part] for _, scores, part in stretch])
            mean, is_held = float(power.mean(dtype=float)), not (self._sure or self._sure_before)
            peak = max(float(scores.slices[part].max(initial=0)) for _, scores, part in stretch)
            changed = not self._last_power / CHANGE < mean < self._last_power * CHANGE
            stale = self._since_look > min(LONGEST_TRUST[0] * self._rate, LONGEST_TRUST[1])
            # Scores that have gone on cannot be changed, but a steady signal will still be there for the next.
            worth_it = (
                (changed or stale or peak > PEAK * mean) if is_held else (changed or stale) and peak < PEAK * mean
            )
            if mean and worth_it:
                self._look(stretch, end, is_held)
                self._looks, self._since_look, self._last_power = self._looks - 1, 0, mean
        self._stretch, self._count, self._sure, self._sure_before = [], 0, 0, self._sure

    def _look(self, stretch: list[tuple[Array, Scores, slice]], end: int, is_held: bool) -> None:
        start = stretch[0][1].span.first_sample + stretch[0][2].start * self._window
        samples = np.concatenate([windows for windows, _, _ in stretch]).ravel()[: end - start]
        on = np.zeros(self._count, bool)
        likely = np.concatenate([scores.probabilities[part, self._noise] < LIKELY for _, scores, part in stretch])
        for first, last, is_strong in _signals(samples, self._rate):
            during = slice(first // self._window, (last - 1) // self._window + 1)
            on[during] |= likely[during] | is_strong
        self._steady = bool(on.all())
        for windows, scores, part in stretch if is_held else ():
            _mark(scores, part, on[: len(windows)])
            on = on[len(windows) :]


def _mark(scores: Scores, part: slice, on: Array) -> None:
    assert scores.present is not None
    scores.present[part] = on & (scores.power[part] > 0)
