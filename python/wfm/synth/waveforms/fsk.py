"""Frequency-shift keying: the modulator that several standards share, and the unnamed kinds."""

import math
from abc import abstractmethod

import numpy as np

from ...core.types import Array, Rng
from ..draw import chance, log_uniform, payload, pick, weighted
from ..dsp import keyed, phasor, root_raised_cosine, shape_pulses
from ..emitter import Packet, PacketEmitter, waveform
from ..framing import alternating, bits, manchester, number, remainder

# The sixteen words of EN 13757-4's three-out-of-six code.
THREE_OF_SIX = np.array([22, 13, 14, 11, 28, 25, 26, 19, 44, 37, 38, 35, 52, 49, 50, 41], np.uint8)


class Fsk(PacketEmitter):
    """Sends `levels` between -1 and 1, with the faults of a cheap transmitter."""

    def tune(self, rng: Rng, baud: float, index: float, bt: float | None) -> None:
        """`index` is the distance between the outer tones over the symbol rate."""
        self.baud, self.deviation = baud, baud * index / 2
        self.blur = 0.1325 / bt if bt else log_uniform(rng, 0.02, 0.12)
        self.bandwidth = 2 * self.deviation + baud * 0.7
        self.lead = log_uniform(rng, 1, 16) if chance(rng, 0.4) else 0  # symbols of bare carrier
        self.settling = rng.normal(0, 0.3) if chance(rng, 0.3) else 0
        self.ripple = rng.normal(0, 0.06) if chance(rng, 0.4) else 0  # amplitude against frequency
        self.ramp = log_uniform(rng, 0.05, 3)
        self.frequency_error = 0.3 * self.deviation
        self.telling_time = 24 / baud

    @abstractmethod
    def levels(self, rng: Rng) -> Array: ...

    def frequency(self, levels: Array, position: Array) -> Array:
        return keyed(levels, position, self.blur)

    def packet(self, rng: Rng, rate: float) -> Packet:
        levels = np.r_[np.full(int(self.lead), pick(rng, [0, 0, -1, 1])), self.levels(rng)]
        late = rng.random()

        def render(samples: Array) -> Array:
            position = (samples + late) * (self.baud / rate)
            frequency = self.frequency(levels, position)
            envelope = np.clip(np.minimum(position, len(levels) - position) / self.ramp, 0, 1)
            if self.settling:
                frequency += self.settling / (1 + position / 8)
            envelope *= 1 + self.ripple * frequency
            return phasor(np.cumsum(frequency) * (self.deviation / rate)) * envelope.astype(np.float32)

        return Packet(int(len(levels) * rate / self.baud), render)


@waveform("fsk", 12)
class Telemetry(Fsk):
    """Remotes, sensors, alarms and pagers: any rate, deviation and line code."""

    native_rates = (250e3, 1e6, 1e6, 1.024e6, 2e6, 2.048e6)
    shortest_gap = 1e-3

    def __init__(self, rng: Rng) -> None:
        usual = [1.2e3, 2.4e3, 4.8e3, 9.6e3, 10e3, 17.241e3, 19.2e3, 20e3, 38.4e3, 40e3, 76.8e3, 250e3, 500e3]
        baud = pick(rng, usual) if chance(rng, 0.6) else log_uniform(rng, 300, 130e3)
        widest = float(np.clip(160e3 / baud, 1.1, 30))
        index = log_uniform(rng, 0.5 if widest < 8 else 0.8, widest)
        self.tune(rng, baud, math.ceil(index) if chance(rng, 0.15) else index, pick(rng, [None, None, 0.5, 1]))
        self.rates = (max(8e3, 1.3 * self.bandwidth), min(61.44e6, 1500 * baud))
        self.coding = weighted(rng, {"whitened": 3, "plain": 3, "manchester": 2, "pulse width": 1})
        self.preamble = pick(rng, [8, 16, 32, 32, 64, 200])
        self.length = log_uniform(rng, 40, 1500)

    def levels(self, rng: Rng) -> Array:
        data = payload(rng, int(self.length * rng.uniform(0.7, 1.3)), self.coding == "whitened")
        if self.coding == "manchester":
            data = manchester(data)
        elif self.coding == "pulse width":
            data = np.column_stack([np.ones_like(data), data, np.zeros_like(data)]).ravel()
        return 2 * np.r_[alternating(self.preamble), payload(rng, 16), data] - 1


