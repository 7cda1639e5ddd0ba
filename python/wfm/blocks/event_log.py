"""Appends events to a file: CSV if its name ends in .csv, else JSON Lines.

In: `events`.

    tb.msg_connect(recognizer, "events", wfm.event_log("events.jsonl"), "events")
"""

import os
from typing import Any

from gnuradio import gr

from ..core.event_log import EventLog
from .messages import fields_of, handler, listen


class event_log(gr.basic_block):
    def __init__(self, path: str | os.PathLike[str]) -> None:
        gr.basic_block.__init__(self, "wfm_event_log", None, None)
        self._log = EventLog(path)
        listen(self, "events", self.on_event)

    @handler
    def on_event(self, message: Any) -> None:
        self._log.append(fields_of(message))
