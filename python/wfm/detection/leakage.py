"""What a strong signal puts elsewhere in the band. Each kind is told by a measurement, never by level alone."""

import numpy as np

from ..core.fft import ifft
from .comparison import Envelopes, envelopes, inner
from .floor import Floor
from .regions import Region
from .spectrogram import Spectrogram
from .thresholds import DOMINANT, KEEPS_STEP, KEYED, LEAKAGE, LINE_BINS, PLATEAU, SIDEBAND, SPURIOUS, WIDEST_SHIFT


def _is_narrow(spectrogram: Spectrogram, region: Region) -> bool:
    return region.width < WIDEST_SHIFT * spectrogram.bins / spectrogram.rate


def _is_image(spectrogram: Spectrogram, source: Region, box: Region) -> bool:
    """I/Q imbalance gives X(-f) = k conj(X(f)), so an image is coherent with its mirror. Another signal is not."""
    mirror = range(spectrogram.bins - box.high + 1, spectrogram.bins - box.low + 1)
    if mirror.start >= source.high or mirror.stop <= source.low:
        return False
    rows = box.rows[: max(4096 // box.width, 2)]
    own, other = spectrogram.copied_frames(rows, box.bins), spectrogram.copied_frames(rows, mirror)[..., ::-1]
    shared = abs(complex(np.sum(own * other))) ** 2 / (inner(other, other) or 1)
    return shared > 0.3 * box.power * len(rows) * spectrogram.row_frames


def _clipping(spectrogram: Spectrogram, source: Region, rows: range) -> float:
    """The share of the power that clipping has put into harmonics.

    Clipping I and Q turns x into x - k conj(x)^3 + ..., which lowers the mean of its fourth power by 4k.
    """
    if source.power < DOMINANT * spectrogram.coarse.cut(rows).sum() / len(rows):
        return 0.0
    count, middle = max(8192 // spectrogram.row, 1), spectrogram.bins // 2
    whole = spectrogram.frames.cut(rows[max(len(rows) - count, 0) // 2 :][:count])
    frames = np.zeros((2, *whole.shape), np.complex64)  # the whole band, and the source alone
    frames[0], frames[1, ..., source.low : source.high] = whole, whole[..., source.low : source.high]
    frames[..., middle - 2 : middle + 3] = 0  # what is left of the DC
    squares = np.square(ifft(frames / (np.abs(whole).max() or 1), in_place=True)).reshape(2, -1)
    clipped, clean = (inner(part, part.conj()) / (inner(part, part) or 1) for part in squares)
    return max((clean - clipped) / 4, 0) ** 2


def _is_skirt(spectrogram: Spectrogram, source: Region, box: Region) -> bool:
    """Whether the box lies on the source's skirt, with no valley between them."""
    gap = source.gap(box)
    if gap <= 0 or (box.width <= LINE_BINS and 8 * gap < source.width and _is_narrow(spectrogram, source)):
        return True  # or it is a line in the source's flank
    between = spectrogram.spectrum(box.rows, range(min(source.high, box.high), max(source.low, box.low)))
    size = min(max(box.width // 4, 16 // box.length, 1), len(between))
    return bool(np.convolve(between, np.ones(size), "valid").min() / size > 0.3 * box.power / box.width)


def _is_sideband(spectrogram: Spectrogram, source: Region, box: Region, noise: float) -> bool:
    """Whether about as much power lies on the source's other side."""
    low = round(2 * source.centre - box.high + 1)
    if low < 1 or low + box.width >= spectrogram.bins:
        return False
    other = spectrogram.profile(box.rows, range(low - 1, low + box.width + 1)).mean() - noise
    return bool(box.power / 4 < other < 4 * box.power)


def _follows_keying(spectrogram: Spectrogram, source: Region, box: Region, is_click: bool) -> bool:
    """Whether the source is keyed, and the box rises and falls with it or comes in clicks."""
    rows = range(max(source.start + 1, box.start - 4), min(source.stop - 1, box.stop + 4))
    if len(rows) < 8 or not _is_narrow(spectrogram, source):  # cells keep step too
        return False
    by_row = Envelopes.of(np.sqrt(spectrogram.profile(rows, source.bins)), np.sqrt(spectrogram.profile(rows, box.bins)))
    in_clicks = is_click and by_row.second.scatter > KEYED
    if by_row.first.scatter > KEYED and (in_clicks or abs(by_row.correlation) > KEEPS_STEP):
        return True
    # Keying that is faster than the rows shows only in the samples.
    if len(source.shared_rows(box)) < 2:
        return False
    by_sample = envelopes(spectrogram, source, box)
    in_clicks = is_click and by_sample.second.scatter > 2
    return by_sample.first.scatter >= 2 * KEYED and (in_clicks or abs(by_sample.correlation) > KEEPS_STEP / 2)


def is_leakage(spectrogram: Spectrogram, floor: Floor, source: Region, box: Region) -> bool:
    shared = min(source.stop + 2, box.stop) - max(source.start - 2, box.start)
    if shared < 0.7 * box.length:
        return False
    if box.power * LEAKAGE > source.power:  # then only one of its own pulses or syllables, spread more widely
        brief = box.length <= 3 < source.length or (8 * box.length < source.length and box.power < source.power)
        return brief and source.gap(box) <= 1 and box.power < LEAKAGE * source.power
    spans_it = 3 * box.length > 2 * source.length
    timed = (source.began and box.began) or (source.ended and box.ended)  # or else being on together says nothing
    below = source.power / box.power
    # Keying a carrier spreads its power as the square of the distance, and nothing spreads it further.
    distance = max(source.centre - box.low, box.high - source.centre)
    is_click = box.power / box.width < source.power * max(source.width, 4) / distance**2
    noise = float(floor.during(box, box.bins).sum())
    return (
        (timed and spans_it and below > SPURIOUS)
        or (below > SIDEBAND and box.length <= 3)
        or ((spans_it or is_click) and _is_skirt(spectrogram, source, box))
        or (timed and spans_it and below > PLATEAU**2 and 4 * source.gap(box) < source.width)  # a first side lobe
        or _is_image(spectrogram, source, box)
        or 1 / below < 3 * _clipping(spectrogram, source, source.shared_rows(box) or box.rows)
        or (((timed and spans_it) or below > SIDEBAND) and _is_sideband(spectrogram, source, box, noise))
        or _follows_keying(spectrogram, source, box, is_click or box.power < 2 * noise)
    )
