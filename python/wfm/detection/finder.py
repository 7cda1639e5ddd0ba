"""A band's samples in, each signal's bursts out: detected, extracted and measured."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..core.threads import ahead
from ..core.types import Array
from .detector import Detector
from .extraction import Baseband, channel, clear_rows, extract, foreign_cells
from .measurement import fine_spectra, is_carrier, occupied_band, quiet_lead
from .regions import Region
from .spectrogram import LEAD, Spectrogram
from .thresholds import CARRIER_WIDTH, GAIN_DRIFT, LINE_BINS, PLATEAU, SLOWEST_RATE, SPUR_LEVEL, SPUR_WIDTH
from .transform import Step, Transform

NARROW = 12  # bins; up to this, the band is measured in finer ones


@dataclass(slots=True)
class Burst:
    """One signal's burst, or its piece of a block."""

    start: int  # in the stream's samples
    stop: int
    began: bool  # its start was seen: it is neither the stream's, nor a cut
    ended: bool
    box: tuple[float, float]  # the bins in which it was detected, in cycles a sample
    band: tuple[float, float]  # those that it occupies
    power: float
    noise: float | None  # in its band; None while a signal hides the floor
    baseband: Baseband  # with a little more at both ends
    pure: bool = False  # a bare carrier
    spur_like: bool = False  # a steady, faint line that may wander
    at_dc: bool = False

    @property
    def length(self) -> int:
        return self.stop - self.start

    @property
    def samples(self) -> Array:
        return self.baseband.cut(self.start, self.stop).samples


@dataclass(frozen=True, slots=True)
class Expected:
    """Where bursts may still come from."""

    now: int  # the first sample that has not been searched
    pending: list[tuple[int, float, float]]  # the start and the box of each signal that is known to be coming

    def next_start(self, box: tuple[float, float]) -> int:
        """The earliest start of a burst still to come in these frequencies. A far narrower one is another signal."""
        low, high = box
        starts = (start for start, a, b in self.pending if min(b, high) - max(a, low) > (high - low) / 16)
        return min(starts, default=self.now)


