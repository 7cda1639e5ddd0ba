"""Samples to the frames of a `Spectra`, a tile at a time, without their DC."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.fft

from ..core import _kernels
from ..core.simd import simd_target
from ..core.types import Array
from .spectra import ROW_FRAMES, Spectra

LOUDEST = 1e11  # more would overflow


class Tile(NamedTuple):
    rows: range
    samples: int  # in the stream, up to its end


def _means(samples: Array) -> Array:
    """Of sixteen parts, and of what they leave."""
    whole = len(samples) // 1024 * 1024
    parts = [part for part in (samples[:whole].reshape(16, -1), samples[None, whole:]) if part.size]
    return np.concatenate([_kernels.means(part, simd_target()) for part in parts])


class Transform:
    def __init__(self, spectra: Spectra) -> None:
        self._spectra, self._hop = spectra, spectra.hop
        self._rows = self.samples = 0  # so far
        self._buffer, self._held = np.zeros(spectra.tile_rows * spectra.row + self._hop, np.complex64), self._hop

    def push(self, samples: Array) -> Iterator[Tile]:
        while len(samples):
            taken = min(len(samples), len(self._buffer) - self._held)
            self._buffer[self._held : self._held + taken] = samples[:taken]
            self._held, self.samples, samples = self._held + taken, self.samples + taken, samples[taken:]
            if self._held == len(self._buffer):
                yield self._transform(self._spectra.tile_rows)

    def finish(self) -> Iterator[Tile]:
        if self._held > self._hop:
            length = (self._held - self._hop) / self._spectra.row
            tile = self._transform(max(round(length), 1))
            self._spectra.power.cut(tile.rows)[-1] /= np.float32(min(length - (len(tile.rows) - 1), 1))
            yield tile

    def _transform(self, count: int) -> Tile:
        hop, spectra, rows = self._hop, self._spectra, range(self._rows, self._rows + count)
        stream = self._buffer[: self._held]
        fresh = stream[0 if rows.start else hop :]
        with np.errstate(all="ignore"):
            if not np.abs(means := _means(fresh)).max() < LOUDEST:  # NaN and infinity too
                fresh[~(np.abs(fresh) < LOUDEST)] = 0
                means = _means(fresh)
        tail = stream[-hop:].copy()
        dc = np.sort(means.view(np.float32).reshape(-1, 2), axis=0)[len(means) // 2]  # a median, which no burst moves
        fresh -= dc.view(np.complex64)[0]
        if self._held < len(self._buffer):  # the end, which would splatter if it were abrupt
            fade = min(hop, len(fresh) // 4)
            stream[len(stream) - fade :] *= np.cos(np.linspace(0, np.pi / 2, fade, dtype=np.float32)) ** 2
            self._buffer[self._held :] = 0
        if not rows.start:
            fresh[: hop // 4] *= np.sin(np.linspace(0, np.pi / 2, hop // 4, dtype=np.float32))[: len(fresh)] ** 2
        frames = spectra.frames.cut(rows).reshape(-1, spectra.bins)
        _kernels.taper(self._buffer, spectra.taper, 0, hop, frames, simd_target())
        if not np.shares_memory(transformed := scipy.fft.fft(frames, overwrite_x=True), frames):
            frames[:] = transformed
        spectra.power.cut(rows)[:] = _kernels.mean_powers(frames, ROW_FRAMES, simd_target())
        self._buffer[:hop], self._held, self._rows = tail, hop, rows.stop
        return Tile(rows, self.samples)
