"""Whether two parts of the spectrogram are one signal."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ..core.types import Array
from .spectra import Spectra
from .tracks import Track

VALLEY = 0.25  # bins busy this much less often than on both sides lie between two signals


def _powers(spectra: Spectra, tracks: Iterable[Track], rows: range) -> Array:
    """Each track's power in each frame."""
    return np.array([spectra.frame_powers(rows, range(track.low, track.high)) for track in tracks], float)


def _correlation(powers: Array) -> float:
    a, b = powers - powers.mean(axis=1, keepdims=True)
    return float(a @ b / (math.sqrt(a @ a) * math.sqrt(b @ b) or 1))


def two_tones(spectra: Spectra, first: Track, second: Track, widest: float) -> bool:
    """FSK's tones, within `widest` bins, take turns: one is loud when the other is quiet."""
    rows = range(max(first.start, second.start), min(first.stop, second.stop))
    shorter = min(first.stop - first.start, second.stop - second.start)
    if abs(first.low + first.high - second.low - second.high) / 2 > widest or len(rows) < max(0.6 * shorter, 1):
        return False
    powers = _powers(spectra, (first, second), rows)
    both = powers.sum(axis=0)
    return _correlation(powers[:, both >= 0.6 * np.median(both)]) < -0.45  # while it is on: they start and end together


def neighbours_in(spectra: Spectra, track: Track, widest: float) -> Iterator[Track]:
    """The track, or the signals side by side that a passing burst or a skirt had joined in it."""
    rows = range(track.start, track.stop)
    if len(rows) < 4 or track.width < 8:
        yield track
        return
    busy = spectra.busy.cut(rows, range(track.low, track.high))
    often = busy.sum(axis=0)
    sides = np.minimum(np.maximum.accumulate(often), np.maximum.accumulate(often[::-1])[::-1])
    depth = np.convolve((often + 0.25) / (sides + 0.25), np.ones(2) / 2, "valid")
    cut = int(np.argmin(depth)) + 1
    parts = []
    for low, high in ((0, cut), (cut, track.width)) if depth[cut - 1] < VALLEY else ():
        bins = low + np.flatnonzero(often[low:high] > VALLEY * sides[cut])
        heard = track.start + np.flatnonzero(busy[:, bins].any(axis=1))
        parts.append(
            replace(
                track,
                start=int(heard[0]),
                stop=int(heard[-1]) + 1,
                low=track.low + int(bins[0]),
                high=track.low + int(bins[-1]) + 1,
            )
        )
    if not parts or two_tones(spectra, parts[0], parts[1], widest) or _correlation(_powers(spectra, parts, rows)) > 0.4:
        yield track
    else:
        for part in parts:
            yield from neighbours_in(spectra, part, widest)
