"""The Sigfox uplink: differential BPSK at 100 or 600 baud, where a 0 reverses the phase."""

import numpy as np

from ...core.types import Array, Rng
from ..draw import chance, log_uniform, payload, pick
from ..dsp import keyed, phasor
from ..emitter import Packet, PacketEmitter, waveform


@waveform("sigfox", 3)
class Sigfox(PacketEmitter):
    native_rates = (48e3, 250e3, 1e6, 2.048e6)
    shortest_gap = 20e-3
    peer_chance = 0

    def __init__(self, rng: Rng) -> None:
        self.baud = pick(rng, [100, 100, 600])
        self.bandwidth = 2.0 * self.baud
        self.rates = (8e3, 2.4e6 if self.baud == 100 else 10e6)
        self.telling_time = 12 / self.baud
        self.blur = log_uniform(rng, 0.04, 0.3)
        self.through_zero = chance(rng, 0.8)  # some radios swing the phase, with a shallow dip
        self.drift = rng.normal(0, 15)  # Hz a second

    def packet(self, rng: Rng, rate: float) -> Packet:
        bits = np.r_[1 - np.arange(19) % 2, payload(rng, 13 + 8 * pick(rng, [10, 11, 14, 18, 22]), chance(rng, 0.5))]
        reversals = np.cumsum(1 - bits)

        def render(samples: Array) -> Array:
            position = samples * (self.baud / rate)
            carrier = phasor(self.drift / 2 * (samples / rate) ** 2)
            signs = keyed(np.r_[0, 1 - 2 * (reversals % 2), 0], position, self.blur).astype(np.float32)
            if self.through_zero:
                return carrier * signs
            return carrier * phasor(signs / 4) * (0.5 + 0.5 * np.abs(signs))

        return Packet(int((len(bits) + 2) * rate / self.baud), render)
