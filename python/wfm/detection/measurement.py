"""A region to a burst: its samples, its ends, its band and power, and whether it is a bare carrier."""

import numpy as np

from ..core._kernels import power_edges, quiet_lead
from ..core.types import Array
from .bursts import Burst
from .carriers import FineSpectra, carries_speech
from .comparison import inner
from .detector import Detections
from .extraction import Baseband, channel, clear_rows, extract, foreign_cells
from .regions import Region
from .spectrogram import Spectrogram
from .thresholds import (
    AUDIBLE,
    CARRIER_WIDTH,
    FAINT_LINE,
    FAINTEST,
    LEAKAGE,
    LINE_BINS,
    OCCUPIED,
    PLATEAU,
    SPUR_LEVEL,
    SPUR_WIDTH,
)
from .transform import Step

NARROW = 10  # bins; up to this, a signal is measured in finer ones
MARGIN = 2  # rows on either side of a box, in which its true ends may lie


def occupied_band(excess: Array) -> tuple[float, float]:
    """The edges, in bins from the first one's centre, of a spectrum without its noise.

    The band holds nine tenths of the power, and is then widened by a ninth: a flat spectrum's edges.
    """
    low, high = power_edges(excess, OCCUPIED)
    widening = (high - low) * (1 / OCCUPIED - 1) / 2
    return low - 0.5 - widening, high - 0.5 + widening


def _ends(spectrogram: Spectrogram, step: Step, region: Region, baseband: Baseband, noise: float) -> tuple[int, int]:
    """The box's ends to the baseband's sample, unless they are cuts."""
    start, stop = region.start * spectrogram.row, min(region.stop * spectrogram.row, step.samples)
    signal, samples = region.power / spectrogram.bins, baseband.samples
    reach = round((2 * MARGIN + 1) * spectrogram.row * baseband.ratio)
    if region.length <= 2:  # a pulse may be far shorter than its rows, and so stronger
        power = np.square(np.abs(samples), dtype=float)
        signal = max(signal, inner(power, power) / (float(power.sum()) or 1) / 2 - noise)
    lead = 0
    if region.began or not region.start:
        lead = quiet_lead(samples[:reach], signal, noise, False)
        start = baseband.start + round(lead / baseband.ratio)
    if region.ended or step.is_last:
        tail = quiet_lead(samples[lead:][-reach:], signal, noise, True)
        stop = baseband.start + round((len(samples) - tail) / baseband.ratio)
    return start, min(stop, step.samples)


def _look_closer(
    burst: Burst, spectrogram: Spectrogram, step: Step, region: Region, clear: range, floor: Array, is_loudest: bool
) -> None:
    """For a narrow signal: a finer band, and whether it is a bare carrier. `floor` is that of its box.

    Only the `clear` rows count, since a gain step or a strong burst's splatter would pass for modulation.
    A far stronger signal may even modulate it through the receiver's gain, unless it `is_loudest`.
    """
    baseband, row, rate = burst.baseband, spectrogram.row, spectrogram.rate * burst.baseband.ratio
    samples = baseband.cut(max(clear.start * row, burst.start), min(clear.stop * row, burst.stop)).samples
    if len(samples) < 32:
        return
    spare = burst.width / 2 + 3 / spectrogram.bins
    low, high = ((edge - baseband.centre) / baseband.ratio for edge in (burst.low - spare, burst.high + spare))
    fine = FineSpectra.of(samples, rate, low, high)
    burst.pure = fine.is_line(CARRIER_WIDTH / rate)
    if (spectrum := fine.line_spectrum(CARRIER_WIDTH / rate) if burst.pure else fine.excess.sum(axis=0)).sum() > 0:
        low, high = (
            baseband.centre + (fine.low + edge * fine.spacing) * baseband.ratio for edge in occupied_band(spectrum)
        )
        burst.band = low, high
    level = region.power / float(floor.mean())
    burst.at_dc = abs(region.centre - spectrogram.bins / 2) < 1
    if not burst.pure and (burst.at_dc or level < SPUR_LEVEL):
        too_faint = region.width <= LINE_BINS and level < FAINT_LINE * region.width
        burst.spur_like = too_faint or fine.is_line(SPUR_WIDTH / rate, lines=2)
    centre = (sum(burst.band) / 2 - baseband.centre) / baseband.ratio
    if (
        (burst.pure or burst.spur_like)
        and is_loudest
        and not burst.at_dc
        and level > AUDIBLE
        and carries_speech(samples, rate, centre)
    ):
        burst.pure = burst.spur_like = False
    if burst.pure or burst.spur_like:  # splatter may only have hidden it before its start, or after its stop
        sides = (
            range(max(region.start - 6, 0), region.start - 1),
            range(region.stop + 1, min(region.stop + 6, step.rows.stop)),
        )
        before, after = (
            len(rows) > 0 and bool(spectrogram.profile(rows, region.bins).mean() - floor.sum() < region.power / PLATEAU)
            for rows in sides
        )
        burst.began, burst.ended = region.began and before, region.ended and after


