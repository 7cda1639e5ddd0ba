"""A time-frequency grid for continuous OFDM, cut to the carriers that a receiver sees."""

import numpy as np

from ...core.types import Array, Rng
from ..dsp import ofdm, qam
from ..emitter import Signal, View


class Grid:
    """Carriers count from 0 at the lower edge of the channel."""

    def __init__(self, view: View, carriers: int, spacing: float, symbols: int) -> None:
        self.spacing, self.total = spacing, carriers
        reach = 0.52 * view.rate / spacing
        middle = carriers / 2 - view.offset / spacing
        self.first = int(np.clip(middle - reach, 0, carriers - 12))
        self.last = int(np.clip(middle + reach, self.first + 12, carriers))
        self.cells = np.zeros((symbols, self.last - self.first), np.complex64)
        self.size = max(128, 1 << int(np.ceil(np.log2((self.last - self.first) * 1.1))))

    def area(self, symbols: int | slice, start: int = 0, stop: int | None = None, step: int = 1) -> Array:
        """The visible part of every `step`th carrier from `start` to `stop`, to write to."""
        stop = self.total if stop is None else stop
        if start < self.first:
            start = self.first + (start - self.first) % step
        return self.cells[symbols, start - self.first : max(stop - self.first, 0) : step]

    def put(self, symbol: int, start: int, values: Array) -> None:
        area = self.area(symbol, start, start + len(values))
        area[:] = values[max(self.first - start, 0) :][: len(area)]

    @staticmethod
    def fill(rng: Rng, area: Array, order: int = 4, amplitude: float = 1) -> None:
        area[...] = qam(rng, order, area.shape) * np.float32(amplitude)

    def signal(self, prefixes: Array, skip_seconds: float, dc_gap: bool = False) -> Signal:
        """`prefixes` are fractions of a symbol. The loudest stretch gets unit power."""
        carriers = np.arange(self.first, self.last) - self.total // 2
        if dc_gap:
            carriers[carriers >= 0] += 1
        middle = int(carriers[len(carriers) // 2])
        rate = self.size * self.spacing
        loudest = np.mean(np.abs(self.cells) ** 2, axis=1).max()
        cells = self.cells / np.float32(np.sqrt(loudest) or 1)
        samples = ofdm(cells, carriers - middle, self.size, np.rint(prefixes * self.size).astype(int))
        return Signal(samples[int(skip_seconds * rate) :], rate, middle * self.spacing)


def normal_prefixes(symbols: int, per_half_millisecond: int = 7) -> Array:
    """3GPP's normal cyclic prefix: a little longer once every half millisecond."""
    longer = np.arange(symbols) % per_half_millisecond == 0
    return (144 + longer * 16 * per_half_millisecond / 7) / 2048
