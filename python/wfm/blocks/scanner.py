"""Finds every signal in the band, in time and frequency, and names each.

In: complex, and `command`. Out: `events`, `label`, `status`, and with `bursts` a PDU of each
signal's samples at baseband.

    scanner = wfm.scanner("technology", samp_rate)
    tb.connect(source, scanner)
    tb.msg_connect(scanner, "events", blocks.message_debug(), "print")
"""

from functools import partial

import pmt

from ..core.events import Event
from ..core.model import ModelLike, load
from ..scanning.baseband import Baseband
from ..scanning.scanner import Scanner
from .listener import ListeningBlock, ListeningWorker
from .messages import symbol, to_dict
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
        settling: float = SETTLING,
        sensor: str | None = None,
        provider: str | None = None,
    ) -> None:
        make = partial(Scanner, update_interval=update_interval, on_burst=self._send if bursts else None)
        tuning = {"samp_rate": samp_rate, "center_freq": center_freq, "settling": settling}
        super().__init__("scanner", _Worker("wfm_scanner", load(model, provider), make, sensor, **tuning))

    def _send(self, event: Event, baseband: Baseband) -> None:
        """`sample_rate` and `frequency` describe the PDU's own samples."""
        fields = {**event.to_dict(), "sensor": self._worker.sensor or None}
        if event.sample_rate:
            fields["sample_rate"] = event.sample_rate * baseband.ratio
            fields["frequency"] = (event.frequency or 0) + baseband.centre * event.sample_rate
        vector = pmt.init_c32vector(len(baseband.samples), baseband.samples.tolist())
        self._worker.message_port_pub(symbol("bursts"), pmt.cons(to_dict(fields), vector))
