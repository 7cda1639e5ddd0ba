"""Scores to events: group the windows, pool each group's embeddings, and name it."""

import math
from itertools import count

import numpy as np

from ..core.card import Timing
from ..core.catalogue import kind_of
from ..core.decisions import Extent
from ..core.events import Event, checked_interval
from ..core.front_ends import SLICES
from ..core.model import Model
from ..core.types import NOISE, Array
from ..core.windows import ASSUMED_RATE, Segment, WindowSpan
from .bandwidth import bandwidth_bounds
from .edges import EdgeFinder
from .scorer import Scores
from .segmenter import Group, Segmenter

SURE = 0.9
DOUBTED_WINDOWS = 8
LIKE_POWER_DB = 7


class Tracker:
    """`update_interval` (seconds) overrides how often the model reports a long signal.

    With `doubts`, many windows that each seem to hold a signal give a `noise` event, if together they do not.
    """

    def __init__(self, model: Model, update_interval: float | None = None, doubts: bool = False) -> None:
        self._doubts = doubts
        update_interval, self._ids = checked_interval(update_interval), count(1)
        self._last: Event | None = None
        self.model = model
        timings = [model.card.timing.get(name, Timing()) for name in model.decider.names]
        self._seconds = np.array([(timing.hold, update_interval or timing.update) for timing in timings]).T
        self._segment: Segment | None = None

    def _begin(self, segment: Segment) -> None:
        hangovers, intervals = self._seconds * (segment.rate or ASSUMED_RATE)
        hangovers = np.maximum(hangovers, self.model.window / 4)
        self._segment, self._edges = segment, EdgeFinder()
        self._segmenter = Segmenter(hangovers.tolist(), intervals.tolist(), self.model.decider.parent.tolist())
        # For each active window from `_first_row` on: its embedding, correlations, presence and energy.
        self._rows: list[Array] = []
        self._first_row = 0

    def feed(self, scores: Scores) -> list[Event]:
        span = scores.span
        if self._segment is None and not span.sample_count:
            return []
        if self._segment is None:
            self._begin(span.segment)
        groups = self._group(scores) if span.sample_count else []
        groups += self._segmenter.wait(math.inf if span.ends_segment else span.first_sample + span.sample_count)
        events = self._name(groups, span) if groups else []
        if span.ends_segment:
            self._segment = self._last = None
        return events

    def _with_id(self, event: Event) -> Event:
        """An update, or a like burst within its label's repeat gap, belongs to the last transmission."""
        last, same = self._last, False
        if last and last.label == event.label:
            gap = kind_of(event.label).repeat_gap * (event.sample_rate or ASSUMED_RATE)
            repeats = (
                event.sample_start - last.sample_stop < gap and abs(event.power_db - last.power_db) < LIKE_POWER_DB
            )
            same = bool(last.ongoing) or repeats
        self._last = event.updated(id=last.id if last and same else next(self._ids))
        return self._last

    def undecided_from(self) -> int | None:
        """The first sample of the event that is still open, if one is."""
        return self._segmenter.open.start if self._segment and self._segmenter.open else None

    def next_from(self) -> int | None:
        """The earliest sample at which the event after the open one may start."""
        return self._segmenter.next_start if self._segment else None

    def _group(self, scores: Scores) -> list[Group]:
        model, span, window = self.model, scores.span, self.model.window
        first, last = self._edges.find(scores.slices)
        present = np.zeros(len(scores.power), bool) if scores.present is None else scores.present
        active = np.flatnonzero(model.active(scores.probabilities, scores.power) | present)
        if not len(active):
            return []
        origin, end = span.first_sample + window * active, span.first_sample + span.sample_count
        starts = np.minimum(origin + first[active] * (window // SLICES), end - 1)
        stops = np.minimum(origin + last[active] * (window // SLICES), end)
        energy = scores.power[active] * np.minimum(end - origin, window).astype(np.float32)
        extras = np.column_stack([scores.correlations[active], present[active], energy])
        self._rows.append(np.concatenate([scores.embeddings[active], extras], axis=1))

        decider, probabilities = model.decider, scores.probabilities[active]
        if decider.noise is not None:
            decider.without_noise(probabilities, present[active])
            probabilities[:, decider.noise] = 0
        best, wide = probabilities.argmax(axis=1), decider.with_kinds(probabilities)
        return self._segmenter.feed(starts, stops, best, wide.max(axis=0) > SURE, wide)

    def _name(self, groups: list[Group], span: WindowSpan) -> list[Event]:
        rows, offset, segment, decider = np.concatenate(self._rows), self._first_row, span.segment, self.model.decider
        counts = np.array([group.last - group.first + group.carried for group in groups])
        sums = [rows[group.first - group.carried - offset : group.last - offset, :-1].sum(axis=0) for group in groups]
        means = np.array(sums) / counts[:, None].astype(np.float32)
        embeddings, correlations = means[:, : self.model.embedding_size], means[:, self.model.embedding_size : -1]
        probabilities, signatures = self.model.classify_pooled(embeddings, counts)
        probabilities = decider.without_noise(probabilities, means[:, -1] > 0.5)
        if segment.rate:
            probabilities = decider.restricted(probabilities, self._extent(groups, span, correlations))
        windows = [(group.stop - group.start) / self.model.window + group.carried for group in groups]
        choices, confidences = (column.tolist() for column in decider.decide(probabilities, np.array(windows)))

        still_open = self._segmenter.open
        self._first_row = still_open.first - still_open.carried if still_open else offset + len(rows)
        self._rows = [rows[self._first_row - offset :].copy()]

        events: list[Event] = []
        for index, (group, choice) in enumerate(zip(groups, choices, strict=True)):
            label, confidence, last = decider.names[choice], confidences[index], self._last
            if choice != decider.noise or (self._doubts and counts[index] >= DOUBTED_WINDOWS):
                if (
                    group.carried
                    and last
                    and last.ongoing
                    and last.label != NOISE
                    and decider.allows(probabilities[index], last.label)
                ):
                    label, confidence = last.label, decider.confidence(probabilities[index], last.label)
                length = group.stop - group.start
                power = math.fsum(rows[group.first - offset : group.last - offset, -1].tolist()) / length
                events.append(
                    self._with_id(
                        Event(
                            group.start,
                            length,
                            label,
                            round(confidence, 4),
                            round(10 * math.log10(power), 2),
                            segment.rate,
                            segment.frequency,
                            segment.time_at(group.start),
                            ongoing=group.ongoing or None,
                            signature=signatures[index],
                            embedding=embeddings[index],
                            family=self.model.tree.unmeasured(label).family,
                        )
                    )
                )
        return events

    def _extent(self, groups: list[Group], span: WindowSpan, correlations: Array) -> Extent:
        """A group that touches an end of its segment, or is an update, may be part of something longer."""
        rate, window = span.segment.rate or ASSUMED_RATE, self.model.window
        first = span.segment.first_sample + window
        last = span.first_sample + span.sample_count - window if span.ends_segment else math.inf
        lengths = np.array([group.before + group.stop - group.start for group in groups])
        whole = [not (g.carried or g.ongoing) and first <= g.start and g.stop < last for g in groups]
        narrowest, widest = bandwidth_bounds(correlations)
        longest = np.where(whole, lengths + window / SLICES, np.inf)
        return Extent(rate, rate, narrowest * rate, widest * rate, (lengths - 2 * window) / rate, longest / rate)
