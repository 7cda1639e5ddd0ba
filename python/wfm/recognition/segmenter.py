"""Which windows belong to one signal. This sees only windows that hold something."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.types import Array

CONTRADICTS = 0.02  # a window that gives the signal's family less than this speaks against it
PATIENCE, AGREES = 3, 0.5  # this many of them begin another signal, unless one between gives it this much
CARRIED = 16  # windows of a continuous signal that also count toward its next update
LONGEST = 1 << 14  # windows in one group


@dataclass
class Group:
    """Windows `first` to `last` (exclusive), counted among the active ones; `start` to `stop` in samples."""

    first: int
    last: int
    start: int
    stop: int
    carried: int = 0  # earlier windows whose embeddings count too
    label: int | None = None  # what a window was sure of
    hangover: float = 0
    report_interval: float = 0
    before: int = 0  # samples of its signal in earlier updates
    ongoing: bool = False  # it was cut for an update


class Segmenter:
    """For each label, `hangovers` and `report_intervals` are in samples, and `parents` are indices."""

    def __init__(self, hangovers: Sequence[float], report_intervals: Sequence[float], parents: Sequence[int]) -> None:
        self._hangovers, self._report_intervals, self._parents = hangovers, report_intervals, parents
        self._count = 0
        self.open: Group | None = None
        self._rival: Group | None = None  # the windows at the end of `open` that contradict it
        self._stop_before_rival = self._against = 0

    def feed(self, starts: Array, stops: Array, bests: Array, is_sure: Array, likelihoods: Array) -> list[Group]:
        """Take windows, and return the groups that they close.

        Each has its signal's start and stop; its best label; and whether it is sure of that
        label's family. `likelihoods` is each label's probability with its kinds', as (labels, windows).
        """
        closed, group, first = [], self.open, self._count
        differs = (bests[1:] != bests[:-1]) | (starts[1:] - stops[:-1] > np.take(self._hangovers, bests[1:]))
        run_ends, row = [*(np.flatnonzero(differs) + 1).tolist(), len(bests)], 0
        times, ends, labels, sures = (column.tolist() for column in (starts, stops, bests, is_sure))
        while row < len(times):
            index, start, stop, best, sure = first + row, times[row], ends[row], labels[row], sures[row]
            against, agrees = False, True
            if group is not None:
                if group.label is not None and group.label != best:
                    likelihood = likelihoods[self._parents[group.label], row]
                    against, agrees = sure and likelihood < CONTRADICTS, likelihood > AGREES
                pause = start - group.stop
                if pause > group.hangover or (sure and pause > self._hangovers[best]):
                    closed.append(group)
                    group = None
                elif start - group.start >= group.report_interval or index - group.first >= LONGEST:
                    group.ongoing = True
                    closed.append(group)
                    carried = min(CARRIED, index - group.first)
                    kept = (
                        carried,
                        group.label,
                        group.hangover,
                        group.report_interval,
                        group.before + group.stop - group.start,
                    )
                    group = Group(index, index, group.stop, stop, *kept)
                    self._rival = None
            if group is None:
                group = Group(index, index, start, stop, report_interval=self._report_intervals[best])
                against, agrees = False, True
            self._against = self._against + against if self._rival else 1
            if agrees or (self._rival and index - self._rival.first > CARRIED):
                self._rival = None
            elif self._rival is None:
                self._rival, self._stop_before_rival = Group(index, index, start, stop) if against else None, group.stop
            elif self._against >= PATIENCE:
                group.last, group.stop = self._rival.first, self._stop_before_rival
                if group.last == group.first + 1 and group.stop == self._rival.start and not group.carried:
                    self._rival.first, self._rival.start = group.first, group.start  # an onset may look like anything
                elif group.last > group.first:
                    closed.append(group)
                group, self._rival = self._rival, None
            group.last, group.stop = index + 1, stop
            if group.label is None:
                if sure:
                    group.label, group.hangover, group.report_interval = (
                        best,
                        self._hangovers[best],
                        self._report_intervals[best],
                    )
                else:
                    group.hangover = max(group.hangover, self._hangovers[best])
            row += 1
            # The like windows that follow only lengthen it.
            if group.label == best and not self._rival and (last := run_ends[bisect_left(run_ends, row)]) > row + 2:
                last = min(last, group.first - first + LONGEST)
                row = max(bisect_left(times, group.start + group.report_interval, row, max(last, row)), row)
                group.last, group.stop = first + row, ends[row - 1]
        self.open, self._count = group, first + likelihoods.shape[1]
        return closed

    @property
    def next_start(self) -> int | None:
        """The earliest sample at which a group may begin that follows the open one."""
        return None if self.open is None else self._stop_before_rival if self._rival else self.open.stop

    def wait(self, position: float) -> list[Group]:
        """No further window holds a signal up to `position`. Returns the group that this closes, if any."""
        group = self.open
        if group is None or position - group.stop <= group.hangover:
            return []
        self.open = None
        return [group]
