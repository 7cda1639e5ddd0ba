"""Examples on disk: the front end's output for a few windows of each clip, read as a memory map."""

import hashlib
import multiprocessing
import signal
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ...core.files import replacing
from ...core.front_ends import FrontEnd, FrontEndSpec
from ...core.types import NOISE, Array, Rng, WfmError
from ...core.windows import as_windows
from .clips import Clip, Source

ABSENT = -2  # the clip has fewer windows than an example holds
# Raise this when the front ends or the synthesiser change, so that stale examples are not reused.
REVISION = 1
_work: list[Callable[[int], bytes]] = []  # in a worker process, what it does


@dataclass(frozen=True)
class Store:
    rows: Array
    labels: tuple[str, ...]
    front_end: FrontEndSpec
    paired: bool
    key: str


def row_type(spec: FrontEndSpec, windows: int) -> np.dtype[np.void]:
    inputs = [(name, np.float16, (windows, *shape)) for name, shape in spec.shapes.items()]
    facts = [
        ("label", np.int16),
        ("group", np.int32),
        ("snr", np.float32),
        ("rate", np.float32),
        ("test", bool),
        ("copy", bool),
    ]
    return np.dtype([*inputs, ("truth", np.int16, (windows,)), *facts], align=True)


def _choose(rng: Rng, truth: Array, label: int, windows: int) -> Array:
    """Mostly windows that hold the subject, and a few that do not."""
    order = rng.permutation(len(truth))
    subject, rest = order[truth[order] == label], order[truth[order] != label]
    others = windows * 3 // 10
    lead = windows - others
    return np.sort(np.r_[subject[:lead], rest[:others], subject[lead:], rest[others:]][:windows])


def _fill(row: Any, clip: Clip, spec: FrontEndSpec, rng: Rng, noise: int | None) -> None:
    samples, valid = as_windows(clip.samples.astype(np.complex64), spec.window)
    truth = np.full(len(samples), clip.label) if clip.truth is None else clip.truth
    if clip.alone and len(samples) > 1:
        samples, truth, valid = samples[:-1], truth[:-1], spec.window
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


def _part(source: Source, spec: FrontEndSpec, windows: int, index: int) -> bytes:
    clips, rng = source.clips(index, spec.window), np.random.default_rng(index)
    rows = np.zeros(len(clips), row_type(spec, windows))
    rows["truth"] = ABSENT
    for row, clip in zip(rows, clips, strict=True):
        _fill(row, clip, spec, rng, source.labels.index(NOISE) if NOISE in source.labels else None)
    return rows.tobytes()


def _start_worker(work: Callable[[int], bytes]) -> None:
    """The source comes once, through the fork. Ctrl-C is the parent's to report."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _work.append(work)


def _do_part(index: int) -> bytes:
    return _work[0](index)


def build(source: Source, spec: FrontEndSpec, windows: int, folder: Path) -> Store:
    """Run the front end over a source on every core, unless `folder` has the result already."""
    key = hashlib.sha256(repr((REVISION, source.identity(), spec, windows)).encode()).hexdigest()[:16]
    path = folder / f"examples-{key}.bin"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        parts, work = range(len(source)), partial(_part, source, spec, windows)
        with replacing(path) as file, multiprocessing.get_context("fork").Pool(None, _start_worker, [work]) as pool:
            done = pool.imap(_do_part, parts, 1 + len(parts) // 2000)
            for rows in tqdm(done, "examples", len(parts), disable=None):
                file.write(rows)
            if not file.tell():
                raise WfmError("the data holds no examples")
    return Store(np.memmap(path, row_type(spec, windows), "r"), source.labels, spec, source.paired, key)
