"""Two boxes side by side, at the level of their samples."""

import numpy as np

from ..core.fft import fast_size
from ..core.types import Array
from .floor import runs
from .regions import Region
from .spectrogram import Spectrogram

COMPARED_CELLS, FEWEST_ROWS = 1 << 12, 12
BOTH_ON, BURST_ROWS = 0.1, 4  # of a box's mean power; and the fewest rows in which two tones can take turns


def inner(a: Array, b: Array) -> float:
    """The real part of the inner product. BLAS would wake threads for it, which then spin on every core."""
    return float(np.einsum("i,i", *(np.ravel(part).view(part.real.dtype) for part in (a, b))))


def correlation(pair: Array) -> float:
    a, b = pair - pair.mean(axis=1, keepdims=True, dtype=float)
    return inner(a, b) / (inner(a, a) ** 0.5 * inner(b, b) ** 0.5 or 1)


def envelopes(spectrogram: Spectrogram, first: Region, second: Region, one_burst: bool = False) -> Array:
    """The power of each sample of the narrower, of the wider and of their sum, in a stretch where both are on.

    Where they overlap, the bins are the narrower one's. With `one_burst`, the stretch has no pause of both.
    """
    narrow, wide = sorted((first, second), key=lambda region: region.width)
    rows, bins = first.shared_rows(second), range(min(first.low, second.low), max(first.high, second.high))
    size = 2 * fast_size(len(bins) // 2 + 4, real=True)
    count = max(COMPARED_CELLS // size, FEWEST_ROWS)
    if one_burst or len(rows) > count:
        weakest = np.minimum(*(spectrogram.profile(rows, one.bins) / one.power for one in (narrow, wide)))
    if one_burst and len(burst := max(runs(weakest > BOTH_ON), key=len, default=range(0))) >= BURST_ROWS:
        rows, weakest = rows[burst.start : burst.stop], weakest[burst.start : burst.stop]
    if len(rows) > count:
        total = np.cumsum(np.minimum(weakest, 1))
        rows = rows[int((total[count:] - total[:-count]).argmax()) + 1 :][:count]
    frames = np.zeros((2, len(rows), spectrogram.row_frames, size), np.complex64)
    for part, region in zip(frames, (narrow, wide), strict=True):
        part[..., region.low - bins.start : region.high - bins.start] = spectrogram.frames.cut(rows, region.bins)
    frames[1, ..., narrow.low - bins.start : narrow.high - bins.start] = 0
    a, b = (spectrogram.to_samples(part, bins.start + size // 2) for part in frames)
    return np.square(np.abs([a, b, a + b]), dtype=float)
