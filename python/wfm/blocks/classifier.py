"""Scores to events: one for a burst, regular updates for a continuous signal, none for noise.

In: scores from `pi_mlp`. Out: dictionaries on the message port `events`.

    tb.msg_connect(wfm.classifier("technology"), "events", blocks.message_debug(), "print")
"""

import numpy as np

from ..core.model import ModelLike, load
from ..core.types import Array, WfmError
from ..core.wall_clock import WallClock
from ..recognition.scorer import Scores
from ..recognition.tracker import Tracker
from .flowgraph import flowgraph_of
from .messages import EVENTS, publish
from .spans import SpanBlock, score_type


class classifier(SpanBlock):
    def __init__(self, model: ModelLike = "technology", update_interval: float | None = None) -> None:
        loaded = load(model)
        item = score_type(loaded)
        super().__init__("wfm_classifier", loaded, [(np.float32, item.itemsize // 4)], [])
        self._item, self._tracker = item, Tracker(loaded, update_interval)
        self.message_port_register_out(EVENTS)

    def start(self) -> bool:
        self._clock = WallClock(0, None, flowgraph_of(self).began)
        return True

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        return [1]

    def general_work(self, input_items: list[Array], output_items: list[Array]) -> int:
        items = input_items[0].view(self._item)[:, 0]
        try:
            for run, span in self.spans.runs(len(items)):
                self._track(Scores(span, **{name: items[name][run] for name in self._item.names or ()}))
        except WfmError as error:
            return self.spans.fail(error)
        self.consume(0, len(items))
        return 0

    def _track(self, scores: Scores) -> None:
        span = scores.span
        if span.segment.rate != self._clock.rate:
            self._clock = self._clock.at_rate(span.first_sample, span.segment.rate)
        self._clock.arrived(span.first_sample + span.sample_count)
        self._tracker.model = self._tracker.model.at_rate(span.segment.rate)
        publish(self, self._tracker.feed(scores), clock=self._clock)

    def drain(self, items: Array, out: Array) -> int:
        return self.general_work([items], [])
