"""Windows to scores: the front end and the network, in batches."""

from dataclasses import dataclass

import numpy as np

from .front_ends import SLICES, FrontEnd
from .model import BATCH_SAMPLES, SHORTEST, Model
from .threads import CORES, workers
from .types import Array
from .windows import Place, Windows

SHARE = 1 << 17  # the fewest samples that are worth a thread


@dataclass(frozen=True)
class Scores:
    """A row for each window at `place`."""

    place: Place
    probabilities: Array
    evidence: Array
    power: Array
    slices: Array


class Scorer:
    """A long run of windows is shared among the cores. Each share's front end first hears the
    windows that it would remember, so the scores are the same as on one core."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._front_end: FrontEnd | None = None

    def score(self, windows: Windows) -> Scores:
        model, count, rate = self.model, len(windows.samples), windows.place.segment.rate
        shapes = ((len(model.decider.names),), (model.evidence_size,), (), (SLICES,))
        scores = Scores(windows.place, *(np.empty((count, *shape), np.float32) for shape in shapes))
        if count:
            first = self._front_end or FrontEnd(model.card.front_end, rate)
            shares = min(CORES, max(count // max(2 * first.reach, SHARE // model.window, 1), 1))
            lead = first.reach * 2 // 3  # the others' head start costs them about this many windows
            edges = [0, *(lead + (count - lead) * n // shares for n in range(1, shares + 1))]
            front_ends = [first, *(FrontEnd(model.card.front_end, rate) for _ in range(1, shares))]
            jobs = [
                workers().submit(self._fill, scores, windows, front_ends[n], edges[n], edges[n + 1])
                for n in range(1, shares)
            ]
            self._fill(scores, windows, first, 0, edges[1])
            for job in jobs:
                job.result()
            self._front_end = front_ends[-1]
        if windows.place.ends_segment:
            self._front_end = None
        return scores

    def _fill(self, scores: Scores, windows: Windows, front_end: FrontEnd, first: int, last: int) -> None:
        model = self.model
        if first and front_end.reach:
            front_end.describe(windows.samples[first - front_end.reach : first])
        step = max(BATCH_SAMPLES // model.window, 1)
        for start in range(first, last, step):
            batch = slice(start, min(start + step, last))
            valid = windows.valid if batch.stop == len(windows.samples) else model.window
            inputs, power, scores.slices[batch] = front_end.describe(windows.samples[batch], valid)
            if valid < min(SHORTEST, model.window):
                power[-1] = 0
            scores.evidence[batch], scores.probabilities[batch] = model.encode(inputs, power)
            scores.power[batch] = power
