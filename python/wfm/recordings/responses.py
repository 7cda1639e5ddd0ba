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


@dataclass(frozen=True)
class Responses:
    taps: Array  # (N, length), complex or magnitudes
    nlos: Array | None = None
    links: Array | None = None


def labels_and_links(table: Table) -> tuple[Array | None, Array | None]:
    """A link is named by a `link` column, or by those of the anchor and the tag or its position."""
    words, nlos = table.column("nlos", "condition", "label"), None
    if words is not None:
        keys = [re.sub(r"[.,]0+$", "", word.lower()) for word in words]
        for line, word, key in zip(table.lines, words, keys, strict=True):
            if key not in _CONDITIONS:
                raise WfmError(f"line {line}: {word!r:.30} is none of LOS, NLOS, 0 and 1")
        nlos = np.array([_CONDITIONS[key] for key in keys])
    names = ["link"] if "link" in table.names else [name for name in table.names if re.search("anchor|tag", name)]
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
