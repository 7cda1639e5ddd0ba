"""A Qt spectrum and waterfall with a box on each signal, beside a table of the emitters.

In: complex, and `events` from a scanner or recognizer on the same stream. A selected signal can be taught, saved or
tuned to. Out: `tune`, with its frequency, for a radio or a channel; and `command`, with the model that was taught.

    display = wfm.display(samp_rate)
    tb.connect(source, display)
    tb.msg_connect(scanner, "events", display, "events")
    tb.msg_connect(display, "command", scanner, "command")
    layout.addWidget(display.widget)
"""

import math
import os
from pathlib import Path
from typing import Any

import numpy as np

from ..core.events import Event
from ..core.model import ModelLike
from ..core.types import Array, WfmError
from ..core.windows import Segment, checked_rate
from ..gui.actions import Actions
from ..gui.history import History
from ..gui.panel import Panel
from .messages import as_text, fields_of, handler, listen, send, symbol, to_dict
from .retuning import Retuner
from .stream_reader import SETTLING, ReadingBlock, StreamReader

PORTS = ("tune", "command")


class _Collector(StreamReader):
    """Only stores what arrives. The widget reads it on its own timer, however busy the band is."""

    def __init__(self, history: History, rate: float) -> None:
        super().__init__("wfm_display", np.uint8, rate, history.frequency, SETTLING)
        self._history = history
        listen(self, "events", self.on_event)
        for port in PORTS:
            self.message_port_register_out(symbol(port))

    def unsettled(self, samples: Array) -> None:
        if len(samples):
            self._history.add_samples(samples)

    def samples(self, samples: Array, out: Array) -> int:
        self.unsettled(samples)
        return 0

    def boundary(self, segment: Segment | None, out: Array) -> int:
        if segment:
            self._history.tune(segment.rate, segment.frequency, self.position)
        return 0

    @handler
    def on_event(self, message: Any) -> None:
        fields = fields_of(message)  # only GNU Radio's own count is the same in blocks that started apart
        if (start := fields.get("item_offset", fields.get("sample_start"))) is not None:
            fields["sample_start"] = self.origin + start
        self._history.add_event(Event.from_dict(fields))

    def send_model(self, file: Path) -> None:
        send(self, "command", to_dict({"model": as_text(os.fspath(file.absolute()))}))

    def send_frequency(self, frequency: float) -> None:
        tuned = self.segment.frequency or 0
        Retuner(self, "tune", tuned, tuned).send(frequency)


class display(ReadingBlock):
    """`model` is the one that Teach adds to, in `teach_file`. Save writes into `folder`."""

    def __init__(
        self,
        samp_rate: float,
        center_freq: float | None = None,
        seconds: float = 1.0,
        model: ModelLike = "technology",
        teach_file: str = "taught.onnx",
        folder: str = "signals",
    ) -> None:
        rate = checked_rate(samp_rate)
        if rate is None or not 0 < seconds < math.inf:
            raise WfmError("the display needs a sample rate, and a history of more than 0 seconds")
        history = History(seconds, rate, center_freq or None)
        super().__init__("display", collector := _Collector(history, rate), has_output=False)
        self.message_port_register_hier_in("events")
        self.msg_connect(self, "events", collector, "events")
        for port in PORTS:
            self.message_port_register_hier_out(port)
            self.msg_connect(collector, port, self, port)
        files = Path(teach_file).expanduser(), Path(folder).expanduser()
        self.history = history
        self.widget = Panel(Actions(history, model, *files, collector.send_model, collector.send_frequency))
