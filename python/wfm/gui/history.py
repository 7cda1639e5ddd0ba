"""What the display remembers: a fixed number of samples, spectra and events, shared between threads."""

import threading
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.events import Event
from ..core.recent import RecentSamples
from ..core.spectra import BINS, FULL_SCALE, frame_powers
from ..core.types import Array
from .roster import LiveEmitter, Roster

ROWS, BOXES = 500, 2000
SPARE = 4.0  # seconds of samples that are kept after they have left the waterfall
LONGEST_CLIP = 3.0  # seconds


class Clip(NamedTuple):
    """The band's samples around an event."""

    event: Event
    samples: Array
    span: range


@dataclass(frozen=True)
class Snapshot:
    power: Array  # (ROWS, BINS), the newest row first; 1 is a tone at full scale
    now: int  # the sample after the newest row
    span: int  # samples in all rows
    boxes: list[tuple[int, Event]]  # each transmission with its emitter's number, the newest last
    emitters: dict[int, LiveEmitter]
    rate: float
    frequency: float | None


class History:
    """Samples count from the stream's start, as those of events do."""

    def __init__(self, seconds: float, rate: float, frequency: float | None) -> None:
        self._seconds, self.frequency, self._lock = seconds, frequency, threading.RLock()
        self._roster, self.events = Roster(), 0
        self._paused: tuple[Snapshot, RecentSamples] | None = None
        self._clear(rate, 0)

    def _clear(self, rate: float, first: int) -> None:
        self._rate, self._frames = rate, max(round(self._seconds * rate / ROWS / BINS), 1)  # the latter in a row
        self._power, self._rows, self._now = np.zeros((ROWS, BINS), np.float32), 0, first
        self._recent = RecentSamples((self._seconds + SPARE) * rate, first)
        self._boxes: dict[object, tuple[int, Event]] = {}

    def tune(self, rate: float | None, frequency: float | None, position: int) -> None:
        """Notes a new tuning, from sample `position` on."""
        with self._lock:
            self.frequency = frequency or self.frequency
            if (rate or self._rate) != self._rate or position != self._recent.span.stop:
                self._clear(rate or self._rate, position)

    def add_samples(self, samples: Array) -> None:
        with self._lock:
            self._recent.add(samples)
            start, row = max(self._now, self._recent.span.start), self._frames * BINS
            count = (self._recent.span.stop - start) // row
            fresh = self._recent.read(start, start + count * row)
        rows = frame_powers(fresh).reshape(count, self._frames, BINS).mean(axis=1) / np.float32(FULL_SCALE)
        with self._lock:
            self._power[(self._rows + np.arange(count))[-ROWS:] % ROWS] = rows[-ROWS:]
            self._rows, self._now = self._rows + count, start + count * row

    def add_event(self, event: Event) -> None:
        """An update extends its transmission's box."""
        event = event.updated(sample_rate=event.sample_rate or self._rate, frequency=event.frequency or self.frequency)
        with self._lock:
            emitter, key = self._roster.add(event), object() if event.id is None else event.id
            self._boxes.pop(key, None)
            self._boxes[key], self.events = (emitter.number, emitter.latest), self.events + 1
            if len(self._boxes) > BOXES:
                del self._boxes[next(iter(self._boxes))]

    def pause(self, is_paused: bool) -> None:
        """The snapshot and its samples stay as they are, while the stream goes on."""
        with self._lock:
            self._paused = (self.snapshot(), self._recent.copy()) if is_paused else None

    def snapshot(self) -> Snapshot:
        with self._lock:
            if self._paused:
                return self._paused[0]
            power, span = self._power[(self._rows - 1 - np.arange(ROWS)) % ROWS], ROWS * self._frames * BINS
            boxes, emitters = list(self._boxes.values()), dict(self._roster.emitters)
            return Snapshot(power, self._now, span, boxes, emitters, self._rate, self.frequency)

    def clip(self, event: Event, margin: float) -> Clip | None:
        """The event's samples with `margin` seconds on either side, or the end of a long one's.

        None if they are gone.
        """
        with self._lock:
            for recent in (self._recent, *(self._paused or ())[1:]):
                kept, extra, longest = recent.span, round(margin * self._rate), round(LONGEST_CLIP * self._rate)
                start, stop = max(event.sample_start, event.sample_stop - longest), min(event.sample_stop, kept.stop)
                start = max(start, kept.start) if event.ongoing else start
                if kept.start <= start < stop and event.sample_rate == self._rate:
                    span = range(max(start - extra, kept.start), min(stop + extra, kept.stop))
                    part = event.updated(sample_start=start, sample_count=stop - start)
                    return Clip(part, recent.read(span.start, span.stop), span)
        return None
