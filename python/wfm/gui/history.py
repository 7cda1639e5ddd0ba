"""What the display remembers: a fixed number of spectra and events, shared between threads."""

import threading
from collections import deque
from dataclasses import dataclass

import numpy as np

from ..core.events import Event, joined
from ..core.types import Array

BINS, ROWS, EVENTS = 512, 500, 300


@dataclass(frozen=True)
class Snapshot:
    power: Array  # (ROWS, BINS), the newest row first
    now: int  # the sample after the newest row
    span: int  # samples in all rows
    events: list[Event]  # the newest first
    rate: float
    frequency: float | None


class History:
    def __init__(self, row_samples: int, rate: float, frequency: float | None) -> None:
        self._row_samples, self._rate, self._frequency = row_samples, rate, frequency
        self._power, self._rows = np.zeros((ROWS, BINS), np.float32), 0
        self._events: deque[Event] = deque(maxlen=EVENTS)
        self._lock = threading.Lock()

    def tune(self, rate: float | None, frequency: float | None) -> None:
        self._rate, self._frequency = rate or self._rate, frequency or self._frequency

    def add_rows(self, rows: Array, first: int) -> None:
        with self._lock:
            self._rows = first + len(rows)
            self._power[np.arange(first, self._rows)[-ROWS:] % ROWS] = rows[-ROWS:]

    def add_event(self, event: Event) -> None:
        """An update extends its transmission's box."""
        with self._lock:
            earlier = next((one for one in self._events if event.id is not None and one.id == event.id), None)
            if earlier:
                self._events.remove(earlier)
            self._events.appendleft(joined(earlier, event) if earlier else event)

    def snapshot(self) -> Snapshot:
        with self._lock:
            power = self._power[(self._rows - 1 - np.arange(ROWS)) % ROWS]
            return Snapshot(
                power,
                self._rows * self._row_samples,
                ROWS * self._row_samples,
                list(self._events),
                self._rate,
                self._frequency,
            )
