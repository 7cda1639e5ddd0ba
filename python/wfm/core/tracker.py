"""Scores to events: group the windows, pool each group's evidence, and name it."""

import math

import numpy as np

from .card import Timing
from .edges import EdgeFinder
from .events import Event
from .front_ends import SLICES
from .model import Model
from .scorer import Scores
from .segmenter import Group, Segmenter
from .types import Array, WfmError
from .windows import ASSUMED_RATE, Segment

SURE = 0.9


class Tracker:
    """`update_interval` (seconds) overrides how often the model reports a long signal."""

    def __init__(self, model: Model, update_interval: float | None = None) -> None:
        if update_interval is not None and not update_interval >= 0:
            raise WfmError(f"the update interval must be seconds, or 0 for the model's own, not {update_interval!r}")
        self.model = model
        timings = [model.card.timing.get(name, Timing()) for name in model.decider.names]
        self._seconds = np.array([(timing.hold, update_interval or timing.update) for timing in timings]).T
        self._segment: Segment | None = None

    def _begin(self, segment: Segment) -> None:
        holds, updates = self._seconds * (segment.rate or ASSUMED_RATE)
        holds = np.maximum(holds, self.model.window / 4)
        self._segment, self._edges = segment, EdgeFinder()
        self._segmenter = Segmenter(holds.tolist(), updates.tolist(), self.model.decider.parent.tolist())
        self._rows: list[Array] = []  # the evidence, then the energy, of active windows from `_first_row` on
        self._first_row = 0

    def feed(self, scores: Scores) -> list[Event]:
        place = scores.place
        if self._segment is None and not place.sample_count:
            return []
        if self._segment is None:
            self._begin(place.segment)
        groups = self._group(scores) if place.sample_count else []
        groups += self._segmenter.wait(math.inf if place.ends_segment else place.first_sample + place.sample_count)
        events = self._name(groups, place.segment) if groups else []
        if place.ends_segment:
            self._segment = None
        return events

    def undecided_from(self) -> int | None:
        """The first sample of the event that is still open, if one is."""
        return self._segmenter.open.start if self._segment and self._segmenter.open else None

    def _group(self, scores: Scores) -> list[Group]:
        model, place, window = self.model, scores.place, self.model.window
        first, last = self._edges.find(scores.slices)
        active = np.flatnonzero(model.active(scores.probabilities, scores.power))
        if not len(active):
            return []
        origin, end = place.first_sample + window * active, place.first_sample + place.sample_count
        starts = np.minimum(origin + first[active] * (window // SLICES), end - 1)
        stops = np.minimum(origin + last[active] * (window // SLICES), end)
        energy = scores.power[active] * np.minimum(end - origin, window).astype(np.float32)
        self._rows.append(np.concatenate([scores.evidence[active], energy[:, None]], axis=1))

        decider, probabilities = model.decider, scores.probabilities[active]
        if decider.noise is not None:
            probabilities[:, decider.noise] = 0
        best, wide = probabilities.argmax(axis=1), decider.families.T @ probabilities.T
        columns = (starts, stops, best, wide.max(axis=0) > SURE)
        return self._segmenter.feed(zip(*(column.tolist() for column in columns), strict=True), wide)

    def _name(self, groups: list[Group], segment: Segment) -> list[Event]:
        rows, offset = np.concatenate(self._rows), self._first_row
        counts = np.array([group.last - group.first + group.carried for group in groups])
        sums = [rows[group.first - group.carried - offset : group.last - offset, :-1].sum(axis=0) for group in groups]
        evidence = np.array(sums) / counts[:, None].astype(np.float32)
        probabilities, signatures = self.model.judge(evidence, counts)
        choices, confidences = (column.tolist() for column in self.model.decider.decide(probabilities))

        still_open = self._segmenter.open
        self._first_row = still_open.first - still_open.carried if still_open else offset + len(rows)
        self._rows = [rows[self._first_row - offset :].copy()]

        events = []
        for index, (group, choice) in enumerate(zip(groups, choices, strict=True)):
            if choice != self.model.decider.noise:
                length = group.stop - group.start
                power = math.fsum(rows[group.first - offset : group.last - offset, -1].tolist()) / length
                events.append(
                    Event(
                        group.start,
                        length,
                        self.model.decider.names[choice],
                        round(confidences[index], 4),
                        round(10 * math.log10(power), 2),
                        segment.rate,
                        segment.frequency,
                        segment.time_at(group.start),
                        signature=signatures[index],
                        evidence=evidence[index],
                    )
                )
        return events
