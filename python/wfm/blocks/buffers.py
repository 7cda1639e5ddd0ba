"""Looking into the stream buffers of a block whose thread is not running.

GNU Radio shows a buffer to Python only inside `work`. So a small flowgraph of its own borrows the
buffers for one call. The block's performance counters tell how full they are.
"""

import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
from gnuradio import blocks, gr

from ..core.types import Array

QUIET = 0.02  # seconds without a change after which the other blocks count as stopped
LONGEST_WAIT = 0.5  # seconds
MOST_ITEMS = 1 << 30


def fullness(block: Any) -> tuple[float, float]:
    """The shares of the first input and output buffer that are in use. An output's counts one item more."""
    detail = block.detail()
    detail.start_perf_counters()
    detail.stop_perf_counters(0, 0)
    return (*detail.pc_input_buffers_full(), 0.0)[0], (*detail.pc_output_buffers_full(), 0.0)[0]


def _another_thread_runs() -> bool:
    for stat in Path("/proc/self/task").glob("*/stat"):
        try:
            if (
                stat.parent.name != str(threading.get_native_id())
                and stat.read_bytes().rpartition(b") ")[2][:1] == b"R"
            ):
                return True
        except OSError:  # the thread has just ended
            pass
    return False


def wait_for_neighbours(stopped: list[Any]) -> None:
    """Each block finishes the call that it was in when the flowgraph stopped, and none says when it has."""
    deadline, before = time.monotonic() + LONGEST_WAIT, None
    while time.monotonic() < deadline:
        busy, now = before is None or _another_thread_runs(), [fullness(block) for block in stopped]
        if now == before and not busy:
            return
        before = now
        time.sleep(QUIET)


class _Borrower(gr.basic_block):
    def __init__(self, lender: Any, with_output: bool) -> None:
        self.types = lender.in_sig().port_types(1)[0], (*lender.out_sig().port_types(1), np.dtype(np.uint8))[0]
        gr.basic_block.__init__(self, "wfm_borrower", [self.types[0]], [self.types[1]])
        self.set_tag_propagation_policy(gr.TPP_DONT)
        self.set_max_noutput_items(MOST_ITEMS)  # or the size of its own buffer would be the limit
        self._lender, self._with_output, self._has_seen = lender.detail(), with_output, False
        self.seen: tuple[Array, Array] = np.zeros(0, self.types[0]), np.zeros(0, self.types[1])

    def start(self) -> bool:
        detail = self.detail()
        self._own = detail.input(0), detail.output(0)
        detail.set_input(0, self._lender.input(0))
        if self._with_output:
            detail.set_output(0, self._lender.output(0))
        return True

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        if self._has_seen:
            # Before the end marks the lender's buffers as done; and not in `work`, during which they are pinned.
            self.stop()
        return [0]

    def general_work(self, input_items: list[Array], output_items: list[Array]) -> int:
        if self._has_seen:
            return -1
        self.seen, self._has_seen = (input_items[0], output_items[0] if self._with_output else self.seen[1]), True
        return 0

    def stop(self) -> bool:
        self.detail().set_input(0, self._own[0])
        self.detail().set_output(0, self._own[1])
        return True


def peek(block: Any, with_output: bool) -> tuple[Array, Array]:
    """The unread items of the first input, and the room in the first output: half of its buffer at most."""
    borrower = _Borrower(block, with_output and fullness(block)[1] < 1)
    source, sink = blocks.null_source(borrower.types[0].itemsize), blocks.null_sink(borrower.types[1].itemsize)
    graph = gr.top_block()
    graph.connect(source, borrower, sink)
    # The caller's thread may have been interrupted, which would abort the start.
    runner = threading.Thread(target=graph.run)
    runner.start()
    runner.join()
    return borrower.seen
