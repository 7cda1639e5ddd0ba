"""CSV files, as programs and spreadsheets export them."""

import csv
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ..core.types import Array, WfmError

LARGEST = 1 << 30
_NUMBER = re.compile(r"[-+\u2212]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Table:
    names: list[str]  # in lower case, without spaces or underscores; empty if there is no header
    lines: list[int]
    rows: list[list[str]]
    delimiter: str

    def column(self, *names: str) -> list[str] | None:
        """The first of these columns that the table has."""
        index = next((self.names.index(name) for name in names if name in self.names), None)
        return None if index is None else [row[index].strip() for row in self.rows]

    def numbers(self, columns: list[int]) -> Array:
        rows = [[row[column] for column in columns] for row in self.rows]
        mark, values = self._decimal_mark(rows), np.empty((len(rows), len(columns)), np.float32)
        for index, (line, cells) in enumerate(zip(self.lines, rows, strict=True)):
            with suppress(ValueError):
                if mark == ".":
                    values[index] = cells
                    continue
            values[index] = [_number(cell.strip(), mark, line) for cell in cells]
        return values

    def _decimal_mark(self, rows: list[list[str]]) -> str:
        """From the first cell that shows it. In 1,234 and 1.234 the mark could also group thousands."""
        doubtful = None
        for line, cells in zip(self.lines, rows, strict=True):
            for cell in cells if re.search("[.,]", "".join(cells)) else ():
                marks = re.findall("[.,]", cell)
                if (
                    len(marks) == 1
                    and _MAY_BE_THOUSANDS.fullmatch(cell.strip())
                    and (marks[0], self.delimiter) != (".", ",")
                ):
                    doubtful = doubtful or f"line {line}: the mark in {cell!r:.30} could be for decimals or thousands"
                elif marks:
                    return {".": ",", ",": "."}[marks[-1]] if marks.count(marks[-1]) > 1 else marks[-1]
        if doubtful:
            raise WfmError(f"{doubtful}; export plain numbers")
        return "."


def _number(cell: str, mark: str, line: int) -> float:
    separator = "," if mark == "." else "."
    plain = re.sub(rf"(?<=\d)[{separator}\s](?=\d{{3}}\b)", "", cell).replace("\u2212", "-")
    if separator in plain or not _NUMBER.fullmatch(plain):
        raise WfmError(f"line {line}: {cell!r:.30} is not a number with {mark!r} for decimals, as the others are")
    return float(plain.replace(",", "."))


def _filled(row: Iterable[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def read_table(path: Path) -> Table:
    """Titles and notes, which are rows of one or two cells, and empty rows are passed over."""
    if path.stat().st_size > LARGEST:
        raise WfmError(f"it is larger than {LARGEST >> 30} GiB: split it")
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            head = list(islice(file, 20))
            # A decimal comma stands in most cells of a row, but never in more than there are cells.
            delimiter = max(
                ";\t|,",
                key=lambda mark: max((line.count(mark) for line in head), default=0) * (1 if mark == "," else 2.1),
            )
            reader = csv.reader(chain(head, file), delimiter=delimiter, skipinitialspace=True)
            found = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
    except (UnicodeDecodeError, csv.Error) as error:
        raise WfmError(f"it is not CSV in UTF-8 ({error}): save it as that") from None
    if not found:
        raise WfmError("it is empty")
    widest = max(_filled(row) for _, row in found[:20])
    found = [(line, row) for line, row in found if not row[0].startswith("#") or _filled(row) == widest]
    while _filled(found[0][1]) <= min(2, widest // 2):
        found.pop(0)
    while _filled(found[-1][1]) <= min(2, widest // 2) and not _NUMBER.fullmatch(found[-1][1][0].strip()):
        found.pop()
    header = found[0][1]
    named = any(re.search(r"[^\d\s.,eE+\u2212-]", cell) for cell in header)
    body = [(line, row) for line, row in found if not (named and row == header)]
    if named and len(body) > 1 and not any(_NUMBER.fullmatch(cell.strip()) for cell in body[0][1]):
        body.pop(0)  # units
    width = max(index for index, cell in enumerate(header) if cell.strip()) + 1
    for line, row in body:
        if len(row) < width or _filled(row[width:]):
            raise WfmError(f"line {line} has {len(row)} cells, where the first row has {width}")
    if not body:
        raise WfmError("it has a header and no rows")
    names = [re.sub(r"[\s_#]", "", name.lower()) for name in header[:width]] if named else []
    return Table(names, [line for line, _ in body], [row[:width] for _, row in body], delimiter)
