"""What a recogniser reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .schema import parse
from .types import Array, WfmError

FIELDS = ("label", "confidence", "sample_start", "sample_count", "power_db", "snr_db", "freq_lower_edge",
          "freq_upper_edge", "sample_rate", "frequency", "rx_time")  # fmt: skip


@dataclass(frozen=True)
class Event:
    """One burst, or one stretch of a continuous signal. What is not known is None."""

    sample_start: int
    sample_count: int
    label: str
    confidence: float
    power_db: float  # mean power without DC, relative to an amplitude of 1
    sample_rate: float | None = None
    frequency: float | None = None  # the receiver's centre
    rx_time: tuple[int, float] | None = None
    snr_db: float | None = None  # from a scanner, as is `band`
    band: tuple[float, float] | None = None  # the edges, in cycles a sample
    signature: Array | None = field(default=None, repr=False, compare=False)
    evidence: Array | None = field(default=None, repr=False, compare=False)

    @property
    def sample_stop(self) -> int:
        return self.sample_start + self.sample_count

    @property
    def freq_lower_edge(self) -> float | None:
        return self._edge(0)

    @property
    def freq_upper_edge(self) -> float | None:
        return self._edge(1)

    def _edge(self, which: int) -> float | None:
        """Hz: at RF if the centre is known, else from the centre."""
        if self.band is None or self.sample_rate is None:
            return None
        return round((self.frequency or 0) + self.band[which] * self.sample_rate, 1)

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "Event":
        """The reverse of `to_dict`. Other keys are passed over."""
        given = {name: fields[name] for name in FIELDS if name in fields}
        edges = [given.pop(name, None) for name in ("freq_lower_edge", "freq_upper_edge")]
        event = parse(cls, given, "an event")
        if event.sample_start < 0 or event.sample_count < 0:
            raise WfmError("an event's samples count from 0")
        if None in edges or not event.sample_rate:
            return event
        low, high = (
            (parse(float, edge, "an event's edge") - (event.frequency or 0)) / event.sample_rate for edge in edges
        )
        return replace(event, band=(low, high))

    def to_dict(self) -> dict[str, Any]:
        """The known fields, as JSON and messages carry them."""
        return {name: value for name in FIELDS if (value := getattr(self, name)) is not None}
