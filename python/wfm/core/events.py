"""What a recogniser reports."""

from dataclasses import dataclass, field
from typing import Any

from .types import Array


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
    signature: Array | None = field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The known fields, as JSON and messages carry them."""
        return {key: value for key, value in vars(self).items() if value is not None and key != "signature"}
