"""Which cells of the spectrogram hold a signal, above a noise floor that it follows by itself."""

from collections import deque

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d

from ..core.types import Array

Run = tuple[int, int, int]

FLOOR_TILES = 32  # the floor is the lowest estimate among these
CELL, STEADY, WIDE, WIDEST = 5.0, 2.8, 2.1, 1.55  # times the floor: a cell, 5 rows, 15 bins, 52 bins
IMAGE = 1 / 50  # a cell this far below its mirror is an I/Q image
# A cell this far below the strongest within so many groups of four bins is that one's skirt.
SKIRTS = ((3, 1 / 150), (13, 1 / 1500))
DYNAMIC_RANGE = 3e-5
VALLEY = 0.07


def _in_fours(cells: Array, combine: np.ufunc) -> Array:
    pairs = combine(cells[:, ::2], cells[:, 1::2])
    return combine(pairs[:, ::2], pairs[:, 1::2])


def _edged(cells: Array, rows: int) -> Array:
    """With the first and last rows mirrored."""
    mirrored = np.arange(rows) % len(cells)
    return np.concatenate([cells[mirrored[::-1]], cells, cells[-1 - mirrored]])


def _sums(cells: Array, count: int, step: int) -> Array:
    """Of `count` rows, `step` apart. For so few, this beats scipy's filters severalfold."""
    length = len(cells) - (count - 1) * step
    total = cells[:length] + cells[step:][:length]
    for n in range(2, count):
        total += cells[n * step :][:length]
    return total


class Detector:
    def __init__(self) -> None:
        self._estimates: deque[float] = deque(maxlen=FLOOR_TILES)
        self.floor = 0.0

    def _follow(self, power: Array) -> None:
        """The quiet tenth of the band's middle, since a receiver's filter lowers the edges."""
        blocks = power.reshape(len(power), -1, 16).mean(axis=2)
        edge = blocks.shape[1] // 8
        heard = blocks[:, edge:-edge][blocks[:, edge:-edge] > 1e-30]
        if len(heard):
            self._estimates.append(1.15 * float(np.partition(heard, len(heard) // 10)[len(heard) // 10]))
        self.floor = min(self._estimates, default=1e-30)

    def detect(self, power: Array) -> Array:
        """True where (rows, bins) `power` is a signal's."""
        self._follow(power)
        capped = np.minimum(power, np.float32(1.2 * CELL * self.floor))  # or a strong cell would spread
        busy = power > CELL * self.floor
        busy |= _sums(_edged(capped, 2), 5, 1) > 5 * STEADY * self.floor
        busy |= 15 * WIDE * self.floor < _sums(_sums(_edged(capped.T, 7), 3, 1), 5, 3).T
        groups = _in_fours(capped, np.add)
        busy |= np.repeat(
            minimum_filter1d(uniform_filter1d(groups, 13, axis=1), 7, axis=1) > 4 * WIDEST * self.floor, 4, axis=1
        )
        if not busy.any():
            return busy
        peaks = _in_fours(power, np.maximum)
        # The rows beside count too, since a keyed carrier clicks into rows that it hardly enters.
        least = maximum_filter1d(peaks.max(axis=1), 3)[:, None] * np.float32(DYNAMIC_RANGE)
        for reach, ratio in SKIRTS:
            least = np.maximum(least, maximum_filter1d(peaks, reach, axis=1) * np.float32(ratio))
        least = np.maximum(least, maximum_filter1d(peaks, 3, axis=1)[:, ::-1] * np.float32(IMAGE))
        # A deep valley between two lobes of like height parts two signals, whose skirts meet there.
        sums = uniform_filter1d(_in_fours(power, np.add), 2, axis=1)
        left, right = (maximum_filter1d(sums, 13, axis=1, origin=side) for side in (6, -6))
        lower = np.minimum(left, right)
        least[(sums < VALLEY * lower) & (np.maximum(left, right) < 30 * lower)] = np.inf
        return busy & (power > np.repeat(least, 4, axis=1))


def runs(busy: Array) -> list[Run]:
    """Each stretch of busy bins as (row, low, high). A hole of up to a tenth of the narrower
    side, such as OFDM's empty carriers or a fade, does not end one."""
    edges = np.flatnonzero(np.diff(np.pad(busy, ((0, 0), (1, 1))).ravel()))
    rows, bins = np.divmod(edges, busy.shape[1] + 2)
    found: list[Run] = []
    for row, low, high in zip(rows[::2].tolist(), bins[::2].tolist(), bins[1::2].tolist(), strict=True):
        while found and found[-1][0] == row:
            _, last_low, last_high = found[-1]
            if low - last_high > 1 + min(high - low, last_high - last_low) // 10:
                break
            low = found.pop()[1]
        found.append((row, low, high))
    return found


def cover(found: list[Run], shape: tuple[int, ...], wide: float) -> Array:
    """The width of the runs wider than `wide`, spread to the rows and bins beside them.

    It has a row more at each end. A wide signal's edges break up into narrow runs, which this marks.
    """
    widths = np.zeros((shape[0] + 2, shape[1]), np.int16)
    for row, low, high in sorted((run for run in found if run[2] - run[1] > wide), key=lambda run: run[2] - run[1]):
        skirt = (high - low) // 5
        widths[row : row + 3, max(low - skirt, 0) : high + skirt] = high - low
    return widths
