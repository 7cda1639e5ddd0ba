"""Vectorizer, PI-MLP and classifier in one block, with nothing copied between them.

In: complex. Out: dictionaries on the message port `events`.

    recognizer = wfm.recognizer("technology", samp_rate)
    tb.connect(source, recognizer)
    tb.msg_connect(recognizer, "events", blocks.message_debug(), "print")
"""

import numpy as np

from ..core.engine import Engine
from ..core.model import ModelLike, load
from ..core.types import Array
from ..core.windows import Segment
from .messages import EVENTS, publish
from .stream_reader import SETTLING, ReadingBlock, StreamReader


class _Worker(StreamReader):
    def __init__(self, engine: Engine, samp_rate: float | None, center_freq: float | None, settling: float) -> None:
        super().__init__("wfm_recognizer", np.uint8, samp_rate, center_freq, settling)
        self._engine = engine
        self.message_port_register_out(EVENTS)

    def samples(self, samples: Array, out: Array) -> int:
        publish(self, self._engine.feed(samples))
        return 0

    def boundary(self, segment: Segment | None, out: Array) -> int:
        publish(self, self._engine.restart(segment or self.segment))
        return 0


class recognizer(ReadingBlock):
    def __init__(
        self,
        model: ModelLike = "technology",
        samp_rate: float | None = None,
        center_freq: float | None = None,
        update_interval: float | None = None,
        settling: float = SETTLING,
        provider: str | None = None,
    ) -> None:
        worker = _Worker(
            Engine(load(model, provider), update_interval=update_interval), samp_rate, center_freq, settling
        )
        super().__init__("recognizer", worker, has_output=False)
        self.message_port_register_hier_out("events")
        self.msg_connect(worker, "events", self, "events")
