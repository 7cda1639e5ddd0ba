"""Bluetooth Low Energy: GFSK with BT 0.5 and an index near 0.5, on the 1M, 2M and coded PHYs."""

import numpy as np

from ...core.types import Array, Rng
from ..draw import chance, log_uniform, payload, weighted
from ..emitter import waveform
from ..framing import alternating
from .fsk import Fsk

ADVERTISING_ADDRESS = (0x8E89BED6 >> np.arange(32)) & 1


@waveform("ble", 8)
class Ble(Fsk):
    native_rates = (2e6, 4e6, 4e6, 5e6, 8e6, 10e6, 20e6)
    shortest_gap = 150e-6
    peer_chance = 0.4

    def __init__(self, rng: Rng) -> None:
        self.phy = weighted(rng, {"1M": 16, "2M": 3, "coded": 1})
        self.tune(rng, 2e6 if self.phy == "2M" else 1e6, rng.uniform(0.44, 0.56), rng.uniform(0.4, 0.65))
        self.rates = (2 * self.baud, 61.44e6)
        self.advertising, self.whitened = chance(rng, 0.6), chance(rng, 0.92)

    def levels(self, rng: Rng) -> Array:
        address = ADVERTISING_ADDRESS if self.advertising else payload(rng, 32)
        octets = int(rng.integers(6, 38)) if self.advertising else int(log_uniform(rng, 1, 252)) - 1
        bits = np.r_[address, payload(rng, 8 * (2 + octets), self.whitened), payload(rng, 24)]
        if self.phy == "coded":  # S=8: a rate-1/2 code, then each coded bit as 0011 or 1100
            coded = np.column_stack([np.convolve(bits, taps) % 2 for taps in ([1, 1, 1, 1], [1, 0, 1, 1])])
            chips = (coded.reshape(-1, 1) ^ [0, 0, 1, 1]).ravel()
            return 2 * np.r_[np.tile([0, 0, 1, 1, 1, 1, 0, 0], 10), chips] - 1
        return 2 * np.r_[alternating(16 if self.phy == "2M" else 8) ^ address[0], bits] - 1
