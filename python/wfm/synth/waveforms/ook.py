"""On-off and amplitude keying, as remotes, doorbells and weather sensors send it."""

import numpy as np

from ...core.types import Array, Rng
from ..draw import chance, log_uniform, payload, pick, wander, weighted
from ..dsp import keyed, phasor
from ..emitter import Packet, PacketEmitter, waveform
from ..framing import alternating, manchester


@waveform("ook", 25)
class Ook(PacketEmitter):
    """`unit` is the shortest pulse, in seconds."""

    native_rates = (250e3, 250e3, 1e6, 1e6, 2e6, 2.048e6)
    peer_chance = 0.05

    def __init__(self, rng: Rng, unit: float | None = None) -> None:
        drawn = log_uniform(rng, 100e-6, 4e-3) if chance(rng, 0.75) else log_uniform(rng, 2e-6, 100e-6)
        self.unit = unit or drawn
        self.bandwidth = 3 / self.unit
        self.rates = (max(8e3, min(3 / self.unit, 2e6), 1 / self.unit), min(61.44e6, 12000 / self.unit))
        self.telling_time, self.shortest_gap = 30 * self.unit, 8 * self.unit
        self.coding = weighted(rng, {"width": 4, "position": 3, "manchester": 3, "plain": 2})
        self.ratio = int(pick(rng, [2, 2, 3, 3, 4]))
        self.preamble = pick(rng, [0, 0, 8, 24])
        self.length = int(log_uniform(rng, 12, 160))
        self.blur = log_uniform(rng, 0.005, 0.2)
        self.leak = log_uniform(rng, 0.01, 0.35) if chance(rng, 0.18) else 0
        # An oscillator that is keyed itself is pulled in frequency and amplitude as it starts.
        self.free_running = chance(rng, 0.5)
        self.pull = rng.normal(0, 1) * log_uniform(rng, 0.1, 5)  # cycles
        self.overshoot = rng.normal(0, 0.15)
        self.settling = log_uniform(rng, 0.05, 1)

    def chips(self, rng: Rng) -> Array:
        bits = payload(rng, self.length, chance(rng, 0.5))
        if self.coding == "manchester":
            return manchester(bits)
        if self.coding == "plain":
            return np.r_[1, payload(rng, 2 * self.length), 1]
        longer = (self.ratio - 1) * bits
        on, off = (
            (1 + longer, self.ratio - longer) if self.coding == "width" else (bits * 0 + 1, self.ratio * (1 + bits))
        )
        return np.repeat(1 - alternating(2 * len(bits)), np.column_stack([on, off]).ravel())

    def packet(self, rng: Rng, rate: float) -> Packet:
        chips = np.r_[0, alternating(self.preamble), np.trim_zeros(self.chips(rng)), 0]
        rises = np.diff(chips, prepend=0) > 0
        last_rise = np.maximum.accumulate(np.arange(len(chips)) * rises)
        start_phase = rng.random(len(chips)) * chance(rng, 0.6)

        def render(samples: Array) -> Array:
            position = samples / (self.unit * rate)
            envelope = self.leak + (1 - self.leak) * keyed(chips, position, self.blur)
            if not self.free_running:
                return envelope.astype(np.complex64)
            rise = last_rise[np.minimum((position + 0.5).astype(np.intp), len(chips) - 1)]
            fresh = np.exp(np.minimum(rise - position, 0) / self.settling)
            turns = start_phase[rise] + self.pull * (fresh + 0.1 * wander(rng, len(samples), 3 * self.unit * rate))
            return phasor(turns) * (envelope * (1 + self.overshoot * fresh)).astype(np.float32)

        return Packet(int(len(chips) * self.unit * rate), render)
