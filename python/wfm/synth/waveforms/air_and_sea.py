"""Aircraft, ships, balloons, satellites and radar."""

import numpy as np

from ...core.types import Array, Rng
from ..draw import chance, decibels, log_uniform, payload, pick
from ..dsp import keyed, phasor, qam, root_raised_cosine, shape_pulses
from ..emitter import Emitter, Packet, PacketEmitter, Signal, View, waveform
from ..framing import alternating, bits, hdlc, manchester, number, remainder, sync_word
from .fsk import Fsk


@waveform("adsb", 5)
class ModeS(PacketEmitter):
    """ICAO Annex 10: four preamble pulses, then 56 or 112 bits by the place of a 0.5 us pulse in each microsecond."""

    bandwidth, rates, native_rates = 2e6, (2e6, 20e6), (2e6, 2e6, 2e6, 2.4e6, 2.4e6)
    shortest_gap, peer_chance, frequency_error, telling_time = 1e-4, 0.5, 1e5, 1e-4

    def __init__(self, rng: Rng) -> None:
        self.blur, self.address = log_uniform(rng, 0.05, 0.3), payload(rng, 24)
        self.is_coherent = chance(rng, 0.6)  # an oscillator that starts for each pulse has a new phase each time

    def working_rate(self, view: View) -> float:
        return 12e6

    def packet(self, rng: Rng, rate: float) -> Packet:
        form, data = (17, np.r_[number(11, 5), payload(rng, 51)]) if chance(rng, 0.6) else (11, np.zeros(0))
        message = np.r_[number(form, 5), number(5, 3), self.address, data].astype(int)
        chips = np.r_[0, bits("1010000101000000"), manchester(np.r_[message, remainder(message, 0x1FFF409)]), 0]
        position = (np.arange(int(len(chips) * rate / 2e6)) + rng.random()) * (2e6 / rate)
        phases = np.cumsum(rng.normal(0, 0.004 if self.is_coherent else 0.08, len(chips) + 1))
        turns = phases[position.astype(int)] + position * rng.normal(0, 0.03)
        return Packet.of(keyed(chips, position, self.blur) * phasor(turns) * 1.4 * decibels(rng, -6, 0))


@waveform("ais", 0.8)
class Ais(Fsk):
    """ITU-R M.1371: a training sequence and an HDLC frame, in GMSK at 9600 Bd."""

    shortest_gap = 0.01

    def __init__(self, rng: Rng) -> None:
        self.tune(rng, 9600, 0.5, 0.4)
        self.rates, self.lead, self.ship = (19e3, 2.4e6), rng.uniform(2, 8), int(rng.integers(200_000_000, 800_000_000))

    def levels(self, rng: Rng) -> Array:
        message = np.r_[number(1, 6), 0, 0, number(self.ship, 30), payload(rng, 130, False)]
        return 2 * hdlc(np.packbits(message).tobytes(), alternating(24)) - 1


@waveform("radiosonde", 1)
class Radiosonde(Fsk):
    """An RS41's frame each second, or a DFM's Manchester frames without a pause."""

    shortest_gap, peer_chance = 0.46, 0

    def __init__(self, rng: Rng) -> None:
        self.is_dfm = chance(rng, 0.5)
        self.tune(rng, *((2500, rng.uniform(1.8, 3)) if self.is_dfm else (4800, 1.0)), pick(rng, [0.5, 1]))
        self.rates = (16e3, 2.4e6)

    def levels(self, rng: Rng) -> Array:
        if self.is_dfm:
            header = sync_word(rng, "radiosonde", 1)
            return 2 * np.ravel([np.r_[header, manchester(payload(rng, 264, False))] for _ in range(20)]) - 1
        return 2 * np.r_[alternating(320), bits("0x086D53884469481F"), payload(rng, 2496)] - 1


@waveform("lrpt", 0.7)
class Lrpt(Emitter):
    """QPSK or offset QPSK, in frames of 8192 symbols."""

    rates, telling_time = (140e3, 3.2e6), 5e-3

    def __init__(self, rng: Rng) -> None:
        self.baud, self.is_offset = 72e3, chance(rng, 0.5)
        self.bandwidth = 1.2 * self.baud

    def transmit(self, rng: Rng, view: View) -> Signal:
        symbols = qam(rng, 4, (int(view.seconds * self.baud / 8192) + 2, 8192))
        symbols[:, :26] = (2 * sync_word(rng, "lrpt", self.is_offset) - 1).reshape(-1, 2) @ [1, 1j] / 2**0.5
        chosen = symbols.ravel()[rng.integers(8192) :][: int(view.seconds * self.baud) + 8]
        samples = shape_pulses(chosen, root_raised_cosine(0.55, 4), 4)
        return Signal(samples.real + 1j * np.roll(samples.imag, 2 * self.is_offset), 4 * self.baud)


@waveform("radar", 3)
class Radar(Emitter):
    """A steady train of plain, chirped or Barker-coded pulses."""

    def __init__(self, rng: Rng) -> None:
        self.kind = pick(rng, ["plain", "chirp", "chirp", "barker"])
        self.width = log_uniform(rng, 3e-6, 3e-5) if self.kind == "plain" else log_uniform(rng, 10e-6, 150e-6)
        self.bandwidth = {"plain": 2, "chirp": log_uniform(rng, 30, 200), "barker": 26}[self.kind] / self.width
        self.period = max(log_uniform(rng, 250e-6, 3e-3), 12 * self.width)
        self.rates = (max(2e6, 1.2 * self.bandwidth, 30 / self.width), 61.44e6)
        self.telling_time, self.direction = 3 * self.period, pick(rng, [-1, 1])

    def transmit(self, rng: Rng, view: View) -> Signal:
        rate = self.working_rate(view)
        time = np.arange(int(view.seconds * rate) + 1) / rate + rng.random() * self.period
        through = time % self.period / self.width
        samples = (through < 1).astype(np.complex64)
        on = through[through < 1]
        if self.kind == "chirp":
            samples[through < 1] = phasor(self.direction * self.bandwidth * self.width * on * (on - 1) / 2)
        elif self.kind == "barker":
            samples[through < 1] = (2 * bits("1111100110101") - 1)[(13 * on).astype(int)]
        return Signal(samples, rate)
