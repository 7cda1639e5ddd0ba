"""Regions of the spectrogram that hold a signal, each given once, as soon as it has ended.

At each step the box search runs over all rows that are not settled. At the end of a block the floor
is taken anew, and signals that go on are cut, unless they began in its last step.
"""

import numpy as np

from ..core import _kernels
from ..core.types import Array
from .floor import NoiseFloor
from .grouping import group
from .regions import Region
from .spectrogram import Spectrogram
from .thresholds import LEAKAGE, PAUSE, PAUSE_CYCLES, WIDEST_PULSE

MARGIN = 2  # rows before a signal that are searched with it


class Detector:
    def __init__(self, spectrogram: Spectrogram) -> None:
        self._spectrogram, self.floor = spectrogram, NoiseFloor(spectrogram)
        rows_a_second = spectrogram.rate / spectrogram.row
        cycles, pulse = PAUSE_CYCLES / spectrogram.dof, WIDEST_PULSE * spectrogram.bins / spectrogram.rate
        self._gaps = (max(PAUSE[0] * rows_a_second, 1), max(PAUSE[1] * rows_a_second, 2), cycles, pulse)
        self.settled = 0  # no region is still to come that starts before this row
        self.boxes: list[Region] = []  # all that the last search found
        self.pending: list[Region] = []  # those of them that have not been given yet, or go on
        self._done: list[Region] = []
        self._first, self._gains = 0, np.zeros(0, np.float32)

    def noise(self, region: Region, bins: range) -> Array:
        """The floor of `bins` while a region of the last search is on."""
        gain = self._gains[(region.start + region.stop) // 2 - self._first]
        shape = self.floor.shape
        return gain * (
            shape[bins.start : bins.stop]
            if 0 <= bins.start < bins.stop <= len(shape)
            else shape.take(bins, mode="wrap")
        )

    def detect(self, last: bool = False) -> list[Region]:
        """After each step of the spectrogram. With `last`, the stream has ended."""
        spectrogram, now = self._spectrogram, self._spectrogram.rows
        final = last or now % spectrogram.block == 0
        if final:
            self.floor.update(range(max(now - spectrogram.block, 0), now))
        elif now < spectrogram.block:
            return []
        self.boxes = self._search(range(max(self.settled - MARGIN, 0), now), final, last)
        fresh = [box for box in self.boxes if box.fresh < box.stop]
        waiting = [] if final else self._waiting(fresh)
        known = [box for box in self.boxes if box.fresh >= box.stop]
        regions = group([box for box in fresh if box not in waiting], known, spectrogram, self.noise)
        if final and not last:
            waiting = [region for region in regions if not region.ended and region.start > now - spectrogram.step]
            regions = [region for region in regions if region not in waiting]
        for region in regions:
            region.start, region.began = region.fresh, region.began and region.fresh == region.start
        self.pending = waiting + [region for region in regions if not region.ended]
        # A box is found again from a step back, so that a cut signal keeps its shape and its leakage.
        self.settled = max(min([now - spectrogram.step, *(box.start for box in waiting)]), self.settled)
        done = [*self._done, *regions, *(part for region in regions + known for part in region.parts)]
        self._done = [region for region in done if region.stop > self.settled - MARGIN]
        return regions

    def _search(self, rows: range, final: bool, last: bool) -> list[Region]:
        spectrogram, first = self._spectrogram, rows.start
        self._first, self._gains = first, self.floor.gains(rows, final)
        found = _kernels.regions(
            spectrogram.power.cells, first, self._gains, self.floor.shape, spectrogram.dof, self._gaps
        )
        reach = len(rows) - (not last)  # the samples end at the last frame's centre
        boxes = []
        for start, stop, low, high, power, ended in found:
            if power > 0 and start < reach:
                # At the stream's two ends, the fades hide a few rows.
                ended = stop < reach - MARGIN if last else ended and stop < reach
                boxes.append(
                    box := Region(
                        first + start,
                        first + min(stop, reach),
                        low,
                        high,
                        power,
                        start > (0 if first else MARGIN + 1),
                        ended,
                    )
                )
                box.fresh = self._fresh_start(box)
        return boxes

    def _fresh_start(self, box: Region) -> int:
        """The first of its rows that have not been given before."""
        start = max(box.start, self.settled)
        for done in self._done:
            if done.start - self._gaps[1] <= start < done.stop and done.covers(box):
                start = done.stop + (done.ended and box.stop <= done.stop + MARGIN) * MARGIN
        return start

    def _waiting(self, boxes: list[Region]) -> list[Region]:
        """Those that have not ended, and those that may be a part or the leakage of one that has not."""
        on, slack = [box for box in boxes if not box.ended], self._gaps[1]
        return [
            box
            for box in boxes
            if any(
                other.start <= box.start + slack
                and (other.start >= box.start - slack or other.power > LEAKAGE * box.power or other.gap(box) < 0)
                for other in on
            )
        ]
