"""IEEE 802.15.4g smart utility networks: SUN-FSK and SUN-OFDM."""

import numpy as np

from ...core.types import Array, Rng
from ..draw import log_uniform, payload, pick, weighted
from ..dsp import either_side, ofdm, qam
from ..emitter import Packet, PacketEmitter, View, waveform
from ..framing import alternating
from .fsk import Fsk

# Symbol rate and modulation index, weighted by how widely Wi-SUN networks use them.
FSK_MODES = {
    (50e3, 1.0): 5,
    (50e3, 0.5): 2,
    (100e3, 0.5): 2,
    (100e3, 1.0): 1,
    (150e3, 0.5): 2,
    (200e3, 0.5): 1,
    (300e3, 0.5): 0.5,
}
FRAME_DELIMITER = np.array([int(bit) for bit in "1001000001001110"])
OFDM_SPACING = 31250 / 3


@waveform("wisun", 1.5, learned_as="fsk")
class SunFsk(Fsk):
    native_rates = (1e6, 2e6, 2.048e6)
    shortest_gap = 1e-3

    def __init__(self, rng: Rng) -> None:
        baud, index = weighted(rng, FSK_MODES)
        self.tune(rng, baud, index * rng.normal(1, 0.02), pick(rng, [0.5, 0.5, 0.5, 1]))
        self.rates = (4 * baud, 30.72e6)
        self.preamble = 8 * pick(rng, [4, 8, 8, 12, 24])

    def levels(self, rng: Rng) -> Array:
        octets = int(log_uniform(rng, 15, 500))
        header = np.r_[0, 0, 0, 0, 1, (octets >> np.arange(10, -1, -1)) & 1]
        return 2 * np.r_[alternating(self.preamble), FRAME_DELIMITER, header, payload(rng, 8 * octets)] - 1


@waveform("wisun", 3)
class SunOfdm(PacketEmitter):
    """Options 1 to 4: 96 us symbols behind a quarter prefix, on 104, 52, 26 or 14 carriers."""

    native_rates = (1e6, 2e6, 2.048e6)
    shortest_gap = 1e-3
    frequency_error = 5e3
    delay_spread = 5e-7
    masked = True

    def __init__(self, rng: Rng) -> None:
        self.edge, self.size, self.comb = pick(rng, [(52, 256, 8), (26, 128, 4), (13, 64, 4), (7, 32, 2)])
        self.bandwidth = (2 * self.edge + 1) * OFDM_SPACING
        self.rates = (0.9 * self.bandwidth, 30.72e6)

    def working_rate(self, view: View) -> float:
        return self.size * OFDM_SPACING

    def packet(self, rng: Rng, rate: float) -> Packet:
        carriers, size, fixed = either_side(self.edge), self.size, np.random.default_rng(self.edge)
        comb = carriers[carriers % self.comb == 0]
        short = np.resize(ofdm(qam(fixed, 2, (1, len(comb))), comb, size, 0), 5 * size)
        short[-size // 2 :] *= -1
        long = ofdm(qam(fixed, 2, (1, len(carriers))), carriers, size, 0)
        cells = qam(rng, pick(rng, [2, 4, 4, 16]), (int(log_uniform(rng, 12, 400)), len(carriers)))
        spread = len(carriers) // pick(rng, [1, 2, 2 if self.edge < 26 else 4])  # the slow rates repeat in frequency
        turns = np.exp(0.5j * np.pi * (np.arange(len(carriers)) // spread) * (2 * carriers - 1))
        body = ofdm(cells[:, np.arange(len(carriers)) % spread] * turns, carriers, size, size // 4)
        return Packet.of(np.concatenate([1.25 * short, long[size // 2 :], long, long, body]))
