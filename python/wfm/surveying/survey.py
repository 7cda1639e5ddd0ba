"""`survey`: recordings and logs in, emitters out."""

import os
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ..core.files import files_below
from ..core.intervals import total
from ..core.model import Model, ModelLike, load
from ..core.types import Array, WfmError
from ..recordings import is_recording, main_file, open_recording
from ..recordings.opening import naming
from ..recordings.playback import events_of
from .emitters import Emitter, emitter_of, without_strays
from .grouping import groups_of, is_same, transmissions
from .logs import LogReader, is_log
from .side_effects import are_side_effects
from .sightings import Sample, Sightings
from .surveyor import Surveyor, Waterfall

PathLike: TypeAlias = "str | os.PathLike[str]"
Inputs: TypeAlias = "PathLike | Iterable[PathLike]"


class Survey:
    """`emitters` are numbered by frequency. Sources without a clock are laid end to end, after those with one."""

    def __init__(self, sightings: Sightings, waterfalls: Iterable[Waterfall] = (), model: Model | None = None) -> None:
        with sightings.lock:
            self.table, self.waterfalls = sightings.table(), [replace(one) for one in waterfalls]
        table, self.model, self.passed_over = self.table, model, sightings.passed_over
        is_placed = (
            np.isfinite(table.rows["low"]) & (table.rows["low"] <= table.rows["high"]) & (table.rows["high"] < 1e13)
        )
        if not is_placed.all():
            raise WfmError("an event's edges are no frequencies, or the lower is above the upper")
        self.is_dated = all(source.has_clock for source in table.sources)
        if not self.is_dated:
            self._lay_end_to_end()
        self.spans = table.spans[np.argsort(table.spans["start"], kind="stable")]
        self.transmissions = transmissions(table) if len(table.rows) else table.rows
        self.is_compared = False
        self._tunings, self._tuning = np.unique(self.spans["low"] + 1j * self.spans["high"], return_inverse=True)
        self._listened = cache(self._seconds_on)
        self._find_emitters()

    def _lay_end_to_end(self) -> None:
        table, source = self.table, self.table.spans["source"].astype(int)
        has_clock, ends = np.array([one.has_clock for one in table.sources]), np.zeros(len(table.sources))
        np.maximum.at(ends, source, table.spans["stop"])
        origin = table.spans["start"][has_clock[source]].min(initial=ends[has_clock].max(initial=0))
        lengths = ends * ~has_clock
        shifts = np.where(has_clock, 0, ends[has_clock].max(initial=0) + np.cumsum(lengths) - lengths) - origin
        for rows in (table.rows, table.spans):
            for end in ("start", "stop"):
                rows[end] += shifts[rows["source"].astype(int)]
        for waterfall in self.waterfalls:
            waterfall.times = waterfall.times + shifts[waterfall.source]

    def _find_emitters(self) -> None:
        own = self.transmissions[~are_side_effects(self.table, self.transmissions)]
        groups, events = groups_of(self.table, own), self.table.rows
        groups = sorted(without_strays(groups), key=lambda group: sum(group.edges))
        owner = np.full(len(self.transmissions), len(groups))
        for index, group in enumerate(groups):
            owner[group.rows["id"].astype(int)] = index
        self.strays = int(np.count_nonzero(owner == len(groups)))  # transmissions of no emitter
        owners = owner[events["id"].astype(int)]
        order = np.lexsort((events["start"], owners))
        self._events = np.split(order, np.searchsorted(owners[order], np.arange(1, len(groups) + 1)))
        names = [source.name for source in self.table.sources]
        self.emitters: list[Emitter] = []
        for number, (group, own) in enumerate(zip(groups, self._events, strict=False), 1):
            airtime = total(events["start"][own], events["stop"][own])
            listened = self.listened(group.profile.centre)
            self.emitters.append(emitter_of(number, group, airtime, listened, names, self.is_dated))

    def listened(self, frequency: float) -> float:
        """The seconds for which any sensor was tuned to it."""
        return self._listened(((self._tunings.real <= frequency) & (frequency <= self._tunings.imag)).tobytes())

    def _seconds_on(self, tunings: bytes) -> float:
        spans = self.spans[np.frombuffer(tunings, bool)[self._tuning]]
        lengths = spans["stop"] - spans["start"]
        whole = spans["share"] == 1
        sure, ever = total(spans["start"][whole], spans["stop"][whole]), total(spans["start"], spans["stop"])
        return min(sure + float((lengths * spans["share"])[~whole].sum()), ever)

    def events_of(self, emitter: Emitter) -> Array:
        """The table's rows for an emitter's events, in the order of their starts. One that is gone has none."""
        return self._events[emitter.number - 1] if emitter.status != "gone" else np.zeros(0, int)

    def samples_of(self, emitter: Emitter) -> list[Sample]:
        """The pictures and fingerprints of an emitter's events, the strongest first."""
        own = self.events_of(emitter)
        kept = own[np.isin(own, list(self.table.samples))] if self.table.samples else own[:0]
        rows = self.table.rows[kept]
        energy = (rows["stop"] - rows["start"]) * 10 ** (rows["power"] / 10)
        return [self.table.samples[row] for row in kept[np.argsort(-energy)]]

    def compare(self, earlier: "Survey") -> None:
        """Marks each emitter, and adds those that are gone. Both surveys must have listened to its frequency."""
        edges = np.array([one.group.edges for one in earlier.emitters]).reshape(-1, 2)
        still_there, self.is_compared = set[int](), True
        for emitter in self.emitters:
            low, high = emitter.group.edges
            apart = np.maximum(edges[:, 0] - high, low - edges[:, 1])
            near = (earlier.emitters[at] for at in np.argsort(apart, kind="stable")[:100])
            same = {one.number for one in near if is_same(one.group, emitter.group)}
            still_there |= same
            emitter.status = "known" if same else "new" if earlier.listened(emitter.centre) else "not compared"
        gone = [one for one in earlier.emitters if one.number not in still_there and self.listened(one.centre)]
        self.emitters += [replace(one, number=at, status="gone") for at, one in enumerate(gone, len(self.emitters) + 1)]


def _files(inputs: Inputs) -> list[Path]:
    """A folder stands for the recordings and logs below it."""
    found: dict[Path, Path] = {}
    for path in map(Path, [inputs] if isinstance(inputs, str | os.PathLike) else inputs):
        files = [one for one in files_below(path) if is_recording(one) or is_log(one)] if path.is_dir() else [path]
        if not files:
            raise WfmError(f"{path} holds no event log, and no recording that opens without --format")
        found |= {main_file(file).resolve(): file for file in files}
    return list(found.values())


def _survey(files: list[Path], model: Model, reading: dict[str, Any]) -> Survey:
    sightings = Sightings()
    logs, surveyor = LogReader(sightings), Surveyor(model, sightings)
    for path in files:
        with naming(path):
            if is_log(path):
                logs.read(path)
                continue
            recording = open_recording(path, **reading)
            if not recording.rate:
                raise WfmError("it does not say its sample rate: give --rate")
            surveyor.begin(os.fspath(path))
            deque(events_of(recording, surveyor), 0)
    logs.finish()
    return Survey(sightings, surveyor.waterfalls.values(), model)


def survey(inputs: Inputs, since: Inputs = (), model: ModelLike = "technology", **reading: Any) -> Survey:
    """The emitters in recordings, event logs and folders of them. `reading` goes to `open_recording`."""
    loaded, files, earlier = load(model), _files(inputs), _files(since)
    found = _survey(files, loaded, reading)
    if earlier:
        found.compare(_survey(earlier, loaded, reading))
    return found
