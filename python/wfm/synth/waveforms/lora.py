"""LoRa: up-chirps, two sync symbols, 2.25 down-chirps, then cyclically shifted up-chirps."""

import numpy as np

from ...core.types import Array, Rng
from ..draw import chance, log_uniform, pick, weighted
from ..dsp import phasor
from ..emitter import Packet, PacketEmitter, View, waveform


@waveform("lora", 9)
class Lora(PacketEmitter):
    shortest_gap = 5e-3
    frequency_error = 3e3
    delay_spread = 5e-7

    def __init__(self, rng: Rng) -> None:
        self.bandwidth = weighted(
            rng, {31.25e3: 0.3, 62.5e3: 0.7, 125e3: 10, 250e3: 3, 500e3: 3, 812.5e3: 0.7, 1625e3: 0.3}
        )
        self.chips = 2 ** weighted(rng, {5: 0.2, 6: 0.4, 7: 4, 8: 2, 9: 2, 10: 2, 11: 2, 12: 3})
        self.rates = (max(8e3, self.bandwidth), min(61.44e6, 160 * self.bandwidth))
        self.native_rates = (*(self.bandwidth * n for n in (1, 2, 4, 8)), 1e6, 2e6)
        self.telling_time = min(1.5 * self.chips / self.bandwidth, 10e-3)
        self.preamble = pick(rng, [6, 8, 8, 8, 12, 16])
        self.sync = pick(rng, [(8, 16), (24, 32), (16, 88)])
        self.direction = -1 if chance(rng, 0.2) else 1  # downlinks invert I and Q

    def working_rate(self, view: View) -> float:
        return view.rate

    def packet(self, rng: Rng, rate: float) -> Packet:
        data = rng.integers(0, self.chips, int(log_uniform(rng, 13, 150)))
        data[:8] = data[:8] // 4 * 4 + 1  # the header is sent at a reduced rate
        shifts = np.r_[[0] * self.preamble, self.sync, 0, 0, 0, data] / self.chips
        down = self.preamble + 2
        late = rng.random() * chance(rng, 0.7)

        def render(samples: Array) -> Array:
            time = (samples + late) * (self.bandwidth / self.chips / rate)
            time += 0.75 * (time >= down + 2.25)
            symbol = np.minimum(time.astype(np.intp), len(shifts) - 1)
            start = shifts[symbol]
            sweep = time - symbol + start
            sweep -= sweep >= 1
            turns = (sweep * (sweep - 1) - start * (start - 1)) * (self.direction * self.chips / 2)
            return phasor(np.where((symbol >= down) & (symbol < down + 3), -turns, turns))

        return Packet(int((len(shifts) - 0.75) * self.chips / self.bandwidth * rate), render)
