"""What a strong signal puts elsewhere in the band. Each kind is told by a measurement, never by level alone."""

import numpy as np
import scipy.fft

from ..core.types import Array
from .floor import Floor
from .regions import Region
from .spectrogram import Spectrogram
from .thresholds import KEEPS_STEP, KEYED, LEAKAGE, LINE_BINS, SIDEBAND, SPURIOUS, WIDEST_SHIFT


def correlation(pair: Array) -> float:
    a, b = pair - pair.mean(axis=1, keepdims=True, dtype=float)
    return float(a @ b / (np.sqrt(a @ a) * np.sqrt(b @ b) or 1))


def _is_narrow(spectrogram: Spectrogram, region: Region) -> bool:
    return region.width < WIDEST_SHIFT * spectrogram.bins / spectrogram.rate


def _is_image(spectrogram: Spectrogram, source: Region, box: Region) -> bool:
    """I/Q imbalance gives X(-f) = k conj(X(f)), so an image is coherent with its mirror. Another signal is not."""
    mirror = range(spectrogram.bins - box.high + 1, spectrogram.bins - box.low + 1)
    if mirror.start >= source.high or mirror.stop <= source.low:
        return False
    rows = box.rows[: max(4096 // box.width, 2)]
    own, other = spectrogram.frames.cut(rows, box.bins), spectrogram.frames.cut(rows, mirror)[..., ::-1]
    shared = abs(complex(np.sum(own * other))) ** 2 / float(np.vdot(other, other).real)
    return shared > 0.3 * box.power * len(rows) * spectrogram.row_frames


def _clipping(spectrogram: Spectrogram, rows: range) -> float:
    """The share of the power that clipping has put into harmonics.

    Clipping I and Q turns x into x + k conj(x)^3 + ..., and the mean of its fourth power from 0 to 4k.
    """
    count = max(8192 // spectrogram.row, 1)
    frames = np.array(spectrogram.frames.cut(rows[max(len(rows) - count, 0) // 2 :][:count]))
    frames[..., spectrogram.bins // 2 - 2 : spectrogram.bins // 2 + 3] = 0  # so has any DC that is left
    frames = scipy.fft.ifft(frames, overwrite_x=True)
    squares = np.square(frames / (np.abs(frames).max() or 1)).ravel()
    return abs(complex(squares @ squares) / (float(np.vdot(squares, squares).real) or 1) / 4) ** 2


def _is_skirt(spectrogram: Spectrogram, source: Region, box: Region) -> bool:
    """No valley lies between them."""
    gap = source.gap(box)
    if gap <= 0 or (box.width <= LINE_BINS and 8 * gap < source.width and _is_narrow(spectrogram, source)):
        return True  # or it is a line in the source's flank
    between = spectrogram.spectrum(box.rows, range(min(source.high, box.high), max(source.low, box.low)))
    size = min(max(box.width // 4, 16 // box.length, 1), len(between))
    return bool(np.convolve(between, np.ones(size), "valid").min() / size > 0.3 * box.power / box.width)


def _is_sideband(spectrogram: Spectrogram, source: Region, box: Region, noise: float) -> bool:
    """As much lies on the source's other side."""
    low = round(2 * source.centre - box.high + 1)
    if low < 1 or low + box.width >= spectrogram.bins:
        return False
    other = spectrogram.profile(box.rows, range(low - 1, low + box.width + 1)).mean() - noise
    return bool(box.power / 4 < other < 4 * box.power)


def _follows_keying(spectrogram: Spectrogram, source: Region, box: Region, is_click: bool) -> bool:
    """The source is keyed, and the box rises and falls with it, or comes in clicks."""
    rows = range(max(source.start + 1, box.start - 4), min(source.stop - 1, box.stop + 4))
    if len(rows) < 8 or not _is_narrow(spectrogram, source):  # cells keep step too
        return False
    powers = np.array([spectrogram.profile(rows, source.bins), spectrogram.profile(rows, box.bins)])
    keyed = powers.std(axis=1) > KEYED * powers.mean(axis=1)
    return bool(keyed[0]) and (abs(correlation(powers)) > KEEPS_STEP or (is_click and bool(keyed[1])))


def is_leakage(spectrogram: Spectrogram, floor: Floor, source: Region, box: Region) -> bool:
    shared = min(source.stop + 2, box.stop) - max(source.start - 2, box.start)
    if shared < 0.7 * box.length:
        return False
    if box.power * LEAKAGE > source.power:  # then only one of its own pulses, in a wider box than the rest
        return box.length <= 3 < source.length and source.gap(box) <= 1 and box.power < LEAKAGE * source.power
    spans_it = 3 * box.length > 2 * source.length
    timed = source.began or source.ended  # or else it says nothing that both are on together
    below = source.power / box.power
    # Keying a carrier spreads its power as the square of the distance, and nothing spreads it further.
    distance = max(source.centre - box.low, box.high - source.centre)
    is_click = box.power / box.width < source.power * max(source.width, 4) / distance**2
    noise = float(floor.during(box, box.bins).sum())
    return (
        (timed and spans_it and below > SPURIOUS)
        or (below > SIDEBAND and box.length <= 3)
        or ((spans_it or is_click) and _is_skirt(spectrogram, source, box))
        or _is_image(spectrogram, source, box)
        or 1 / below < 3 * _clipping(spectrogram, source.shared_rows(box) or box.rows)
        or (((timed and spans_it) or below > SIDEBAND) and _is_sideband(spectrogram, source, box, noise))
        or _follows_keying(spectrogram, source, box, is_click or box.power < 2 * noise)
    )
