"""The period at which transmissions come."""

import numpy as np

from ..core.types import Array

ON_TIME, MOSTLY = 0.06, 0.75  # the error of a start, as a share of the period; and the share that must be on time
MOST_MISSED = 4  # periods in an interval


def period(starts: Array, clocks: Array) -> float | None:
    """The time from one group of repeats to the next, if it is steady. Starts compare only on the same clock."""
    if len(starts) < 3 or len(intervals := np.sort(np.diff(starts)[np.diff(clocks) == 0])) < 2:
        return None
    # Most of the time passes in the intervals between groups. The longest may be an outage.
    spent = np.cumsum(intervals[: max(len(intervals) * 9 // 10, 2)])
    firsts = np.append(True, np.diff(starts) > intervals[np.searchsorted(spent, spent[-1] / 3)] / 4)
    firsts[1:] |= np.diff(clocks) != 0
    intervals = np.sort(np.diff(starts[firsts])[np.diff(clocks[firsts]) == 0])
    if len(intervals) < 2 or not (guess := intervals[len(intervals) // 4]) > 0:
        return None
    counts = np.rint(intervals / guess)
    on_time = (counts > 0) & (counts <= MOST_MISSED) & (np.abs(intervals / guess - counts) < ON_TIME)
    return float(intervals[on_time].sum() / counts[on_time].sum()) if on_time.mean() >= MOSTLY else None
