"""Appends events to a file: CSV if its name ends in .csv, else JSON Lines.

In: `events`.

    tb.msg_connect(recognizer, "events", wfm.event_log("events.jsonl"), "events")
"""

import csv
import io
import json
import os
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from gnuradio import gr

from ..core.events import FIELDS
from ..core.types import WfmError
from .messages import fields_of, handler, listen

COLUMNS = ("logged", "sensor", *FIELDS)


def _cell(value: Any) -> Any:
    if isinstance(value, tuple):
        nanoseconds = value[0] * 10**9 + round(value[1] * 1e9)
        return f"{nanoseconds // 10**9}.{nanoseconds % 10**9:09}"
    # A spreadsheet would run such text as a formula.
    return f"'{value}" if isinstance(value, str) and value.lstrip()[:1] in ("=", "+", "-", "@") else value


def _csv_line(cells: list[Any]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()


class event_log(gr.basic_block):
    def __init__(self, path: str | os.PathLike[str]) -> None:
        gr.basic_block.__init__(self, "wfm_event_log", None, None)
        self._path = Path(path).expanduser()
        self._is_csv = self._path.suffix.lower() == ".csv"
        self._header = _csv_line(list(COLUMNS)).encode() if self._is_csv else b""
        with self._path.open("a+b") as file:
            file.seek(0)
            if self._path.is_file() and file.read(len(self._header) or 9) not in (b"", self._header or b'{"logged"'):
                raise WfmError(f"{self._path} holds something other than an event log: choose another file")
        listen(self, "events", self.on_event)

    @handler
    def on_event(self, message: Any) -> None:
        fields = {"logged": datetime.now(timezone.utc).isoformat(timespec="milliseconds"), **fields_of(message)}
        line = _csv_line([_cell(fields.get(name)) for name in COLUMNS]) if self._is_csv else json.dumps(fields) + "\n"
        # Opened for each line, so that the log can be rotated; and a line goes in whole or not at all.
        with self._path.open("ab", buffering=0) as file:
            size = file.tell() if file.seekable() else 0
            data = (b"" if size else self._header) + line.encode()
            if file.write(data) < len(data):
                file.truncate(size)
                raise WfmError(f"{self._path}: the disk is full")
