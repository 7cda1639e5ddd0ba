"""From boxes to signals: the parts of one signal are joined, and what a strong one leaks is put with it."""

import numpy as np
import scipy.fft

from ..core.types import Array
from .floor import Floor
from .leakage import correlation, is_leakage
from .regions import Region
from .spectrogram import Spectrogram
from .thresholds import KEEPS_STEP, LIKE_POWER, PAUSE_CYCLES, PLATEAU, STEADIER, WIDEST_SHIFT

COMPARED_CELLS = 1 << 12


def _samples(spectrogram: Spectrogram, rows: range, narrow: Region, wide: Region) -> tuple[Array, Array]:
    """Each one's samples, at one rate and centre. Where they overlap, the bins are the narrow one's."""
    bins = range(min(narrow.low, wide.low), max(narrow.high, wide.high))
    size = 2 * scipy.fft.next_fast_len(len(bins) // 2 + 4, real=True)
    count = max(COMPARED_CELLS // size, 8)
    rows = rows[max(len(rows) - count, 0) // 2 :][:count]  # the middle, which is past any preamble
    frames = np.zeros((2, len(rows), spectrogram.row_frames, size), np.complex64)
    for part, region in zip(frames, (narrow, wide), strict=True):
        part[..., region.low - bins.start : region.high - bins.start] = spectrogram.frames.cut(rows, region.bins)
    frames[1, ..., narrow.low - bins.start : narrow.high - bins.start] = 0
    first, second = (spectrogram.to_samples(part, bins.start + size // 2).astype(complex) for part in frames)
    return first, second


def _same_signal(spectrogram: Spectrogram, strong: Region, weak: Region) -> bool:
    gap, shared = strong.gap(weak), strong.shared_rows(weak)
    widest = WIDEST_SHIFT * spectrogram.bins / spectrogram.rate
    if not 1 / LIKE_POWER < weak.power / strong.power < LIKE_POWER or shared.stop < shared.start - 1 or gap > widest:
        return False
    narrow, wide = sorted((strong, weak), key=lambda region: region.width)
    if 2 * len(shared) < min(strong.length, weak.length):
        # One hands over to the other, as a bare carrier to its data: the band changes and the power does not.
        return gap < wide.width and 1 / 2 < weak.power / strong.power < 2
    aligned = abs(strong.start - weak.start) + abs(strong.stop - weak.stop) <= 2 + len(shared) // 4
    close = gap < max(wide.width / 10, min(PAUSE_CYCLES / spectrogram.dof / max(len(shared), 1) / 2, wide.width))
    if close and aligned and ((strong.began and weak.began) or (strong.ended and weak.ended)):
        return True  # a pulse's carrier and its sidebands, or the two sides of a null
    if wide is weak and len(shared) >= weak.length - 2 and 6 * abs(strong.centre - weak.centre) < weak.width < widest:
        return weak.power < strong.power  # a voice's sidebands around its carrier
    if wide.width + gap > 2 * widest or len(shared) < 2 or not (aligned or weak.power / strong.power > 1 / PLATEAU):
        return False
    first, second = _samples(spectrogram, shared, narrow, wide)
    powers = np.abs([first, second, first + second]) ** 2
    (mean_a, mean_b, _), (var_a, var_b, var_sum) = powers.mean(axis=1), powers.var(axis=1)
    # Two parts of an FSK have a steadier envelope in sum than two signals would. A comb's teeth rise and fall together.
    if var_sum < STEADIER * (var_a + var_b + 2 * mean_a * mean_b):
        return True
    return aligned and gap < 2 * wide.width and correlation(powers[:2]) > KEEPS_STEP


def _join(region: Region, part: Region) -> None:
    energy = region.power * region.length + part.power * part.length
    if part.start < region.start:
        region.start, region.began = part.start, part.began
    if part.stop > region.stop:
        region.stop, region.ended = part.stop, part.ended
    region.low, region.high = min(region.low, part.low), max(region.high, part.high)
    region.power, region.fresh = energy / region.length, min(region.fresh, part.fresh)


def group(boxes: list[Region], known: list[Region], spectrogram: Spectrogram, floor: Floor) -> list[Region]:
    """A region for each signal, with the boxes that it explains as its `parts`.

    The `known` boxes were given before, and may still explain leakage.
    """
    signals: list[Region] = []
    for box in sorted(boxes, key=lambda box: -box.power * min(box.length, 8)):
        near = sorted((one for one in signals if one.start <= box.stop + 1 and box.start <= one.stop + 1), key=box.gap)
        region = Region(box.start, box.stop, box.low, box.high, box.power, box.began, box.ended, box.fresh, [box])
        # Only the nearest on either side are compared, so a full band costs no more for each signal.
        partners = [one for one in near[:2] if _same_signal(spectrogram, one, box)]
        earlier = [one for one in known if one.start <= box.stop + 1 and box.start <= one.stop + 1]
        sources = (one for one in near + earlier if is_leakage(spectrogram, floor, one, box))
        if not partners and (source := next(sources, None)):
            source.parts.append(box)
            continue
        for partner in partners:
            signals.remove(partner)
            _join(region, partner)
            region.parts += partner.parts
        signals.append(region)
    return signals
