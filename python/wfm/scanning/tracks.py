"""Following stretches of busy bins from row to row, as boxes in time and frequency."""

from dataclasses import dataclass

NARROW = 700e3  # Hz; up to this, a signal may fill only part of its box at a time, as chirps do
LONGEST_PAUSE = 0.012
PAUSE_CYCLES = 1500  # a signal may pause for this over its bandwidth, in seconds


@dataclass(eq=False)
class Track:
    start: int  # rows
    stop: int
    low: int  # bins
    high: int
    continues: bool = False  # it was cut from a longer one, at `start`
    on_wider: bool = False  # it began on a far wider one, whose ragged edge it may be

    @property
    def width(self) -> int:
        return self.high - self.low

    def absorb(self, other: "Track") -> None:
        self.start, self.stop = min(self.start, other.start), max(self.stop, other.stop)
        self.low, self.high = min(self.low, other.low), max(self.high, other.high)


class Tracks:
    def __init__(self, bin_hertz: float, row_seconds: float) -> None:
        self.open: list[Track] = []
        self.narrow = NARROW / bin_hertz
        self._longest_pause, self._pause_bins = LONGEST_PAUSE / row_seconds, PAUSE_CYCLES / bin_hertz / row_seconds
        self._live: list[Track] = []

    def pause(self, track: Track) -> float:
        """The rows of silence that a track outlasts."""
        return max(min(self._longest_pause, self._pause_bins / track.width) if track.width <= self.narrow else 0, 1)

    def add(self, row: int, low: int, high: int) -> None:
        """A run joins what it overlaps, unless one is far wider: a narrow signal under a wide one."""
        width, joined, on_wider = high - low, None, False
        for track in tuple(self._live):
            if track.low > high or track.high < low:
                continue
            if row - track.stop > self.pause(track):
                self._live.remove(track)
                continue
            wider, narrower = max(width, track.width), min(width, track.width)
            if wider > self.narrow and wider > 3 * narrower:
                on_wider |= width == narrower
                continue
            if joined is None:
                joined = track
                track.stop, track.low, track.high = row + 1, min(track.low, low), max(track.high, high)
            else:
                joined.absorb(track)
                self.remove(track)
        if joined is None:
            self.begin(Track(row, row + 1, low, high, on_wider=on_wider))

    def begin(self, track: Track) -> None:
        self.open.append(track)
        self._live.append(track)

    def remove(self, track: Track) -> None:
        self.open.remove(track)
        if track in self._live:
            self._live.remove(track)
