"""DVB-T (ETSI EN 300 744), with gr-dtv's continual and scattered pilots and its TPS carriers."""

from functools import cache
from typing import Any

import numpy as np
import scipy.fft

from ...core.types import Array, Rng
from ..draw import chance, pick, weighted
from ..emitter import Emitter, Signal, View, waveform
from ..gr_dtv import run_dtv
from .grid import Grid

FRAME = 68
CARRIERS = {2048: (1705, 1512), 8192: (6817, 6048)}  # in all, and for data


@cache
def pilot_frame(size: int) -> Array:
    """One frame's carriers, with 0 where data of unit power belongs."""
    carriers, data = CARRIERS[size]

    def chain(dtv: Any) -> list[Any]:
        settings = dtv.MOD_64QAM, dtv.NH, dtv.C2_3, dtv.C2_3, dtv.GI_1_4, dtv.T2k if size == 2048 else dtv.T8k
        return [dtv.dvbt_reference_signals(np.complex64().itemsize, data, size, *settings, 0, 0)]

    spectrum = scipy.fft.fftshift(scipy.fft.fft(run_dtv(np.zeros(data * FRAME, np.complex64), chain)), axes=1).real
    cells = spectrum[:, (size - carriers + 1) // 2 :][:, :carriers]
    cells *= 4 / 3 / np.abs(cells).max()
    return np.where(np.abs(cells) > 0.5, cells, 0).astype(np.complex64)


@waveform("dvbt", 5)
class Dvbt(Emitter):
    rates = (1e6, 61.44e6)
    native_rates = (64e6 / 7, 10e6, 2.048e6)
    telling_time = 2.5e-3
    delay_spread = 1.5e-6
    masked = True

    def __init__(self, rng: Rng) -> None:
        self.size = weighted(rng, {2048: 1, 8192: 3})
        megahertz = 8 if self.size == 2048 else weighted(rng, {8: 4, 7: 1})
        self.spacing = megahertz * 8e6 / 7 / self.size
        self.guard = pick(rng, [1 / 4, 1 / 4, 1 / 8, 1 / 16, 1 / 32])
        self.order = pick(rng, [4, 16, 64, 64])
        self.bandwidth = CARRIERS[self.size][0] * self.spacing

    def transmit(self, rng: Rng, view: View) -> Signal:
        symbol_seconds = (1 + self.guard) / self.spacing
        count = int(view.seconds / symbol_seconds) + 2
        grid = Grid(view, CARRIERS[self.size][0], self.spacing, count)
        grid.fill(rng, grid.cells, self.order)
        pilots = pilot_frame(self.size)[(rng.integers(FRAME) + np.arange(count)) % FRAME, grid.first : grid.last]
        np.copyto(grid.cells, pilots, where=pilots != 0)
        return grid.signal(np.full(count, self.guard), rng.random() * symbol_seconds)


@waveform("dvbt", 1, learned_as="ofdm")
class LongSymbols(Emitter):
    """DVB-T in 6 MHz, and DVB-T2, whose symbols are longer than any delay that the front end looks at."""

    rates, delay_spread, masked, telling_time = (8e6, 30.72e6), 1.5e-6, True, 0.01

    def __init__(self, rng: Rng) -> None:
        megahertz, size = pick(rng, [(6, 8192), (6, 8192), (8, 16384), (8, 32768), (8, 32768), (7, 32768)])
        self.spacing, self.carriers = megahertz * 8e6 / 7 / size, size * 213 // 256 + 1
        self.guard = pick(rng, [1 / 8, 1 / 16, 1 / 32]) if chance(rng, 0.8) or size < 32768 else 1 / 128
        self.bandwidth = self.carriers * self.spacing

    def transmit(self, rng: Rng, view: View) -> Signal:
        symbol_seconds = (1 + self.guard) / self.spacing
        grid = Grid(view, self.carriers, self.spacing, count := int(view.seconds / symbol_seconds) + 2)
        grid.fill(rng, grid.cells, 64)
        return grid.signal(np.full(count, self.guard), rng.random() * symbol_seconds)
