"""A band's samples in, each signal's bursts out: detected, extracted and measured."""

from collections.abc import Iterator

import numpy as np

from ..core.threads import ahead
from ..core.types import Array
from .bursts import Burst, Expected
from .detector import Detections, Detector
from .extraction import Baseband
from .measurement import measure
from .spectrogram import LEAD, Spectrogram
from .thresholds import PLATEAU, SLOWEST_RATE
from .transform import Step, Transform


class Finder:
    """`slowest` is the lowest rate of a baseband, in S/s, and `longest` the longest piece, in seconds."""

    def __init__(self, rate: float, slowest: float = SLOWEST_RATE, longest: float | None = None) -> None:
        self.spectrogram, self._slowest = Spectrogram(rate, longest), slowest
        self._transform, self._detector = Transform(self.spectrogram), Detector(self.spectrogram)
        self._dc_box = self.spectrogram.edges(range(self.spectrogram.bins // 2, self.spectrogram.bins // 2 + 1))
        self._offset_until = 0  # the sample up to which the DC offset has been given

    @property
    def samples(self) -> int:
        """All that were fed."""
        return self._transform.samples

    def feed(self, samples: Array) -> Iterator[tuple[list[Burst], Expected]]:
        """The bursts of each step that these samples complete. Detection runs ahead on a thread of its own."""
        spectrogram = self.spectrogram
        steps = ((step, self._detector.detect(step.rows.stop)) for step in self._transform.push(samples))
        large = len(samples) > max(spectrogram.step * spectrogram.row, 1 << 17)
        for step, detections in ahead(steps, LEAD) if large else steps:
            if detections:
                bursts = self._bursts(step, detections)
                pending = [(box.start * spectrogram.row, *spectrogram.edges(box.bins)) for box in detections.pending]
                now = (step.rows.stop - 2) * spectrogram.row
                yield bursts, Expected(now, [*pending, (self._offset_until, *self._dc_box)])

    def finish(self) -> list[Burst]:
        if 4 * self.samples < self.spectrogram.bins:  # too few to tell noise from a signal
            return []
        step = self._transform.finish()
        detections = self._detector.detect(step.rows.stop, last=True)
        return self._bursts(step, detections) if detections else []

    def _bursts(self, step: Step, detections: Detections) -> list[Burst]:
        spectrogram = self.spectrogram
        measured = (measure(spectrogram, step, detections, region, self._slowest) for region in detections.regions)
        bursts = [burst for burst in measured if burst]
        if step.is_last or step.rows.stop % spectrogram.block == 0:
            bursts += self._offset(step, float(detections.floor.shape[spectrogram.bins // 2]) / spectrogram.bins)
        return bursts

    def _offset(self, step: Step, noise: float) -> list[Burst]:
        """The DC that the transform took away is a carrier too, if it would have shown over the noise of its bin."""
        start, self._offset_until, bins, box = self._offset_until, step.samples, self.spectrogram.bins, self._dc_box
        if step.offset < PLATEAU * noise or start == step.samples:
            return []
        constant = np.full(-(-(step.samples - start) // bins), step.offset**0.5, np.complex64)
        baseband = Baseband(constant, start, 1 / bins, 0.0)
        return [Burst(start, step.samples, False, False, *box, box, step.offset, noise, baseband, True, at_dc=True)]
