"""Reading event logs, and working out from them when each frequency was listened to."""

import csv
import json
import math
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ..core.types import Array, WfmError
from .sightings import NAN, SCALARS, Sightings, Source

Fields = dict[str, Any]
EPOCH = 9.4e8  # Unix seconds; a radio's clock that shows less was never set
LAST_TIME, TITLE_LINES = 2e11, 20  # a later Unix time is not in seconds
LATE = 60.0  # seconds; a line that was logged later than this after its event is from a new run
FIRST_IDS = 20  # a log whose first event has a higher id has lost its beginning
_NUMBERS = ("sample_start", "sample_count", "sample_rate", "frequency", "power_db", "snr_db", "freq_lower_edge",
            "freq_upper_edge", "id", "unix_time", "listened", *SCALARS)  # fmt: skip


def _text(cell: str) -> str:
    """Without the quote that kept a spreadsheet from running it."""
    return cell[1:] if cell[0] == "'" and cell[1:].lstrip()[:1] in ("=", "+", "-", "@") else cell


_CELLS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(_NUMBERS, float),
    **dict.fromkeys(("label", "family", "modulation", "sensor", "file", "logged"), _text),
    **dict.fromkeys(("pulse_widths", "gap_widths"), json.loads),
    "rx_time": lambda cell: (float(cell.replace(",", ".")), 0),
}


def is_log(path: Path) -> bool:
    if path.suffix.lower() in (".jsonl", ".csv"):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        line = file.readline(2000)
    return b"sample_count" in line and b"label" in line and b"core:" not in line


