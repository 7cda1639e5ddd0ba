"""A band's samples in, an event for each signal out: find, classify, merge."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count

import numpy.typing as npt

from ..core.events import Event, checked_interval
from ..core.model import ModelLike, load
from ..core.streams import Listener, checked_samples
from ..core.threads import CORES, Stage
from ..core.types import CARRIER, Array, WfmError
from ..core.windows import ASSUMED_RATE, Segment, checked_rate
from ..detection.bursts import Burst, Expected
from ..detection.detector import Detections
from ..detection.extraction import Baseband
from ..detection.finder import Finder
from ..detection.spectrogram import LEAD
from ..detection.transform import Step
from .association import Association
from .classifier import classify
from .merger import Merger
from .naming import Naming
from .reports import Report
from .transmission import Piece

BurstHandler = Callable[[Event, Baseband], None]
Found = tuple[list[Burst], Expected | None]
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
        self._extraction, self._merging = Stage[Found | None](), Stage[list[Report]]()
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
        """For a long piece, this thread detects, a second extracts, and a third classifies and merges."""
        array, spectrogram, events = checked_samples(samples), self._finder.spectrogram, list[Event]()
        lead = LEAD * spectrogram.step // spectrogram.stride
        in_threads = self.is_busy or (CORES > 1 and len(array) >= max(LONG, 2 * spectrogram.stride * spectrogram.row))
        for step, detections in self._finder.detect(array):
            extract = partial(self._extract, step, detections)
            if in_threads:
                self._merging.add(partial(self._merge, self._extraction.add(extract).result))
                events += self._collect(lead)
            else:
                events += self._events(self._merge(extract))
        return events

    @property
    def is_busy(self) -> bool:
        return len(self._merging) > 0

    def wait(self) -> list[Event]:
        return self._collect(0)

    def flush(self) -> list[Event]:
        end = self._segment.first_sample + self._finder.samples
        return self.restart(replace(self._segment, first_sample=end, time=self._segment.time_at(end)))

    def restart(self, segment: Segment) -> list[Event]:
        events = self.wait() + self._events(self._merge(lambda: (self._finder.finish(), None)))
        self._begin(segment)
        return events

    def _collect(self, unfinished: int) -> list[Event]:
        """Waits until at most so many strides are still to be extracted, and four times as many to be merged."""
        list(self._extraction.results(unfinished))
        return [event for reports in self._merging.results(4 * unfinished) for event in self._events(reports)]

    def _extract(self, step: Step, detections: Detections | None) -> Found | None:
        return detections and (self._finder.bursts(step, detections), self._finder.expected(step, detections))

    def _merge(self, extracted: Callable[[], Found | None]) -> list[Report]:
        if not (found := extracted()):
            return []
        self._merger.add(self._pieces(found[0]))
        return self._merger.release(found[1])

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
            opinions, decider = classify(self.model, signals, self._segment.rate), self.model.decider
            names = (decider.names[choice] for choice in decider.decide(opinions.probabilities, opinions.windows)[0])
            # A spur's label must not pass to a burst that follows it.
            labels = (
                CARRIER if b.spur_like and not b.began else label for b, label in zip(signals, names, strict=True)
            )
            pieces += map(Piece, signals, labels, *opinions)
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
