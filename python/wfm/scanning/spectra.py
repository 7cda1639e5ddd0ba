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
CACHED_ROWS = 8  # are transformed at a time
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


def _means(samples: Array) -> Array:
    """Of sixteen parts, each summed in rows, which numpy does fastest."""
    whole = len(samples) // 1024 * 1024
    parts = samples[:whole].view(np.float32).reshape(16, -1, 128).sum(axis=1).view(np.complex64).sum(axis=1) / max(
        whole / 16, 1
    )
    rest = samples[whole:]
    return np.append(parts, rest.mean()) if whole and len(rest) else parts if whole else rest.mean(keepdims=True)


class Transform:
    """Samples to tiles."""

    def __init__(self, rate: float) -> None:
        self.bins = 256 if rate < 1.5e6 else 512 if rate < 32e6 else 1024
        self.hop = self.bins // 2
        self.row = ROW_FRAMES * self.hop  # samples
        self.tile_rows = int(np.clip(TILE_SECONDS * rate // self.row, 16, 64))
        self.rows = self.samples = 0  # so far
        self.spare: list[Array] = []  # the spectra of forgotten tiles, since fresh memory is slow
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
        fresh = stream[0 if self.rows else self.hop :]
        with np.errstate(all="ignore"):
            if not np.abs(means := _means(fresh)).max() < 1e11:  # NaN, infinity, or levels that would overflow
                fresh[~(np.abs(fresh) < 1e11)] = 0
                means = _means(fresh)
        tail = stream[-self.hop :].copy()
        dc = np.sort(means.view(np.float32).reshape(-1, 2), axis=0)[len(means) // 2]  # a median, which no burst moves
        fresh -= dc.view(np.complex64)[0]
        if self._held < len(self._buffer):  # the end, which would splatter if it were abrupt
            fade = min(self.hop, len(fresh) // 4)
            stream[len(stream) - fade :] *= np.cos(np.linspace(0, np.pi / 2, fade, dtype=np.float32)) ** 2
            self._buffer[self._held :] = 0
        if not self.rows:
            fresh[: self.hop // 4] *= (
                np.sin(np.linspace(0, np.pi / 2, self.hop // 4, dtype=np.float32))[: len(fresh)] ** 2
            )
        halves = self._buffer[: rows * self.row + self.hop].view(np.float32).reshape(-1, self.bins)
        spectra = self.spare.pop() if self.spare else np.empty((self.tile_rows * ROW_FRAMES, self.bins), np.complex64)
        tile = Tile(self.rows, self.samples, spectra[: rows * ROW_FRAMES], np.empty((rows, self.bins), np.float32))
        for first in range(0, rows, CACHED_ROWS):
            span = slice(first * ROW_FRAMES, (first + CACHED_ROWS) * ROW_FRAMES)
            frames = tile.spectra[span]
            parts = frames.view(np.float32).reshape(-1, 2, self.bins)
            np.multiply(halves[:-1][span], self._taper[0], out=parts[:, 0])
            np.multiply(halves[1:][span], self._taper[1], out=parts[:, 1])
            if not np.shares_memory(transformed := scipy.fft.fft(frames, overwrite_x=True), frames):
                frames[:] = transformed
            parts = parts.reshape(-1, ROW_FRAMES, 2 * self.bins)
            squares = np.einsum("rfb,rfb->rb", parts, parts)
            np.add(squares[:, ::2], squares[:, 1::2], out=tile.power[first : first + CACHED_ROWS])
        tile.power /= np.float32(ROW_FRAMES)
        self._buffer[: self.hop], self._held = tail, self.hop
        self.rows += rows
        return tile


class Spectra:
    """The tiles that are still needed."""

    def __init__(self, transform: Transform) -> None:
        self.bins, self.hop, self.row, self._gain = transform.bins, transform.hop, transform.row, transform.gain
        self.rows = self.samples = 0  # so far
        self._spare = transform.spare
        self.tiles: deque[Tile] = deque()

    def add(self, tile: Tile) -> None:
        self.tiles.append(tile)
        self.rows, self.samples = tile.first_row + len(tile.power), tile.samples

    def forget(self, row: int) -> None:
        """Nothing before `row` will be asked for."""
        while self.tiles and self.tiles[0].first_row + len(self.tiles[0].power) <= row:
            self._spare.append(self.tiles.popleft().spectra)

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
        # The signs move the band's middle to 0 Hz. An odd `middle` also turns half a cycle each frame.
        signs = np.repeat(1 - 2 * (np.arange(2 * half) % 2), 2).astype(np.float32) / np.float32(self._gain * self.bins)
        frames.view(np.float32)[...] *= signs
        if middle % 2:
            frames.view(np.float32)[1::2] *= -1
        return (frames[:-1, half:] + frames[1:, :half]).ravel()
