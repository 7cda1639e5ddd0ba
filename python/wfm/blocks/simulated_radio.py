"""A stand-in for a radio: it plays a synthesised scene in a loop, and tags it as UHD does.

In: `command`, with `freq`. Out: complex, in real time unless `throttle` is off.

    tb.connect(wfm.simulated_radio(20e6, 2.44e9, "band"), wfm.scanner())
"""

import time
from typing import Any

import numpy as np
import pmt
from gnuradio import gr

from ..core.types import Array, WfmError
from ..core.windows import Segment, checked_rate
from ..synth.showcase import showcase
from .messages import entries, handler, listen, number_of, symbol

PACKET = 0.002  # seconds of samples that come at once, in real time


class simulated_radio(gr.sync_block):
    """`scene` is one of `synth.showcase.SCENES`, or an array to play."""

    def __init__(
        self,
        samp_rate: float = 2e6,
        center_freq: float = 868e6,
        scene: str | Array = "band",
        seed: int = 0,
        throttle: bool = True,
    ) -> None:
        gr.sync_block.__init__(self, "wfm_simulated_radio", None, [np.complex64])
        rate = checked_rate(samp_rate)
        if rate is None:
            raise WfmError("a radio needs a sample rate")
        self._rate, self._frequency, self._throttle = rate, float(center_freq), throttle
        self._samples = showcase(scene, rate, seed) if isinstance(scene, str) else scene
        self._position = 0  # on the air, lost samples included
        self._lost = 0
        self.epoch = 0.0  # when sample 0 was on the air, by time.monotonic
        self._announce = True
        listen(self, "command", self.on_command)

    def set_center_freq(self, center_freq: float) -> None:
        self._frequency, self._announce = float(center_freq), True

    def overflow(self, samples: int) -> None:
        """Lose this many samples, as a radio does when its host is too slow."""
        self._lost += samples

    @handler
    def on_command(self, message: Any) -> None:
        frequency = number_of(entries(message).get("freq", pmt.PMT_NIL))
        if frequency is None:
            raise WfmError("the only command is `freq`, with a number")
        self.set_center_freq(frequency)

    def start(self) -> bool:
        self.epoch, self._announce = time.monotonic() - self._position / self._rate, True
        return True

    def work(self, input_items: list[Array], output_items: list[Array]) -> int:
        lost, self._lost = self._lost, 0
        self._position += lost
        if self._announce or lost:
            self._announce = False
            seconds, fraction = Segment(0, self._rate, None, (0, 0.0)).time_at(self._position) or (0, 0.0)
            stamp = pmt.make_tuple(pmt.from_uint64(seconds), pmt.from_double(fraction))
            for key, value in (
                ("rx_time", stamp),
                ("rx_rate", pmt.from_double(self._rate)),
                ("rx_freq", pmt.from_double(self._frequency)),
            ):
                self.add_item_tag(0, self.nitems_written(0), symbol(key), value)
        piece = self._samples[self._position % len(self._samples) :][: len(output_items[0])]
        if self._throttle:
            piece = piece[: int(PACKET * self._rate) + 1]
            time.sleep(max(self.epoch + (self._position + len(piece)) / self._rate - time.monotonic(), 0))
        output_items[0][: len(piece)] = piece
        self._position += len(piece)
        return len(piece)
