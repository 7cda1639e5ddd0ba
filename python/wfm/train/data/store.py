"""Examples on disk: the front end's output for a few windows of each clip, read as a memory map."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ...core.files import replacing
from ...core.front_ends import FrontEnd, FrontEndSpec
from ...core.processes import in_processes
from ...core.types import NOISE, Array, Rng, WfmError
from ...core.windows import as_windows
from ..progress import Progress
from .clips import IGNORED, Clip, Source
from .code_digest import code_digest
from .fitting import Fit, fitted

ABSENT = -2  # the clip has fewer windows than an example holds
SOURCE_SHIFT = 27  # the bits of a group number above these tell its source
FACTS = np.dtype(
    [
        ("label", np.int16),
        ("group", np.int32),
        ("snr", np.float32),
        ("rate", np.float32),
        ("length", np.int32),  # of the clip, in samples
        ("checksum", np.uint32),  # of its samples, by which a model knows what it was trained on
        ("test", bool),
        ("copy", bool),
    ]
)
MOST_IN_MEMORY = 1 << 30  # bytes of one source's rows


@dataclass(frozen=True)
class Shard:
    """One source's rows, with its own numbers for labels and groups."""

    rows: Array
    labels: tuple[str, ...]
    paired: bool
    key: str


class Rows:
    """Shards as one array. Index it by row numbers, or by the name of `truth` or of one of the FACTS."""

    def __init__(self, shards: Sequence[Shard], labels: tuple[str, ...]) -> None:
        self._shards, self._starts = shards, np.cumsum([0, *(len(shard.rows) for shard in shards)])
        parts: dict[str, list[Array]] = {name: [] for name in ("truth", *(FACTS.names or ()))}
        for number, shard in enumerate(shards):
            table = np.array([*map(labels.index, shard.labels), ABSENT, IGNORED], np.int16)
            for name, columns in parts.items():
                columns.append(table[shard.rows[name]] if name in ("truth", "label") else np.array(shard.rows[name]))
            parts["group"][-1] += number << SOURCE_SHIFT
        self._columns = {name: np.concatenate(columns) for name, columns in parts.items()}

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __getitem__(self, key: str | Array) -> Array:
        if isinstance(key, str):
            return self._columns[key]
        rows, which = np.empty(len(key), self._shards[0].rows.dtype), np.searchsorted(self._starts, key, "right") - 1
        for number, shard in enumerate(self._shards):
            rows[which == number] = shard.rows[key[which == number] - self._starts[number]]
        for name in ("truth", "label", "group"):
            rows[name] = self._columns[name][key]
        return rows


class Store:
    def __init__(self, shards: Sequence[Shard], front_end: FrontEndSpec) -> None:
        self.front_end, self.paired = front_end, all(shard.paired for shard in shards)
        self.labels = tuple(dict.fromkeys(label for shard in shards for label in shard.labels))
        self.rows, self.key = Rows(shards, self.labels), "+".join(shard.key for shard in shards)


def row_type(spec: FrontEndSpec, windows: int) -> np.dtype[np.void]:
    inputs = [(name, np.float16, (windows, *shape)) for name, shape in spec.shapes.items()]
    return np.dtype([*inputs, ("truth", np.int16, (windows,)), *FACTS.descr], align=True)


def _choose(rng: Rng, truth: Array, label: int, windows: int) -> Array:
    """Mostly windows that hold the subject, and a few that do not."""
    order = rng.permutation(len(truth))
    subject, rest = order[truth[order] == label], order[truth[order] != label]
    others = windows * 3 // 10
    lead = windows - others
    return np.sort(np.r_[subject[:lead], rest[:others], subject[lead:], rest[others:]][:windows])


def _fill(row: Any, clip: Clip, spec: FrontEndSpec, rng: Rng, noise: int | None) -> None:
    span = spec.span(clip.rate)
    samples, valid = as_windows(clip.samples.astype(np.complex64), span)
    middles = (2 * np.arange(len(samples)) + 1) * span // (2 * spec.window)  # among the windows that `truth` counts
    truth = np.full(len(samples), clip.label) if clip.truth is None else clip.truth.take(middles, mode="clip")
    if clip.alone and len(samples) > 1:
        samples, truth, valid = samples[:-1], truth[:-1], span
    described = FrontEnd(spec, clip.rate).describe(samples, valid, 1 if clip.alone else None)
    truth = np.where(described.power > 0, truth, ABSENT)
    chosen = _choose(rng, truth, clip.label, len(row["truth"]))
    for name, values in described.inputs.items():
        row[name][: len(chosen)] = values[chosen]
    row["truth"][: len(chosen)] = truth[chosen]
    row["label"] = clip.label if noise is None or (truth == clip.label).any() else noise
    row["group"], row["snr"], row["rate"], row["test"], row["copy"] = (
        clip.group,
        clip.snr,
        clip.rate or 0,
        clip.test,
        clip.copy,
    )
    row["length"], row["checksum"] = len(clip.samples), zlib.crc32(np.ascontiguousarray(samples).data)


def _part(source: Source, spec: FrontEndSpec, windows: int, fit: Fit | None, index: int) -> bytes:
    clips, rng = source.clips(index, spec.window), np.random.default_rng(index)
    rows = np.zeros(len(clips), row_type(spec, windows))
    rows["truth"] = ABSENT
    for row, clip in zip(rows, clips, strict=True):
        clip = replace(clip, samples=fitted(clip.samples, spec.window, fit), truth=None) if fit else clip
        _fill(row, clip, spec, rng, source.labels.index(NOISE) if NOISE in source.labels else None)
    return rows.tobytes()


def build(
    source: Source, spec: FrontEndSpec, windows: int, folder: Path, fit: Fit | None = None, keep: bool = True
) -> Shard:
    """Run the front end over a source on every core, unless `folder` has the result already.

    The file is named for all that makes it: the data, the labels, the settings and the code. Without
    `keep`, the rows stay in memory, and are written only if there are too many.
    """
    code = code_digest(__name__), code_digest(type(source).__module__)
    makings = repr((code, source.identity(), source.labels, spec, spec.rates, windows, fit))
    key, kind = hashlib.sha256(makings.encode()).hexdigest()[:16], row_type(spec, windows)
    path = folder / f"{key}.rows"
    if not path.exists():
        work, held = partial(_part, source, spec, windows, fit), bytearray()
        with in_processes(work, range(len(source))) as parts, Progress("making examples", len(source)) as progress:
            rest = progress.over(parts)
            for rows in rest:
                held += rows
                if len(held) > (0 if keep else MOST_IN_MEMORY):
                    folder.mkdir(parents=True, exist_ok=True)
                    with replacing(path) as file:
                        file.writelines(chain([held], rest))
                    break
            else:
                if not held:
                    raise WfmError("the data holds no examples")
                return Shard(np.frombuffer(held, kind), source.labels, source.paired, key)
    return Shard(np.memmap(path, kind, "r"), source.labels, source.paired, key)
