"""Writes events as annotations into a recording's .sigmf-meta file, which it makes if there is none.

In: `events`, from a block that reads the recording from its first sample.

    tb.msg_connect(scanner, "events", wfm.sigmf_annotator("capture.sigmf-meta"), "events")
"""

import math
import os
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from gnuradio import gr

from ..core.events import Event
from ..core.files import check_writable
from ..core.types import WfmError
from ..core.windows import Segment, checked_rate
from ..recordings.annotations import annotate
from ..recordings.sigmf_files import DATA, META, read_metadata
from .logs import log_failure
from .messages import event_of, handler, listen

MOST_EVENTS = 500_000  # their metadata stays within what can be read again


class sigmf_annotator(gr.basic_block):
    """A new file declares cf32_le, as File Sink writes it. `samp_rate` and `center_freq` are for events that lack them.

    The block cannot tell the end of a stream from an interruption, so an earlier run's annotations
    stay from the last event on, unless the samples are being recorded again.
    """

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
        self._samples_at_start = self._samples_state()
        self._events: list[Event] = []
        self._next_write = time.monotonic() + 5
        listen(self, "events", self.on_event)

    def _samples_state(self) -> tuple[int, int] | None:
        data = self._path.with_suffix(DATA)
        return (data.stat().st_size, data.stat().st_mtime_ns) if data.exists() else None

    def _segments(self, events: list[Event]) -> list[Segment]:
        """An event does not tell when the radio was retuned, so a capture starts with the first one after that."""
        rate, centre = self._tuning
        segments = [Segment(0, rate, centre)]
        for index, event in enumerate(sorted(events, key=lambda event: event.sample_start)):
            if not index:
                segments = [Segment(0, event.sample_rate or rate, event.frequency or centre)]
            elif event.frequency and event.frequency != segments[-1].frequency:
                segments.append(replace(segments[-1], first_sample=event.sample_start, frequency=event.frequency))
        return segments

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
        events = self._events.copy()
        reached = max((event.sample_stop for event in events), default=0)
        same_samples = self._samples_state() == self._samples_at_start
        annotate(self._path, events, self._segments(events), reached=reached if same_samples else math.inf)
        self._next_write += 10 * (time.monotonic() - began)

    def stop(self) -> bool:
        try:
            self._write()
        except (WfmError, OSError) as error:
            log_failure(self, f"could not write {self._path}", error)
        return True
