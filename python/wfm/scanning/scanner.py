"""A band's samples in, an event for each signal out: find, classify, merge."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

import numpy.typing as npt

from ..core.events import Event, checked_interval
from ..core.model import ModelLike, load
from ..core.streams import checked_samples
from ..core.types import CARRIER, Array, WfmError
from ..core.windows import ASSUMED_RATE, Segment, checked_rate
from ..detection.bursts import Burst, Expected
from ..detection.extraction import Baseband
from ..detection.finder import Finder
from .association import Association
from .classifier import classify
from .merger import Merger
from .naming import Naming
from .transmission import Piece

BurstHandler = Callable[[Event, Baseband], None]


class Scanner:
    """As `Engine`, for a band that holds several signals.

    `on_burst` gets each event with its samples. With `carriers`, spurs and other bare carriers are events too.
    With `fingerprints`, every signal is measured within the larger budget, and its events have a fingerprint.
    """

    def __init__(
        self,
        model: ModelLike = "technology",
        sample_rate: float | None = None,
        frequency: float | None = None,
        update_interval: float | None = None,
        on_burst: BurstHandler | None = None,
        carriers: bool = False,
        ids: Iterator[int] | None = None,
        fingerprints: bool = False,
    ) -> None:
        self._fingerprints = fingerprints
        self.model, self._on_burst, self._carriers = load(model), on_burst, carriers
        self._update_interval, self._ids = checked_interval(update_interval), ids or count(1)
        if self.model.card.front_end.kind == "cir":
            raise WfmError("a model for impulse responses cannot scan a band")
        self._begin(Segment(0, checked_rate(sample_rate), frequency))

    def _begin(self, segment: Segment) -> None:
        self._segment, rate = segment, segment.rate or ASSUMED_RATE
        self._finder = Finder(rate, self.model.card.rates[0], self._update_interval)
        association = Association(self.model.card, rate, 3 * self._finder.spectrogram.row, self._update_interval)
        naming = Naming(self.model, segment, self._fingerprints)
        self._merger = Merger(self.model.decider, association, naming, rate, self._ids)

    def feed(self, samples: npt.ArrayLike) -> list[Event]:
        steps = self._finder.feed(checked_samples(samples))
        return [event for bursts, expected in steps for event in self._step(bursts, expected)]

    def flush(self) -> list[Event]:
        end = self._segment.first_sample + self._finder.samples
        return self.restart(replace(self._segment, first_sample=end, time=self._segment.time_at(end)))

    def restart(self, segment: Segment) -> list[Event]:
        events = self._step(self._finder.finish(), None)
        self._begin(segment)
        return events

    def _step(self, bursts: list[Burst], expected: Expected | None) -> list[Event]:
        self._merger.add(self._pieces(bursts))
        events = []
        for report in self._merger.release(expected):
            if self._carriers or report.identity.label != CARRIER:
                events.append(event := report.event(self._segment))
                if self._on_burst:
                    self._on_burst(event, report.baseband(event))
        return events

    def _pieces(self, bursts: list[Burst]) -> list[Piece]:
        pieces, signals = [Piece(burst, CARRIER) for burst in bursts if burst.pure], [b for b in bursts if not b.pure]
        if signals:
            opinions, decider = classify(self.model, signals, self._segment.rate), self.model.decider
            names = (decider.names[choice] for choice in decider.decide(opinions.probabilities, opinions.windows)[0])
            # A spur's label must not pass to a burst that follows it.
            labels = (
                CARRIER if b.spur_like and not b.began else label for b, label in zip(signals, names, strict=True)
            )
            pieces += map(Piece, signals, labels, *opinions)
        return pieces


def scan(
    samples: Array,
    sample_rate: float | None = None,
    model: ModelLike = "technology",
    frequency: float | None = None,
    carriers: bool = False,
) -> list[Event]:
    """Every signal in an array of complex samples."""
    scanner = Scanner(model, sample_rate, frequency, carriers=carriers)
    return scanner.feed(samples) + scanner.flush()
