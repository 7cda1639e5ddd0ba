"""IEEE 802.15.4 at 2.4 GHz: O-QPSK with half-sine pulses, 32 chips for every four bits."""

import numpy as np

from ...core.types import Array, Rng
from ..draw import chance, log_uniform, payload
from ..emitter import waveform
from .fsk import Fsk

# Symbols 1 to 7 are symbol 0 shifted by four chips each; 8 to 15 invert the odd chips.
_FIRST = np.array([int(chip) for chip in "11011001110000110101001000101110"])
CHIPS = np.array([np.roll(_FIRST, 4 * (n % 8)) ^ (np.arange(32) % 2 * (n // 8)) for n in range(16)])


def as_msk(chips: Array) -> Array:
    """The frequency, -1 or 1, that carries half-sine O-QPSK from each chip to the next."""
    signs = 2 * chips - 1
    return signs[:-1] * signs[1:] * (-1) ** np.arange(len(chips) - 1)


@waveform("zigbee", 6)
class Zigbee(Fsk):
    rates = (2e6, 61.44e6)
    native_rates = (4e6, 4e6, 5e6, 8e6, 10e6, 20e6)
    shortest_gap = 192e-6
    peer_chance = 0.4

    def __init__(self, rng: Rng) -> None:
        index = 0.5 if chance(rng, 0.6) else rng.uniform(0.47, 0.53)
        self.tune(rng, 2e6, index, None if chance(rng, 0.7) else rng.uniform(0.6, 1.5))
        self.lead *= 4

    def levels(self, rng: Rng) -> Array:
        octets = 5 if chance(rng, 0.25) else int(log_uniform(rng, 10, 128))
        nibbles = payload(rng, 8 * octets, chance(rng, 0.5)).reshape(-1, 4) @ [1, 2, 4, 8]
        return as_msk(CHIPS[np.r_[[0] * 8, 7, 10, octets % 16, octets // 16, nibbles]].ravel())
