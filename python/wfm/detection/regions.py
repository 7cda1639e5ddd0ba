"""A box in the spectrogram, as the stages pass it on."""

from dataclasses import dataclass, field

from .thresholds import ESTABLISHED, RECHECK


@dataclass(eq=False, slots=True)
class Region:
    start: int  # rows
    stop: int
    low: int  # bins
    high: int
    power: float = 0.0  # over the floor, as a sum over its bins
    began: bool = True  # its start was seen: it is neither the stream's, nor a cut
    ended: bool = True  # its stop was seen
    fresh: int = 0  # the first of its rows that have not been given before
    age: int = 0  # the blocks before this one in which it was a signal of its own, without a pause
    track: int = 0  # the same in each of those blocks
    parts: list["Region"] = field(default_factory=list)  # the boxes that are this signal or its leakage

    @property
    def rows(self) -> range:
        return range(self.start, self.stop)

    @property
    def bins(self) -> range:
        return range(self.low, self.high)

    @property
    def length(self) -> int:
        return self.stop - self.start

    @property
    def width(self) -> int:
        return self.high - self.low

    @property
    def centre(self) -> float:
        return (self.low + self.high - 1) / 2

    @property
    def is_doubted(self) -> bool:
        """Whether its turn has come to be asked again if it belongs to another signal."""
        return (self.age + self.track) % RECHECK == 0

    @property
    def is_established(self) -> bool:
        """It has lasted, and stands alone until it is doubted."""
        return self.age >= ESTABLISHED and not self.is_doubted

    def as_signal(self) -> "Region":
        """A copy, with this box as its one part."""
        box = self.start, self.stop, self.low, self.high
        return Region(*box, self.power, self.began, self.ended, self.fresh, self.age, self.track, [self])

    def shared_rows(self, other: "Region") -> range:
        return range(max(self.start, other.start), min(self.stop, other.stop))

    def gap(self, other: "Region") -> int:
        """The bins between them: negative where they overlap."""
        low, high, other_low, other_high = self.low, self.high, other.low, other.high
        return (low if low > other_low else other_low) - (high if high < other_high else other_high)

    def covers(self, other: "Region") -> bool:
        """Whether it holds half of the other's bins; or lies within them, with as much power."""
        shared = -self.gap(other)
        return 2 * shared >= other.width or (2 * shared >= self.width and 2 * self.power > other.power)
