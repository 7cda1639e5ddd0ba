"""Steps a radio through a range of frequencies.

In: `tick`, any message, as from a Message Strobe. Out: `command`, for a USRP or Soapy source.

    tb.msg_connect(strobe, "strobe", sweep, "tick")
    tb.msg_connect(sweep, "command", usrp, "command")

Our blocks that read the radio follow the sweep: those that `command` is connected to as well, or
else all in the flowgraph that are tuned within its range. A tick is passed over until they have
read `dwell` seconds of the settled frequency.
"""

import math
from contextlib import ExitStack
from typing import Any

from gnuradio import gr

from ..core.types import WfmError
from .flowgraph import flowgraph_of
from .mailbox import Mailbox
from .messages import listen, send, symbol, to_dict
from .stream_reader import StreamReader

DWELL = 0.1  # seconds
SOAPY_PORT = "cmd"  # UHD's is `command`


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
        mailbox = Mailbox.of(self)
        if not mailbox.running:
            return
        subscribers = list(mailbox.subscribers(symbol("command")))
        is_soapy = any(str(port) == SOAPY_PORT for _, port in subscribers)
        wired = [ours.block for ours, _ in subscribers if ours and isinstance(ours.block, StreamReader)]
        readers = [reader for reader in wired or self._readers_in_range() if Mailbox.of(reader).running]
        if not all(reader.has_dwelt(self._dwell) for reader in readers):
            return
        self._steps_taken += 1
        frequency = float(round(self._first + self._steps_taken % self._steps * self._step))
        # UHD tags a retune by message only when asked to. Soapy logs that key as an error, and before
        # GNU Radio 3.10.6 tags none, so its readers have to be told.
        extras = {} if is_soapy else {"tag": True, "lo_offset": self._lo_offset or None}
        with ExitStack() as stack:
            for reader in sorted(readers, key=id) if is_soapy or wired else ():
                stack.enter_context(reader.retuning(frequency))
            send(self, "command", to_dict({"freq": frequency, **extras}))

    def _readers_in_range(self) -> list[StreamReader]:
        low, high = self._first - self._step, self._last + self._step
        readers = [block for block in flowgraph_of(self).running() if isinstance(block, StreamReader)]
        return [reader for reader in readers if low <= (reader.segment.frequency or low) <= high]
