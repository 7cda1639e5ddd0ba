"""From a finished track to events: the engine hears its box at baseband, and finds the bursts."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..core._kernels import IMAGE
from ..core.engine import Engine
from ..core.events import Event
from ..core.windows import Segment
from .baseband import Baseband, extract, occupied_band, shadowed
from .spectra import Spectra
from .tracks import Track

TONE_BINS = 7
FAINTEST = 1.5  # times the noise in its band; less is splatter that the engine has strung together


@dataclass(frozen=True)
class Namer:
    engine: Engine
    spectra: Spectra
    segment: Segment
    known_floor: float | None  # not while a signal fills the band

    @property
    def floor(self) -> float:
        return self.known_floor or 1e-30

    def events(self, track: Track, context: int) -> Iterator[tuple[Event, Baseband]]:
        """`context` is how many earlier rows the model may hear of a track that continues."""
        spectra, bins = self.spectra, range(track.low, track.high)
        margin = context if track.continues else 1 + (track.stop - track.start) // 16
        rows = range(max(track.start - margin, spectra.oldest), min(track.stop + 1, spectra.rows))
        if self._is_interrupted_spur(rows, bins):
            return
        baseband = extract(spectra, rows, bins, self.floor)
        first = (track.start - (not track.continues)) * spectra.row
        for heard in self._hear(baseband):
            start, stop = (
                baseband.start + round(edge / baseband.ratio) for edge in (heard.sample_start, heard.sample_stop)
            )
            if stop >= baseband.start + len(baseband.samples) / baseband.ratio - 1:
                stop = min(rows.stop * spectra.row, spectra.samples)
            if found := self._measure(heard, track, baseband, max(start, first), stop):
                yield found

    def _hear(self, baseband: Baseband) -> list[Event]:
        return self.engine.whole(baseband.samples, self.segment.rate and self.segment.rate * baseband.ratio)

    def _is_interrupted_spur(self, rows: range, bins: range) -> bool:
        """Wide bursts that cross a spur would make it look keyed, so hear its longest clear stretch."""
        hidden = shadowed(self.spectra, rows, bins) if len(bins) <= TONE_BINS else np.zeros(0, bool)
        if not hidden.any() or hidden.all():
            return bool(hidden.any())
        gaps = np.flatnonzero(np.concatenate([[True], hidden, [True]]))
        longest = int(np.argmax(np.diff(gaps)))
        clear = slice(gaps[longest], gaps[longest + 1] - 1)
        power = self.spectra.power.cut(rows, bins).sum(axis=1)
        steady = np.percentile(power[~hidden], 98) < 2.5 * np.median(power[clear])
        return bool(steady) and not self._hear(extract(self.spectra, rows[clear], bins, self.floor))

    def _bins(self, low: float, high: float) -> range:
        return range(round((low + 0.5) * self.spectra.bins), round((high + 0.5) * self.spectra.bins) + 1)

    def _is_image(self, start: int, stop: int, band: tuple[float, float]) -> bool:
        """The detector passes over an I/Q image, but the engine can hear one in a box that splatter opened."""
        rows = range(start // self.spectra.row, (stop - 1) // self.spectra.row + 1)
        own, mirror = (self.spectra.power.cut(rows, self._bins(*edges)) for edges in (band, (-band[1], -band[0])))
        return bool(own.sum() < IMAGE * mirror.sum())

    def _trimmed(self, start: int, stop: int, band: tuple[float, float]) -> tuple[int, int]:
        """The engine's edges are coarse for a weak signal, whose own band shows them better."""
        spectra, hop = self.spectra, self.spectra.hop
        bins = self._bins(*band)
        bins = bins[max(len(bins) // 2 - 32, 0) :][:64]  # enough, of a wide one
        reach = min(3 * spectra.row + (stop - start) // 12, stop - start)

        def quiet(first: int, last: int, step: int) -> int:
            rows = range(first // spectra.row, (last - 1) // spectra.row + 1)
            powers = spectra.frame_powers(rows, bins)[(first - rows.start * spectra.row + hop // 2) // hop :]
            excess = powers[: (last - first) // hop][::step] / (len(bins) * self.floor) - 2.2
            return int(np.argmin(np.concatenate([[0], np.cumsum(np.minimum(excess, 10))]))) * hop

        head, tail = quiet(start, start + reach, 1), quiet(stop - reach, stop, -1)
        return (start + head, stop - tail) if head + tail < stop - start - hop else (start, stop)

    def _measure(
        self, heard: Event, track: Track, baseband: Baseband, start: int, stop: int
    ) -> tuple[Event, Baseband] | None:
        ratio, segment = baseband.ratio, self.segment
        samples = baseband.samples[int((start - baseband.start) * ratio) : max(int((stop - baseband.start) * ratio), 0)]
        if len(samples) < 8:
            return None
        low, high = (
            ((edge - 0.5) / self.spectra.bins - 0.5 - baseband.centre) / ratio
            for edge in (track.low - 1, track.high + 1)
        )
        lower, upper, power = occupied_band(samples, self.floor * ratio, low, high)
        if not power:
            return None
        band, energy = (baseband.centre + lower * ratio, baseband.centre + upper * ratio), power * (stop - start)
        burst = replace(baseband, samples=samples, start=segment.first_sample + start)
        if power > 2 * self.floor * (band[1] - band[0]):
            start, stop = self._trimmed(start, stop, band)
        power = energy / (stop - start)
        if power < FAINTEST * self.floor * (band[1] - band[0]) or self._is_image(start, stop, band):
            return None
        event = replace(
            heard,
            sample_start=segment.first_sample + start,
            sample_count=stop - start,
            power_db=round(10 * math.log10(power), 2),
            sample_rate=segment.rate,
            frequency=segment.frequency,
            rx_time=segment.time_at(segment.first_sample + start),
            snr_db=self.known_floor and round(10 * math.log10(power / (self.floor * (band[1] - band[0]))), 1),
            band=band,
        )
        return event, burst
