"""Samples in, events out. The blocks and the command both run this."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np
import numpy.typing as npt

from .events import Event
from .model import ModelLike, load
from .scorer import Scorer
from .tracker import Tracker
from .types import Array, WfmError
from .windows import Place, Segment, Windower, Windows, as_windows, checked_rate

CHUNK = 1 << 21  # samples handled at a time, which bounds the memory


def checked_samples(samples: npt.ArrayLike) -> Array:
    array = np.asarray(samples)
    if array.dtype.kind != "c" or array.ndim != 1:
        raise WfmError(f"samples must be a complex array of one dimension, not {array.dtype} of shape {array.shape}")
    return array


class Listener(Protocol):
    """What turns a stream into events: an `Engine` or a scanner."""

    def feed(self, samples: npt.ArrayLike) -> list[Event]: ...
    def flush(self) -> list[Event]: ...
    def restart(self, segment: Segment) -> list[Event]: ...


class Engine:
    """Feed it a stream in pieces of any size: the events are the same."""

    def __init__(
        self,
        model: ModelLike = "technology",
        sample_rate: float | None = None,
        frequency: float | None = None,
        update_interval: float | None = None,
    ) -> None:
        self.model = load(model)
        self._scorer, self._tracker = Scorer(self.model), Tracker(self.model, update_interval)
        self._windower = Windower(self.model.window, Segment(0, checked_rate(sample_rate), frequency))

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
        self._windower = Windower(self.model.window, segment)
        return events

    def whole(self, samples: Array, rate: float | None) -> list[Event]:
        """A short stream of its own, in one step. Only between streams."""
        place = Place(Segment(0, rate), 0, len(samples), ends_segment=True)
        return self._process([Windows(place, as_windows(samples, self.model.window)[0])])

    @property
    def decided(self) -> int:
        """No event is still to come that starts before this sample."""
        start = self._tracker.undecided_from()
        return self._windower.first if start is None else start

    def _process(self, batches: Iterable[Windows]) -> list[Event]:
        return [event for windows in batches for event in self._tracker.feed(self._scorer.score(windows))]


def classify(
    samples: npt.ArrayLike,
    sample_rate: float | None = None,
    model: ModelLike = "technology",
    frequency: float | None = None,
) -> list[Event]:
    """Every event in an array of complex samples."""
    engine = Engine(model, sample_rate, frequency)
    return engine.feed(samples) + engine.flush()
