"""A region to a burst: its samples, its ends, its band and its power."""

from ..core._kernels import quiet_lead, weighted_power
from .bursts import Burst
from .comparison import inner
from .detector import Detections
from .extraction import Baseband, channel, clear_rows, extract, foreign_cells
from .narrow import look_closer
from .regions import Region
from .spectrogram import Spectrogram, occupied_band
from .thresholds import ESTABLISHED, FAINTEST, LEAKAGE, LINE_BINS, SKIPPED_SAMPLES, TURNS, WIDER
from .transform import Step

NARROW = 10  # bins; up to this, a signal is measured in finer ones
RESOLVED = 1.5  # bins
MARGIN = 2  # rows on either side of a box, in which its true ends may lie


def _ends(spectrogram: Spectrogram, step: Step, region: Region, baseband: Baseband, noise: float) -> tuple[int, int]:
    """The burst's first sample and the one after its last, found in its baseband. A cut stays where the box has it."""
    start, stop = region.start * spectrogram.row, min(region.stop * spectrogram.row, step.samples)
    signal, samples = region.power / spectrogram.bins, baseband.samples
    reach = round((2 * MARGIN + 1) * spectrogram.row * baseband.ratio)
    if region.length <= 2:  # a pulse may be far shorter than its rows, and so stronger
        signal = max(signal, weighted_power(samples) / 2 - noise)
    lead = 0
    if region.began or not region.start:
        lead = quiet_lead(samples[:reach], signal, noise, False)
        start = baseband.start + round(lead / baseband.ratio)
    if region.ended or step.is_last:
        tail = quiet_lead(samples[lead:][-reach:], signal, noise, True)
        stop = baseband.start + round((len(samples) - tail) / baseband.ratio)
    return start, min(stop, step.samples)


class Measurer:
    """Turns each step's regions into bursts. `slowest` is the lowest rate of a baseband, in S/s.

    On a crowded band the established signals are examined in turn. In between, a long piece is not even extracted,
    unless `every_baseband` is wanted.
    """

    def __init__(self, spectrogram: Spectrogram, slowest: float, every_baseband: bool) -> None:
        self._spectrogram, self._slowest, self._every_baseband = spectrogram, slowest, every_baseband
        self._latest: dict[int, Burst] = {}  # by track, of the signals that go on in a crowded band

    def bursts(self, step: Step, detections: Detections) -> list[Burst]:
        bursts = [burst for region in detections.regions if (burst := self._measure(step, detections, region))]
        self._latest = {burst.track: burst for burst in bursts if detections.is_crowded and not burst.ended}
        return bursts

    def _stand_in(self, step: Step, region: Region, width: float) -> Burst | None:
        """The last piece of an established signal, unless its turn has come or it has changed."""
        if region.age < ESTABLISHED or region.began or region.ended or step.is_last:
            return None
        last, turns = self._latest.get(region.track), min(2 + region.age // 2, TURNS)  # a new one's come sooner
        if not last or (region.age + region.track) % turns == 0 or width > WIDER * last.rough_width:
            return None
        # The spectrogram would not show a change in what is hardly wider than a bare carrier.
        is_resolved = (last.band[1] - last.band[0]) * self._spectrogram.bins > RESOLVED
        return last if is_resolved and not (last.pure or last.spur_like) else None

    def _measure(self, step: Step, detections: Detections, region: Region) -> Burst | None:
        """The burst of one region, or None if nothing is left of it in its own cells or samples."""
        spectrogram, size = self._spectrogram, self._spectrogram.bins
        first, last = max(region.start - MARGIN * region.began, 0), min(region.stop + MARGIN, step.rows.stop)
        rows, bins = range(first, last), channel(spectrogram, region, self._slowest)
        floor = detections.floor.during(region, bins)
        others = [
            box for box in detections.boxes if box.stop >= first and box.start <= last and box not in region.parts
        ]
        foreign = foreign_cells(region, rows, bins, others, size)

        # The band is looked for within half the box's width of it, in the cells that no other signal holds.
        reach = region.width // 2 + 3
        near = slice(max(region.low - reach - bins.start, 0), region.high + reach - bins.start)
        hidden = None if foreign is None else foreign[region.start - first :][: region.length, near]
        spectrum, profile = spectrogram.sums(region.rows, bins[near], hidden, floor[near])
        if not (total := float((excess := spectrum - floor[near]).sum())) > 0:
            return None
        low, high = ((bins[near].start + edge) / size - 0.5 for edge in occupied_band(excess))

        stand_in = self._stand_in(step, region, high - low)
        is_skipped = bool(stand_in) and (region.length + MARGIN) * spectrogram.row * len(bins) > SKIPPED_SAMPLES * size
        if is_skipped and not self._every_baseband:
            rows, foreign = rows[:1], None
        baseband = extract(spectrogram, rows, bins, foreign, floor).cut(0, step.samples)
        start, stop = _ends(spectrogram, step, region, baseband, float(floor.sum()) / size)
        if (stop - start) * baseband.ratio < 2:
            return None
        power = total / size * max(region.length * spectrogram.row / (stop - start), 1)
        box, own = spectrogram.edges(region.bins), floor[region.low - bins.start : region.high - bins.start]
        burst = Burst(start, stop, region.began, region.ended, *box, (low, high), power, None, baseband)
        burst.track, burst.rough_width = region.track, stand_in.rough_width if stand_in else high - low
        burst.is_examined, burst.is_skipped = not stand_in, is_skipped
        if (high - low) * size < (LINE_BINS if region.is_established else NARROW):
            if stand_in:
                burst.band = stand_in.band
            else:
                clear = region.rows if region.began else clear_rows(region, others, detections.floor)
                is_loudest = all(other.power < LEAKAGE * region.power for other in others)
                look_closer(burst, spectrogram, step, region, clear, own, is_loudest)

        burst.band = low, high = max(burst.band[0], -0.5), min(burst.band[1], 0.5)
        burst.noise = None if detections.floor.hidden else float(own.sum()) / len(own) * (high - low)
        if power < FAINTEST * (burst.noise or 0):  # then its pulses must stand clear, if it has any
            profile = profile.astype(float) - floor[near].sum()
            if inner(profile, profile) < 2 * FAINTEST * (burst.noise or 0) * size * total * region.length:
                return None
        return burst if high > low else None
