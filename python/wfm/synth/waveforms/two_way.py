"""Digital two-way radio and paging: DMR, P25, NXDN, TETRA and POCSAG."""

import numpy as np

from ...core.types import Array, Rng
from ..draw import chance, log_uniform, payload, pick
from ..dsp import phasor, root_raised_cosine, shape_pulses
from ..emitter import Packet, PacketEmitter, View, waveform
from ..framing import alternating, bits, four_levels, number, remainder, sync_word
from .fsk import FourLevel, Fsk

POCSAG_SYNC, POCSAG_IDLE = bits("0x7CD215D8"), bits("0x7A89C197")


def _frames(rng: Rng, word: Array, length: int, count: int, place: int = 0) -> Array:
    """Frames of `length` symbols with the word at symbol `place`. An idle channel sends one frame again and again."""
    rows = np.resize(payload(rng, 2 * length * pick(rng, [1, count, count]), chance(rng, 0.6)), (count, 2 * length))
    rows[:, 2 * place : 2 * place + len(word)] = word
    return four_levels(rows.ravel())


@waveform("dmr", 1.2)
class Dmr(FourLevel):
    """ETSI TS 102 361-1: a repeater fills both 30 ms slots, and a handset one of them."""

    def __init__(self, rng: Rng) -> None:
        self.tune(rng, 4800, 0.81, None)
        self.rates, self.nyquist, self.lead = (12e3, 2.4e6), True, 0
        self.is_handset, self.shortest_gap, self.peer_chance = chance(rng, 0.35), 0.0325, 0
        self.word = sync_word(rng, "dmr")

    def levels(self, rng: Rng) -> Array:
        if self.is_handset:
            return _frames(rng, self.word, 132, 1, 54)
        return _frames(rng, self.word, 144, int(log_uniform(rng, 10, 100)), 66)


@waveform("p25", 0.7, learned_as="fsk")
class P25C4fm(FourLevel):
    """TIA-102.BAAA: voice frames of 180 ms, or a control channel's of 75 ms."""

    def __init__(self, rng: Rng) -> None:
        self.tune(rng, 4800, 0.75, None)
        self.rates, self.nyquist, self.frame = (12e3, 2.4e6), True, pick(rng, [360, 864])

    def levels(self, rng: Rng) -> Array:
        return _frames(rng, sync_word(rng, "p25"), self.frame, int(log_uniform(rng, 4, 30)))


@waveform("nxdn", 0.7)
class Nxdn(FourLevel):
    def __init__(self, rng: Rng) -> None:
        self.tune(rng, *pick(rng, [(2400, 0.875), (4800, 1.0)]), None)
        self.rates, self.nyquist = (2.6 * self.baud + 2e3, 2.4e6), True

    def levels(self, rng: Rng) -> Array:
        return _frames(rng, sync_word(rng, "nxdn"), 192, int(log_uniform(rng, 10, 60)))


class PhaseSteps(PacketEmitter):
    """pi/4-DQPSK: each symbol steps the phase by 45 or 135 degrees, either way."""

    baud: float
    rolloff: float
    shortest_gap, peer_chance, delay_spread = 0.02, 0, 5e-6

    def working_rate(self, view: View) -> float:
        return 4 * self.baud

    def modulate(self, steps: Array) -> Packet:
        return Packet.of(shape_pulses(phasor(np.cumsum(steps) * 3 / 8), root_raised_cosine(self.rolloff, 4), 4))


@waveform("p25", 0.7, learned_as="psk")
class P25Cqpsk(PhaseSteps):
    """As simulcast systems send it, with pulses that may be wider than the standard's."""

    baud, rates, telling_time = 4800, (12e3, 2.4e6), 0.01

    def __init__(self, rng: Rng) -> None:
        self.rolloff, self.frame = rng.uniform(0.2, 1), pick(rng, [360, 864])
        self.bandwidth = self.baud * (1 + self.rolloff / 2)

    def packet(self, rng: Rng, rate: float) -> Packet:
        return self.modulate(_frames(rng, sync_word(rng, "p25"), self.frame, int(log_uniform(rng, 4, 30))))


@waveform("tetra", 0.7)
class Tetra(PhaseSteps):
    """ETSI EN 300 392-2: a base station's slots of 255 symbols, with a training sequence in the middle of each."""

    baud, rolloff, bandwidth, rates, telling_time = 18e3, 0.35, 20e3, (32e3, 2.4e6), 3e-3

    def __init__(self, rng: Rng) -> None:
        pass

    def packet(self, rng: Rng, rate: float) -> Packet:
        return self.modulate(_frames(rng, sync_word(rng, "tetra"), 255, int(log_uniform(rng, 20, 200)), 122))


def _codeword(data: Array) -> Array:
    """21 bits, their BCH(31, 21) check bits, and even parity."""
    word = np.r_[data, remainder(data, 0b11101101001)]
    return np.r_[word, word.sum() % 2]


@waveform("pocsag", 1.2)
class Pocsag(Fsk):
    """ITU-R M.584: a preamble, then batches of a sync word and sixteen codewords. A 1 is the lower tone."""

    shortest_gap, peer_chance = 0.1, 0

    def __init__(self, rng: Rng) -> None:
        baud = pick(rng, [512, 1200, 1200, 2400])
        self.tune(rng, baud, 2 * rng.uniform(4e3, 4.7e3) / baud, pick(rng, [None, 0.7, 1]))
        self.rates, self.pager = (16e3, 2.4e6), int(rng.integers(8, 1 << 21))

    def levels(self, rng: Rng) -> Array:
        words = [POCSAG_IDLE] * (2 * (self.pager % 8)) + [_codeword(np.r_[0, number(self.pager >> 3, 18), 1, 1])]
        words += [_codeword(np.r_[1, payload(rng, 20)]) for _ in range(int(log_uniform(rng, 2, 30)))]
        words += [POCSAG_IDLE] * (16 - len(words) % 16)
        batches = [np.r_[POCSAG_SYNC, np.ravel(words[first : first + 16])] for first in range(0, len(words), 16)]
        return 1 - 2 * np.r_[1 - alternating(576), np.ravel(batches)]
