"""Retuning a radio by message, so that our blocks that read it know when the frequency changed."""

from contextlib import ExitStack
from typing import Any

from .flowgraph import flowgraph_of
from .mailbox import Mailbox
from .messages import send, symbol, to_dict
from .stream_reader import StreamReader

SOAPY_PORT, UHD_PORT = "cmd", "command"


class Retuner:
    """For a block's output port, as it is connected now.

    The `readers` of the radio are those whose `command` it is connected to as well, or else all in the flowgraph
    that are tuned from `low` to `high` Hz.
    """

    def __init__(self, block: Any, port: str, low: float, high: float) -> None:
        self._block, self._port = block, port
        subscribers = [(ours and ours.block, str(name)) for ours, name in Mailbox.of(block).subscribers(symbol(port))]
        self._is_soapy = any(name == SOAPY_PORT for _, name in subscribers)
        wired = [ours for ours, name in subscribers if isinstance(ours, StreamReader) and name == UHD_PORT]
        running = [one for one in flowgraph_of(block).running() if isinstance(one, StreamReader)]
        readers = wired or [reader for reader in running if low <= (reader.segment.frequency or low) <= high]
        self.readers = [reader for reader in readers if Mailbox.of(reader).running]
        self._must_tell = self._is_soapy or bool(wired)

    def send(self, frequency: float, lo_offset: float = 0.0) -> None:
        # UHD tags a retune by message only when asked to. Soapy logs that key as an error, and before
        # GNU Radio 3.10.6 tags none, so its readers have to be told.
        extras = {} if self._is_soapy else {"tag": True, "lo_offset": lo_offset or None}
        with ExitStack() as stack:
            for reader in sorted(self.readers, key=id) if self._must_tell else ():
                stack.enter_context(reader.retuning(frequency))
            send(self._block, self._port, to_dict({"freq": frequency, **extras}))
