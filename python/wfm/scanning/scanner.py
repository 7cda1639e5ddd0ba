"""A band's samples in, an event for each signal out: find, classify, merge."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

import numpy.typing as npt

from ..core import threads
from ..core.events import Event, checked_interval
from ..core.model import ModelLike, load
from ..core.streams import Listener, checked_samples
from ..core.types import CARRIER, Array, WfmError
from ..core.windows import ASSUMED_RATE, Segment, checked_rate
from ..detection.bursts import Burst
from ..detection.extraction import Baseband
from ..detection.finder import Finder, Found
from ..detection.spectrogram import LEAD
from .association import Association
from .classifier import classify
from .merger import Merger
from .naming import Naming
from .reports import Report
from .transmission import Piece

BurstHandler = Callable[[Event, Baseband], None]
DETECTION, EXTRACTION, MERGING = STAGES = range(3)
BACKLOG = 4  # blocks that may wait to be merged, since many signals may be due to be measured at once
LONG = 1 << 17  # samples; a shorter piece does not repay waking other threads


class Scanner(Listener):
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
        self._pipeline = threads.Pipeline(len(STAGES))
        self._begin(Segment(0, checked_rate(sample_rate), frequency))

    def _begin(self, segment: Segment) -> None:
        self._segment, rate = segment, segment.rate or ASSUMED_RATE
        self._finder = Finder(rate, self.model.card.rates[0], self._update_interval, bool(self._on_burst))
        association = Association(self.model.card, rate, 3 * self._finder.spectrogram.row, self._update_interval)
        naming = Naming(self.model, segment, self._fingerprints)
        self._latest: dict[int, Piece] = {}  # by track, of those that go on
        self._merger = Merger(self.model.decider, association, naming, rate, self._ids)

    def feed(self, samples: npt.ArrayLike) -> list[Event]:
        """The events that these samples complete."""
        return self.push(samples) + self.wait()

    def push(self, samples: npt.ArrayLike) -> list[Event]:
        """For a long piece this thread only transforms it. Others detect, extract, and classify and merge."""
        array, finder, events = checked_samples(samples), self._finder, list[Event]()
        stride = finder.spectrogram.stride
        is_long = len(array) >= max(LONG, 2 * stride * finder.spectrogram.row)
        in_threads = self.is_busy or (threads.CORES > 1 and is_long)
        lead = LEAD * finder.spectrogram.step // stride
        for step in finder.transform(array):
            if in_threads:
                self._pipeline.add(step, (finder.detect, finder.extract, self._merge))
                self._pipeline.wait_for(EXTRACTION, lead)
                events += self._collect(BACKLOG * lead)
            else:
                events += self._events(self._merge(finder.extract(finder.detect(step))))
        return events

    @property
    def is_busy(self) -> bool:
        return len(self._pipeline) > 0

    def wait(self) -> list[Event]:
        return self._collect(0)

    def flush(self) -> list[Event]:
        end = self._segment.first_sample + self._finder.samples
        return self.restart(replace(self._segment, first_sample=end, time=self._segment.time_at(end)))

    def restart(self, segment: Segment) -> list[Event]:
        events = self.wait() + self._events(self._merge(self._finder.finish()))
        self._begin(segment)
        return events

    def _collect(self, unfinished: int) -> list[Event]:
        self._pipeline.wait_for(MERGING, unfinished)
        return [event for reports in self._pipeline.results() for event in self._events(reports)]

    def _merge(self, found: Found | None) -> list[Report]:
        if not found:
            return []
        self._merger.add(self._pieces(found.bursts))
        return self._merger.release(found.expected)

    def _events(self, reports: list[Report]) -> list[Event]:
        events = []
        for report in reports:
            if self._carriers or report.identity.label != CARRIER:
                events.append(event := report.event(self._segment))
                if self._on_burst:
                    self._on_burst(event, report.baseband(event))
        return events

    def _pieces(self, bursts: list[Burst]) -> list[Piece]:
        pieces = [Piece(burst, CARRIER) for burst in bursts if burst.pure]
        pieces += (self._latest[one.track]._replace(burst=one, windows=0) for one in bursts if not one.is_examined)
        if signals := [burst for burst in bursts if burst.is_examined and not burst.pure]:
            predictions, decider = classify(self.model, signals, self._segment.rate), self.model.decider
            names = (
                decider.names[choice] for choice in decider.decide(predictions.probabilities, predictions.windows)[0]
            )
            # A spur's label must not pass to a burst that follows it.
            labels = (
                CARRIER if b.spur_like and not b.began else label for b, label in zip(signals, names, strict=True)
            )
            pieces += map(Piece, signals, labels, *predictions)
        self._latest = {piece.burst.track: piece for piece in pieces if not piece.burst.ended}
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
