"""Hands each event to a Python function, or keeps them in `events`.

In: `events`.

    sink = wfm.event_sink()
    tb.msg_connect(recognizer, "events", sink, "events")
"""

from collections.abc import Callable
from typing import Any

from gnuradio import gr

from ..core.events import Event
from .messages import event_of, handler, listen


class event_sink(gr.basic_block):
    def __init__(self, callback: Callable[[Event], None] | None = None) -> None:
        gr.basic_block.__init__(self, "wfm_event_sink", None, None)
        self.events: list[Event] = []
        self._callback = callback or self.events.append
        listen(self, "events", self.on_event)

    @handler
    def on_event(self, message: Any) -> None:
        self._callback(event_of(message))
