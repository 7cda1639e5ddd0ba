"""The threads that share heavy work. The kernels, ONNX Runtime and numpy release the GIL."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache, partial
from typing import Generic, TypeVar

T = TypeVar("T")
ALL_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
CORES = min(ALL_CORES, 8)  # that threads use


@cache
def _helpers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(CORES, "wfm")


os.register_at_fork(after_in_child=_helpers.cache_clear)


def _start(pool: ThreadPoolExecutor, job: Callable[[], T]) -> Future[T]:
    """Pools refuse work once the main thread has ended, which a flowgraph may outlive. It is then done here."""
    try:
        return pool.submit(job)
    except RuntimeError:
        pool.shutdown()  # waits for the jobs before this one
    done: Future[T] = Future()
    try:
        done.set_result(job())
    except Exception as error:
        done.set_exception(error)
    return done


def ahead(items: Iterator[T]) -> Iterator[T]:
    """Makes each next item on another thread, while the one before it is in use."""
    make = partial(next, items, None)
    item = make()
    with ThreadPoolExecutor(1, "wfm") as maker:
        while item is not None:
            coming = _start(maker, make)
            yield item
            item = coming.result()


class Stage(Generic[T]):
    """Jobs that are done in turn, on a thread of its own. Their results are collected in the same order."""

    def __init__(self) -> None:
        self._thread, self._jobs = ThreadPoolExecutor(1, "wfm"), deque[Future[T]]()

    def __len__(self) -> int:
        """The jobs whose results have not been collected."""
        return len(self._jobs)

    def add(self, job: Callable[[], T]) -> Future[T]:
        self._jobs.append(_start(self._thread, job))
        return self._jobs[-1]

    def results(self, unfinished: int = 0) -> Iterator[T]:
        """Those that are ready. It waits for more until at most so many jobs are left."""
        while self._jobs and (len(self._jobs) > unfinished or self._jobs[0].done()):
            wait([self._jobs[0]])
            yield self._jobs.popleft().result()


class WorkQueue:
    """`count` items, handed out in batches to threads that may run at any pace.

    A thread's batches follow one another until they run out. It then takes over the far half of
    the most that another thread has left, unless that is too little to repay a `head_start`: the
    items before its new place, which a thread must go over first.
    """

    def __init__(self, count: int, batch: int, head_start: int = 0) -> None:
        self._batch, self._head_start = batch, head_start
        self._least = 2 * head_start + max(batch // 2, 2)
        self._left, self._lock = [range(count)], threading.Lock()

    def run(self, work: Callable[[Iterator[slice]], None]) -> None:
        """Each thread calls `work` with its batches. The caller's begin with the first item."""
        helpers = range(1, min(CORES, 2 * len(self._left[0]) // self._least))
        self._left += [range(0) for _ in helpers]
        jobs = [_start(_helpers(), partial(work, self._batches(thread))) for thread in helpers]
        try:
            work(self._batches(0))
        finally:
            for job in jobs:
                if not job.cancel():
                    job.result()

    def _batches(self, thread: int) -> Iterator[slice]:
        left = self._left
        while True:
            with self._lock:
                if not left[thread]:
                    most = max(left, key=len)
                    if len(most) < self._least:
                        return
                    kept = (len(most) + self._head_start) // 2
                    left[left.index(most)], left[thread] = most[:kept], most[kept:]
                batch, left[thread] = left[thread][: self._batch], left[thread][self._batch :]
            yield slice(batch.start, batch.stop)
