"""Samples to the frames of a `Spectrogram`, a step at a time, without the receiver's DC offset."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..core import _kernels
from ..core.fft import fft
from ..core.simd import simd_target
from ..core.threads import WorkQueue
from ..core.types import Array
from .spectrogram import GROUPS, Spectrogram
from .thresholds import DRIFT

BATCH = 1 << 17  # samples that a thread transforms at a time
LOUDEST = 1e11  # more would overflow
PARTS, MEMORY = 64, 1024  # a step's parts, each with a mean; and the parts that the offset is taken from


class Step(NamedTuple):
    rows: range
    samples: int  # in the stream, up to its end
    offset: float  # the power of the DC that was taken away
    is_last: bool


def _moments(samples: Array) -> tuple[Array, Array]:
    parts = min(max(len(samples) // 256, 1), PARTS)
    return _kernels.moments(samples[: len(samples) // parts * parts].reshape(parts, -1), simd_target())


class Transform:
    def __init__(self, spectrogram: Spectrogram) -> None:
        self._spectrogram, self._hop = spectrogram, spectrogram.hop
        self._rows = self.samples = 0  # so far
        self._buffer = np.zeros(spectrogram.step * spectrogram.row + self._hop, np.complex64)
        self._held = self._hop
        self._means, self._powers = np.zeros(0, np.complex64), np.zeros(0, np.float32)

    def push(self, samples: Array) -> Iterator[Step]:
        while len(samples):
            taken = min(len(samples), len(self._buffer) - self._held)
            self._buffer[self._held : self._held + taken] = samples[:taken]
            self._held, self.samples, samples = self._held + taken, self.samples + taken, samples[taken:]
            if self._held == len(self._buffer):
                yield self._transform(self._spectrogram.step)

    def finish(self) -> Step:
        """The rest of the stream. Its end is faded, since it would splatter if it were abrupt."""
        count = -(-self._held // self._spectrogram.row)
        return self._transform(min(count, self._spectrogram.step), last=True)

    def _offset(self, fresh: Array) -> np.complex64:
        """The mean of the latest quiet parts, which a signal at 0 Hz does not move."""
        if len(fresh):
            means, powers = _moments(fresh)
            with np.errstate(all="ignore"):
                if not (powers.max() < LOUDEST and np.abs(fresh[-PARTS:]).max() < LOUDEST):  # NaN and infinity too
                    fresh[~(np.abs(fresh) < LOUDEST)] = 0
                    means, powers = _moments(fresh)
            self._means = np.concatenate([self._means, means[powers > 0]])[-MEMORY:]
            self._powers = np.concatenate([self._powers, powers[powers > 0]])[-MEMORY:]
        if not len(self._means):
            return np.complex64(0)
        quiet = self._means[self._powers <= DRIFT * np.sort(self._powers)[len(self._powers) // 16]][-2 * PARTS :]
        return np.complex64(quiet.mean())

    def _transform(self, count: int, last: bool = False) -> Step:
        hop, spectrogram, rows = self._hop, self._spectrogram, range(self._rows, self._rows + count)
        stream = self._buffer[: self._held]
        offset = self._offset(fresh := stream[hop:])
        fresh -= offset
        fade = np.sin(np.linspace(0, np.pi / 2, min(hop // 4, len(fresh) // 8), dtype=np.float32)) ** 2
        if not rows.start:
            fresh[: len(fade)] *= fade
        if last:
            stream[len(stream) - len(fade) :] *= fade[::-1]
            self._buffer[self._held :] = 0
        WorkQueue(count, max(BATCH // spectrogram.row, 2)).run(partial(self._fill, rows))
        self._buffer[:hop], self._held, self._rows = stream[-hop:], hop, rows.stop
        return Step(rows, self.samples, abs(complex(offset)) ** 2, last)

    def _fill(self, rows: range, parts: Iterator[slice]) -> None:
        """These parts of the `rows` that the buffer holds."""
        spectrogram, target = self._spectrogram, simd_target()
        for part in parts:
            frames = spectrogram.frames.cut(rows[part]).reshape(-1, spectrogram.bins)
            _kernels.taper(self._buffer, spectrogram.taper, part.start * spectrogram.row, self._hop, frames, target)
            fft(frames, in_place=True)
            spectrogram.power.cut(rows[part])[:] = power = _kernels.mean_powers(frames, spectrogram.row_frames, target)
            spectrogram.coarse.cut(rows[part])[:] = np.einsum("rgb->rg", power.reshape(len(power), GROUPS, -1))