def measure(
    spectrogram: Spectrogram, step: Step, detections: Detections, region: Region, slowest: float
) -> Burst | None:
    """None if nothing is left of it in its own samples. `slowest` is the lowest rate of the baseband, in S/s."""
    rows = range(max(region.start - MARGIN * region.began, 0), min(region.stop + MARGIN, step.rows.stop))
    bins = channel(spectrogram, region, slowest)
    floor = detections.floor.during(region, bins)
    first, last = rows.start, rows.stop
    others = [box for box in detections.boxes if box.stop >= first and box.start <= last and box not in region.parts]
    foreign = foreign_cells(region, rows, bins, others, spectrogram.bins)
    baseband = extract(spectrogram, rows, bins, foreign, floor).cut(0, step.samples)
    start, stop = _ends(spectrogram, step, region, baseband, float(floor.sum()) / spectrogram.bins)

    # The band is looked for within half the box's width of it, in the cells that no other signal holds.
    reach = region.width // 2 + 3
    near = slice(max(region.low - reach - bins.start, 0), region.high + reach - bins.start)
    cells = spectrogram.power.cut(region.rows, bins[near])
    if foreign is not None:
        cells = np.where(foreign[region.start - rows.start :][: region.length, near], floor[near], cells)
    excess = np.add.reduce(cells, 0) / np.float32(region.length) - floor[near]
    if not (total := float(excess.sum())) > 0 or (stop - start) * baseband.ratio < 2:
        return None
    low, high = ((bins[near].start + edge) / spectrogram.bins - 0.5 for edge in occupied_band(excess))
    power = total / spectrogram.bins * max(region.length * spectrogram.row / (stop - start), 1)
    burst = Burst(
        start, stop, region.began, region.ended, *spectrogram.edges(region.bins), (low, high), power, None, baseband
    )
    own = floor[region.low - bins.start : region.high - bins.start]
    if (high - low) * spectrogram.bins < (LINE_BINS if region.is_established else NARROW):
        clear = region.rows if region.began else clear_rows(region, others, detections.floor)
        _look_closer(
            burst, spectrogram, step, region, clear, own, all(box.power < LEAKAGE * region.power for box in others)
        )
    burst.band = low, high = max(burst.band[0], -0.5), min(burst.band[1], 0.5)
    burst.noise = None if detections.floor.hidden else float(own.sum()) / len(own) * (high - low)
    if power < FAINTEST * (burst.noise or 0):  # then its pulses must stand clear, if it has any
        profile = cells.sum(axis=1, dtype=float) - floor[near].sum()
        if inner(profile, profile) / profile.sum() / spectrogram.bins < 2 * FAINTEST * (burst.noise or 0):
            return None
    return burst if high > low else None
