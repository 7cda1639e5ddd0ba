"""Which cells of the spectrogram hold a signal, above a noise floor that it follows by itself."""

from collections import deque

import numpy as np

from ..core import _kernels
from ..core.simd import simd_target
from ..core.types import Array

Run = tuple[int, int, int]  # a stretch of busy bins: row, low, high

FLOOR_TILES = 32  # the floor is the lowest estimate among these


class Detector:
    def __init__(self) -> None:
        self._estimates: deque[float] = deque(maxlen=FLOOR_TILES)
        self.floor = 0.0

    def _follow(self, power: Array) -> None:
        """The quiet tenth of the band's middle, since a receiver's filter lowers the edges."""
        blocks = np.einsum("rgb->rg", power.reshape(len(power), -1, 16)) / 16
        edge = blocks.shape[1] // 8
        heard = blocks[:, edge:-edge][blocks[:, edge:-edge] > 1e-30]
        if len(heard):
            self._estimates.append(1.15 * float(np.partition(heard, len(heard) // 10)[len(heard) // 10]))
        self.floor = min(self._estimates, default=1e-30)

    def detect(self, power: Array) -> Array:
        """True where (rows, bins) `power` is a signal's."""
        self._follow(power)
        return _kernels.detect(power, self.floor, simd_target())


def cover(found: list[Run], shape: tuple[int, ...], wide: float) -> Array:
    """The width of the runs wider than `wide`, spread to the rows and bins beside them.

    It has a row more at each end. A wide signal's edges break up into narrow runs, which this marks.
    """
    widths = np.zeros((shape[0] + 2, shape[1]), np.int16)
    for row, low, high in sorted((run for run in found if run[2] - run[1] > wide), key=lambda run: run[2] - run[1]):
        skirt = (high - low) // 5
        widths[row : row + 3, max(low - skirt, 0) : high + skirt] = high - low
    return widths
