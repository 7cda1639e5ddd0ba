"""Message delivery between our own blocks that is bounded, and that loses nothing at a stop.

GNU Radio's message queues have no limit, and what is in one when its thread ends is never read.
So a sender waits while a running reader's queue is full, and runs a stopped reader's handler
itself. Other modules' blocks cannot be reached from a subscription, so they get neither.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any
from weakref import WeakValueDictionary

import pmt
from gnuradio import gr

from .flowgraph import flowgraph_of, keep_alive
from .logs import log_failure

QUEUED = 256  # the most messages that wait at one port
QUEUED_BYTES = 32 << 20  # and the most bytes of PDU samples, unless one PDU alone is larger
POLL = 0.002  # seconds
_mailboxes: "WeakValueDictionary[str, Mailbox]" = WeakValueDictionary()


class Mailbox:
    """A block's message ports. It wraps the block's `start` and `stop`, and may call that `stop` again."""

    def __init__(self, block: Any) -> None:
        self.block, self._start, self._stop = block, block.start, block.stop
        block.start, block.stop = self.start, self.stop
        keep_alive(block)
        if not hasattr(block, "logger"):  # before GNU Radio 3.10.5
            block.logger = gr.logger(block.alias())
        self._handlers: dict[str, Callable[[Any], None]] = {}
        self._sizes: dict[str, deque[int]] = {}  # of the latest messages to each port, in bytes
        self._outputs: set[str] = set()
        self._lock = threading.RLock()  # held by whoever runs the handlers of a stopped block
        self.running = self._got_late_mail = False
        self._flowgraph = flowgraph_of(block)
        self._register()

    @classmethod
    def of(cls, block: Any) -> "Mailbox":
        if "_mailbox" not in vars(block):
            block._mailbox = cls(block)
        mailbox: Mailbox = block._mailbox
        return mailbox

    def _register(self) -> None:
        _mailboxes[self.block.alias()] = _mailboxes[self.block.symbol_name()] = self

    def listen(self, port: Any, method: Callable[[Any], None]) -> None:
        self._handlers[str(port)], self._sizes[str(port)] = method, deque(maxlen=QUEUED + 1)
        self.block.message_port_register_in(port)
        self.block.set_msg_handler(port, method)

    def send(self, port: Any, message: Any, size: int) -> None:
        self._outputs.add(str(port))
        readers = self._readers(port)
        for reader, input_port in readers:
            if reader is not self:
                reader._wait_for_room(input_port, size)
        self.block.message_port_pub(port, message)
        for reader, _ in readers:
            if not reader.running:
                reader._deliver_late()

    def start(self) -> bool:
        with self._lock:
            self._register()  # the alias may have been set since
            self.running = True
        self._flowgraph = flowgraph_of(self.block)
        self._flowgraph.started(self.block)
        return bool(self._start())

    def stop(self) -> bool:
        with self._lock:
            self.running = False
            self._deliver_late()
            self._got_late_mail = True
        self._finish()
        for drained in self._flowgraph.stopped(self.block):
            Mailbox.of(drained)._finish_readers()
        return True

    def _finish(self) -> None:
        """Let the block close its work, and then each stopped reader that has had mail since it did so."""
        with self._lock:
            if self.running or not self._got_late_mail:
                return
            self._got_late_mail = False
            try:
                self._stop()
            except Exception as error:  # one that left `stop` would abort the process
                log_failure(self.block, "could not stop in order", error)
        self._finish_readers()

    def _finish_readers(self) -> None:
        for port in list(self._outputs):
            for reader, _ in self._readers(pmt.intern(port)):
                reader._finish()

    def subscribers(self, port: Any) -> Iterator[tuple["Mailbox | None", Any]]:
        """Each subscriber's input port, with its mailbox if the block is ours."""
        subscribers = self.block.message_subscribers(port)
        while pmt.is_pair(subscribers):
            yield _mailboxes.get(str(pmt.caar(subscribers))), pmt.cdar(subscribers)
            subscribers = pmt.cdr(subscribers)

    def _readers(self, port: Any) -> list[tuple["Mailbox", Any]]:
        return [(reader, input_port) for reader, input_port in self.subscribers(port) if reader]

    def _wait_for_room(self, port: Any, size: int) -> None:
        sizes = self._sizes[str(port)]
        while self.running and (waiting := self.block.nmsgs(port)):
            if waiting < QUEUED and (not size or sum(list(sizes)[-waiting:]) + size <= QUEUED_BYTES):
                break
            time.sleep(POLL)
        sizes.append(size)

    def _deliver_late(self) -> None:
        with self._lock:
            for name, method in self._handlers.items():
                port = pmt.intern(name)
                while not self.running and self.block.nmsgs(port):
                    self._got_late_mail = True
                    method(self.block.delete_head_nowait(port))
