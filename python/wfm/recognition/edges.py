"""Where within a window a signal begins and ends, to a sixteenth of the window."""

import numpy as np

from ..core.front_ends import SLICES
from ..core.types import Array

MEMORY = 16  # windows over which the quietest slice stands for the noise floor


class EdgeFinder:
    def __init__(self) -> None:
        self._quietest = np.full(MEMORY - 1, np.inf, np.float32)

    def find(self, slices: Array) -> tuple[Array, Array]:
        """Each window's first loud slice, and the one after its last.

        A window with nothing clearly above the floor counts whole: its signal is weak or steady.
        """
        columns = np.ascontiguousarray(slices.T)  # numpy is slow along short rows
        loudest = columns.max(axis=0)
        quietest = np.concatenate([self._quietest, np.where(loudest > 0, columns.min(axis=0), np.float32(1e30))])
        self._quietest = quietest[1 - MEMORY :]
        floor, reach = quietest, 1
        while reach < MEMORY:
            floor, reach = np.minimum(floor[reach:], floor[:-reach]), 2 * reach
        level = np.maximum(np.minimum(3 * floor, np.sqrt(floor) * np.sqrt(loudest)), 1e-5 * loudest)
        loud = slices >= np.where(loudest > 3 * floor, level, 0)[:, None]
        return loud.argmax(axis=1), SLICES - loud[:, ::-1].argmax(axis=1)