class Finder:
    """`slowest` is the lowest rate of a baseband, in S/s, and `longest` the longest piece, in seconds."""

    def __init__(self, rate: float, slowest: float = SLOWEST_RATE, longest: float | None = None) -> None:
        self.spectrogram, self._slowest = Spectrogram(rate, longest), slowest
        self._transform, self.detector = Transform(self.spectrogram), Detector(self.spectrogram)
        self._offset_until = 0  # the sample up to which the DC offset has been given

    @property
    def samples(self) -> int:
        """All that were fed."""
        return self._transform.samples

    def feed(self, samples: Array) -> Iterator[tuple[list[Burst], Expected]]:
        """The bursts of each step that these samples complete."""
        steps, spectrogram = self._transform.push(samples), self.spectrogram
        large = len(samples) > max(spectrogram.step * spectrogram.row, 1 << 17)
        for step in ahead(steps, LEAD) if large else steps:
            bursts = self._find(step)
            pending = [(region.start * spectrogram.row, *self._box(region)) for region in self.detector.pending]
            pending.append((self._offset_until, *self._box(self._dc())))
            yield bursts, Expected((spectrogram.rows - 2) * spectrogram.row, pending)

    def finish(self) -> list[Burst]:
        return self._find(self._transform.finish(), last=True) if self.samples else []

    def _find(self, step: Step, last: bool = False) -> list[Burst]:
        spectrogram = self.spectrogram
        spectrogram.rows, spectrogram.samples = step.rows.stop, step.samples
        bursts = [burst for region in self.detector.detect(last) if (burst := self._measure(region, last))]
        if last or spectrogram.rows % spectrogram.block == 0:
            bursts += self._offset(step)
        return bursts

    def _box(self, region: Region) -> tuple[float, float]:
        return (region.low - 0.5) / self.spectrogram.bins - 0.5, (region.high - 0.5) / self.spectrogram.bins - 0.5

    def _dc(self) -> Region:
        return Region(0, 0, self.spectrogram.bins // 2, self.spectrogram.bins // 2 + 1)

    def _offset(self, step: Step) -> list[Burst]:
        """The DC that the transform took away is a carrier too, if it would have shown."""
        start, self._offset_until, bins = self._offset_until, step.samples, self.spectrogram.bins
        box, noise = self._box(self._dc()), float(self.detector.floor.shape[bins // 2]) / bins
        if step.offset < PLATEAU * noise or start == step.samples:
            return []
        constant = np.full(-(-(step.samples - start) // bins), step.offset**0.5, np.complex64)
        baseband = Baseband(constant, start, 1 / bins, 0.0)
        return [Burst(start, step.samples, False, False, box, box, step.offset, noise, baseband, pure=True, at_dc=True)]

    def _measure(self, region: Region, is_last: bool) -> Burst | None:
        spectrogram, detector = self.spectrogram, self.detector
        rows = range(max(region.start - 2 * region.began, 0), min(region.stop + 2, spectrogram.rows))
        bins = channel(spectrogram, region, self._slowest)
        floor = detector.noise(region, bins)
        others = [box for box in detector.boxes if box not in region.parts]
        foreign = foreign_cells(region, rows, bins, others, spectrogram.bins)
        baseband = extract(spectrogram, rows, bins, foreign, floor)
        start, stop = self._ends(region, baseband, float(floor.sum()) / spectrogram.bins, is_last)
        on = baseband.cut(start, stop).samples
        if len(on) < 2:
            return None

        # The band is looked for within half the box's width of it, in the cells that no other signal holds.
        reach = region.width // 2 + 3
        first, last = max(region.low - reach - bins.start, 0), min(region.high + reach - bins.start, len(bins))
        cells = spectrogram.power.cut(region.rows, bins[first:last])
        if foreign is not None:
            cells = np.where(
                foreign[region.start - rows.start :][: region.length, first:last], floor[first:last], cells
            )
        excess = np.add.reduce(cells, 0) / np.float32(region.length) - floor[first:last]
        if not (total := float(excess.sum())) > 0:
            return None
        power = total / spectrogram.bins * max(region.length * spectrogram.row / (stop - start), 1)
        low, high = (edge + first for edge in occupied_band(excess))
        noise = float(floor[region.low - bins.start : region.high - bins.start].mean())
        pure = spur_like = at_dc = False
        if region.width < NARROW and len(on) >= 32:
            rate = spectrogram.rate * baseband.ratio
            spectra = fine_spectra(on, rate)
            scale = spectra.shape[1] / len(bins)
            own = slice(round(max(first - 0.5, 0) * scale), round((last - 0.5) * scale))
            fine = spectra[:, own].mean(axis=0) - noise * baseband.ratio
            if fine.sum() > 0:
                low, high = ((edge + own.start) / scale for edge in occupied_band(fine))
            at_dc = abs(region.centre - spectrogram.bins / 2) < 1
            if not region.began and (clear := clear_rows(region, others)) != region.rows:
                # A strong burst's splatter would pass for modulation.
                spectra = fine_spectra(
                    baseband.cut(clear.start * spectrogram.row, clear.stop * spectrogram.row).samples, rate
                )
                own = slice(*(round(edge * spectra.shape[1] / len(bins) / scale) for edge in (own.start, own.stop)))
            pure = is_carrier(spectra, 2 + int(CARRIER_WIDTH * spectra.shape[1] / rate / 2), own)
            if not pure and (at_dc or region.power < SPUR_LEVEL * noise):
                too_faint = region.width <= LINE_BINS and region.power < GAIN_DRIFT * noise * region.width
                spur_like = too_faint or is_carrier(spectra, 2 + int(SPUR_WIDTH * spectra.shape[1] / rate / 2), own)
        low, high = (min(max((bins.start + edge) / spectrogram.bins - 0.5, -0.5), 0.5) for edge in (low, high))
        if not high > low:
            return None
        in_band = None if detector.floor.hidden else noise * (high - low)
        began, ended = self._seen(region) if pure or spur_like else (region.began, region.ended)
        return Burst(
            start, stop, began, ended, self._box(region), (low, high), power, in_band, baseband,
            pure, spur_like, at_dc,
        )  # fmt: skip

    def _seen(self, region: Region) -> tuple[bool, bool]:
        """Whether a line is absent before its start, and after its stop. A strong signal's splatter may only hide it."""
        spectrogram, floor = self.spectrogram, float(self.detector.noise(region, region.bins).sum())
        sides = (
            range(max(region.start - 6, 0), region.start - 1),
            range(region.stop + 1, min(region.stop + 6, spectrogram.rows)),
        )
        before, after = (
            len(rows) > 0 and spectrogram.profile(rows, region.bins).mean() - floor < region.power / PLATEAU
            for rows in sides
        )
        return region.began and before, region.ended and after

    def _ends(self, region: Region, baseband: Baseband, noise: float, is_last: bool) -> tuple[int, int]:
        """The box's ends to the baseband's sample, where they were seen."""
        spectrogram = self.spectrogram
        start, stop = region.start * spectrogram.row, min(region.stop * spectrogram.row, spectrogram.samples)
        signal, samples = region.power / spectrogram.bins, baseband.samples
        reach = round(5 * spectrogram.row * baseband.ratio)
        if region.length <= 2:  # a pulse may be far shorter than its rows, and so stronger
            power = samples.real**2 + samples.imag**2
            signal = max(signal, float(power @ power / power.sum()) / 2 - noise)
        lead = 0
        if region.began or not region.start:
            lead = quiet_lead(samples[:reach], signal, noise)
            start = baseband.start + round(lead / baseband.ratio)
        if region.ended or is_last:
            tail = quiet_lead(samples[lead:][::-1][:reach], signal, noise)
            stop = baseband.start + round((len(samples) - tail) / baseband.ratio)
        return start, stop
