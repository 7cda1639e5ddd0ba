"""One stream at a fixed rate that holds the chosen signals of a band, one after another.

The band's last seconds are kept, so a signal comes out from before its start although it is named later, and
bursts that were on at once come out in turn. Silence fills the rest, so that the output keeps the input's pace.
"""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..core.events import Event
from ..core.model import Model
from ..core.recent import RecentSamples
from ..core.types import Array, WfmError
from ..core.windows import Segment
from ..scanning.scanner import Scanner
from .downconverter import Downconverter
from .files import checked_output_rate
from .passband import USABLE, Passband, edges, margin, passband_of

KEPT = 5.0  # seconds of the band
UPDATE = 0.25  # seconds between the events of a lasting signal
LATENCY = 0.8  # seconds from a sample to its event, at most
FADE = 0.6  # of the margin; an amplitude detector takes a step from silence to noise for a pulse
NEIGHBOURS = 200  # the latest events, of any label


class Output(NamedTuple):
    samples: Array
    events: list[tuple[int, Event]]  # each with its offset in these samples
    frequency: float | None  # of 0 Hz, from here on, if that has changed


@dataclass
class _Visit:
    """A stretch of time at one frequency. The ends count the input's samples."""

    passband: Passband
    start: int
    stop: float
    events: deque[Event] = field(default_factory=deque)  # that have not been tagged
    ongoing: set[int | None] = field(default_factory=set)  # ids
    converter: Downconverter | None = None
    read: int = 0  # input samples, from `start`
    written: int = 0

    def holds(self, event: Event) -> bool:
        low, high = edges(event)
        is_near = low < self.passband.centre < high or abs((low + high) / 2 - self.passband.centre) < high - low
        is_inside = self.passband.low <= low and high <= self.passband.high
        return event.id in self.ongoing or (is_inside and (is_near or self.stop == math.inf))


