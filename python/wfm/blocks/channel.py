"""Follows the signals of chosen labels wherever they are in the band, and hands them on at one fixed rate.

In: complex, and `steer`. Out: complex at `out_rate`, with each signal filtered and at 0 Hz, and silence between them.
A `wfm_event` tag marks each event, and an `rx_freq` tag each new frequency. A signal that lasts keeps the channel.
`steer` takes `freq` to stay at a frequency, and `label` to follow labels again.

    tb.connect(source, wfm.channel("broadcast-fm", 240e3, samp_rate=samp_rate), demodulator)
"""

from collections.abc import Iterable
from typing import Any

import pmt

from ..core.model import Model, ModelLike, load
from ..core.types import Array, WfmError
from ..core.windows import Segment, checked_rate
from ..extracting.files import checked_output_rate
from ..extracting.follower import Follower, Output
from .messages import entries, event_fields, handler, listen, number_of, symbol, text_of, to_dict
from .outbox import SendingReader
from .stream_reader import SETTLING, ReadingBlock


class _Worker(SendingReader):
    def __init__(self, model: Model, out_rate: float, **tuning: Any) -> None:
        super().__init__("wfm_channel", **tuning)
        self.tree, self.follower = model.tree, Follower(model, out_rate)
        listen(self, "steer", self.on_steer)

    def unsettled(self, samples: Array) -> None:
        self.follower.pass_over(len(samples))

    def samples(self, samples: Array, out: Array) -> int:
        self._send(self.follower.feed(samples))
        return 0

    def boundary(self, segment: Segment | None, out: Array) -> int:
        self._send(self.follower.restart(segment or self.segment))
        return 0

    def _send(self, outputs: list[Output]) -> None:
        for samples, events, frequency in outputs:
            tags = [(at, symbol("wfm_event"), to_dict(event_fields(event, self.wall_clock))) for at, event in events]
            tags += [] if frequency is None else [(0, symbol("rx_freq"), pmt.from_double(frequency))]
            self.outbox.waiting += [(samples, tags)] if len(samples) else []

    @handler
    def on_steer(self, message: Any) -> None:
        given = entries(message)
        frequency = number_of(given["freq"]) if "freq" in given else None
        if frequency is None and "label" not in given:
            raise WfmError("`steer` takes a dictionary or pair with `freq` in Hz, or with `label`")
        if frequency is None:
            self.follower.wanted = self.tree.chosen(text_of(given["label"]))
        self._send(self.follower.steer(frequency))


class channel(ReadingBlock):
    def __init__(
        self,
        labels: str | Iterable[str],
        out_rate: float = 250e3,
        samp_rate: float | None = None,
        center_freq: float | None = None,
        model: ModelLike = "technology",
        settling: float | None = SETTLING,
    ) -> None:
        if not (rate := checked_rate(samp_rate)):
            raise WfmError("a channel needs the sample rate of its input")
        tuning = {"samp_rate": rate, "center_freq": center_freq, "settling": settling}
        worker = _Worker(load(model), checked_output_rate(out_rate, rate), **tuning)
        super().__init__("channel", worker, has_output=True)
        self._worker = worker
        self.message_port_register_hier_in("steer")
        self.msg_connect(self, "steer", worker, "steer")
        self.set_labels(labels)

    def set_labels(self, labels: str | Iterable[str]) -> None:
        """A list, or text with commas."""
        self._worker.follower.wanted = self._worker.tree.chosen(labels)
