"""5G NR downlink below 6 GHz (3GPP TS 38.211), from an idle cell to a full one."""

from functools import cache

import numpy as np

from ...core.types import Array, Rng
from ..draw import chance, decibels, log_uniform, pick, weighted
from ..emitter import Emitter, Signal, View, waveform
from .grid import Grid, normal_prefixes

RESOURCE_BLOCKS = {15e3: (25, 52, 52, 79, 106), 30e3: (24, 51, 51, 78, 106, 106, 162, 217, 273)}


def _m_sequence(tap: int, start: str) -> Array:
    """127 signs of x(i + 7) = x(i + tap) + x(i)."""
    bits = list(map(int, start))
    for index in range(120):
        bits.append(bits[index + tap] ^ bits[index])
    return 1 - 2 * np.array(bits)


@cache
def _synchronisation(identity: int) -> tuple[Array, Array]:
    """The PSS and the SSS of a cell (7.4.2)."""
    group, sector = divmod(identity, 3)
    first, second = (_m_sequence(tap, "1000000") for tap in (4, 1))
    secondary = np.roll(first, -(15 * (group // 112) + 5 * sector)) * np.roll(second, -(group % 112))
    return np.roll(_m_sequence(4, "0110111"), -43 * sector), secondary


@waveform("nr", 11)
class Downlink(Emitter):
    """SS/PBCH blocks, tracking references, control, and shared channels with their DM-RS."""

    rates = (3.84e6, 61.44e6)
    native_rates = (7.68e6, 11.52e6, 15.36e6, 23.04e6, 30.72e6, 46.08e6, 61.44e6)
    telling_time = 1e-3
    delay_spread = 4e-7
    masked = True

    def __init__(self, rng: Rng) -> None:
        self.spacing = weighted(rng, {15e3: 1, 30e3: 2})
        self.blocks = pick(rng, RESOURCE_BLOCKS[self.spacing])
        self.bandwidth = self.blocks * 12 * self.spacing
        self.pattern = pick(rng, ["DDDSU", "DDDDDDDSUU", "DDDSUDDSUU"]) if self.spacing == 30e3 else "D"
        self.identity = 21 * int(rng.integers(48)) + int(rng.integers(3))
        self.beams = pick(rng, [1, 1, 2, 4] + [6, 8] * (self.spacing == 30e3))
        self.reference_symbols = pick(rng, [(2,), (2, 11), (2, 11), (2, 7, 11), (3, 11)])

    def transmit(self, rng: Rng, view: View) -> Signal:
        slot_seconds = 15 / self.spacing
        load = pick(rng, [0, 0, 0.15, 0.4, 0.8, 1])
        period = round(20e-3 / slot_seconds)
        # An idle cell is silent most of the time, so start shortly before its SS/PBCH blocks.
        lead = rng.uniform(0, 0.7 * min(view.seconds, 20e-3)) if load < 0.3 else rng.uniform(0, 20e-3)
        first, skip = divmod(20e-3 - lead, slot_seconds)
        slots = int((view.seconds + skip) / slot_seconds) + 1
        grid = Grid(view, 12 * self.blocks, self.spacing, 14 * slots)
        spare = grid.last - grid.first - 240  # people tune to where the blocks are
        low = grid.first + int(rng.integers(spare + 1) if spare > 0 else spare // 2)
        low = int(np.clip(low, 0, grid.total - 240))
        tracking = int(rng.integers(period)) if chance(rng, 0.6) else -2
        for index in range(slots):
            number, top = (int(first) + index) % period, 14 * index
            kind = self.pattern[number % len(self.pattern)]
            if kind != "U" and chance(rng, load):
                self.traffic(rng, grid, top, 14 if kind == "D" else pick(rng, [6, 10]), load)
            for symbol in (4, 8) if kind == "D" and number - tracking in (0, 1) else ():
                grid.fill(rng, grid.area(top + symbol, self.identity % 4, step=4))
            for beam in range(2 * number, min(2 * number + 2, self.beams)):
                gain = decibels(rng, -12, 3) if self.beams > 1 else 1
                self.sync_block(rng, grid, top + (2, 8)[beam % 2], low, gain)
        return grid.signal(normal_prefixes(14 * slots, round(7 * self.spacing / 15e3)), skip)

    def traffic(self, rng: Rng, grid: Grid, top: int, end: int, load: float) -> None:
        control = pick(rng, [1, 2])
        for start in 72 * rng.integers(self.blocks // 6, size=pick(rng, [1, 2, 4])):
            grid.fill(rng, grid.area(slice(top, top + control), start, start + 72 * pick(rng, [1, 2, 4])))
        width = self.blocks if chance(rng, load**2) else int(log_uniform(rng, 4, self.blocks))
        low = 12 * int(rng.integers(self.blocks - width + 1))
        high = low + 12 * width
        grid.fill(rng, grid.area(slice(top + control, top + end), low, high), pick(rng, [4, 16, 64, 256]))
        alone = chance(rng, 0.7)  # no data between the reference carriers, which are 3 dB stronger
        for symbol in (symbol for symbol in self.reference_symbols if symbol < end):
            grid.area(top + symbol, low, high)[:] *= not alone
            grid.fill(rng, grid.area(top + symbol, low, high, 2), 4, 2**0.5 if alone else 1)

    def sync_block(self, rng: Rng, grid: Grid, top: int, low: int, gain: float) -> None:
        primary, secondary = _synchronisation(self.identity)
        grid.fill(rng, grid.area(slice(top + 1, top + 4), low, low + 240), 4, gain)
        grid.put(top, low, gain * np.pad(primary, (56, 57)))
        grid.put(top + 2, low + 48, gain * np.pad(secondary, (8, 9)))
