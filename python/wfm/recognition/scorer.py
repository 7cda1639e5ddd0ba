"""Windows to scores: the front end and the network, in batches."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import partial

import numpy as np

from ..core.front_ends import CORRELATION_LAGS, SLICES, FrontEnd
from ..core.model import SHORTEST, Model
from ..core.threads import WorkQueue
from ..core.types import Array
from ..core.windows import Windows, WindowSpan


@dataclass(frozen=True)
class Scores:
    """A row for each window at `span`."""

    span: WindowSpan
    probabilities: Array
    embeddings: Array
    power: Array
    slices: Array
    correlations: Array
    present: Array | None = None  # where a signal has been found without the model

    def split(self, count: int, window: int) -> tuple["Scores", "Scores"]:
        """The first `count` rows, and the rest, as views."""
        span, length = self.span, count * window
        spans = (
            WindowSpan(span.segment, span.first_sample, length),
            WindowSpan(span.segment, span.first_sample + length, span.sample_count - length, span.ends_segment),
        )
        columns = [getattr(self, field.name) for field in fields(self)[1:]]
        first, rest = (
            Scores(where, *(None if column is None else column[rows] for column in columns))  # type: ignore[arg-type]
            for where, rows in zip(spans, (slice(count), slice(count, None)), strict=True)
        )
        return first, rest


class Scorer:
    """A long run of windows is shared among the cores. A front end that begins in the middle first
    goes over the windows that it would remember, so the scores are the same as on one core."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._front_end: FrontEnd | None = None

    def score(self, windows: Windows) -> Scores:
        model, count = self.model, len(windows.samples)
        shapes = ((len(model.decider.names),), (model.embedding_size,), (), (SLICES,), (len(CORRELATION_LAGS),))
        scores = Scores(windows.span, *(np.empty((count, *shape), np.float32) for shape in shapes))
        if count:
            first = self._front_end or model.new_front_end(windows.span.segment.rate)
            queue = WorkQueue(count, model.batch, first.reach)
            queue.run(partial(self._fill, scores, windows, first))
        if windows.span.ends_segment:
            self._front_end = None
        return scores

    def _fill(self, scores: Scores, windows: Windows, front_end: FrontEnd, batches: Iterator[slice]) -> None:
        model, position = self.model, 0
        for batch in batches:
            if batch.start != position and front_end.reach:
                front_end = model.new_front_end(windows.span.segment.rate)
                front_end.describe(windows.samples[batch.start - front_end.reach : batch.start])
            position, valid = batch.stop, windows.samples.shape[1]
            if position == len(windows.samples):
                self._front_end, valid = front_end, windows.valid
            inputs, power, scores.slices[batch] = described = front_end.describe(windows.samples[batch], valid)
            scores.correlations[batch] = described.correlations
            if valid < min(SHORTEST, model.window):
                power[-1] = 0
            scores.embeddings[batch], scores.probabilities[batch] = model.encode(inputs, power)
            scores.power[batch] = power
