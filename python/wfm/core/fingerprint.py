"""What `teach` remembers of a signal: its timing, its size and its embedding. Units are SI."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from .measurements import Measurements
from .types import WfmError

# What tells it from others: on-off timing, an FSK's rate and tones, the length of a standard's bursts, or else
# its bandwidth and embedding.
Basis: TypeAlias = Literal["pulses", "tones", "length", "shape"]


@dataclass(frozen=True)
class Fingerprint:
    basis: Basis
    was: str  # the label that it has without lessons
    family: str | None
    bandwidth: float
    signature: str  # see `signatures.pack`
    measurements: Measurements = Measurements()
    pulses: tuple[tuple[float, float, float], ...] = ()  # each kind's width, time to the next, and share
    message_pulses: int | None = None  # in a message that is repeated
    burst_length: float | None = None
    has_rate: bool = True  # or else its units go by ASSUMED_RATE

    def __post_init__(self) -> None:
        measured = self.measurements
        sizes = (*(size for pulse in self.pulses for size in pulse), self.bandwidth, self.burst_length or 1)
        needed = {"pulses": self.pulses, "tones": measured.symbol_rate and measured.deviation}
        if (
            not needed.get(self.basis, True)
            or min(sizes) <= 0
            or any(width >= period for width, period, _ in self.pulses)
        ):
            raise WfmError("a fingerprint lacks a size, or has one that is not above 0")
