"""Files of UWB channel impulse responses, one to a row: CSV, .npy and .npz."""

import re
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from ..core.types import Array, WfmError
from .binary import to_complex
from .tables import Table, read_table

_CONDITIONS = {
    "los": False,
    "0": False,
    "false": False,
    "no": False,
    "nlos": True,
    "1": True,
    "true": True,
    "yes": True,
}
_LINKS = ("link", "msid", "loctag")  # the last two are Fontaine et al.'s: a measurement, and a location with an anchor
# Which anchor and tag, and where. What they measured, such as `rxpower_tag`, changes with each packet.
_ENDS = re.compile(r"(anchor|tag|location)(id|number|name|[xyz])?|[xyz](anchor|tag)")


@dataclass(frozen=True)
class Responses:
    taps: Array  # (N, length), complex or magnitudes
    nlos: Array | None = None
    links: Array | None = None


def labels_and_links(table: Table) -> tuple[Array | None, Array | None]:
    """A link is named by the first of _LINKS that the table has, or else by all of its _ENDS."""
    words, nlos = table.column("nlos", "condition", "label"), None
    if words is not None:
        keys = [re.sub(r"[.,]0+$", "", word.lower()) for word in words]
        for line, word, key in zip(table.lines, words, keys, strict=True):
            if key not in _CONDITIONS:
                raise WfmError(f"line {line}: {word!r:.30} is none of LOS, NLOS, 0 and 1")
        nlos = np.array([_CONDITIONS[key] for key in keys])
    names = [name for name in _LINKS if name in table.names][:1] or list(filter(_ENDS.fullmatch, table.names))
    columns = [table.column(name) or [] for name in names]
    return nlos, np.array(["|".join(cells) for cells in zip(*columns, strict=True)]) if columns else None


def _from_table(table: Table) -> Responses:
    numbered = {
        int(match[1]): index
        for index, name in enumerate(table.names)
        if (match := re.fullmatch(r"(?:cir)?(\d+)", name))
    }
    if table.names and not numbered:
        raise WfmError("its header has no CIR0, CIR1, ... columns")
    columns = [numbered[tap] for tap in sorted(numbered)] or list(range(len(table.rows[0])))
    return Responses(table.numbers(columns), *labels_and_links(table))


def read_responses(path: Path) -> Responses:
    if path.suffix.lower() not in (".npy", ".npz"):
        return _from_table(read_table(path))
    try:
        content = np.load(path)
        data = {"cir": content} if isinstance(content, np.ndarray) else dict(content)
    except (ValueError, EOFError, BadZipFile) as error:
        raise WfmError(f"it is not a whole array of numbers: {error}") from None
    taps = np.atleast_2d(data.get("cir", []))
    if taps.shape[2:] == (2,) and taps.dtype.kind in "fi":
        taps = to_complex(taps).reshape(len(taps), -1)
    if taps.ndim != 2 or not taps.size or taps.dtype.kind not in "cfiu":
        raise WfmError("it needs an array `cir` of shape (N, taps), or (N, taps, 2) for I and Q")
    return Responses(taps, data.get("nlos"), data.get("link"))
