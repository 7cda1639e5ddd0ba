"""The recognizer's names and measurements: once for a signal, the scanner has a look at its samples.

All choices follow from the stream's own positions, so the events do not depend on how it arrives.
"""

from collections.abc import Iterator

import numpy as np

from ..core.budget import Budget
from ..core.events import Event
from ..core.history import RARE, History
from ..core.labels import Identity
from ..core.model import Model
from ..core.types import NOISE, Array
from ..core.windows import ASSUMED_RATE, Segment, Windows
from .second_opinion import identify

LONGEST = 1 << 19  # samples of an event
CONTEXT = 3.0, 1 << 18  # seconds or samples of earlier events, since one may hold too few pulses to show a rhythm
LEAD = 2  # windows before an event
# Signals that can be measured at once, and then in each second: where the name may depend on it, and elsewhere.
FOR_NAMES, FOR_NUMBERS = (100, 40), (4, 0.1)
RELOOK_RATE = 2.5e6  # above it, a lasting signal is measured again ever more seldom
NUMBERS_A_SECOND = 1e6  # over the rate: a slower stream leaves time for more


class CloserLook:
    """For one segment."""

    def __init__(self, model: Model, segment: Segment, ids: Iterator[int]) -> None:
        self._model, self._segment, self._ids, self._labels = model, segment, ids, model.tree
        self._rate = rate = segment.rate or ASSUMED_RATE
        numbers = FOR_NUMBERS[0], min(max(FOR_NUMBERS[1], NUMBERS_A_SECOND / rate), FOR_NAMES[1])
        self._budgets = {True: Budget(*FOR_NAMES), False: Budget(*numbers)}
        self._rare = max(RARE, int(RARE * rate / RELOOK_RATE))
        self._lead, self._context = LEAD * model.window, int(min(CONTEXT[0] * rate, CONTEXT[1]))
        self._pieces: list[tuple[int, Array]] = []  # each with its first sample
        self._run: range = range(0)  # the samples of the latest events that are context
        self._history, self._id = History(), 0
        self._last: Event | None = None

    def feed(self, windows: Windows) -> None:
        """The samples are the caller's until `keep`."""
        self._pieces.append((windows.span.first_sample, windows.samples.ravel()[: windows.span.sample_count]))

    def keep(self, open_from: int | None, next_from: int) -> None:
        """Copies what a look may yet need: of the event that is open, and of any that starts from `next_from`."""
        rest = self._first_needed(next_from)
        spans = [(rest, 1 << 62)]
        if open_from is not None and self._is_due(open_from):
            spans.insert(0, (self._first_needed(open_from), min(open_from + LONGEST, rest)))
        kept = []
        for first, samples in self._pieces:
            parts = [
                (max(start, first), samples[max(start - first, 0) : max(stop - first, 0)]) for start, stop in spans
            ]
            parts = [(start, part) for start, part in parts if len(part)]
            is_ours = parts and samples.flags.owndata
            kept += [(first, samples)] if is_ours else [(start, part.copy()) for start, part in parts]
        self._pieces = kept

    def _is_update(self, start: int) -> bool:
        return bool(self._last and self._last.ongoing and self._last.sample_stop == start)

    def _is_due(self, start: int) -> bool:
        """Whether the event that starts there should be measured, whatever label it will get."""
        return not self._is_update(start) or self._history.is_due(False, self._rare)

    def _has_context(self, start: int) -> bool:
        return bool(self._run) and start - self._run.stop < self._context / 2

    def _first_needed(self, start: int) -> int:
        first = max(self._run.start, start - self._context) if self._has_context(start) else start
        return max(first - self._lead, self._segment.first_sample)

    def name(self, event: Event) -> Event:
        """`event` has the network's label, and its `id` goes by that."""
        start, is_update = event.sample_start, self._is_update(event.sample_start)
        is_due = self._is_due(start)
        if not self._last or self._last.id != event.id:
            self._history = History(updates=self._history.updates)
        history, before = self._history, self._history.identity
        may_change = self._labels.may_change(before.label if before else event.label)
        history.count(not is_update)
        found = self._identify(event) if is_due and self._budgets[may_change].take(start / self._rate) else None
        identity = history.add(found or self._labels.unmeasured(event.label), self._labels, is_measured=bool(found))
        if identity.label != NOISE and not (before and self._labels.refines(identity.label, before.label)):
            self._id = next(self._ids)
        is_brief = may_change and not (event.ongoing or is_update) and event.sample_count < self._context
        self._run = range(self._run.start if self._has_context(start) else start, event.sample_stop * is_brief)
        self._last = event
        return event.updated(
            id=self._id,
            label=identity.label,
            confidence=round(identity.confidence or event.confidence, 4),
            family=identity.family,
            **identity.measurements.measured(),
        )

    def _identify(self, event: Event) -> Identity | None:
        start, segment = self._first_needed(event.sample_start), self._segment
        stop = event.sample_stop + -(event.sample_stop - segment.first_sample) % self._model.window
        stop = min(stop, event.sample_start + LONGEST)
        samples = np.concatenate([part[max(start - at, 0) : max(stop - at, 0)] for at, part in self._pieces])
        during = range(event.sample_start - start, event.sample_stop - start)
        return identify(self._model, samples, segment, event.label, during)