@waveform("wmbus", 2.5)
class WirelessMbus(Fsk):
    """EN 13757-4 meters, in modes S (Manchester), T (three out of six) and C (not whitened)."""

    native_rates = (1e6, 1.2e6, 1.6e6, 2.048e6, 2.4e6)
    rates = (250e3, 30.72e6)
    shortest_gap = 2e-3

    def __init__(self, rng: Rng) -> None:
        self.mode = weighted(rng, {"S": 1, "T": 3, "C": 2})
        baud = {"S": 32768.0, "T": rng.normal(100e3, 3e3), "C": 100e3}[self.mode]
        deviation = rng.uniform(38e3, 54e3) if self.mode == "C" else rng.triangular(40e3, 50e3, 80e3)
        self.tune(rng, baud, 2 * deviation / baud, pick(rng, [None, None, None, 1]))

    def levels(self, rng: Rng) -> Array:
        """A frame of format A: its length, a header, and blocks of sixteen octets, each with its check bits."""
        blocks = [payload(rng, 128, chance(rng, 0.7)) for _ in range(int(rng.integers(1, 6)))]
        blocks[0][:8] = number(0x78, 8)  # application data with no header of its own
        blocks.insert(0, np.r_[number(9 + 16 * len(blocks), 8), number(0x44, 8), payload(rng, 64, False)])
        frame = np.concatenate([np.r_[block, 1 - remainder(block, 0x13D65)] for block in blocks])
        if self.mode == "S":
            chips = np.r_[bits("000111011010010110"), manchester(1 - frame)]
        elif self.mode == "T":
            words = THREE_OF_SIX[frame.reshape(-1, 4) @ [8, 4, 2, 1]]
            chips = np.r_[bits("0000111101"), np.unpackbits(words[:, None], axis=1)[:, 2:].ravel()]
        else:
            chips = np.r_[bits("0000111101"), bits("0x54CD"), frame]
        return 2 * np.r_[alternating(38), chips, alternating(8)] - 1


@waveform("fsk", 1)
class FourLevel(Fsk):
    """Narrow four-level FSK, as digital voice and paging use it."""

    shortest_gap = 5e-3

    def __init__(self, rng: Rng) -> None:
        baud = pick(rng, [1.6e3, 2.4e3, 3.2e3, 4.8e3, 4.8e3, 9.6e3])
        self.tune(rng, baud, log_uniform(rng, 0.65, pick(rng, [1.1, 3])), rng.uniform(0.4, 1))
        self.rates = (max(8e3, 1.3 * self.bandwidth), 2.4e6)
        self.length = int(log_uniform(rng, 100, 5000))
        self.nyquist = chance(rng, 0.6)  # root-raised-cosine pulses, as DMR and NXDN have

    def frequency(self, levels: Array, position: Array) -> Array:
        if not self.nyquist:
            return super().frequency(levels, position)
        shaped = shape_pulses(levels, root_raised_cosine(0.2, 16), 16).real
        return np.interp(16 * position, np.arange(len(shaped)), shaped)

    def levels(self, rng: Rng) -> Array:
        return payload(rng, 2 * self.length, chance(rng, 0.5)).reshape(-1, 2) @ [4 / 3, 2 / 3] - 1


@waveform("fsk", 5.5)
class PacketRadio(Fsk):
    """The GFSK of transceiver chips and small satellites, from 9.6 kbaud to 3 Mbaud.

    It comes close to every standard that is an FSK, and so keeps their labels to what is really theirs.
    """

    shortest_gap = 2e-4

    def __init__(self, rng: Rng) -> None:
        baud, index = log_uniform(rng, 9.6e3, 3e6), log_uniform(rng, 0.3, 1.4)
        shaping = pick(rng, [0.4, 0.5, 0.5, 1, None])
        if chance(rng, 0.25):  # the settings of the nRF24 and its copies
            baud, index = pick(rng, [(250e3, 1.28), (1e6, 0.32), (2e6, 0.32)])
        elif chance(rng, 0.2):  # the turbo modes of 802.15.4 radios, which leave the spreading out
            baud, index, shaping = 2e6, rng.uniform(0.42, 0.52), pick(rng, [1, None, None])
        self.tune(rng, baud, index, shaping)
        self.rates = (1.4 * self.bandwidth, min(61.44e6, 200 * baud))
        self.preamble, self.length = pick(rng, [8, 8, 16, 32, 64]), log_uniform(rng, 80, 4000)

    def levels(self, rng: Rng) -> Array:
        data = payload(rng, int(self.length * rng.uniform(0.7, 1.3)), chance(rng, 0.7))
        if chance(rng, 0.15):  # a few words, again and again
            data = np.resize(data[: 8 * int(log_uniform(rng, 1, 12))], len(data))
        return 2 * np.r_[alternating(self.preamble), data] - 1
