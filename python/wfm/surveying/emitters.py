"""What a survey says of each emitter."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Any, Literal

import numpy as np

from ..core.intervals import total, union
from ..core.types import UNKNOWN, Array
from ..core.units import seconds_text, with_prefix
from .grouping import Group, middle
from .rhythm import period
from .side_effects import NEAR, is_like_clicks

Status = Literal["new", "known", "gone", "not compared"]
OFTEN, LASTING = 4, 3.0  # transmissions or seconds, from which anything is an emitter
CLEAR = 15, 0.04  # dB of SNR, for so many seconds
CLICK = 50e-6  # seconds; no remote keys so briefly
SAME_TIME = 0.2  # seconds by which two sensors' clocks may differ


@dataclass(eq=False)
class Emitter:
    """Times are in seconds: Unix time if the survey `is_dated`, or else from its start."""

    number: int
    group: Group = field(repr=False)
    count: int  # of transmissions
    first: float
    last: float
    duty_cycle: float
    period: float | None
    sensors: list[str]
    is_dated: bool
    status: Status | None = None  # beside an earlier survey

    @property
    def label(self) -> str:
        return self.group.profile.label

    @property
    def centre(self) -> float:
        return sum(self.group.edges) / 2

    @property
    def snr_db(self) -> float | None:
        return _known(middle(self.group.rows["snr"]))

    def frequency_text(self) -> str:
        """To a tenth of its width."""
        digits = 1 - math.floor(math.log10(max(self.group.profile.width, 10)))
        ends = self.group.edges if self.group.channels else (self.centre,)
        return " to ".join(with_prefix(round(end, digits) + 0, "Hz", 12) for end in ends)

    def time_text(self, time: float) -> str:
        return time_text(time, self.is_dated)

    def __str__(self) -> str:
        """Such as "unknown 3: OOK, 433.87 MHz, every 57 s"."""
        profile = self.group.profile
        family = profile.family or ("ook" if profile.measurements.gap_widths else None)
        parts = (
            family and family != self.label and family.upper(),
            self.frequency_text(),
            self.group.channels and f"hopping over {len(self.group.channels)} channels",
            self.period and f"every {period_text(self.period)}",
        )
        return f"{self.label} {self.number}: {', '.join(part for part in parts if isinstance(part, str))}"

    def to_dict(self) -> dict[str, Any]:
        """What is not known is left out, but for `new`."""
        group, (low, high) = self.group, self.group.edges
        fields = {
            "emitter": self.number,
            "label": self.label,
            "family": group.profile.family,
            "freq_lower_edge": round(low, 1),
            "freq_upper_edge": round(high, 1),
            "channels": len(group.channels) or None,
            "count": 0 if self.status == "gone" else self.count,
            "gone": self.status == "gone" if self.status else None,
            "first": round(self.first, 6),
            "last": round(self.last, 6),
            "duty_cycle": float(f"{self.duty_cycle:.4g}"),
            "period": self.period and float(f"{self.period:.5g}"),
            "power_db": _known(group.power),
            "snr_db": self.snr_db,
            **group.profile.measurements.measured(),
            "sensors": self.sensors,
        }
        is_new = None if self.status in (None, "not compared") else self.status == "new"
        return {name: value for name, value in fields.items() if value is not None} | {"new": is_new}


def _known(level: float) -> float | None:
    return None if math.isnan(level) else round(level, 1)


def period_text(seconds: float) -> str:
    unit, scale = next(((u, s) for u, s in (("h", 3600), ("min", 60)) if seconds >= 3 * s), ("", 0))
    return f"{seconds / scale:.3g} {unit}" if scale else seconds_text(seconds)


def time_text(time: float, is_dated: bool) -> str:
    if is_dated and 0 < time < 2e11:
        return datetime.fromtimestamp(time, timezone.utc).strftime("%Y-%m-%d %H:%M:%S")
    return f"{time:.2f} s"


def without_strays(groups: list[Group]) -> list[Group]:
    """Strays are a few bursts that nothing describes, and that are faint, brief or beside a clearer signal.

    Interference gives those, and so do a strong signal's remains.
    """

    def is_doubtful(group: Group) -> bool:
        is_rare = len(group.on_air[0]) < OFTEN and total(*group.on_air) < LASTING
        own, pulse = group.profile, (group.profile.measurements.pulse_widths or (math.inf,))[0]
        is_vague = own.is_general and (not own.has_timing or pulse < CLICK)
        return is_rare and (own.label == UNKNOWN or is_vague or is_like_clicks(own.label))

    kept = [group for group in groups if not is_doubtful(group)]
    centres = np.array([group.profile.centre for group in kept])
    for group in filter(is_doubtful, groups):
        own = group.profile
        is_clear = not middle(group.rows["snr"]) < CLEAR[0] and total(*group.on_air) > CLEAR[1]
        is_alone = not np.any(np.abs(centres - own.centre) < min(NEAR, 2 * own.width))
        kept += [group] if is_alone and (is_clear or own.measurements.symbol_rate or own.label != UNKNOWN) else []
    return kept


def emitter_of(number: int, group: Group, airtime: float, listened: float, names: list[str], is_dated: bool) -> Emitter:
    """A transmission that several sensors heard counts once."""
    rows = group.rows
    sources = np.unique(rows["source"]).astype(int)
    starts, stops = group.on_air
    if is_dated and len(sources) > 1:
        own = np.bincount(rows["source"].astype(int)).max()
        joined = union(rows["start"], rows["stop"], SAME_TIME)
        starts, stops = joined if len(joined[0]) >= own else (starts, stops)
    clocks: Array = np.zeros(len(starts)) if is_dated else rows["source"][np.searchsorted(rows["start"], starts)]
    duty_cycle = min(airtime / listened, 1) if listened else 1
    sensors = sorted({names[source] for source in sources})
    every = period(starts, clocks) if duty_cycle < 0.9 else None
    return Emitter(number, group, len(starts), starts[0], stops[-1], duty_cycle, every, sensors, is_dated)
