"""What a recogniser reports."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .fingerprint import Fingerprint
from .measurements import MEASURED, Measurements
from .schema import parse
from .types import Array, WfmError
from .units import with_prefix

FIELDS = ("label", "confidence", "sample_start", "sample_count", "power_db", "snr_db", "freq_lower_edge",
          "freq_upper_edge", "sample_rate", "frequency", "rx_time", "id", "ongoing", "unix_time", "family",
          *MEASURED)  # fmt: skip


@dataclass(frozen=True)
class Event(Measurements):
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
    id: int | None = None  # the same in all events of one transmission
    ongoing: bool | None = None  # True while the signal goes on past this event
    unix_time: float | None = field(default=None, compare=False)  # of the first sample, on a live stream
    signature: Array | None = field(default=None, repr=False, compare=False)
    embedding: Array | None = field(default=None, repr=False, compare=False)
    family: str | None = None  # its modulation, such as `fsk`
    fingerprint: Fingerprint | None = field(default=None, repr=False, compare=False)
    pulse_count: int = field(default=0, repr=False, compare=False)  # in the fingerprint, and in no earlier one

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

    def updated(self, **fields: Any) -> "Event":
        """As `dataclasses.replace`, in a tenth of its time."""
        event = object.__new__(Event)
        vars(event).update(vars(self), **fields)
        return event

    def to_dict(self) -> dict[str, Any]:
        """The known fields, as JSON and messages carry them."""
        return {name: value for name in FIELDS if (value := getattr(self, name)) is not None}


def band_text(event: Event) -> str:
    """The centre, to a tenth of the width; and the width."""
    if event.band is None:
        return ""
    if event.freq_lower_edge is None or event.freq_upper_edge is None:
        return f"{sum(event.band) / 2:+.4f} of the rate, {event.band[1] - event.band[0]:.2g} wide"
    centre, width = (event.freq_lower_edge + event.freq_upper_edge) / 2, event.freq_upper_edge - event.freq_lower_edge
    digits = 1 - math.floor(math.log10(max(width, 10)))
    sign = "+" if not event.frequency and centre > 0 else ""
    return f"{sign}{with_prefix(round(centre, digits) + 0, 'Hz', 12)}, {with_prefix(round(width, digits), 'Hz')} wide"


def checked_interval(update_interval: float | None) -> float | None:
    if update_interval is not None and not update_interval >= 0:
        raise WfmError(f"the update interval must be seconds, or 0 for the model's own, not {update_interval!r}")
    return update_interval or None


def joined(first: Event, later: Event) -> Event:
    """Two events of one transmission as one, from the first's start to the later's end.

    The later label is the same or more specific.
    """
    share = later.sample_count / (first.sample_count + later.sample_count or 1)

    def mean_level(a: float, b: float) -> float:
        return 10 * math.log10((1 - share) * 10 ** (a / 10) + share * 10 ** (b / 10))

    confidence = first.confidence if first.label == later.label else later.confidence
    band, snr = first.band, first.snr_db
    if band and later.band:
        band = min(band[0], later.band[0]), max(band[1], later.band[1])
    if snr is not None and later.snr_db is not None:
        snr = round(mean_level(snr, later.snr_db), 1)
    return replace(
        first,
        label=later.label,
        family=later.family or first.family,
        sample_count=max(first.sample_stop, later.sample_stop) - first.sample_start,
        confidence=round(confidence + share * (later.confidence - confidence), 4),
        power_db=round(mean_level(first.power_db, later.power_db), 2),
        snr_db=snr,
        band=band,
        ongoing=later.ongoing,
        **(later.measured() if later.label != first.label or share > 0.5 else later.measured() | first.measured()),
    )


def transmissions(events: Iterable[Event]) -> list[Event]:
    """One event for each `id`, in the order of their starts."""
    found: dict[object, Event] = {}
    for event in events:
        key = object() if event.id is None else event.id
        found[key] = joined(found[key], event) if key in found else event
    return sorted(found.values(), key=lambda event: event.sample_start)
