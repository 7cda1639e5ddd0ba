"""Our blocks in one flowgraph: they are kept alive, and are drained together when it stops.

GNU Radio holds no reference to a Python block, and crashes when it runs one that has been
collected. It does not tell a block its flowgraph either. But `connect` asks each block for
`to_basic_block`, and the flowgraph is then on the call stack.
"""

import inspect
import threading
import time
from typing import Any

from gnuradio import gr

from .draining import Drainable, drain
from .logs import log_failure

_in_other_hierarchies: list["Flowgraph"] = []  # GNU Radio may run those after Python has dropped them


class Flowgraph:
    """Members are the Python blocks that have threads."""

    def __init__(self) -> None:
        self._kept: dict[Any, Any] = {}  # for each member, the block that the user connected
        self._wanted: set[Any] = set()  # connected or started since the latest run began
        self._running: set[Any] = set()
        self._ran: list[Any] = []
        self._lock = threading.Lock()
        self.began = time.monotonic()  # the latest run

    def keep(self, member: Any, block: Any) -> None:
        with self._lock:
            self._kept[member] = block
            self._wanted.add(member)

    def running(self) -> list[Any]:
        with self._lock:
            return list(self._running)

    def started(self, member: Any) -> None:
        with self._lock:
            if not self._running:
                self._wanted, self._ran, self.began = set(), [], time.monotonic()
            self._running.add(member)
            self._wanted.add(member)
            self._ran.append(member)

    def stopped(self, member: Any) -> list[Any]:
        """If it was the last, drain all the members that ran, and return them."""
        with self._lock:
            self._running.discard(member)
            if self._running:
                return []
            ran, self._ran = self._ran, []
            self._kept = {kept: block for kept, block in self._kept.items() if kept in self._wanted}
        try:
            drain([block for block in ran if isinstance(block, Drainable)])
        except Exception as error:  # one that left `stop` would abort the process
            log_failure(member, "could not finish the last samples", error)
        return ran


def flowgraph_of(member: Any) -> Flowgraph:
    """A block that was never seen being connected has one to itself."""
    flowgraph: Flowgraph = vars(member).setdefault("_wfm_flowgraph", Flowgraph())
    return flowgraph


def _connecting() -> Any:
    """The top block or hierarchical block whose `connect` or `msg_connect` is calling, if one is."""
    frame = inspect.currentframe()
    for _ in range(4):  # this function, `to_basic_block`, perhaps a comprehension, and the method
        if frame is None:
            break
        if frame.f_globals.get("__name__") == gr.hier_block2.__module__ and "self" in frame.f_locals:
            return frame.f_locals["self"]
        frame = frame.f_back
    return None


def keep_alive(block: Any, member: Any = None) -> None:
    """Let `block` live as long as a flowgraph uses it. `member` is the Python block inside a hierarchical one."""
    member, original = member or block, block.to_basic_block

    def to_basic_block() -> Any:
        owner = _connecting()
        if owner is not None and "_wfm_kept_alive" not in vars(owner):
            if "_wfm_flowgraph" not in vars(owner) and not isinstance(owner, gr.top_block):
                _in_other_hierarchies.append(flowgraph_of(owner))
            member._wfm_flowgraph = flowgraph_of(owner)
            member._wfm_flowgraph.keep(member, block)
        return original()

    block.to_basic_block, block._wfm_kept_alive = to_basic_block, True
