"""LTE (3GPP TS 36.211): FDD and TDD cells from idle to full, and a handset's uplink."""

from dataclasses import replace

import numpy as np
import scipy.fft

from ...core.types import Rng
from ..draw import chance, decibels, log_uniform, pick, weighted
from ..dsp import qam, zadoff_chu
from ..emitter import Emitter, Signal, View, waveform
from .grid import Grid, normal_prefixes

SPACING = 15e3
TDD_PATTERNS = ("DSUUUDSUUU", "DSUUDDSUUD", "DSUDDDSUDD", "DSUDDDSUDD", "DSUUUDDDDD")


@waveform("lte", 12)
class Downlink(Emitter):
    """Reference signals, synchronisation, broadcast and control channels, and traffic."""

    rates = (1e6, 61.44e6)
    native_rates = (1.92e6, 1.92e6, 3.84e6, 7.68e6, 11.52e6, 15.36e6, 19.2e6, 23.04e6, 30.72e6)
    telling_time = 1e-3
    delay_spread = 8e-7
    masked = True

    def __init__(self, rng: Rng) -> None:
        self.blocks = weighted(rng, {6: 1, 15: 0.5, 25: 2, 50: 4, 75: 1.5, 100: 4})
        self.bandwidth = self.blocks * 12 * SPACING
        self.ports = weighted(rng, {1: 1, 2: 4, 4: 1.5})
        self.pattern = pick(rng, TDD_PATTERNS) if chance(rng, 0.25) else "D" * 10
        self.per_slot = 6 if chance(rng, 0.03) else 7  # extended or normal prefix

    def transmit(self, rng: Rng, view: View) -> Signal:
        skip = rng.random() * 1e-3
        subframes = int((view.seconds + skip) * 1e3) + 1
        first = pick(rng, [n for n, kind in enumerate(self.pattern) if kind == "D"])
        grid = self.cell(rng, view, first, subframes)
        for _ in range(weighted(rng, {0: 5, 1: 3, 2: 1})):  # other sectors and sites
            other = self.cell(rng, view, first, subframes).cells * np.float32(decibels(rng, -22, -2))
            grid.cells += np.roll(other, 0 if "U" in self.pattern or chance(rng, 0.5) else rng.integers(14), axis=0)
        count = len(grid.cells)
        return grid.signal(normal_prefixes(count) if self.per_slot == 7 else np.full(count, 0.25), skip, dc_gap=True)

    def cell(self, rng: Rng, view: View, first: int, subframes: int) -> Grid:
        length = 2 * self.per_slot
        grid = Grid(view, 12 * self.blocks, SPACING, subframes * length)
        identity, load = int(rng.integers(504)), pick(rng, [0, 0.05, 0.2, 0.2, 0.5, 0.8, 1])
        port_gains = [decibels(rng, 0, 4) * (decibels(rng, -10, 0) if port else 1) for port in range(self.ports)]
        special = pick(rng, [3, 9, 10, 11])
        for index in range(subframes):
            number, top = (first + index) % 10, index * length
            if self.pattern[number] != "U":
                self.traffic(rng, grid, top, load)
                self.common_channels(rng, grid, top, number, identity)
                self.references(rng, grid, top, identity, port_gains)
            if self.pattern[number] == "S":
                grid.cells[top + special : top + length] = 0
        return grid

    def traffic(self, rng: Rng, grid: Grid, top: int, load: float) -> None:
        control = pick(rng, [1, 1, 2, 3])
        groups = rng.random((control, grid.cells.shape[1] // 4 + 1)) < load * rng.random()
        groups[0] |= rng.random(groups.shape[1]) < 0.06  # PCFICH and PHICH
        area = grid.area(slice(top, top + control))
        grid.fill(rng, area)
        area *= np.repeat(groups, 4, axis=1)[:, : area.shape[1]]
        for _ in range(1 if load == 1 else rng.poisson(2.5 * load + 0.1)):
            width = self.blocks if chance(rng, load**2) else int(log_uniform(rng, 2, self.blocks))
            start = 0 if chance(rng, 0.3) else int(rng.integers(self.blocks - width + 1))
            area = grid.area(slice(top + control, top + 2 * self.per_slot), 12 * start, 12 * (start + width))
            grid.fill(rng, area, pick(rng, [4, 16, 64]), decibels(rng, -4, 3))

    def common_channels(self, rng: Rng, grid: Grid, top: int, number: int, identity: int) -> None:
        low, slot = grid.total // 2 - 36, self.per_slot
        primary = np.pad(np.delete(zadoff_chu((25, 29, 34)[identity % 3], 63), 31), 5)
        secondary = np.pad(qam(np.random.default_rng([identity, number]), 2, 62), 5)
        tdd = "U" in self.pattern
        if number % 5 == 0:
            grid.put(top + (2 * slot - 1 if tdd else slot - 2), low, secondary)
        if number % 5 == tdd:
            grid.put(top + (2 if tdd else slot - 1), low, primary)
        if number == 0:
            grid.fill(rng, grid.area(slice(top + slot, top + slot + 4), low, low + 72))

    def references(self, rng: Rng, grid: Grid, top: int, identity: int, gains: list[float]) -> None:
        for port, gain in enumerate(gains):
            slot = self.per_slot
            symbols = (0, slot - 3, slot, 2 * slot - 3) if port < 2 else (1, slot + 1)
            for n, symbol in enumerate(symbols):
                grid.fill(rng, grid.area(top + symbol, (identity + 3 * (n + port)) % 6, step=6), 4, gain)


@waveform("lte", 1.5)
class Uplink(Downlink):
    """SC-FDMA on a few resource blocks, with a reference symbol in the middle of each slot."""

    rates = (5e6, 61.44e6)

    def transmit(self, rng: Rng, view: View) -> Signal:
        skip = rng.random() * 1e-3
        subframes = int((view.seconds + skip) * 1e3) + 1
        grid = Grid(view, 12 * self.blocks, SPACING, 14 * subframes)
        load = rng.uniform(0.2, 1)
        for top in range(0, 14 * subframes, 14):
            if top and not chance(rng, load):
                continue
            width = 12 * int(log_uniform(rng, 2, self.blocks))
            start = int(rng.integers(grid.total - width + 1))
            cells = scipy.fft.fft(qam(rng, pick(rng, [4, 16, 64]), (14, width)), norm="ortho")
            cells[[3, 10]] = zadoff_chu(int(rng.integers(1, width - 1)), width - 1)[np.arange(width) % (width - 1)]
            for symbol, values in enumerate(cells):
                grid.put(top + symbol, start, values)
        signal = grid.signal(normal_prefixes(14 * subframes), skip)
        return replace(signal, centre=signal.centre + SPACING / 2)
