"""Windows to scores: the front end and the network, in batches."""

from dataclasses import dataclass

import numpy as np

from .front_ends import SLICES, FrontEnd
from .model import BATCH_SAMPLES, SHORTEST, Model
from .types import Array
from .windows import Place, Windows


@dataclass(frozen=True)
class Scores:
    """A row for each window at `place`."""

    place: Place
    probabilities: Array
    evidence: Array
    power: Array
    slices: Array


class Scorer:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._front_end: FrontEnd | None = None

    def score(self, windows: Windows) -> Scores:
        model, count = self.model, len(windows.samples)
        front_end = self._front_end or FrontEnd(model.card.front_end, windows.place.segment.rate)
        self._front_end = None if windows.place.ends_segment else front_end
        shapes = ((len(model.decider.names),), (model.evidence_size,), (), (SLICES,))
        scores = Scores(windows.place, *(np.empty((count, *shape), np.float32) for shape in shapes))
        step = max(BATCH_SAMPLES // model.window, 1)
        for start in range(0, count, step):
            batch, last = slice(start, start + step), start + step >= count
            inputs, power, scores.slices[batch] = front_end.describe(
                windows.samples[batch], windows.valid if last else None
            )
            if last and windows.valid < min(SHORTEST, model.window):
                power[-1] = 0
            scores.evidence[batch], scores.probabilities[batch] = model.encode(inputs, power)
            scores.power[batch] = power
        return scores
