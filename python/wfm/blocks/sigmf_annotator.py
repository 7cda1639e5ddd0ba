"""Writes events as annotations into a recording's .sigmf-meta file, which it makes if there is none.

In: `events`, from a block that reads the recording from its first sample.

    tb.msg_connect(scanner, "events", wfm.sigmf_annotator("capture.sigmf-meta"), "events")
"""

import os
import time
from pathlib import Path
from typing import Any

from gnuradio import gr

from ..core.events import Event
from ..core.files import check_writable
from ..core.types import WfmError
from ..core.windows import checked_rate
from ..recordings.annotations import annotate, new_metadata
from ..recordings.sigmf_files import DATA, META, read_metadata
from .messages import event_of, handler, listen

MOST_EVENTS = 500_000  # their metadata stays within what can be read again


class sigmf_annotator(gr.basic_block):
    """`samp_rate` and `center_freq` go into a new file, which declares cf32_le as File Sink writes it."""

    def __init__(
        self, path: str | os.PathLike[str], samp_rate: float | None = None, center_freq: float | None = None
    ) -> None:
        gr.basic_block.__init__(self, "wfm_sigmf_annotator", None, None)
        self._path = Path(os.fspath(path).removesuffix(META).removesuffix(DATA) + META).expanduser()
        check_writable(self._path)
        if self._path.exists():
            with self._path.open("rb") as file:
                read_metadata(file)
        self._tuning = checked_rate(samp_rate), center_freq
        self._events: list[Event] = []
        self._next_write = time.monotonic() + 5
        listen(self, "events", self.on_event)

    @handler
    def on_event(self, message: Any) -> None:
        if len(self._events) >= MOST_EVENTS:
            raise WfmError(f"a recording takes {MOST_EVENTS:,} annotations at most; wfm.event_log has no limit")
        self._events.append(event_of(message))
        if time.monotonic() > self._next_write:
            self._write()

    def _write(self) -> None:
        """Now and then, so that a crash loses little; and rarely enough to take a tenth of the time."""
        began = time.monotonic()
        self._next_write = began + 5
        annotate(self._path, self._events, new_metadata("cf32_le", *self._tuning))
        self._next_write += 10 * (time.monotonic() - began)

    def stop(self) -> bool:
        try:
            self._write()
        except (WfmError, OSError) as error:
            self.logger.error(f"could not write {self._path}: {error}")
        return True