def _lines(path: Path) -> Iterator[tuple[int, Fields | None]]:
    """Each with its number. None is a line that a crash has cut."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        is_json = file.read(100).lstrip()[:1] in ("{", "")
        file.seek(0)
        if is_json:
            for number, line in enumerate(file, 1):
                try:
                    yield number, json.loads(line)
                except (ValueError, RecursionError):
                    yield from [(number, None)] * bool(line.strip())
            return
        # A spreadsheet may have saved it with a title, another delimiter, and then decimal commas.
        start = enumerate(islice(iter(file.readline, ""), TITLE_LINES), 1)
        before, first = next(((number, line) for number, line in start if "sample_count" in line.lower()), (0, ""))
        delimiter = max(",;\t", key=first.count)
        header = [name.strip().lower() for name in next(csv.reader([first], delimiter=delimiter), [])]
        if not {"label", "sample_start", "sample_count"} <= set(header):
            raise WfmError("it is no event log: its header must name label, sample_start and sample_count")
        cells = _CELLS | dict.fromkeys(_NUMBERS * (delimiter == ";"), lambda cell: float(cell.replace(",", ".")))
        columns = [(at, name, cells[name]) for at, name in enumerate(header) if name in cells]
        rows = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
        for row in filter(any, rows):
            try:
                is_whole = len(row) >= len(header)
                fields = {name: read(row[at]) for at, name, read in columns if row[at]} if is_whole else None
            except ValueError as error:
                raise WfmError(f"line {before + rows.line_num}: {error}") from None
            yield before + rows.line_num, fields


@dataclass
class _Stream:
    """The events of one sensor, or of one file."""

    source: int
    anchor: float = -math.inf  # when its first sample was, by the times at which its lines were logged
    last_offset: float = 0.0
    marks: "array[float]" = field(default_factory=lambda: array("d"))  # see `_listening`

    def logged_start(self, logged: str, offset: float, length: float) -> float:
        latest = datetime.fromisoformat(logged.replace("Z", "+00:00")).timestamp() - length
        if latest > self.anchor + offset + LATE or offset < self.last_offset - LATE:
            self.anchor = latest - offset
        self.last_offset = offset
        return self.anchor + offset


def _listening(marks: Array) -> Iterator[tuple[float, ...]]:
    """The start, stop, edges and share of each stretch, from events' times, tunings and places in their stream.

    A run ends at a pause that its sample count does not show. A sweep shares a run's time between its steps.
    """
    marks = marks[np.argsort(marks[:, 0], kind="stable")]
    pauses, counted = np.diff(marks[:, 0]), np.diff(marks[:, 2])
    for run in np.split(marks, 1 + np.flatnonzero((pauses > LATE) & (np.abs(pauses - counted) > pauses / 2))):
        start, stop, offset, id, frequency, rate, listened = run.T
        first, last = start[0] - (offset[0] if id[0] <= FIRST_IDS else 0), stop.max()
        changes = 1 + np.flatnonzero((np.diff(frequency) != 0) | (np.diff(rate) != 0))
        tunings, latest = np.unique((frequency + 1j * rate)[::-1], return_index=True)
        if len(changes) < len(tunings) and np.isnan(listened).all():
            ends = [first, *start[changes], last]
            for index, at in enumerate([0, *changes]):
                yield *ends[index : index + 2], frequency[at] - rate[at] / 2, frequency[at] + rate[at] / 2, 1
            continue
        for at in len(run) - 1 - latest:
            share = listened[at] / (offset[at] + stop[at] - start[at] or 1)
            share = min(share, 1) if share > 0 else 1 / len(tunings)
            yield first, last, frequency[at] - rate[at] / 2, frequency[at] + rate[at] / 2, share


class LogReader:
    """Logs of one sensor, such as rotated ones, are one stream. Call `finish` after the last."""

    def __init__(self, sightings: Sightings) -> None:
        self._sightings, self._streams = sightings, dict[object, _Stream]()

    def read(self, path: Path) -> None:
        number, before, is_empty = 0, len(self._sightings), True
        try:
            for number, fields in _lines(path):  # noqa: B007 (the error names it)
                is_empty = False
                if fields is None or ("sample_count" in fields and not fields.get("sample_rate")):
                    self._sightings.passed_over += 1
                else:
                    self._add(fields, path.name)
        except UnicodeDecodeError:
            raise WfmError("it is not UTF-8 text: save it as that") from None
        except WfmError:
            raise
        except KeyError as error:
            raise WfmError(f"line {number} is no event, since it has no {error.args[0]}") from None
        except (TypeError, ValueError, AttributeError, OverflowError, IndexError, csv.Error) as error:
            raise WfmError(f"line {number} is no event: {error}") from None
        if len(self._sightings) == before and not is_empty:
            raise WfmError("none of its lines is an event with a sample rate")

    def _add(self, fields: Fields, log: str) -> None:
        if None in fields.values():
            fields = {name: value for name, value in fields.items() if value is not None}
        get, rate = fields.get, fields["sample_rate"]
        offset, length = fields["sample_start"] / rate, fields["sample_count"] / rate
        start, file = get("unix_time"), get("file")
        if start is None and (stamp := get("rx_time")) and stamp[0] > EPOCH:
            start = stamp[0] + stamp[1]
        if not (math.isfinite(offset + length + (start or 0)) and length >= 0 < rate and type(fields["label"]) is str):
            raise ValueError("its label must be text, its times finite, and its rate above 0")
        if (start or 0) > LAST_TIME:
            raise ValueError("its time must be in seconds")
        has_clock = start is not None or (file is None and "logged" in fields)
        key = get("sensor") or file or log, file, has_clock
        if not (stream := self._streams.get(key)):
            stream = self._streams[key] = _Stream(self._sightings.new_source(Source(str(key[0]), has_clock, True)))
        if start is None:
            start = stream.logged_start(fields["logged"], offset, length) if has_clock else offset
        self._sightings.add(fields, stream.source, start)
        stream.marks.extend(
            (start, start + length, offset, get("id", 1), get("frequency", 0), rate, get("listened", NAN))
        )

    def finish(self) -> None:
        for stream in self._streams.values():
            for span in _listening(np.frombuffer(stream.marks).reshape(-1, 7)):
                self._sightings.spans.extend((stream.source, *span))
        self._streams.clear()
