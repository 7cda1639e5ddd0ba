"""Teaching from a running stream: listen for a while, then learn on another thread."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..core.card import checked_label
from ..core.model import Model
from ..core.types import Array, WfmError
from ..core.windows import ASSUMED_RATE, Segment
from ..teaching.storing import model_to_teach, teach_into

if TYPE_CHECKING:
    from ..teaching.lesson import Outcome

MOST_SAMPLES = 1 << 25


class LiveLesson:
    """A model that is already in `file` is taught further, so that its earlier lessons are kept."""

    def __init__(self, label: str, model: Model, file: str, seconds: float, segment: Segment) -> None:
        if not seconds > 0:
            raise WfmError("teaching needs more than 0 seconds")
        self._label, self.file, self._segment = checked_label(label), Path(file).expanduser(), segment
        self._base = model
        model_to_teach(self.file, model)  # to refuse a file before listening
        self._wanted = int(min(seconds * (segment.rate or ASSUMED_RATE), MOST_SAMPLES))
        self._pieces: list[Array] = [np.zeros(0, np.complex64)]
        self.result: Future[Outcome] | None = None

    def feed(self, samples: Array) -> None:
        if self.result is None:
            self._pieces.append(samples[: self._wanted].copy())
            self._wanted -= len(self._pieces[-1])
            if not self._wanted:
                self._start_learning()

    def retuned(self, segment: Segment) -> None:
        """An overflow does no harm, but another frequency or rate is another signal."""
        if not any(map(len, self._pieces)):
            self._segment = segment
        elif (segment.rate, segment.frequency) != (self._segment.rate, self._segment.frequency):
            self._start_learning()

    def outcome(self) -> "Outcome":
        """Wait for the lesson, from whatever was heard."""
        return self._start_learning().result()

    def _start_learning(self) -> "Future[Outcome]":
        if self.result is None:
            pool = ThreadPoolExecutor(1)
            self.result = pool.submit(self._learn)
            pool.shutdown(wait=False)
        return self.result

    def _learn(self) -> "Outcome":
        from ..teaching.lesson import teach

        learn = partial(teach, self._label, np.concatenate(self._pieces), sample_rate=self._segment.rate)
        return teach_into(self.file, learn, self._base, self._base.providers[0])
