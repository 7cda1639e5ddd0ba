"""From boxes to signals: the parts of one signal are joined, and what a strong one leaks is put with it."""

from collections.abc import Callable

import numpy as np
import scipy.fft

from ..core.types import Array
from .leakage import is_leakage
from .regions import Region
from .spectrogram import Spectrogram
from .thresholds import KEEPS_STEP, LIKE_POWER, TAKES_TURNS, WIDEST_SHIFT

Noise = Callable[[Region, range], Array]
COMPARED_CELLS = 1 << 12


def _envelopes(spectrogram: Spectrogram, rows: range, pair: tuple[Region, Region]) -> Array:
    """The power of each one's samples, at one rate. Where one lies inside the other, it is taken out of it."""
    size = 2 * scipy.fft.next_fast_len(max(pair[0].width, pair[1].width, 4) // 2 + 2, real=True)
    count = max(COMPARED_CELLS // size, 2)
    rows = rows[max(len(rows) - count, 0) // 2 :][:count]  # the middle, which is past any preamble
    narrow, wide = sorted(pair, key=lambda region: region.width)
    envelopes = []
    for region in pair:
        frames = np.zeros((len(rows), spectrogram.row_frames, size), np.complex64)
        frames[..., : region.width] = spectrogram.frames.cut(rows, region.bins)
        if region is wide:
            frames[..., max(narrow.low - wide.low, 0) : max(narrow.high - wide.low, 0)] = 0
        envelopes.append(np.abs(spectrogram.to_samples(frames, region.low + size // 2)))
    return np.square(envelopes, dtype=float)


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
    if 10 * gap < wide.width and aligned and ((strong.began and weak.began) or (strong.ended and weak.ended)):
        return True  # a pulse's carrier and its sidebands, or the two sides of a null
    if narrow.width > widest or len(shared) < 2:
        return False
    # The power of two tones that take turns is steadier in sum, and that of a comb's teeth less steady.
    envelopes = _envelopes(spectrogram, shared, (strong, weak))
    together = float(envelopes.sum(axis=0).var() / (envelopes.var(axis=1).sum() or 1))
    return together < TAKES_TURNS or (together > 1 + KEEPS_STEP and aligned and gap < 2 * wide.width)


def _join(region: Region, part: Region) -> None:
    energy = region.power * region.length + part.power * part.length
    if part.start < region.start:
        region.start, region.began = part.start, part.began
    if part.stop > region.stop:
        region.stop, region.ended = part.stop, part.ended
    region.low, region.high = min(region.low, part.low), max(region.high, part.high)
    region.power = energy / region.length


def group(boxes: list[Region], known: list[Region], spectrogram: Spectrogram, noise: Noise) -> list[Region]:
    """A region for each signal, with the boxes that it explains as its `parts`.

    The `known` boxes were given before, and may still explain leakage.
    """
    signals: list[Region] = []
    for box in sorted(boxes, key=lambda box: -box.power * min(box.length, 8)):
        near = sorted((one for one in signals if one.start <= box.stop and box.start <= one.stop), key=box.gap)
        region = Region(box.start, box.stop, box.low, box.high, box.power, box.began, box.ended, [box])
        # Only the nearest on either side are compared, so a full band costs no more for each signal.
        partners = [one for one in near[:2] if _same_signal(spectrogram, one, box)]
        sources = (one for one in near + known if is_leakage(spectrogram, noise, one, box))
        if not partners and (source := next(sources, None)):
            source.parts.append(box)
            continue
        for partner in partners:
            signals.remove(partner)
            _join(region, partner)
            region.parts += partner.parts
        signals.append(region)
    return signals
