"""A report that is kept up to date while a radio is listened to."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .report import write_report
from .survey import Survey

INTERVAL = 5.0  # seconds between two versions, at least
IDLE = 20  # times as long as the last one took to write


@contextmanager
def kept_up_to_date(
    path: str | os.PathLike[str], survey: Callable[[], Survey], on_failure: Callable[[OSError], None]
) -> Iterator[None]:
    """It is written at the end too, however that comes. A version that cannot be written leaves the last in place."""
    has_ended = threading.Event()

    def keep_writing() -> None:
        pause = INTERVAL
        while not has_ended.wait(pause):
            began = time.monotonic()
            try:
                write_report(survey(), path)
            except OSError as error:
                on_failure(error)
            pause = max(INTERVAL, IDLE * (time.monotonic() - began))

    writer = threading.Thread(target=keep_writing)
    writer.start()
    try:
        yield
    finally:
        has_ended.set()
        writer.join()
        write_report(survey(), path)
