"""Regions of the spectrogram that hold a signal, each given once, as soon as it has ended.

At each step the box search runs over the latest rows, and further back if a long signal has ended.
At the end of a block the floor is taken anew, and signals that go on are cut, unless they began in
its last step. A crowded band is searched only then.
"""

from dataclasses import dataclass
from itertools import count

from ..core import _kernels
from .floor import Floor, FloorEstimator
from .grouping import group
from .regions import Region
from .spectrogram import Spectrogram
from .thresholds import (
    CLEARLY_ON,
    CROWD,
    LEAKAGE,
    LIKE_POWER,
    PAUSE,
    PAUSE_CYCLES,
    PLATEAU,
    WIDEST_PULSE,
    WIDEST_SHIFT,
    WIDEST_VOICE,
)

MARGIN = 2  # rows before a signal that are searched with it


@dataclass(frozen=True, slots=True)
class Detections:
    """What one step has shown."""

    regions: list[Region]  # the signals that are complete
    boxes: list[Region]  # all that the search found
    pending: list[Region]  # those that have not been given yet, or go on
    floor: Floor
    is_crowded: bool


class Detector:
    def __init__(self, spectrogram: Spectrogram) -> None:
        self._spectrogram, self._floors = spectrogram, FloorEstimator(spectrogram)
        rows_a_second = spectrogram.rate / spectrogram.row
        self._longest_pause = max(PAUSE[1] * rows_a_second, 2)
        cycles, pulse = PAUSE_CYCLES / spectrogram.dof, WIDEST_PULSE * spectrogram.bins / spectrogram.rate
        self._gaps = (max(PAUSE[0] * rows_a_second, 1), self._longest_pause, cycles, pulse)
        self._settled = 0  # no region is still to come that starts before this row
        self._done: list[Region] = []
        self._pending: list[Region] = []
        self._tracks, self._is_crowded = count(1), False

    def detect(self, now: int, last: bool = False) -> Detections | None:
        """Searches the spectrogram, which has reached row `now`, or with `last` its end. None if no search is due."""
        spectrogram = self._spectrogram
        final, oldest = last or now % spectrogram.block == 0, max(self._settled - MARGIN, 0)
        if final:
            self._floors.update(self._full_rows(now, last))
        elif now < spectrogram.block or self._is_crowded:
            return None
        first = oldest if final else max(now - 3 * spectrogram.step // 2, oldest)
        boxes, floor = self._search(range(first, now), final, last)
        if first > oldest and any(box.ended and box.start < first + MARGIN and box.fresh < box.stop for box in boxes):
            boxes, floor = self._search(range(first := oldest, now), final, last)

        fresh, known = ([box for box in boxes if (box.fresh < box.stop) == is_fresh] for is_fresh in (True, False))
        waiting = [] if final else self._waiting(fresh, first if first > oldest else -MARGIN)
        regions = group([box for box in fresh if box not in waiting], known, spectrogram, floor, self._is_crowded)
        if final and not last:
            waiting = [region for region in regions if not region.ended and region.start > now - spectrogram.step]
        elif not final and now % spectrogram.step:
            waiting += [region for region in regions if not self._is_plain(region, floor)]
        regions = [region for region in regions if region not in waiting]
        for region in regions:
            region.start, region.began = region.fresh, region.began and region.fresh == region.start
            region.track = region.track or next(self._tracks)
        if final:
            self._is_crowded = sum(not (region.began or region.ended) for region in regions) > CROWD
        if first > oldest:
            waiting += [box for box in self._pending if box.start < first + MARGIN]
        self._pending = waiting + [region for region in regions if not region.ended]
        # A box is found again from a step back, so that a cut signal keeps its shape and its leakage.
        step_before = (now // spectrogram.step - 1) * spectrogram.step
        self._settled = max(min([step_before, *(box.start for box in waiting)]), self._settled)
        done = [*self._done, *regions, *(part for region in regions + known for part in region.parts)]
        self._done = [region for region in done if region.stop > self._settled - MARGIN]
        return Detections(regions, boxes, self._pending, floor, self._is_crowded)

    def _is_plain(self, region: Region, floor: Floor) -> bool:
        """Whether it can be given half a step early: it is no faint box, and no syllable."""
        spectrogram = self._spectrogram
        is_wide = region.width * spectrogram.rate / spectrogram.bins > WIDEST_VOICE
        return is_wide and region.power > CLEARLY_ON * float(floor.during(region, region.bins).sum())

    def _full_rows(self, now: int, last: bool) -> range:
        """The rows to take the floor from: the last block's, but for the stream's first and last, which are partly
        empty. A stream too short for that gives its fullest row.
        """
        spectrogram = self._spectrogram
        if rows := range(max(now - spectrogram.block, 1), now - last):
            return rows
        fullest = int(spectrogram.profile(range(now), range(spectrogram.bins)).argmax())
        return range(fullest, fullest + 1)

    def _search(self, rows: range, final: bool, last: bool) -> tuple[list[Region], Floor]:
        spectrogram, first, floor = self._spectrogram, rows.start, self._floors.over(rows, final)
        found = _kernels.regions(spectrogram.power.cells, first, floor.gains, floor.shape, spectrogram.dof, self._gaps)
        reach = len(rows) - (not last)  # the samples end at the last frame's centre
        boxes = []
        for start, stop, low, high, power, ended in found:
            if power > 0 and start < reach:
                # At the stream's two ends, the fades hide a few rows.
                began, ended = (
                    start > (0 if first else MARGIN + 1),
                    stop < reach - MARGIN if last else ended and stop < reach,
                )
                boxes.append(box := Region(first + start, first + min(stop, reach), low, high, power, began, ended))
                self._recognise(box)
        return boxes, floor

    def _recognise(self, box: Region) -> None:
        """Matches a box with the regions already given.

        It sets `fresh`, and `age` and `track` if it carries on a signal.
        """
        start, low, high, pause = max(box.start, self._settled), box.low, box.high, self._longest_pause
        for done in self._done if start < box.stop else ():
            if (
                start < done.stop
                and done.start - pause <= start
                and low < done.high
                and done.low < high
                and done.covers(box)
            ):
                start = box.stop if done.ended and box.stop <= done.stop + MARGIN else done.stop
                is_like = (
                    -2 * done.gap(box) > max(done.width, box.width) and 1 / PLATEAU < done.power / box.power < PLATEAU
                )
                if is_like and done.parts and not done.ended:
                    box.age, box.track = done.age + 1, done.track
                if start >= box.stop:
                    break
        box.fresh = start

    def _waiting(self, boxes: list[Region], first: int) -> list[Region]:
        """The boxes that cannot be given yet: those not seen whole in the rows from `first` on, and those that may be
        their parts or their leakage.
        """
        slack, widest = self._longest_pause, WIDEST_SHIFT * self._spectrogram.bins / self._spectrogram.rate
        unfinished = [box for box in boxes if not box.ended or box.start < first + MARGIN]

        def may_belong(box: Region, other: Region) -> bool:
            if other.start > box.start + slack or other.stop < box.start - MARGIN:
                return False
            around = other.gap(box) < 0 and (4 * other.width > box.width or LEAKAGE * other.power > box.power)
            tone = other.start >= box.start - slack and other.gap(box) < widest and LIKE_POWER * other.power > box.power
            return around or tone or other.power > LEAKAGE * box.power

        waiting, rest = [], boxes
        while unfinished:  # what waits holds back its own parts in turn
            waiting += unfinished
            rest = [box for box in rest if box not in unfinished]
            unfinished = [box for box in rest if any(may_belong(box, other) for other in unfinished)]
        return waiting
