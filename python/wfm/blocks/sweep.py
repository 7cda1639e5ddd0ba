"""Steps a radio through a range of frequencies.

In: `tick`, any message, as from a Message Strobe. Out: `command`, for a USRP or Soapy source.

    tb.msg_connect(strobe, "strobe", sweep, "tick")
    tb.msg_connect(sweep, "command", usrp, "command")

Our blocks that read the radio follow the sweep: those that `command` is connected to as well, or
else all in the flowgraph that are tuned within its range. A tick is passed over until they have
read `dwell` seconds of the settled frequency.
"""

import math
from typing import Any

from gnuradio import gr

from ..core.types import WfmError
from .mailbox import Mailbox
from .messages import listen, symbol
from .retuning import Retuner

DWELL = 0.1  # seconds


class sweep(gr.basic_block):
    """`lo_offset` keeps a USRP's oscillator that many Hz from each frequency."""

    def __init__(self, first: float, last: float, step: float, dwell: float = DWELL, lo_offset: float = 0.0) -> None:
        gr.basic_block.__init__(self, "wfm_sweep", None, None)
        if not (0 < first <= last < math.inf and step > 0 and 0 <= dwell < math.inf):
            raise WfmError("a sweep needs 0 < first <= last, a step above 0, and a dwell of 0 or more seconds")
        self._first, self._last, self._step, self._dwell, self._lo_offset = first, last, step, dwell, float(lo_offset)
        self._steps, self._steps_taken = int((last - first) / step + 1e-9) + 1, 0
        listen(self, "tick", self.on_tick)
        self.message_port_register_out(symbol("command"))

    def on_tick(self, _: Any) -> None:
        if not Mailbox.of(self).running:
            return
        retuner = Retuner(self, "command", self._first - self._step, self._last + self._step)
        if all(reader.has_dwelt(self._dwell) for reader in retuner.readers):
            self._steps_taken += 1
            retuner.send(float(round(self._first + self._steps_taken % self._steps * self._step)), self._lo_offset)
