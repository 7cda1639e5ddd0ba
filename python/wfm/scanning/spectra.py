"""The short-time spectrum of a stream, kept long enough to turn any part of it back into samples.

Frames are Hann-windowed and overlap by half, so they add up to the stream again. Frame f is
centred on sample f x hop. A row is ROW_FRAMES frames, and a tile is a fixed number of rows.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import scipy.fft

from ..core.types import Array

ROW_FRAMES = 16
TILE_SECONDS = 0.016


@dataclass
class Tile:
    first_row: int
    samples: int  # in the stream, up to its end
    spectra: Array  # (frames, bins), lowest frequency first
    power: Array  # (rows, bins); white noise of unit power gives 1
    floor: float = field(init=False)
    busy: Array = field(init=False)  # which cells hold a signal
    cover: Array = field(init=False)  # for each cell, the width of any wide signal on or beside it


class Transform:
    """Samples to tiles."""

    def __init__(self, rate: float) -> None:
        self.bins = 256 if rate < 1.5e6 else 512 if rate < 32e6 else 1024
        self.hop = self.bins // 2
        self.row = ROW_FRAMES * self.hop  # samples
        self.tile_rows = int(np.clip(TILE_SECONDS * rate // self.row, 16, 64))
        self.rows = self.samples = 0  # so far
        n = np.arange(self.bins)
        taper = np.sin(np.pi * n / self.bins) ** 2 * (-1) ** n  # the signs put 0 Hz in the middle
        self.gain = float(np.sum(taper**2)) ** -0.5
        self._taper = np.repeat(taper * self.gain, 2).astype(np.float32).reshape(2, -1)
        self._buffer, self._held = np.zeros(self.tile_rows * self.row + self.hop, np.complex64), self.hop

    def push(self, samples: Array) -> Iterator[Tile]:
        while len(samples):
            taken = min(len(samples), len(self._buffer) - self._held)
            self._buffer[self._held : self._held + taken] = samples[:taken]
            self._held, self.samples, samples = self._held + taken, self.samples + taken, samples[taken:]
            if self._held == len(self._buffer):
                yield self._transform(self.tile_rows)

    def finish(self) -> Iterator[Tile]:
        if self._held > self.hop:
            rows = max(round((self._held - self.hop) / self.row), 1)
            share = min((self._held - self.hop) / self.row - (rows - 1), 1)
            tile = self._transform(rows)
            tile.power[-1] /= np.float32(share)
            yield tile

    def _transform(self, rows: int) -> Tile:
        stream = self._buffer[: self._held]
        with np.errstate(all="ignore"):
            if not np.abs(stream.view(np.float32)).max() < 1e15:
                stream[~(np.abs(stream) < 1e15)] = 0
        tail, fresh = stream[-self.hop :].copy(), stream[0 if self.rows else self.hop :]
        fresh -= np.median(fresh[: len(fresh) // 16 * 16].reshape(16, -1).mean(axis=1)) if len(fresh) >= 16 else 0
        if self._held < len(self._buffer):  # the end, which would splatter if it were abrupt
            fade = min(self.hop, len(fresh) // 4)
            stream[len(stream) - fade :] *= np.cos(np.linspace(0, np.pi / 2, fade, dtype=np.float32)) ** 2
            self._buffer[self._held :] = 0
        if not self.rows:
            fresh[: self.hop // 4] *= (
                np.sin(np.linspace(0, np.pi / 2, self.hop // 4, dtype=np.float32))[: len(fresh)] ** 2
            )
        halves = self._buffer[: rows * self.row + self.hop].view(np.float32).reshape(-1, self.bins)
        frames = np.empty((len(halves) - 1, 2, self.bins), np.float32)
        np.multiply(halves[:-1], self._taper[0], out=frames[:, 0])
        np.multiply(halves[1:], self._taper[1], out=frames[:, 1])
        spectra = scipy.fft.fft(frames.reshape(len(frames), -1).view(np.complex64), overwrite_x=True)
        parts = spectra.view(np.float32).reshape(rows, ROW_FRAMES, -1)
        squares = np.einsum("rfb,rfb->rb", parts, parts)
        tile = Tile(self.rows, self.samples, spectra, (squares[:, ::2] + squares[:, 1::2]) / np.float32(ROW_FRAMES))
        self._buffer[: self.hop], self._held = tail, self.hop
        self.rows += rows
        return tile


class Spectra:
    """The tiles that are still needed."""

    def __init__(self, transform: Transform) -> None:
        self.bins, self.hop, self.row, self._gain = transform.bins, transform.hop, transform.row, transform.gain
        self.rows = self.samples = 0  # so far
        self.tiles: deque[Tile] = deque()

    def add(self, tile: Tile) -> None:
        self.tiles.append(tile)
        self.rows, self.samples = tile.first_row + len(tile.power), tile.samples

    def forget(self, row: int) -> None:
        """Nothing before `row` will be asked for."""
        while self.tiles and self.tiles[0].first_row + len(self.tiles[0].power) <= row:
            self.tiles.popleft()

    def cut(self, name: str, rows: range, bins: range) -> Array:
        """A copy of one of the tiles' arrays over `rows` and `bins`. Bins wrap around the band."""
        scale = ROW_FRAMES if name == "spectra" else 1
        columns = (
            slice(bins.start, bins.stop) if bins.start >= 0 and bins.stop <= self.bins else np.array(bins) % self.bins
        )
        parts = [
            getattr(tile, name)[
                max(rows.start - tile.first_row, 0) * scale : (rows.stop - tile.first_row) * scale, columns
            ]
            for tile in self.tiles
            if rows.start - len(tile.power) < tile.first_row < rows.stop
        ]
        return np.ascontiguousarray(np.concatenate(parts))

    def to_samples(self, spectra: Array, middle: int) -> Array:
        """Frames of M bins around bin `middle`, as samples at M / bins of the rate, from the first frame's centre."""
        half = spectra.shape[1] // 2
        frames = scipy.fft.ifft(spectra, norm="forward", overwrite_x=True)
        frames *= ((-1) ** np.arange(2 * half) / (self._gain * self.bins)).astype(np.float32)
        if middle % 2:  # its phase turns by half a cycle from one frame to the next
            frames[1::2] *= -1
        return (frames[:-1, half:] + frames[1:, :half]).ravel()
