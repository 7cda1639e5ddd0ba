"""The threads that share heavy work. The kernels, ONNX Runtime and numpy release the GIL."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

T = TypeVar("T")
CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 8)


@cache
def workers() -> ThreadPoolExecutor:
    """For jobs that wait for no other job."""
    return ThreadPoolExecutor(CORES, "wfm")


os.register_at_fork(after_in_child=workers.cache_clear)


def ahead(items: Iterator[T]) -> Iterator[T]:
    """Makes each item on another thread while the one before it is in use."""
    coming = workers().submit(next, items, None)
    while (item := coming.result()) is not None:
        coming = workers().submit(next, items, None)
        yield item
