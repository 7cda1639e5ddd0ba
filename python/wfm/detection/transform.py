"""Samples to the frames of a `Spectrogram`, a stride at a time, without the receiver's DC offset."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core import _kernels
from ..core.fft import fft
from ..core.simd import simd_target
from ..core.types import Array
from .spectrogram import Spectrogram
from .thresholds import DRIFT

LOUDEST = 1e11  # more would overflow
PARTS, MEMORY = 64, 1024  # a step's parts, each with a mean; and the parts that the offset is taken from
SHORTEST_PART = 256  # samples


class Step(NamedTuple):
    """The rows that have just been added."""

    rows: range
    samples: int  # in the stream, up to its end
    offset: float  # the power of the DC that was taken away
    is_last: bool


class _DcOffset:
    """The mean of the stream's latest quiet parts, which a signal at 0 Hz does not move."""

    def __init__(self, step: int) -> None:
        self._step = step  # samples
        self._means, self._powers = np.zeros(0, np.complex64), np.zeros(0, np.float32)

    def _moments(self, samples: Array) -> tuple[Array, Array]:
        most = PARTS // 2 if 2 * len(samples) == self._step else PARTS
        parts = min(max(len(samples) // SHORTEST_PART, 1), most)
        return _kernels.moments(samples[: len(samples) // parts * parts].reshape(parts, -1), simd_target())

    def add(self, samples: Array) -> Array:
        """Notes the samples' means, and returns the samples with zeros for what is NaN, infinite or too loud."""
        if not len(samples):
            return samples
        means, powers = self._moments(samples)
        with np.errstate(all="ignore"):
            if not (powers.max() < LOUDEST and np.abs(samples[-PARTS:]).max() < LOUDEST):
                samples = np.where(np.abs(samples) < LOUDEST, samples, np.complex64(0))
                means, powers = self._moments(samples)
        self._means = np.concatenate([self._means, means[powers > 0]])[-MEMORY:]
        self._powers = np.concatenate([self._powers, powers[powers > 0]])[-MEMORY:]
        return samples

    def estimate(self) -> complex:
        if not len(self._means):
            return 0j
        (low,) = _kernels.ranked(self._powers, [len(self._powers) // 16])
        quiet = self._means[self._powers <= DRIFT * low][-2 * PARTS :]
        return complex(quiet.sum()) / len(quiet)


class Transform:
    def __init__(self, spectrogram: Spectrogram) -> None:
        self._spectrogram, self._hop = spectrogram, spectrogram.hop
        self._rows = self.samples = self._held = 0  # so far; and the samples in the buffer
        self._buffer = np.empty(spectrogram.step * spectrogram.row, np.complex64)  # for a stride that comes in pieces
        self._overlap = np.zeros(self._hop, np.complex64)  # the last stride's end, with which the next frame begins
        self._offset = _DcOffset(len(self._buffer))

    @property
    def _stride(self) -> int:
        """The rows to add next.

        Nothing is searched before the first block is whole, and a whole step gives a surer offset.
        """
        spectrogram = self._spectrogram
        return spectrogram.stride if self._rows >= spectrogram.block else spectrogram.step

    def push(self, samples: Array) -> Iterator[Step]:
        while len(samples):
            whole = self._stride * self._spectrogram.row
            piece, samples = samples[: whole - self._held], samples[whole - self._held :]
            if len(piece) < whole:
                self._buffer[self._held : self._held + len(piece)] = piece
            self._held, self.samples = self._held + len(piece), self.samples + len(piece)
            if self._held == whole:
                piece = np.ascontiguousarray(piece, np.complex64) if len(piece) == whole else self._buffer[:whole]
                yield self._transform(piece, self._stride)

    def finish(self) -> Step:
        """The rest of the stream."""
        count = -(-(self._held + self._hop) // self._spectrogram.row)
        return self._transform(self._buffer[: self._held], min(count, self._stride), last=True)

    def _transform(self, samples: Array, count: int, last: bool = False) -> Step:
        """Adds `count` rows. The stream's two ends are faded, since they would splatter if they were abrupt."""
        rows, samples = range(self._rows, self._rows + count), self._offset.add(samples)
        offset = remaining = self._offset.estimate()
        if last or not rows.start:
            samples, remaining = samples - np.complex64(offset), 0j
            fade = np.sin(np.linspace(0, np.pi / 2, min(self._hop // 4, len(samples) // 8), dtype=np.float32)) ** 2
            samples[: len(fade)] *= 1 if rows.start else fade
            samples[len(samples) - len(fade) :] *= fade[::-1] if last else 1
        self._fill(samples, remaining, rows)
        self._overlap, self._held, self._rows = samples[-self._hop :] - np.complex64(remaining), 0, rows.stop
        return Step(rows, self.samples, abs(offset) ** 2, last)

    def _fill(self, samples: Array, offset: complex, rows: range) -> None:
        spectrogram, hop, target = self._spectrogram, self._hop, simd_target()
        spectra = spectrogram.frames.cut(rows)
        frames = spectra.reshape(-1, spectrogram.bins)
        _kernels.taper(samples, offset, spectrogram.taper, -hop, hop, frames, target)
        frames[0, :hop] = self._overlap * spectrogram.taper[: 2 * hop : 2]
        fft(frames, in_place=True)
        _kernels.row_powers(spectra, spectrogram.power.cut(rows), spectrogram.coarse.cut(rows), target)
