"""A region of the spectrogram as samples of its own, at baseband."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..core.fft import fast_size, fft, ifft
from ..core.series import runs, shifted
from ..core.types import Array
from .floor import Floor
from .regions import Region
from .spectrogram import Spectrogram, fill_with_noise
from .thresholds import DRIFT, LEAKAGE, MOST_BINS, OVERSAMPLING

FEWEST_BINS = 16


class Baseband(NamedTuple):
    samples: Array
    start: int  # in the stream's samples
    ratio: float  # of its rate to the stream's
    centre: float  # cycles a sample of the stream

    def cut(self, start: int, stop: int) -> "Baseband":
        """The part between two of the stream's samples."""
        samples, origin, ratio, centre = self
        first, last = max(round((start - origin) * ratio), 0), max(round((stop - origin) * ratio), 0)
        return Baseband(samples[first:last], origin + round(first / ratio), ratio, centre)

    def retuned(self, ratio: float, centre: float) -> "Baseband":
        """The same signal at a rate that is no lower, and around another centre.

        The phase still counts from the stream's start.
        """
        samples = self.samples
        if ratio != self.ratio:
            up, down = Fraction(ratio / self.ratio).limit_denominator(MOST_BINS).as_integer_ratio()
            periods = fast_size(len(samples) // down + 2)
            halves = np.array_split(fft(samples, periods * down, mean=True), 2)
            spectrum = np.concatenate([halves[0], np.zeros(periods * (up - down), np.complex64), halves[1]])
            samples = ifft(spectrum)[: -(-len(samples) * up // down)]
        shift = self.centre - centre
        return Baseband(shifted(samples, shift / ratio, shift * self.start), self.start, ratio, centre)


def channel(spectrogram: Spectrogram, region: Region, slowest: float) -> range:
    """The region's bins, with enough around them to look like a capture tuned to it, at `slowest` S/s or more."""
    wanted = max(OVERSAMPLING * region.width, slowest * spectrogram.bins / spectrogram.rate, FEWEST_BINS)
    half = fast_size(math.ceil(wanted / 2), real=True)
    if 2 * half >= spectrogram.bins:
        return range(spectrogram.bins)
    middle = (region.low + region.high) // 2
    return range(middle - half, middle + half)


def foreign_cells(region: Region, rows: range, bins: range, others: Iterable[Region], total: int) -> Array | None:
    """Which of these (rows, bins) other signals hold, or lie past the `total` of the band, if any do.

    A neighbour reaches halfway to the region.
    """
    cells = None
    if bins.start < 0 or bins.stop > total:
        cells = np.ones((len(rows), len(bins)), bool)
        cells[:, max(-bins.start, 0) : total - bins.start] = False
    for other in others:
        if other.high < bins.start or other.low > bins.stop:
            continue
        if other.gap(region) >= 0:
            spare = other.gap(region) // 2
            low, high = (other.low - spare, bins.stop) if other.low > region.low else (bins.start, other.high + spare)
        elif -2 * other.gap(region) > region.width and other.power * region.width > 2 * region.power * other.width:
            low, high = bins.start, bins.stop  # it occludes the region
        elif 4 * other.width < region.width and other.power > region.power:
            low, high = other.low - other.width, other.high + other.width  # a narrow signal that stands on it
        else:
            continue
        if cells is None:
            cells = np.zeros((len(rows), len(bins)), bool)
        first, last = max(other.start - 1 - rows.start, 0), other.stop + 1 - rows.start
        cells[first:last, max(low - bins.start, 0) : max(high - bins.start, 0)] = True
    return cells


def clear_rows(region: Region, others: Iterable[Region], floor: Floor) -> range:
    """The region's longest stretch of rows at one gain and with no far stronger signal on.

    If that is brief, all of its rows.
    """
    gains = np.log(floor.gains[region.start - floor.first :][: region.length])
    clear = np.abs(gains - np.sort(gains)[len(gains) // 2]) < math.log(DRIFT)
    for other in others:
        if other.power > LEAKAGE * region.power and other.stop + 2 > region.start:
            clear[max(other.start - 2 - region.start, 0) : other.stop + 2 - region.start] = False
    longest = max(runs(clear), key=len, default=range(0))
    return region.rows[longest.start : longest.stop] if len(longest) > max(region.length / 8, 8) else region.rows


def extract(spectrogram: Spectrogram, rows: range, bins: range, foreign: Array | None, floor: Array) -> Baseband:
    """These rows and bins as samples.

    The `foreign` cells give way to noise at the `floor`, since a model expects noise and not a hole.
    """
    frames = spectrogram.copied_frames(rows, bins)
    if foreign is not None:
        fill_with_noise(frames, foreign, floor)
    middle, start, ratio = (bins.start + bins.stop) // 2, rows.start * spectrogram.row, len(bins) / spectrogram.bins
    return Baseband(spectrogram.to_samples(frames, middle), start, ratio, middle / spectrogram.bins - 0.5)
