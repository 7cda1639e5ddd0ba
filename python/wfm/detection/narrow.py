"""A closer look at a narrow burst: a finer band, and whether it is a bare carrier."""

from ..core.types import Array
from .bursts import Burst
from .carriers import FineSpectra, carries_speech
from .regions import Region
from .spectrogram import Spectrogram, occupied_band
from .thresholds import AUDIBLE, CARRIER_WIDTH, FAINT_LINE, LINE_BINS, PLATEAU, SPUR_LEVEL, SPUR_WIDTH
from .transform import Step


def look_closer(
    burst: Burst, spectrogram: Spectrogram, step: Step, region: Region, clear: range, floor: Array, is_loudest: bool
) -> None:
    """Sets the burst's band from a fine spectrum, and marks it if it is a bare carrier. `floor` is that of its box.

    Only the `clear` rows count, since a gain step or a strong burst's splatter would pass for modulation. A far
    stronger signal may even modulate it through the receiver's gain, unless it `is_loudest`.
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