class Follower:
    def __init__(self, model: Model, rate: float) -> None:
        self._tree, self._scanner, self._rate = model.tree, Scanner(model, update_interval=UPDATE), rate
        self.wanted: frozenset[str] = frozenset()
        self._pinned: float | None = None  # Hz
        self._visits: deque[_Visit] = deque()
        self._segment, self._recent = Segment(), RecentSamples(0)
        self._heard: deque[Event] = deque(maxlen=NEIGHBOURS)
        self._owed = 0.0  # output samples, by which it is behind the input

    def restart(self, segment: Segment) -> list[Output]:
        if not segment.rate:
            raise WfmError("a channel needs the sample rate")
        checked_output_rate(self._rate, segment.rate)
        self._choose(self._scanner.restart(segment))
        outputs = list(self._serve(has_ended=True))
        self._segment, self._recent = segment, RecentSamples(KEPT * segment.rate, segment.first_sample)
        self._heard.clear()
        self._visits += self._pinned_visit()
        return outputs

    def steer(self, frequency: float | None) -> list[Output]:
        """To stay at a frequency, whatever is there; or with None, to follow the labels again."""
        offset = (frequency or 0) - (self._segment.frequency or 0)
        if frequency is not None and self._segment.rate and abs(offset) > self._segment.rate / 2:
            raise WfmError(f"{frequency:.0f} Hz is outside the band")
        outputs = [self._output(visit, visit.converter.flush()) for visit in self._visits if visit.converter]
        self._pinned = frequency
        self._visits = deque(self._pinned_visit())
        return outputs

    def _pinned_visit(self) -> list[_Visit]:
        """A visit to the pinned frequency, as wide as the last signal there needs."""
        if self._pinned is None:
            return []
        centre = self._pinned - (self._segment.frequency or 0)
        there = next((event for event in reversed(self._heard) if edges(event)[0] <= centre <= edges(event)[1]), None)
        passband = passband_of(there, self._heard, self._rate) if there else Passband.around(0, USABLE * self._rate)
        passband = Passband(*(hertz - passband.centre + centre for hertz in passband))
        return [_Visit(passband, self._recent.span.stop, math.inf)]

    def pass_over(self, count: int) -> None:
        """Skips samples from before the tuner had settled."""
        self._owed += count * self._rate / (self._segment.rate or self._rate)

    def feed(self, samples: Array) -> list[Output]:
        outputs, step = list[Output](), max(int(min(UPDATE * (self._segment.rate or 1), self._recent.size / 8)), 1)
        for first in range(0, len(samples), step):
            piece = samples[first : first + step]
            self._recent.add(piece)
            self.pass_over(len(piece))
            self._choose(self._scanner.feed(piece))
            outputs += self._serve(has_ended=False)
        return outputs

    def _choose(self, events: list[Event]) -> None:
        self._heard += events
        extra = round(margin(self._rate) * (self._segment.rate or 0))
        for event in sorted(events, key=lambda event: -event.power_db):
            is_wanted = self._pinned is None and self.wanted.intersection(self._tree.parts(event.label))
            near = (
                one for one in self._visits if one.start <= event.sample_stop and event.sample_start <= one.stop + extra
            )
            visit = next((one for one in near if one.holds(event) and (is_wanted or one.stop == math.inf)), None)
            if not visit and is_wanted:
                visit = _Visit(passband_of(event, self._heard, self._rate), event.sample_start - extra, 0)
                self._visits.append(visit)
            if visit:
                visit.start = visit.start if visit.converter else min(visit.start, event.sample_start - extra)
                visit.stop = max(visit.stop, event.sample_stop + extra)
                visit.events.append(event)
                visit.ongoing = visit.ongoing | {event.id} if event.ongoing else visit.ongoing - {event.id}

    def _serve(self, has_ended: bool) -> Iterator[Output]:
        span, rate = self._recent.span, self._segment.rate or self._rate
        latency = min(LATENCY * rate, self._recent.size / 2)
        for visit in list(self._visits)[1:]:  # what has waited for too long is lost
            if visit.stop <= span.start:
                self._visits.remove(visit)
            while visit.events and visit.events[0].sample_stop <= span.start:
                visit.events.popleft()
        while self._visits:
            visit = self._visits[0]
            if not visit.converter:
                is_stale = visit.start < span.start and visit.ongoing and len(span) == self._recent.size
                visit.start = max(visit.start, int(span.stop - latency) if is_stale else span.start)
                visit.converter = Downconverter(rate, self._rate, visit.passband)
            first = max(visit.start + visit.read, span.start)
            stop = int(min(span.stop, visit.stop + latency * bool(visit.ongoing)))
            visit.read = max(stop - visit.start, visit.read)
            yield self._output(visit, visit.converter.feed(self._recent.read(first, stop)))
            if not (has_ended or span.stop > visit.stop + latency):
                return
            yield self._output(visit, visit.converter.flush())
            self._visits.popleft()
        if (silence := int(self._owed - (0 if has_ended else latency * self._rate / rate))) > 0:
            self._owed -= silence
            yield Output(np.broadcast_to(np.complex64(0), silence), [], None)

    def _output(self, visit: _Visit, samples: Array) -> Output:
        """An event that comes after its first sample has gone out is tagged on the next one."""
        first, fade = visit.written, round(FADE * margin(self._rate) * self._rate)
        ratio, tagged = visit.converter.ratio if visit.converter else 1, []
        while visit.events and (
            at := max(round((visit.events[0].sample_start - visit.start) * ratio) - first, 0)
        ) < len(samples):
            tagged.append((at, visit.events.popleft()))
        if not first and tagged:
            fade = min(fade, int(FADE * tagged[0][0]))
        fading = samples[: max(fade - first, 0)]
        fading *= np.arange(first, first + len(fading), dtype=np.float32) / (fade or 1)
        visit.written, self._owed = first + len(samples), max(self._owed - len(samples), -KEPT * self._rate)
        is_new = not first and len(samples)
        return Output(samples, tagged, (self._segment.frequency or 0) + visit.passband.centre if is_new else None)
