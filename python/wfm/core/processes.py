"""One function over many items, in a process for each core."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from . import threads
from .threads import ALL_CORES

T = TypeVar("T")
R = TypeVar("R")
_work: list[Callable[[Any], Any]] = []  # in a worker process, what it does


def _start_worker(work: Callable[[Any], Any]) -> None:
    """The work comes once, through the fork. Ctrl-C is the parent's to report."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threads.CORES = 1  # the other cores have processes of their own
    _work.append(work)


def _do(item: Any) -> Any:
    return _work[0](item)


@contextmanager
def in_processes(
    work: Callable[[T], R], items: Sequence[T], count: int = ALL_CORES, ordered: bool = True
) -> Iterator[Iterator[R]]:
    """The results as they come. One process is this one, and so is all that a worker asks for."""
    if count == 1 or _work:
        yield map(work, items)
        return
    with multiprocessing.get_context("fork").Pool(count, _start_worker, [work]) as pool:
        yield (pool.imap if ordered else pool.imap_unordered)(_do, items, 1 + len(items) // 2000)
