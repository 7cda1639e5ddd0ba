"""A band's samples in, an event for each signal out."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import numpy.typing as npt

from ..core.engine import Engine, checked_samples
from ..core.events import Event
from ..core.model import SHORTEST, ModelLike, load
from ..core.types import NOISE, UNKNOWN, Array, WfmError
from ..core.windows import ASSUMED_RATE, Segment, checked_rate
from .baseband import Baseband, extract, occupied_band
from .detector import Detector, runs
from .joiner import Joiner
from .spectra import Spectra, Tile
from .tracks import Track, Tracks

LONGEST_SAMPLES, LONGEST_SECONDS = 1 << 21, 0.25  # a longer signal is classified in pieces
PROBE_TILES, PROBE_SAMPLES = 32, 16 * 4096
WIDEST_SHIFT = 400e3  # Hz between the two tones of an FSK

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
        self._spectra, self._detector = Spectra(rate), Detector()
        self._tracks = Tracks(rate / self._spectra.bins, self._spectra.row / rate)
        self._joiner = Joiner(self.model.card, rate, self._update_interval)
        self._longest = max(int(min(LONGEST_SAMPLES, LONGEST_SECONDS * rate)) // self._spectra.row, 16)
        self._shift = WIDEST_SHIFT / rate * self._spectra.bins
        self._trusted_floor, self._trusted_for = 0.0, 0

    def feed(self, samples: npt.ArrayLike) -> list[Event]:
        events = []
        for tile in self._spectra.push(checked_samples(samples)):
            self._follow(tile)
            self._close(ended=False)
            events += self._joiner.release(self._could_grow)
            self._spectra.forget(self._spectra.rows - self._longest * 3 // 2 - 2 * self._spectra.tile_rows)
        return events

    def flush(self) -> list[Event]:
        end = self._segment.first_sample + self._spectra.samples
        return self.restart(replace(self._segment, first_sample=end, time=self._segment.time_at(end)))

    def restart(self, segment: Segment) -> list[Event]:
        for tile in self._spectra.finish():
            self._follow(tile)
        self._close(ended=True)
        events = self._joiner.release(lambda *_: False)
        self._begin(segment)
        return events

    def _follow(self, tile: Tile) -> None:
        tile.busy = self._detector.detect(tile.power)
        if self._floor_is_a_signal(tile):
            tile.busy[:] = True
        for row, low, high in runs(tile.busy):
            self._tracks.add(tile.first_row + row, low, high)

    def _floor_is_a_signal(self, tile: Tile) -> bool:
        """A signal that fills the band passes for the floor, so now and then the model hears the floor alone."""
        floor, spectra = self._detector.floor, self._spectra
        self._trusted_for -= 1
        if self._trusted_for > 0 and 0.7 < floor / self._trusted_floor < 1.4:
            return False
        rows = range(tile.first_row, min(tile.first_row + PROBE_SAMPLES // spectra.row, spectra.rows))
        samples = extract(spectra, rows, range(spectra.bins), floor, clear_own=True).samples
        label = self.model.identify(samples[None], self._segment.rate)[0][0] if len(samples) >= SHORTEST else NOISE
        if label in (NOISE, UNKNOWN) or self.model.decider.noise is None:
            self._trusted_floor, self._trusted_for = floor, PROBE_TILES
            return False
        return True

    def _close(self, ended: bool) -> None:
        tracks, now = self._tracks, self._spectra.rows
        for track in sorted(tracks.open, key=lambda track: -track.width):
            over = ended or now - track.stop > tracks.pause(track)
            if track not in tracks.open or not (over or now - track.start >= self._longest):
                continue
            tracks.remove(track)
            for other in [other for other in tracks.open if self._two_tones(track, other)]:
                tracks.remove(other)
                track.absorb(other)
            if track.stop > track.start:
                self._classify(track)
            if not ended and now - track.stop <= tracks.pause(track):
                tracks.begin(Track(track.stop, track.stop, track.low, track.high, continues=True))

    def _two_tones(self, first: Track, second: Track) -> bool:
        """FSK's tones take turns: one is loud when the other is quiet."""
        rows = range(max(first.start, second.start), min(first.stop, second.stop))
        span = max(first.high, second.high) - min(first.low, second.low)
        if span > self._shift or len(rows) < max(0.6 * min(first.stop - first.start, second.stop - second.start), 1):
            return False
        powers = [
            np.sum(np.abs(self._spectra.cut("spectra", rows, range(t.low, t.high))) ** 2, axis=1, dtype=float)
            for t in (first, second)
        ]
        a, b = (power - power.mean() for power in powers)
        return bool(a @ b < -0.25 * math.sqrt((a @ a) * (b @ b)))

    def _classify(self, track: Track) -> None:
        """The engine hears the box with a margin, and finds the bursts in it."""
        spectra, segment, floor = self._spectra, self._segment, self._detector.floor
        margin = self._longest // 2 if track.continues else 1 + (track.stop - track.start) // 16
        rows = range(max(track.start - margin, spectra.tiles[0].first_row), min(track.stop + 1, spectra.rows))
        baseband = extract(spectra, rows, range(track.low, track.high), floor)
        self._engine.restart(Segment(0, segment.rate and segment.rate * baseband.ratio))
        first = (track.start - (not track.continues)) * spectra.row
        last = min(track.stop * spectra.row + spectra.row // 2 * (track.stop < spectra.rows), spectra.samples)
        low, high = (
            ((edge - 0.5) / spectra.bins - 0.5 - baseband.centre) / baseband.ratio
            for edge in (track.low - 1, track.high + 1)
        )
        for heard in self._engine.feed(baseband.samples) + self._engine.flush():
            start = max(baseband.start + round(heard.sample_start / baseband.ratio), first)
            stop = baseband.start + round(heard.sample_stop / baseband.ratio)
            stop = last if stop >= last - spectra.hop else stop
            samples = baseband.samples[
                int((start - baseband.start) * baseband.ratio) : int((stop - baseband.start) * baseband.ratio)
            ]
            if stop <= start or len(samples) < 8:
                continue
            lower, upper, power = occupied_band(samples, floor * baseband.ratio, low, high)
            if not power:
                continue
            event = Event(
                segment.first_sample + start,
                stop - start,
                heard.label,
                heard.confidence,
                round(10 * math.log10(power), 2),
                segment.rate,
                segment.frequency,
                segment.time_at(segment.first_sample + start),
                snr_db=round(10 * math.log10(power / (floor * baseband.ratio * (upper - lower))), 1),
                band=(baseband.centre + lower * baseband.ratio, baseband.centre + upper * baseband.ratio),
            )
            self._joiner.add(event)
            if self._on_burst:
                self._on_burst(event, replace(baseband, samples=samples, start=event.sample_start))

    def _could_grow(self, event: Event, last_chance: float) -> bool:
        assert event.band is not None
        row = (last_chance - self._segment.first_sample) / self._spectra.row
        low, high = ((edge + 0.5) * self._spectra.bins for edge in event.band)
        return row >= self._spectra.rows or any(
            t.start <= row + 1 and t.low <= high + 1 and t.high >= low for t in self._tracks.open
        )


def scan(
    samples: Array, sample_rate: float | None = None, model: ModelLike = "technology", frequency: float | None = None
) -> list[Event]:
    """Every signal in an array of complex samples."""
    scanner = Scanner(model, sample_rate, frequency)
    return scanner.feed(samples) + scanner.flush()
