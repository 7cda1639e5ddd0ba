"""Finishing the items that wait in our blocks' input buffers when a flowgraph is stopped or locked.

GNU Radio empties every buffer before it runs again. So the last of our blocks to stop does the
remaining work for them all.
"""

import numpy as np
from gnuradio import gr

from ..core.types import Array
from .buffers import fullness, peek, wait_for_neighbours

MOST_ROUNDS = 64  # more than full buffers need; it bounds the work if a source runs on after a block has failed


class Drainable(gr.basic_block):
    """A stream block that loses nothing at a stop."""

    writes_while_draining = False
    failed = False

    def stop(self) -> bool:
        """GNU Radio 3.10.5 notes each buffer's size as its maximum, and at the next start ignores the minimum."""
        for port in range(self.detail().noutputs()):
            self.set_max_output_buffer(port, -1)
        return True

    def mid_stream(self) -> bool:
        """False once the stream has come to its end, when nothing is left."""
        raise NotImplementedError

    def drain(self, items: Array, out: Array) -> int:
        """Consume some of `items`, which are the last for now, and return how many were written to `out`."""
        raise NotImplementedError

    def pause(self, out: Array) -> int:
        """The input is empty: close what is open, and return how many items were written to `out`."""
        return 0

    def paused(self) -> None:
        """All of our blocks have read all that they will."""


def _empty(block: Drainable, pause: bool) -> bool:
    """Returns whether the block's input is empty, and it has paused if it was asked to."""
    items, out = peek(block, block.writes_while_draining)
    if not block.writes_while_draining:
        out = np.zeros(1, out.dtype)
    while len(out) and not block.failed and (len(items) or pause):
        read, last = block.nitems_read(0), not len(items)
        produced = max(block.pause(out) if last else block.drain(items, out), 0)
        if block.writes_while_draining:
            block.produce(0, produced)
            out = out[produced:]
        if last:
            return True
        items = items[block.nitems_read(0) - read :]
    return False


def drain(stopped: list[Drainable]) -> None:
    """Several rounds, since one block's last output is another's input, and may not fit at once."""
    under_way = [block for block in stopped if block.mid_stream()]
    if not under_way:
        return
    wait_for_neighbours(under_way)
    unpaused = list(under_way)
    for _ in range(MOST_ROUNDS):
        before = [block.nitems_read(0) for block in under_way], len(unpaused)
        for block in under_way:
            if (block in unpaused or fullness(block)[0]) and _empty(block, block in unpaused):
                unpaused.remove(block)
        if before == ([block.nitems_read(0) for block in under_way], len(unpaused)):
            break
    for block in under_way:
        block.paused()
