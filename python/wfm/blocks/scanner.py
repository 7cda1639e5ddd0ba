"""Finds every signal in the band, in time and frequency, and names each.

In: complex, and `command`. Out: `events`, `label`, `status`, and with `bursts` a PDU of each
event's samples at baseband. With `carriers`, spurs and other bare carriers are events too.

    scanner = wfm.scanner("technology", samp_rate)
    tb.connect(source, scanner)
    tb.msg_connect(scanner, "events", blocks.message_debug(), "print")
"""

from functools import partial
from itertools import count

import pmt

from ..core.events import Event
from ..core.model import ModelLike, load
from ..detection.extraction import Baseband
from ..scanning.scanner import Scanner
from .listener import ListeningBlock, ListeningWorker
from .messages import send, to_dict
from .stream_reader import SETTLING


class _Worker(ListeningWorker):
    ports = (*ListeningWorker.ports, "bursts")


class scanner(ListeningBlock):
    def __init__(
        self,
        model: ModelLike = "technology",
        samp_rate: float | None = None,
        center_freq: float | None = None,
        bursts: bool = False,
        update_interval: float | None = None,
        settling: float | None = SETTLING,
        sensor: str | None = None,
        provider: str | None = None,
        carriers: bool = False,
    ) -> None:
        on_burst = self._send if bursts else None
        make = partial(Scanner, update_interval=update_interval, on_burst=on_burst, carriers=carriers, ids=count(1))
        tuning = {"samp_rate": samp_rate, "center_freq": center_freq, "settling": settling}
        super().__init__("scanner", _Worker("wfm_scanner", load(model, provider), make, sensor, **tuning))

    def _send(self, event: Event, baseband: Baseband) -> None:
        """`sample_rate` and `frequency` describe the PDU's own samples."""
        fields = self._worker.fields(event)
        if event.sample_rate:
            fields["sample_rate"] = event.sample_rate * baseband.ratio
            fields["frequency"] = (event.frequency or 0) + baseband.centre * event.sample_rate
        vector = pmt.init_c32vector(len(baseband.samples), baseband.samples.tolist())
        send(self._worker, "bursts", pmt.cons(to_dict(fields), vector))
