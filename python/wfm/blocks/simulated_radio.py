"""A stand-in for a radio: it plays a synthesised scene in a loop, and is tuned and tagged as a real source is.

In: `command` on a USRP, `cmd` on the others, with `freq`. Out: complex, in real time unless `throttle` is off.

    tb.connect(wfm.simulated_radio(20e6, 2.44e9, "band"), wfm.scanner())
"""

import re
import time
from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np
import pmt
from gnuradio import gr

from ..core.types import Array, WfmError
from ..core.windows import Segment, checked_rate
from ..synth.showcase import showcase
from .buffers import fullness
from .logs import log
from .mailbox import Mailbox
from .messages import entries, handler, listen, number_of, symbol
from .radio_kinds import KINDS

PACKET = 0.002  # seconds of samples that come at once, in real time
SILENCE = np.zeros(1 << 16, np.complex64)


class simulated_radio(gr.sync_block):
    """`scene` is one of `synth.showcase.SCENES`, an array to play, or an array for each frequency.

    `kind` is `usrp`, `rtlsdr` or `hackrf`, as its source is in `version` of GNU Radio: by default this one.
    """

    def __init__(
        self,
        samp_rate: float = 2e6,
        center_freq: float = 868e6,
        scene: str | Array | Mapping[float, Array] = "band",
        seed: int = 0,
        throttle: bool = True,
        kind: str = "usrp",
        version: str | None = None,
    ) -> None:
        gr.sync_block.__init__(self, "wfm_simulated_radio", None, [np.complex64])
        rate = checked_rate(samp_rate)
        if rate is None:
            raise WfmError("a radio needs a sample rate")
        if kind not in KINDS:
            raise WfmError(f"the radio's kind is one of {', '.join(KINDS)}, not {kind!r}")
        self._kind, self._version = KINDS[kind], tuple(map(int, re.findall(r"\d+", version or gr.version())))
        self._rate, self._throttle = rate, throttle
        self._scene = showcase(scene, rate, seed) if isinstance(scene, str) else scene
        if not all(map(len, self._scene.values() if isinstance(self._scene, Mapping) else [self._scene])):
            raise WfmError("a scene needs at least one sample")
        self._frequency = self._heard = float(center_freq)  # as last set, and as the samples still are
        self._retunes: deque[tuple[int, float]] = deque()  # from which position each will be heard
        self._position = 0  # on the air, lost samples included
        self._lost = 0
        self.epoch = 0.0  # when sample 0 was on the air, by time.monotonic
        self._announce = True
        listen(self, self._kind.port, self.on_command)

    def set_center_freq(self, center_freq: float) -> None:
        self._tune(float(center_freq))
        self._announce = True

    def overflow(self, samples: int) -> None:
        """Lose this many samples, as a radio does when its host is too slow."""
        self._lost += samples

    def _tune(self, frequency: float) -> None:
        """The worst case: all that the driver can hold is of the old frequency."""
        kind, behind = self._kind, Mailbox.of(self).running and fullness(self)[1] > 0.9
        stale = kind.transfer * (kind.queue if behind else 1) + round(kind.tuning_time * self._rate)
        self._retunes.append((self._position + stale, frequency))
        self._frequency = frequency

    @handler
    def on_command(self, message: Any) -> None:
        given, kind = entries(message), self._kind
        frequency = number_of(given.get("freq", pmt.PMT_NIL))
        if frequency is None:
            raise WfmError("the only command is `freq`, with a number")
        if "tag" in given and not kind.takes_tag_key:
            log(self, "error", "ignoring the unknown command `tag`")
        self._tune(float(frequency))
        if self._version >= kind.command_tags_from or ("tag" in given and kind.takes_tag_key):
            self._announce = True

    def start(self) -> bool:
        self.epoch, self._announce = time.monotonic() - self._position / self._rate, True
        self._heard, self._retunes = self._frequency, deque()
        return True

    def _tag(self) -> None:
        tags = {"rx_rate": pmt.from_double(self._rate), "rx_freq": pmt.from_double(self._frequency)}
        if self._kind.has_clock:
            seconds, fraction = Segment(0, self._rate, None, (0, 0.0)).time_at(self._position) or (0, 0.0)
            tags["rx_time"] = pmt.make_tuple(pmt.from_uint64(seconds), pmt.from_double(fraction))
        for key, value in tags.items():
            self.add_item_tag(0, self.nitems_written(0), symbol(key), value)

    def work(self, input_items: list[Array], output_items: list[Array]) -> int:
        lost, self._lost = self._lost, 0
        self._position += lost
        if self._announce or lost:
            self._announce = False
            if self._version >= self._kind.tags_from:
                self._tag()
        while self._retunes and self._retunes[0][0] <= self._position:
            self._heard = self._retunes.popleft()[1]
        loop = self._scene.get(self._heard, SILENCE) if isinstance(self._scene, Mapping) else self._scene
        piece = loop[self._position % len(loop) :][: len(output_items[0])]
        if self._retunes:
            piece = piece[: max(self._retunes[0][0] - self._position, 0)]
        if self._throttle:
            piece = piece[: int(PACKET * self._rate) + 1]
            time.sleep(max(self.epoch + (self._position + len(piece)) / self._rate - time.monotonic(), 0))
        output_items[0][: len(piece)] = piece
        self._position += len(piece)
        return len(piece)
