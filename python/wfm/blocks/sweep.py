"""Steps a radio through a range of frequencies.

In: `tick`, any message, as from a Message Strobe. Out: `command`, for a USRP or Soapy source.

    tb.msg_connect(strobe, "strobe", sweep, "tick")
    tb.msg_connect(sweep, "command", usrp, "command")
"""

import math
from typing import Any

from gnuradio import gr

from ..core.types import WfmError
from .messages import listen, symbol, to_dict


class sweep(gr.basic_block):
    def __init__(self, first: float, last: float, step: float) -> None:
        gr.basic_block.__init__(self, "wfm_sweep", None, None)
        if not (0 < first <= last < math.inf and step > 0):
            raise WfmError("a sweep needs 0 < first <= last, and a step above 0")
        self._first, self._step, self._steps, self._ticks = first, step, int((last - first) / step + 1e-9) + 1, 0
        listen(self, "tick", self.on_tick)
        self.message_port_register_out(symbol("command"))

    def on_tick(self, _: Any) -> None:
        self._ticks += 1
        self.message_port_pub(
            symbol("command"), to_dict({"freq": float(self._first + self._ticks % self._steps * self._step)})
        )
