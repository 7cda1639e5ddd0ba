"""Scores to events: one for a burst, regular updates for a continuous signal, none for noise.

In: scores from `pi_mlp`. Out: dictionaries on the message port `events`.

    tb.msg_connect(wfm.classifier("technology"), "events", blocks.message_debug(), "print")
"""

import numpy as np
from gnuradio import gr

from ..core.model import ModelLike, load
from ..core.scorer import Scores
from ..core.tracker import Tracker
from ..core.types import Array, WfmError
from .messages import EVENTS, publish
from .places import PlaceReader, score_type


class classifier(gr.sync_block):
    def __init__(self, model: ModelLike = "technology", update_interval: float | None = None) -> None:
        loaded = load(model)
        item = score_type(loaded)
        gr.sync_block.__init__(self, "wfm_classifier", [(np.float32, item.itemsize // 4)], [])
        self._item, self._tracker, self.places = item, Tracker(loaded, update_interval), PlaceReader(self, loaded)
        self.message_port_register_out(EVENTS)

    def work(self, input_items: list[Array], output_items: list[Array]) -> int:
        items = input_items[0].view(self._item)[:, 0]
        try:
            for run, place in self.places.runs(len(items)):
                publish(
                    self,
                    self._tracker.feed(Scores(place, **{name: items[name][run] for name in self._item.names or ()})),
                )
        except WfmError as error:
            return self.places.fail(error)
        return len(items)
