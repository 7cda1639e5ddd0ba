"""A Qt waterfall with a labelled box on each signal, beside a list of the latest events.

In: complex, and `events` from a scanner or recognizer on the same stream.

    display = wfm.display(samp_rate)
    tb.connect(source, display)
    tb.msg_connect(scanner, "events", display, "events")
    layout.addWidget(display.widget)
"""

import math
from typing import Any

import numpy as np
from gnuradio import blocks, fft, gr

from ..core.events import Event
from ..core.types import Array, WfmError
from ..core.windows import checked_rate
from ..gui.history import BINS, ROWS, History
from ..gui.panel import Panel
from .flowgraph import keep_alive
from .messages import fields_of, handler, listen, tunings


class _Collector(gr.sync_block):
    """Only stores what arrives. The widget reads it on its own timer, however busy the band is."""

    def __init__(self, history: History) -> None:
        gr.sync_block.__init__(self, "wfm_display", [(np.float32, BINS)], None)
        self._history = history
        listen(self, "events", self.on_event)

    def work(self, input_items: list[Array], output_items: list[Array]) -> int:
        rows = input_items[0]
        for tuning in tunings(self.get_tags_in_window(0, 0, len(rows))).values():
            self._history.tune(tuning.rate, tuning.frequency)
        self._history.add_rows(rows, self.nitems_read(0))
        return len(rows)

    @handler
    def on_event(self, message: Any) -> None:
        fields = fields_of(message)  # the rows have GNU Radio's own count, which a lock starts anew
        start = fields.get("item_offset", fields.get("sample_start"))
        self._history.add_event(Event.from_dict(fields | {"sample_start": start}))


class display(gr.hier_block2):
    def __init__(self, samp_rate: float, center_freq: float | None = None, seconds: float = 1.0) -> None:
        gr.hier_block2.__init__(self, "display", gr.io_signature(1, 1, gr.sizeof_gr_complex), gr.io_signature(0, 0, 0))
        rate = checked_rate(samp_rate)
        if rate is None or not 0 < seconds < math.inf:
            raise WfmError("the display needs a sample rate, and a history of more than 0 seconds")
        frames = max(round(seconds * rate / ROWS / BINS), 1)  # in a row
        self._history = History(frames * BINS, rate, center_freq or None)
        self._collector = _Collector(self._history)
        keep_alive(self, self._collector)
        self._chain = (
            blocks.stream_to_vector(gr.sizeof_gr_complex, BINS),
            fft.fft_vcc(BINS, True, fft.window.hann(BINS), True),
            blocks.complex_to_mag_squared(BINS),
            blocks.integrate_ff(frames, BINS),
        )
        for block in self._chain[:-1]:
            block.set_min_output_buffer(0, 512)
        self.connect(self, *self._chain, self._collector)
        self.message_port_register_hier_in("events")
        self.msg_connect(self, "events", self._collector, "events")
        self.widget = Panel(self._history)

    def set_samp_rate(self, samp_rate: float) -> None:
        self._history.tune(checked_rate(samp_rate), None)

    def set_center_freq(self, center_freq: float) -> None:
        self._history.tune(None, center_freq or None)
