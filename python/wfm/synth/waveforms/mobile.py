"""Cellular and cordless radio apart from LTE and 5G: GSM, UMTS, NB-IoT, DECT and classic Bluetooth."""

import numpy as np
import scipy.linalg

from ...core.types import Array, Rng
from ..draw import chance, decibels, log_uniform, payload, pick
from ..dsp import qam, root_raised_cosine, shape_pulses, zadoff_chu
from ..emitter import Emitter, Packet, Signal, View, waveform
from ..framing import alternating, bits, sync_word
from .fsk import Fsk
from .grid import Grid, normal_prefixes

GSM_SLOTS = (157, 156, 156, 156)  # symbols


@waveform("gsm", 2.5)
class Gsm(Fsk):
    """3GPP TS 45.002: a base station's carrier, whose power dips between slots, or a handset's bursts."""

    native_rates = (500e3, 1e6, 2e6, 2.048e6)
    delay_spread, peer_chance, shortest_gap = 6e-7, 0, 4e-3

    def __init__(self, rng: Rng) -> None:
        self.tune(rng, 1625e3 / 6, 0.5, 0.3)
        self.bandwidth, self.rates, self.lead, self.settling = 220e3, (300e3, 30.72e6), 0, 0
        self.training, self.is_handset = sync_word(rng, "gsm"), chance(rng, 0.25)
        self.dip = decibels(rng, -30, 0) if chance(rng, 0.7) else 1

    def levels(self, rng: Rng) -> Array:
        dummy, slots, idle = payload(rng, 157), [], rng.random()
        for index in range(1 if self.is_handset else int(log_uniform(rng, 100, 600))):
            slot = (dummy if chance(rng, idle) else payload(rng, 157))[: GSM_SLOTS[index % 4]].copy()
            slot[62:87], slot[146:] = self.training, 0
            slots.append(slot * (index % 80 != 8))  # the frequency-correction burst is a bare tone
        return 1 - 2 * np.concatenate(slots)

    def packet(self, rng: Rng, rate: float) -> Packet:
        packet = super().packet(rng, rate)

        def render(samples: Array) -> Array:
            position = samples * (self.baud / rate) % 156.25
            level = np.interp(position, [0, 148, 151, 154, 156.25], [1, 1, self.dip, self.dip, 1])
            return packet.render(samples) * level.astype(np.float32)

        return Packet(packet.count, render)


@waveform("umts", 1.2)
class Umts(Emitter):
    """3GPP TS 25.213: a pilot and traffic channels, spread by Walsh codes and scrambled, at 3.84 Mchip/s."""

    bandwidth, rates, masked, delay_spread, telling_time = 4.1e6, (5e6, 61.44e6), True, 5e-7, 1e-3

    def __init__(self, rng: Rng) -> None:
        self.gains = np.r_[1, rng.uniform(0.2, 1, pick(rng, [2, 6, 30]))]

    def transmit(self, rng: Rng, view: View) -> Signal:
        symbols = qam(rng, 4, (int(view.seconds * 3.84e6 / 128) + 2, len(self.gains)))
        symbols[:, 0] = 1
        spread = np.einsum("sc,ck->sk", symbols * self.gains, scipy.linalg.hadamard(128)[: len(self.gains)])
        chips = spread.ravel() * np.resize(qam(rng, 4, 38400), spread.size) / np.linalg.norm(self.gains)
        return Signal(shape_pulses(chips, root_raised_cosine(0.22, 2), 2), 7.68e6)


@waveform("nbiot", 0.6, learned_as="ofdm")
class NbIot(Emitter):
    """3GPP TS 36.211, section 10: a downlink of twelve subcarriers, with its sync signal in subframe 5."""

    bandwidth, rates, masked, delay_spread, telling_time = 180e3, (240e3, 10e6), True, 8e-7, 0.01

    def __init__(self, rng: Rng) -> None:
        self.load, self.shift = rng.uniform(0.2, 1), int(rng.integers(6))

    def transmit(self, rng: Rng, view: View) -> Signal:
        subframes = int(view.seconds * 1e3) + 2
        grid = Grid(view, 12, 15e3, 14 * subframes)
        for index, top in enumerate(range(0, 14 * subframes, 14)):
            if index % 10 == 5:
                for symbol in range(3, 14):
                    grid.put(top + symbol, 0, zadoff_chu(5, 11) * pick(rng, [-1, 1]))
                continue
            if index % 10 in (0, 9) or chance(rng, self.load):
                grid.fill(rng, grid.area(slice(top, top + 14)))
            for symbol in (5, 6, 12, 13):
                grid.fill(rng, grid.area(top + symbol, (self.shift + 3 * symbol) % 6, step=6))
        return grid.signal(normal_prefixes(14 * subframes), rng.random() * 1e-3)


@waveform("dect", 0.7)
class Dect(Fsk):
    """ETSI EN 300 175-2: a base's beacons of 96 bits, or a call's slots of 424."""

    shortest_gap = 4e-4

    def __init__(self, rng: Rng) -> None:
        self.tune(rng, 1.152e6, rng.uniform(0.45, 0.6), 0.5)
        self.rates, self.length = (2e6, 30.72e6), pick(rng, [64, 392, 392])

    def levels(self, rng: Rng) -> Array:
        field = np.r_[1 - alternating(16), sync_word(rng, "dect")] ^ pick(rng, [0, 1])
        return 2 * np.r_[field, payload(rng, self.length)] - 1


@waveform("bluetooth", 1.2)
class Bluetooth(Fsk):
    """Basic rate: an access code, a header that sends each bit three times, and a payload."""

    shortest_gap = 2.6e-4

    def __init__(self, rng: Rng) -> None:
        self.tune(rng, 1e6, rng.uniform(0.28, 0.35), 0.5)
        self.rates, address = (2e6, 30.72e6), payload(rng, 57)
        ending = bits("00011011010") ^ pick(rng, [0, 1])  # the address's last bit, the Barker code and the trailer
        self.access_code = np.r_[alternating(4) ^ address[0], address, ending]

    def levels(self, rng: Rng) -> Array:
        body = payload(rng, int(log_uniform(rng, 30, 2744)) * chance(rng, 0.75))
        return 2 * np.r_[self.access_code, np.repeat(payload(rng, 18), 3), body, 0] - 1
