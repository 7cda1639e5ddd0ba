"""Samples in, events out. The blocks and the command both run this."""

from collections.abc import Iterable, Iterator
from itertools import count

import numpy.typing as npt

from ..core.events import Event
from ..core.model import ModelLike, load
from ..core.streams import Listener, checked_samples
from ..core.types import NOISE
from ..core.windows import Segment, Windower, Windows, checked_rate
from .backstop import Backstop
from .closer_look import CloserLook
from .scorer import Scorer
from .tracker import Tracker

CHUNK = 1 << 21  # samples handled at a time, which bounds the memory


class Engine(Listener):
    """Feed it a stream in pieces of any size: the events are the same.

    Without the `backstop`, what the model takes for noise gives no event, however strong it is.
    """

    def __init__(
        self,
        model: ModelLike = "technology",
        sample_rate: float | None = None,
        frequency: float | None = None,
        update_interval: float | None = None,
        ids: Iterator[int] | None = None,
        backstop: bool = True,
    ) -> None:
        self.model = load(model)
        self._scorer, self._update_interval = Scorer(self.model), update_interval
        self._has_backstop, self._ids = backstop, ids or count(1)
        self._begin(Segment(0, checked_rate(sample_rate), frequency))

    def feed(self, samples: npt.ArrayLike) -> list[Event]:
        """The events that these samples complete."""
        array = checked_samples(samples)
        pieces = (array[start : start + CHUNK] for start in range(0, len(array), CHUNK))
        return self._process(windows for piece in pieces for windows in self._windower.push(piece))

    def flush(self) -> list[Event]:
        """The stream has ended, or pauses: the events that were still open."""
        return self._process([self._windower.finish()])

    def restart(self, segment: Segment) -> list[Event]:
        """A retune, a gap or a new rate: flush, and go on in `segment`."""
        events = self.flush()
        self._begin(segment)
        return events

    def _begin(self, segment: Segment) -> None:
        model = self.model.at_rate(segment.rate)
        self._windower = Windower(model.window, segment)
        self._tracker = Tracker(model, self._update_interval, doubts=self._has_backstop)
        self._look, noise = CloserLook(model, segment, self._ids), model.decider.noise
        self._backstop = Backstop(segment, model.window, noise) if self._has_backstop and noise is not None else None

    @property
    def decided(self) -> int:
        """No event is still to come that starts before this sample."""
        open_from = self._tracker.undecided_from()
        return self._unseen_from if open_from is None else open_from

    @property
    def _unseen_from(self) -> int:
        """The first sample whose scores have not reached the tracker."""
        held_from = self._backstop.held_from if self._backstop else None
        return self._windower.first if held_from is None else held_from

    def _process(self, batches: Iterable[Windows]) -> list[Event]:
        events: list[Event] = []
        for windows in batches:
            scores = self._scorer.score(windows)
            self._look.feed(windows)
            for ready in self._backstop.feed(windows, scores) if self._backstop else [scores]:
                named = map(self._look.name, self._tracker.feed(ready))
                events += (event for event in named if event.label != NOISE)
            self._look.keep(self._tracker.undecided_from(), self._tracker.next_from() or self._unseen_from)
        return events


def classify(
    samples: npt.ArrayLike,
    sample_rate: float | None = None,
    model: ModelLike = "technology",
    frequency: float | None = None,
) -> list[Event]:
    """Every event in an array of complex samples."""
    engine = Engine(model, sample_rate, frequency)
    return engine.feed(samples) + engine.flush()
