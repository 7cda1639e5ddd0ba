"""Stretches of time, as their starts and their stops."""

import numpy as np

from .types import Array


def union(starts: Array, stops: Array, pause: float = 0.0) -> tuple[Array, Array]:
    """The `starts` are in order. Stretches that are at most `pause` apart become one."""
    if not len(starts):
        return starts, stops
    reach = np.maximum.accumulate(stops)
    breaks = np.flatnonzero(starts[1:] > reach[:-1] + pause)
    return starts[np.append(0, breaks + 1)], reach[np.append(breaks, -1)]


def total(starts: Array, stops: Array) -> float:
    first, last = union(starts, stops)
    return float((last - first).sum())
