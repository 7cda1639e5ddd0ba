"""Events as columns of numbers, so that a million of them fit in memory. Units are SI, and levels are in dB."""

import math
import threading
from array import array
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..core.fingerprint import Fingerprint
from ..core.measurements import Measurements
from ..core.types import Array

NAN = math.nan
SCALARS = ("symbol_rate", "deviation", "levels", "spreading_factor", "chirp_bandwidth", "subcarrier_spacing")
WIDTHS = 3  # of pulses, and of gaps
_PRECISE = ("source", "id", "start", "stop", "low", "high")
_COARSE = ("name", "exemplar", "power", "snr")
ROW = np.dtype(
    [(name, "f8") for name in _PRECISE]
    + [(name, "f4") for name in _COARSE]
    + [("measured", "f4", len(SCALARS) + 2 * WIDTHS)]
)
# `share` is how much of the time between `start` and `stop` was spent on those frequencies.
SPAN = np.dtype([(name, "f8") for name in ("source", "start", "stop", "low", "high", "share")])
_NO_WIDTHS = (NAN,) * WIDTHS


@dataclass
class Source:
    """A sensor, or a recording. Without a clock its times count from its own start."""

    name: str
    has_clock: bool
    is_log: bool = False  # then when it listened is an estimate


@dataclass(frozen=True)
class Sample:
    """What a recording shows of an event, and a log cannot."""

    picture: Array  # a small spectrogram, from 0 to 1
    fingerprint: Fingerprint | None


@dataclass
class Table:
    rows: Array  # of ROW
    spans: Array  # of SPAN
    sources: list[Source]
    names: list[tuple[str, str | None, str | None]]  # each label, family and modulation
    exemplars: list[Array]  # typical embeddings
    samples: dict[int, Sample] = field(default_factory=dict)  # by row

    def measurements(self, name: float, values: Array) -> Measurements:
        known = [None if math.isnan(value) else float(f"{value:.5g}") for value in values.tolist()]
        scalars: dict[str, Any] = dict(zip(SCALARS, known, strict=False))
        scalars |= {key: scalars[key] and int(scalars[key]) for key in ("levels", "spreading_factor")}
        pulses, gaps = (tuple(filter(None, known[len(SCALARS) + at :][:WIDTHS])) or None for at in (0, WIDTHS))
        return Measurements(**scalars, pulse_widths=pulses, gap_widths=gaps, modulation=self.names[int(name)][2])


class Sightings:
    """One thread may add to it while another takes its `table`."""

    def __init__(self) -> None:
        self._precise, self._coarse, self.spans = array("d"), array("f"), array("d")
        self._names: dict[tuple[str, str | None, str | None], int] = {}
        self.sources: list[Source] = []
        self.exemplars: list[Array] = []
        self.samples: dict[int, Sample] = {}
        self.passed_over = 0  # lines of logs
        self.lock = threading.RLock()

    def __len__(self) -> int:
        return len(self._precise) // len(_PRECISE)

    def new_source(self, source: Source) -> int:
        self.sources.append(source)
        return len(self.sources) - 1

    def add(self, fields: Mapping[str, Any], source: int, start: float, exemplar: float = NAN) -> None:
        """`fields` are an event's. One without edges fills the receiver's band."""
        get, rate = fields.get, fields["sample_rate"]
        low, high = get("freq_lower_edge"), get("freq_upper_edge")
        if low is None or high is None:
            low, high = (get("frequency") or 0) - rate / 2, (get("frequency") or 0) + rate / 2
        name = self._names.setdefault((fields["label"], get("family"), get("modulation")), len(self._names))
        self._coarse.extend(
            (
                name,
                exemplar,
                get("power_db", NAN),
                get("snr_db", NAN),
                *[get(key) or NAN for key in SCALARS],
                *(*get("pulse_widths", ()), *_NO_WIDTHS)[:WIDTHS],
                *(*get("gap_widths", ()), *_NO_WIDTHS)[:WIDTHS],
            )
        )
        self._precise.extend((source, get("id", NAN), start, start + fields["sample_count"] / rate, low, high))

    def extend_last_span(self, stop: float) -> None:
        np.frombuffer(self.spans, SPAN)["stop"][-1] = stop

    def table(self) -> Table:
        with self.lock:
            rows = np.empty(len(self), ROW)
            raw = rows.view(np.uint8).reshape(len(rows), ROW.itemsize)
            for part, values in zip(np.hsplit(raw, [8 * len(_PRECISE)]), (self._precise, self._coarse), strict=True):
                part[:] = np.frombuffer(values, np.uint8).reshape(part.shape)
            spans = np.frombuffer(self.spans, SPAN).copy()
            return Table(rows, spans, [*self.sources], [*self._names], [*self.exemplars], dict(self.samples))
