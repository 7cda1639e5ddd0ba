"""How far a long job has come, on standard error: a bar on a terminal, and now and then a line elsewhere."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import TracebackType
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
LINE_INTERVAL = 10.0  # seconds
_shown = ContextVar("shown", default=True)


@contextmanager
def hidden() -> Iterator[None]:
    """For the steps of a job that reports its own progress."""
    token = _shown.set(False)
    try:
        yield
    finally:
        _shown.reset(token)


def announce(text: str) -> None:
    if _shown.get():
        print(text, file=sys.stderr, flush=True)


class Progress:
    def __init__(self, title: str, total: int, done: int = 0, shown: bool = True) -> None:
        self._title, self._total, self._first, self._done, self._note = title, total, done, done, ""
        self._shown = shown and _shown.get() and done < total
        self._bar = tqdm(desc=title, total=total, initial=done) if self._shown and sys.stderr.isatty() else None
        self._began = self._printed = time.monotonic()

    def advance(self, count: int = 1) -> None:
        self._done += count
        if self._bar is not None:
            self._bar.update(count)
        elif time.monotonic() - self._printed > LINE_INTERVAL and self._done < self._total:
            self._print()

    def over(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self.advance()
            yield item

    def note(self, text: str) -> None:
        """Such as the latest loss."""
        self._note = text
        if self._bar is not None:
            self._bar.set_postfix_str(text, refresh=False)

    def _print(self) -> None:
        self._printed = time.monotonic()
        spent = self._printed - self._began
        left = spent * (self._total - self._done) / max(self._done - self._first, 1)
        state = f"{self._done / self._total:.0%}, {tqdm.format_interval(left)} left"
        if self._shown:
            state = state if self._done < self._total else f"done in {tqdm.format_interval(spent)}"
            announce(f"{self._title}: {state}{f', {self._note}' * bool(self._note)}")

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        if self._bar is not None:
            self._bar.close()
        elif error is None and self._shown:
            self._print()
