"""Lets through only the samples of chosen labels, so that a decoder sees only its own signal.

In and out: complex. The stream waits here until it has been named. `mode` is `zero` (silence in
place of the rest), `drop` (the rest is left out) or `tag` (everything passes). In each, a
`wfm_event` tag with the event marks each chosen burst's first sample, and other tags keep their
samples.

    tb.connect(source, wfm.gate(["lora"], "technology", samp_rate), decoder)
"""

from collections import deque
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..core.engine import Engine
from ..core.events import Event
from ..core.model import Model, ModelLike, load
from ..core.types import NOISE, Array, WfmError
from ..core.windows import Segment
from .messages import symbol, to_dict
from .stream_reader import PIECE, SETTLING, ReadingBlock, StreamReader

MODES = ("zero", "drop", "tag")
UPDATE = 0.05  # seconds; with a label's hold, the longest that a sample waits
MARGIN = 512  # samples that pass before and after a burst, for a decoder to lock on


class _Worker(StreamReader):
    def __init__(self, model: Model, mode: str, **tuning: Any) -> None:
        super().__init__("wfm_gate", np.complex64, **tuning)
        self.set_min_output_buffer(0, PIECE)
        self.wanted: frozenset[str] = frozenset()
        self._engine, self._mode = Engine(model, update_interval=UPDATE), mode
        self._held: deque[Array] = deque()  # from sample `_first` on
        self._first = self._taken = self._decided = 0
        self._spans: deque[tuple[int, int]] = deque()
        self._tags: list[tuple[int, Any, Any]] = []

    def unsettled(self, samples: Array) -> None:
        if len(samples):
            tags = self.get_tags_in_range(0, self._taken, self._taken + len(samples))
            self._tags += [(tag.offset, tag.key, tag.value) for tag in tags]
            self._held.append(samples.copy())
            self._taken += len(samples)

    def samples(self, samples: Array, out: Array) -> int:
        self.unsettled(samples)
        self._choose(self._engine.feed(samples))
        self._decided = max(min(self._engine.decided, self._taken) - MARGIN, self._decided)
        return 0

    def boundary(self, segment: Segment | None, out: Array) -> int:
        self._choose(self._engine.restart(segment or self.segment))
        self._decided = self._taken
        if self._taken != self.nitems_read(0):  # a restart: the stream's count begins anew
            self._first = self._taken = self._decided = self.nitems_read(0)
            self._held, self._spans, self._tags = deque(), deque(), []
        return 0

    def _choose(self, events: list[Event]) -> None:
        for event in events:
            if event.label in self.wanted:
                self._spans.append((event.sample_start - MARGIN, event.sample_stop + MARGIN))
                self._tags.append((event.sample_start, symbol("wfm_event"), to_dict(event.to_dict())))

    def backlog(self, out: Array | None = None) -> int:
        if out is None:
            return self._first < self._decided
        produced = 0
        while self._first < self._decided and produced < len(out):
            while self._spans and self._spans[0][1] <= self._first:
                self._spans.popleft()
            start, stop = self._spans[0] if self._spans else (self._decided, self._decided)
            chosen = start <= self._first
            count = min((stop if chosen else start), self._decided) - self._first
            count = min(count, len(self._held[0]), len(out) - produced)
            if chosen or self._mode != "drop":
                out[produced : produced + count] = self._held[0][:count] if chosen or self._mode == "tag" else 0
                self._pass_tags(count, self.nitems_written(0) + produced)
                produced += count
            else:
                self._keep_last_tags(self._first + count)
            self._held[0], self._first = self._held[0][count:], self._first + count
            if not len(self._held[0]):
                self._held.popleft()
        return produced

    def _pass_tags(self, count: int, position: int) -> None:
        for offset, key, value in self._tags:
            if offset < self._first + count:
                self.add_item_tag(0, position + max(offset - self._first, 0), key, value)
        self._tags = [tag for tag in self._tags if tag[0] >= self._first + count]

    def _keep_last_tags(self, until: int) -> None:
        """Of the tags on dropped samples, the latest rate and frequency still hold for what follows."""
        lasting = {str(tag[1]): tag for tag in self._tags if tag[0] < until and str(tag[1]) in ("rx_rate", "rx_freq")}
        self._tags = [*lasting.values(), *(tag for tag in self._tags if tag[0] >= until)]


class gate(ReadingBlock):
    def __init__(
        self,
        labels: str | Iterable[str],
        model: ModelLike = "technology",
        samp_rate: float | None = None,
        mode: str = "zero",
        center_freq: float | None = None,
        settling: float = SETTLING,
    ) -> None:
        if mode not in MODES:
            raise WfmError(f"the gate's mode is one of {', '.join(MODES)}, not {mode!r}")
        loaded = load(model)
        worker = _Worker(loaded, mode, samp_rate=samp_rate, center_freq=center_freq, settling=settling)
        super().__init__("gate", worker, has_output=True)
        self._known = [name for name in loaded.decider.names if name != NOISE]
        self.set_labels(labels)

    def set_labels(self, labels: str | Iterable[str]) -> None:
        """A list, or text with commas."""
        if isinstance(labels, str):
            labels = [labels] if labels in self._known else [label.strip() for label in labels.split(",")]
        wanted = frozenset(labels)
        if strange := wanted - set(self._known):
            raise WfmError(f"the model has no label {min(strange)!r}; it has {', '.join(self._known)}")
        self._reader.wanted = wanted
