"""A band's samples in, an event for each signal out."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import numpy.typing as npt

from ..core._kernels import runs
from ..core.card import Timing
from ..core.engine import Engine, checked_samples
from ..core.events import Event
from ..core.model import SHORTEST, ModelLike, load
from ..core.threads import ahead
from ..core.types import NOISE, Array, WfmError
from ..core.windows import ASSUMED_RATE, Segment, checked_rate
from .baseband import Baseband, background
from .detector import Detector, Run, cover
from .joiner import Joiner
from .kinship import neighbours_in, two_tones
from .naming import Namer
from .spectra import LEAD, Spectra
from .tracks import Track, Tracks
from .transform import Tile, Transform

PROBE_TILES, PROBE_SAMPLES = 32, 16 * 4096
DOUBTS = 3  # tiles in a row that must deny a signal which filled the band
WIDEST_SHIFT = 600e3  # Hz between the two tones of an FSK

BurstHandler = Callable[[Event, Baseband], None]


class Scanner:
    """As `Engine`, for a band that holds several signals. `on_burst` gets each piece's samples."""

    def __init__(
        self,
        model: ModelLike = "technology",
        sample_rate: float | None = None,
        frequency: float | None = None,
        update_interval: float | None = None,
        on_burst: BurstHandler | None = None,
    ) -> None:
        self.model, self._update_interval, self._on_burst = load(model), update_interval, on_burst
        if self.model.card.front_end.kind == "cir":
            raise WfmError("a model for impulse responses cannot scan a band")
        self._engine = Engine(self.model, update_interval=update_interval)
        self._begin(Segment(0, checked_rate(sample_rate), frequency))

    def _begin(self, segment: Segment) -> None:
        self._segment, rate = segment, segment.rate or ASSUMED_RATE
        self._spectra = Spectra(rate)
        self._transform, self._detector = Transform(self._spectra), Detector()
        self._tracks = Tracks(rate / self._spectra.bins, self._spectra.row / rate)
        self._joiner = Joiner(self.model.card, rate, self._update_interval)
        self._shift = WIDEST_SHIFT / rate * self._spectra.bins
        self._floor, self._trusted_floor, self._trusted_for, self._filled_for = 0.0, 0.0, 0, 0
        self._cover_ahead: Array = np.zeros(self._spectra.bins, np.int16)
        self._waiting: list[Run] = []

    def feed(self, samples: npt.ArrayLike) -> list[Event]:
        events = []
        array = checked_samples(samples)
        tiles = map(self._detect, self._transform.push(array))
        for tile, floor in ahead(tiles, LEAD) if len(array) > self._spectra.tile_rows * self._spectra.row else tiles:
            self._follow(tile, floor)
            self._close(ended=False)
            events += self._joiner.release(self._could_grow)
        return events

    def flush(self) -> list[Event]:
        end = self._segment.first_sample + self._transform.samples
        return self.restart(replace(self._segment, first_sample=end, time=self._segment.time_at(end)))

    def restart(self, segment: Segment) -> list[Event]:
        for tile, floor in map(self._detect, self._transform.finish()):
            self._follow(tile, floor)
        for run in self._waiting:
            self._tracks.add(*run)
        self._close(ended=True)
        events = self._joiner.release(lambda *_: False)
        self._begin(segment)
        return events

    def _detect(self, tile: Tile) -> tuple[Tile, float]:
        self._spectra.busy.cut(tile.rows)[:] = self._detector.detect(self._spectra.power.cut(tile.rows))
        return tile, self._detector.floor

    def _follow(self, tile: Tile, floor: float) -> None:
        spectra, first, self._floor = self._spectra, tile.rows.start, floor
        spectra.rows, spectra.samples, busy = tile.rows.stop, tile.samples, spectra.busy.cut(tile.rows)
        if self._floor_is_a_signal(first):
            busy[:] = True
        found = runs(busy)
        widths = cover(found, busy.shape, self._tracks.narrow)  # from the row before the tile
        np.maximum(widths[1], self._cover_ahead, out=widths[1])
        spectra.cover.cut(tile.rows)[:], self._cover_ahead = widths[1:-1], widths[-1]
        if first:
            before = spectra.cover.cut(range(first - 1, first))
            before[0] = widths[0] = np.maximum(before[0], widths[0])
        # The last row waits for the next tile, which may show it to be a wide signal's edge.
        due = [
            (row, low, high)
            for row, low, high in [*self._waiting, *((first + row, low, high) for row, low, high in found)]
            if widths.item(row - first + 1, (low + high) // 2) <= 3 * (high - low)
        ]
        self._waiting = [run for run in due if run[0] == self._spectra.rows - 1]
        for run in due[: len(due) - len(self._waiting)]:
            self._tracks.add(*run)

    def _floor_is_a_signal(self, first_row: int) -> bool:
        """A signal that fills the band passes for the floor, so now and then the model hears the floor alone."""
        floor, spectra = self._floor, self._spectra
        self._trusted_for -= 1
        if self._trusted_for > 0 and 0.7 < floor / self._trusted_floor < 1.4:
            return False
        rows = range(first_row, min(first_row + PROBE_SAMPLES // spectra.row, spectra.rows))
        samples = background(spectra, rows, floor).samples
        label = self.model.identify(samples[None], self._segment.rate)[0][0] if len(samples) >= SHORTEST else NOISE
        heard = self.model.card.timing.get(label, Timing()).fills_band
        self._filled_for = DOUBTS if heard else max(self._filled_for - 1, 0)
        if not self._filled_for:
            self._trusted_floor, self._trusted_for = floor, PROBE_TILES
        return bool(self._filled_for)

    def _close(self, ended: bool) -> None:
        tracks, now = self._tracks, self._spectra.rows - 1
        for track in sorted(tracks.open, key=lambda track: -track.width):
            over = ended or now - track.stop > tracks.pause(track)
            if track not in tracks.open or not (over or now - track.start >= self._spectra.longest):
                continue
            tracks.remove(track)
            narrow = [other for other in tracks.open if other.width < self._shift] if track.width < self._shift else []
            for other in [other for other in narrow if two_tones(self._spectra, track, other, self._shift)]:
                tracks.remove(other)
                track.absorb(other)
            for part in neighbours_in(self._spectra, track, self._shift):
                if part.stop - part.start > 2 * part.on_wider:
                    self._classify(part)
                if not ended and now - part.stop <= tracks.pause(part):
                    tracks.begin(Track(part.stop, part.stop, part.low, part.high, continues=True))

    def _classify(self, track: Track) -> None:
        namer = Namer(self._engine, self._spectra, self._segment, None if self._filled_for else self._floor)
        for event, burst in namer.events(track, self._spectra.longest // 2):
            self._joiner.add(event)
            if self._on_burst and event.band:
                self._on_burst(event, burst.tuned(sum(event.band) / 2))

    def _could_grow(self, event: Event, last_chance: float) -> bool:
        assert event.band is not None
        row = (last_chance - self._segment.first_sample) / self._spectra.row
        low, high = ((edge + 0.5) * self._spectra.bins for edge in event.band)
        slender = (high - low) / 12 if high - low > self._tracks.narrow else 0  # as a spur is, beside a wide burst
        near = (track for track in self._tracks.open if track.low <= high + 1 and track.high >= low)
        return row >= self._spectra.rows - 2 or any(track.start <= row + 1 and track.width > slender for track in near)


def scan(
    samples: Array, sample_rate: float | None = None, model: ModelLike = "technology", frequency: float | None = None
) -> list[Event]:
    """Every signal in an array of complex samples."""
    scanner = Scanner(model, sample_rate, frequency)
    return scanner.feed(samples) + scanner.flush()
