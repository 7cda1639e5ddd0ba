"""Lets through only the samples of chosen labels, so that a decoder sees only its own signal.

In and out: complex. The stream waits here until it has been named. `mode` is `zero` (silence in
place of the rest), `drop` (the rest is left out) or `tag` (everything passes). In each, a
`wfm_event` tag with the event marks each chosen burst's first sample, and other tags keep their
samples. A chosen label brings its kinds with it.

    tb.connect(source, wfm.gate(["lora"], "technology", samp_rate), decoder)
"""

from collections import deque
from collections.abc import Iterable
from typing import Any

import numpy as np
import pmt

from ..core.events import Event
from ..core.model import Model, ModelLike, load
from ..core.types import UNKNOWN, Array, WfmError
from ..core.windows import Segment
from ..recognition.engine import Engine
from .messages import event_fields, symbol, to_dict
from .outbox import SendingReader, Tag
from .stream_reader import SETTLING, ReadingBlock

MODES = ("zero", "drop", "tag")
UPDATE = 0.05  # seconds; with a label's hangover, the longest that a burst waits for its name
MARGIN = 4096  # samples that pass on each side of a burst, since its first and last window may go unnamed
# Samples before the margin, from which a decoder learns the noise floor. After zeros they fade in, because
# an amplitude detector takes a step from silence to noise for a pulse, and misses the packet behind it.
LEAD_IN = 16384
DOUBT = 0.05  # the probability of the chosen labels from which an `unknown` burst passes
LASTING = ("rx_rate", "rx_freq")  # tags that still hold when their own sample is dropped


class _Worker(SendingReader):
    def __init__(self, model: Model, mode: str, backstop: bool, **tuning: Any) -> None:
        super().__init__("wfm_gate", **tuning)
        self.wanted: frozenset[str] = frozenset()
        self._engine, self._mode = Engine(model, update_interval=UPDATE, backstop=backstop), mode
        self._held: deque[Array] = deque()  # from sample `_first` up to `_taken`
        self._first = self._taken = 0
        self._spans: deque[tuple[int, int]] = deque()  # that pass, lead-in and margins included
        self._tags: list[Tag] = []

    def unsettled(self, samples: Array) -> None:
        if len(samples):
            tags = self.tags_between(self._taken, self._taken + len(samples))
            self._tags += [(self.origin + tag.offset, tag.key, tag.value) for tag in tags]
            self._held.append(samples.copy())
            self._taken += len(samples)

    def samples(self, samples: Array, out: Array) -> int:
        self.unsettled(samples)
        self._choose(self._engine.feed(samples))
        self._release(min(self._engine.decided - MARGIN - LEAD_IN, self._taken))
        return 0

    def boundary(self, segment: Segment | None, out: Array) -> int:
        self._choose(self._engine.restart(segment or self.segment))
        self._release(self._taken)
        if segment is None:  # another stream would count from 0
            self._first = self._taken = 0
            self._spans, self._tags = deque(), []
        return 0

    def _choose(self, events: list[Event]) -> None:
        for event in events:
            if self.wanted.intersection(self._engine.model.tree.parts(event.label)) or self._may_be_wanted(event):
                self._spans.append((event.sample_start - MARGIN - LEAD_IN, event.sample_stop + MARGIN))
                about = to_dict(event_fields(event, self.wall_clock))
                self._tags.append((event.sample_start, symbol("wfm_event"), about))

    def _may_be_wanted(self, event: Event) -> bool:
        """A burst that is too unclear to name may still decode, and a decoder loses nothing by trying."""
        if event.label != UNKNOWN or event.embedding is None:
            return False
        model = self._engine.model
        (probabilities,), _ = model.classify_pooled(
            event.embedding[None], np.array([-(-event.sample_count // model.window)])
        )
        learned = self.wanted.intersection(model.decider.names)
        return sum(probabilities[model.decider.names.index(label)] for label in learned) >= DOUBT

    def _release(self, until: int) -> None:
        while self._first < until:
            while self._spans and self._spans[0][1] <= self._first:
                self._spans.popleft()
            start, stop = self._spans[0] if self._spans else (until, until)
            chosen = start <= self._first
            samples = self._held.popleft()
            count = min(stop if chosen else start, until, self._first + len(samples)) - self._first
            if count < len(samples):
                self._held.appendleft(samples[count:])
            self._pass(samples[:count], self._first - start if chosen else None)
            self._first += count

    def _pass(self, samples: Array, into_span: int | None) -> None:
        """The samples from `_first` on. `into_span` is how far into its span that is, or None outside any."""
        end = self._first + len(samples)
        tags, self._tags = [tag for tag in self._tags if tag[0] < end], [tag for tag in self._tags if tag[0] >= end]
        if into_span is None and self._mode == "drop":
            self._tags[:0] = {key: tag for tag in tags for key in LASTING if pmt.eq(tag[1], symbol(key))}.values()
            return
        if self._mode == "zero" and into_span is None:
            samples = np.broadcast_to(np.complex64(0), len(samples))
        elif self._mode == "zero" and into_span is not None and into_span < LEAD_IN:
            fading = samples[: LEAD_IN - into_span]
            fading *= np.arange(into_span, into_span + len(fading), dtype=np.float32) / LEAD_IN
        self.outbox.waiting.append((samples, [(max(at - self._first, 0), key, value) for at, key, value in tags]))


class gate(ReadingBlock):
    def __init__(
        self,
        labels: str | Iterable[str],
        model: ModelLike = "technology",
        samp_rate: float | None = None,
        mode: str = "zero",
        center_freq: float | None = None,
        settling: float | None = SETTLING,
    ) -> None:
        if mode not in MODES:
            raise WfmError(f"the gate's mode is one of {', '.join(MODES)}, not {mode!r}")
        loaded = load(model)
        # The backstop finds only `unknown`, and would hold every sample for longer.
        backstop = UNKNOWN in (labels := loaded.tree.chosen(labels))
        worker = _Worker(loaded, mode, backstop, samp_rate=samp_rate, center_freq=center_freq, settling=settling)
        super().__init__("gate", worker, has_output=True)
        self._tree = loaded.tree
        self.set_labels(labels)

    def set_labels(self, labels: str | Iterable[str]) -> None:
        """A list, or text with commas."""
        self._reader.wanted = self._tree.chosen(labels)
