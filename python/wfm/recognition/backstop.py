"""Energy that the model takes for noise is still an event: `unknown`.

Where the model finds nothing for a whole stretch, the scanner's detection has a look. That costs
far more than the model, so it looks again only when the power has changed, or after a while.
"""

import math
from dataclasses import replace

import numpy as np

from ..core.events import Event, joined
from ..core.types import UNKNOWN, Array
from ..core.windows import ASSUMED_RATE, Segment, Windows
from .scorer import Scores

STRETCH, STRETCH_SAMPLES = 0.13, (1 << 14, 1 << 17)  # seconds, and the limits
CHANGE, PEAK = 1.4, 5  # times the last mean power; and times the mean, for a sixteenth of a window
LOOKS_A_SECOND, MOST_SAVED = 5, 4  # of the stream; and how many looks can be saved up
LONGEST_TRUST = 1 << 25  # samples after which it looks anyway


def _signals(samples: Array, rate: float) -> list[tuple[int, int, float]]:
    """The start, stop and power of each signal that outweighs the noise of the whole band."""
    from ..detection.finder import Finder  # scipy takes longer to import than most files to classify

    finder = Finder(rate)
    bursts = [burst for found, _ in finder.feed(samples) for burst in found] + finder.finish()
    return sorted(
        (burst.start, burst.stop, burst.power)
        for burst in bursts
        if not (burst.pure or burst.spur_like) and burst.power * (burst.band[1] - burst.band[0]) > (burst.noise or 0)
    )


class Backstop:
    """For one segment. Stretches count from its first sample, however the stream arrives."""

    def __init__(self, segment: Segment, window: int, report_interval: float) -> None:
        self._segment, self._rate = segment, segment.rate or ASSUMED_RATE
        self._windows = max(int(np.clip(STRETCH * self._rate, *STRETCH_SAMPLES)) // window, 1)  # in a stretch
        self._interval, self._window = report_interval * self._rate, window
        self._start, self._count = segment.first_sample, 0  # of the stretch that is under way
        self._held: list[Array] | None = []  # its windows, unless the model has found something in one
        self._energy = self._peak = 0.0
        self._looks, self._looked_at, self._last_power, self._steady = float(MOST_SAVED), -math.inf, 0.0, 0.0
        self._open: Event | None = None

    @property
    def undecided_from(self) -> int | None:
        return self._open.sample_start if self._open else self._start if self._held is not None else None

    def feed(self, windows: Windows, scores: Scores, active: Array) -> list[Event]:
        """`active` says in which windows the model has found a signal."""
        events, place, first = list[Event](), windows.place, 0
        end = place.first_sample + place.sample_count
        while first < len(active) or (place.ends_segment and self._start < end):
            part = slice(first, min(first + self._windows - self._count, len(active)))
            first, self._count = part.stop, self._count + part.stop - part.start
            complete = self._count == self._windows or (place.ends_segment and first == len(active))
            if self._held is not None and active[part].any():
                self._held, self._looked_at = None, -math.inf if self._steady else self._looked_at
                events += self._close()
            elif self._held is not None:
                self._held.append(windows.samples[part] if complete else windows.samples[part].copy())
                self._energy += float(scores.power[part].sum(dtype=float))
                self._peak = max(self._peak, float(scores.slices[part].max(initial=0)))
            if complete:
                stop = min(self._start + self._count * self._window, end)
                events += self._judge(self._held, stop) if self._held else []
                self._looks = min(self._looks + LOOKS_A_SECOND * (stop - self._start) / self._rate, MOST_SAVED)
                self._start, self._count, self._held, self._energy, self._peak = stop, 0, [], 0.0, 0.0
        return events + self._close() if place.ends_segment else events

    def _judge(self, held: list[Array], stop: int) -> list[Event]:
        start, power = self._start, self._energy / self._count
        changed = not self._last_power / CHANGE < power < self._last_power * CHANGE
        spans = [(0, stop - start, self._steady)] if self._steady and not changed else []
        due = changed or self._peak > PEAK * power or start - self._looked_at > min(LONGEST_TRUST, 2 * self._rate)
        if due and power and self._looks >= 1:
            spans = _signals(np.concatenate(held).ravel()[: stop - start], self._rate)
            self._looks, self._looked_at, self._last_power = self._looks - 1, start, power
            self._steady = max((level for a, b, level in spans if b - a > 0.9 * (stop - start)), default=0.0)
            spans = [(0, stop - start, self._steady)] if self._steady else spans
        events = []
        for first, last, level in spans:
            segment, power_db = self._segment, round(10 * math.log10(level), 2)
            tuning = segment.rate, segment.frequency, segment.time_at(start + first)
            event = Event(start + first, last - first, UNKNOWN, 1.0, power_db, *tuning)
            if self._open and event.sample_start > self._open.sample_stop + self._window:
                events += self._close()
            elif self._open and self._open.sample_count >= 0.9 * self._interval:
                events += [replace(event, ongoing=True) for event in self._close()]
            self._open = joined(self._open, event) if self._open else event
        return events + self._close() if self._open and self._open.sample_stop < stop - self._window else events

    def _close(self) -> list[Event]:
        events, self._open = [self._open] if self._open else [], None
        return events
