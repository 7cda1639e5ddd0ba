"""What detection hands on."""

from dataclasses import dataclass

from ..core.types import Array
from .extraction import Baseband


@dataclass(slots=True)
class Burst:
    """One signal's burst, or its piece of a block. Frequencies are in cycles a sample."""

    start: int  # in the stream's samples
    stop: int
    began: bool  # its start was seen: it is neither the stream's, nor a cut
    ended: bool
    low: float  # the box in which it was detected
    high: float
    band: tuple[float, float]  # what it occupies
    power: float
    noise: float | None  # in its band; None while a signal hides the floor
    baseband: Baseband  # with a little more at both ends
    pure: bool = False  # a bare carrier
    spur_like: bool = False  # a faint line that may wander, or one at 0 Hz
    at_dc: bool = False
    track: int = 0  # the same for the pieces of a signal that has no pause
    rough_width: float = 0.0  # of its band in the spectrogram, when it was last examined
    is_examined: bool = True  # or else it is taken to be like the last piece of its track
    is_skipped: bool = False  # it is unexamined and long, so its baseband may be empty

    @property
    def length(self) -> int:
        return self.stop - self.start

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def samples(self) -> Array:
        return self.baseband.cut(self.start, self.stop).samples

    def shared_width(self, other: "Burst") -> float:
        return min(self.high, other.high) - max(self.low, other.low)


@dataclass(frozen=True, slots=True)
class Expected:
    """Where bursts may still come from."""

    now: int  # the first sample that has not been searched
    pending: list[tuple[int, float, float]]  # the start and the box of each signal that is known to be coming

    def next_start(self, like: Burst) -> int:
        """The earliest start of a burst still to come in its box. A far narrower one is another signal."""
        low, high, least = like.low, like.high, like.width / 16
        starts = [start for start, a, b in self.pending if a < high and low < b and min(b, high) - max(a, low) > least]
        return min(starts, default=self.now)
