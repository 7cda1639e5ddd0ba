"""Appending events to a file: CSV if its name ends in .csv, else JSON Lines."""

import csv
import errno
import fcntl
import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, BinaryIO

from .events import FIELDS
from .files import replacing
from .types import WfmError

COLUMNS = ("logged", "sensor", *FIELDS, "file", "listened")
JSON_START = b'{"logged"'
LONGEST_LINE = 1 << 16  # bytes that are read to find a header, or the start of a cut line


def _cell(name: str, value: Any) -> Any:
    if name == "rx_time" and value is not None:
        nanoseconds = value[0] * 10**9 + round(value[1] * 1e9)
        return f"{nanoseconds // 10**9}.{nanoseconds % 10**9:09}"
    if isinstance(value, (tuple, list, dict)):
        return json.dumps(value)
    # A spreadsheet would run such text as a formula.
    return f"'{value}" if isinstance(value, str) and value.lstrip()[:1] in ("=", "+", "-", "@") else value


def _csv_line(cells: Iterable[Any]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().encode(errors="backslashreplace")


class EventLog:
    """Several programs may share a log, and it may be rotated at any time. A line goes in whole or not at all.

    A CSV log keeps the columns that it has, in their order. It gains those it lacks once an event needs one.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
        self._is_csv = self.path.suffix.lower() == ".csv"
        self._is_stream = self.path.exists() and not self.path.is_file() and not self.path.is_dir()
        self._stream_begun = False
        if not self._is_stream:
            with self._locked() as file:
                self._header(file)

    def append(self, fields: Mapping[str, Any]) -> None:
        """Raises OSError, with the log's name, if the line could not be written."""
        known = {name: value for name, value in fields.items() if value is not None}
        known = {"logged": datetime.now(timezone.utc).isoformat(timespec="milliseconds"), **known}
        try:
            if self._is_stream:
                with self.path.open("ab") as stream:
                    stream.write(self._line(known, COLUMNS, with_header=not self._stream_begun))
                self._stream_begun = True
            else:
                while not self._try_append(known):
                    pass
        except OSError as error:
            error.filename = error.filename or str(self.path)
            raise

    def _try_append(self, fields: Mapping[str, Any]) -> bool:
        """False if the file had to be widened first."""
        with self._locked() as file:
            header, size = self._header(file), os.fstat(file.fileno()).st_size
            missing = [name for name in COLUMNS if name not in header] if header else []
            if any(name in fields for name in missing):
                self._widen([*header, *missing])
                return False
            data = self._line_ending(file, size) + self._line(fields, header or COLUMNS, with_header=not size)
            if file.write(data) < len(data):
                file.truncate(size)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return True

    @contextmanager
    def _locked(self) -> Iterator[BinaryIO]:
        """The file that has the log's name now, which another program may have replaced during the wait."""
        while True:
            with self.path.open("a+b", buffering=0) as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                if self.path.exists() and os.path.samestat(self.path.stat(), os.fstat(file.fileno())):
                    yield file
                    return

    def _header(self, file: BinaryIO) -> list[str]:
        """The columns of a CSV log that has begun. A file that is no log is refused."""
        start = os.pread(file.fileno(), LONGEST_LINE if self._is_csv else len(JSON_START), 0)
        if not start or (not self._is_csv and JSON_START.startswith(start.partition(b"\n")[0] or start)):
            return []
        header = next(csv.reader([start.splitlines()[0].decode("utf-8-sig", "replace").replace("\0", "")]))
        if not (self._is_csv and {"logged", "label"} <= set(header)):
            raise WfmError(f"{self.path} holds something other than an event log: choose another file")
        return header

    def _line(self, fields: Mapping[str, Any], columns: Iterable[str], with_header: bool) -> bytes:
        if not self._is_csv:
            return json.dumps(fields).encode() + b"\n"
        row = _csv_line(_cell(name, fields.get(name)) for name in columns)
        return _csv_line(columns) + row if with_header else row

    def _line_ending(self, file: BinaryIO, size: int) -> bytes:
        """What ends a last line that a crash has cut, so that it does not swallow the next."""
        if not size or os.pread(file.fileno(), 1, size - 1) == b"\n":
            return b""
        if not self._is_csv:
            return b"\n"
        cut = os.pread(file.fileno(), LONGEST_LINE, max(size - LONGEST_LINE, 0)).rpartition(b"\n")[2]
        return b'"' * (cut.count(b'"') % 2) + b"\n"

    def _widen(self, columns: list[str]) -> None:
        text: dict[str, Any] = {"errors": "surrogateescape", "newline": ""}
        with self.path.open(encoding="utf-8-sig", **text) as old, replacing(self.path) as file:
            new = io.TextIOWrapper(file, encoding="utf-8", **text)
            rows, writer = csv.reader(old), csv.writer(new)
            try:
                next(rows)
                writer.writerow(columns)
                writer.writerows(row + [""] * (len(columns) - len(row)) for row in rows if row)
            except csv.Error as error:
                raise WfmError(f"{self.path} cannot take new columns ({error}): choose another file") from None
            finally:
                new.detach()
