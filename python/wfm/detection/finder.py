"""A band's samples in, each signal's bursts out: transformed, detected, then extracted and measured."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.types import Array
from .bursts import Burst, Expected
from .detector import Detections, Detector
from .extraction import Baseband
from .measurement import Measurer
from .spectrogram import Spectrogram
from .thresholds import PLATEAU, SLOWEST_RATE
from .transform import Step, Transform


class Found(NamedTuple):
    bursts: list[Burst]
    expected: Expected | None  # None at the stream's end


class Finder:
    """Its three stages may each have a thread, with `extract` up to LEAD steps behind `transform`.

    `slowest` is the lowest rate of a baseband, in S/s, and `longest` the longest piece, in seconds.
    With `every_baseband`, a piece has its samples even if it is skipped.
    """

    def __init__(
        self, rate: float, slowest: float = SLOWEST_RATE, longest: float | None = None, every_baseband: bool = False
    ) -> None:
        self.spectrogram = Spectrogram(rate, longest)
        self._measurer = Measurer(self.spectrogram, slowest, every_baseband)
        self._transform, self._detector = Transform(self.spectrogram), Detector(self.spectrogram)
        self._dc_box = self.spectrogram.edges(range(self.spectrogram.bins // 2, self.spectrogram.bins // 2 + 1))
        self._offset_until = 0  # the sample up to which the DC offset has been given

    @property
    def samples(self) -> int:
        """How many samples have been fed."""
        return self._transform.samples

    def transform(self, samples: Array) -> Iterator[Step]:
        return self._transform.push(samples)

    def detect(self, step: Step) -> tuple[Step, Detections | None]:
        return step, self._detector.detect(step.rows.stop, step.is_last)

    def extract(self, detected: tuple[Step, Detections | None]) -> Found | None:
        (step, detections), spectrogram = detected, self.spectrogram
        if not detections:
            return None
        bursts = self._measurer.bursts(step, detections)
        if step.is_last or step.rows.stop % spectrogram.block == 0:
            bursts += self._offset(step, float(detections.floor.shape[spectrogram.bins // 2]) / spectrogram.bins)
        if step.is_last:
            return Found(bursts, None)
        pending = [(box.start * spectrogram.row, *spectrogram.edges(box.bins)) for box in detections.pending]
        pending.append((self._offset_until, *self._dc_box))
        return Found(bursts, Expected((step.rows.stop - 2) * spectrogram.row, pending))

    def finish(self) -> Found | None:
        """Runs all three stages over the rest of the stream."""
        if 4 * self.samples < self.spectrogram.bins:  # too few to tell noise from a signal
            return None
        return self.extract(self.detect(self._transform.finish()))

    def _offset(self, step: Step, noise: float) -> list[Burst]:
        """A burst for the DC offset that the transform took away, if it would have shown over the noise of its bin."""
        start, self._offset_until, bins, box = self._offset_until, step.samples, self.spectrogram.bins, self._dc_box
        if step.offset < PLATEAU * noise or start == step.samples:
            return []
        constant = np.full(-(-(step.samples - start) // bins), step.offset**0.5, np.complex64)
        baseband = Baseband(constant, start, 1 / bins, 0.0)
        return [Burst(start, step.samples, False, False, *box, box, step.offset, noise, baseband, True, at_dc=True)]


def find_bursts(samples: Array, rate: float, slowest: float = SLOWEST_RATE) -> list[Burst]:
    """All the bursts in an array, on this thread."""
    finder = Finder(rate, slowest)
    steps = [finder.extract(finder.detect(step)) for step in finder.transform(samples)]
    return [burst for found in (*steps, finder.finish()) if found for burst in found.bursts]
