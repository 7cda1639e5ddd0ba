"""The threads that share heavy work. The kernels, ONNX Runtime and numpy release the GIL."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache, partial
from typing import Any, TypeVar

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


class Pipeline:
    """Items pass through some stages in order. Each stage has a thread, so it works on one item at a time."""

    def __init__(self, stages: int) -> None:
        self._threads = [ThreadPoolExecutor(1, "wfm") for _ in range(stages)]
        self._items = deque[list[Future[Any]]]()  # what each stage makes of them

    def __len__(self) -> int:
        """The items whose results have not been collected."""
        return len(self._items)

    def add(self, item: Any, stages: Sequence[Callable[[Any], Any]]) -> None:
        """Each of the `stages` takes what the one before it returns."""
        jobs = [_start(self._threads[0], partial(stages[0], item))]
        for thread, stage in zip(self._threads[1:], stages[1:], strict=True):
            jobs.append(_start(thread, partial(_after, jobs[-1], stage)))
        self._items.append(jobs)

    def wait_for(self, stage: int, unfinished: int) -> None:
        """Waits until that stage has at most so many items left."""
        if len(self._items) > unfinished:
            wait([self._items[-1 - unfinished][stage]])

    def results(self) -> Iterator[Any]:
        """The results that are ready. A stage's error is raised in place of its item's."""
        while self._items and self._items[0][-1].done():
            yield self._items.popleft()[-1].result()


def _after(job: Future[Any], stage: Callable[[Any], T]) -> T:
    return stage(job.result())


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
