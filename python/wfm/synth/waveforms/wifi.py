"""IEEE 802.11: OFDM (a, g, n), high efficiency (ax), DSSS and CCK (b), and sub-GHz (ah)."""

import numpy as np
import scipy.signal

from ...core.types import Array, Rng
from ..draw import chance, log_uniform, pick, weighted
from ..dsp import either_side, ofdm, qam, root_raised_cosine, shape_pulses
from ..emitter import Packet, PacketEmitter, View, waveform


def _signs(text: str) -> Array:
    return np.array([1 if sign == "+" else -1 for sign in text])


SHORT_CARRIERS = either_side(6) * 4
SHORT_TRAINING = _signs("+-+--+--++++") * (1 + 1j) / 2**0.5
LONG_TRAINING = _signs("++--++-+-++++++--++-+-+++++--++-+-+-----++--+-+-++++")
LEGACY_PILOTS = (-21, -7, 7, 21)
BARKER = _signs("+-++-+++---")


def _bonded(cells: Array, carriers: Array, channels: int) -> tuple[Array, Array]:
    """A 64-point symbol, repeated in each of the bonded channels with the upper ones turned."""
    centres = 64 * np.arange(channels) - 32 * (channels - 1)
    turns = [1, 1j] if channels == 2 else [1] + [-1] * (channels - 1)
    return np.hstack([cells * turn for turn in turns]), (centres[:, None] + carriers).ravel()


def _data(rng: Rng, count: int, order: int, carriers: Array, pilots: tuple[int, ...]) -> Array:
    cells = qam(rng, order, (count, len(carriers)))
    cells[:, np.isin(carriers, pilots)] = qam(rng, 2, (count, 1))
    return cells


@waveform("wifi", 5.5)
class Ofdm(PacketEmitter):
    """Non-HT and HT-mixed packets, 20 or 40 MHz wide."""

    clock = 20e6
    shortest_gap = 8e-6
    peer_chance = 0.5
    frequency_error = 4e4
    delay_spread = 8e-8
    masked = True

    def __init__(self, rng: Rng) -> None:
        self.channels = weighted(rng, {1: 8, 2: 1})
        self.high_throughput = self.channels > 1 or chance(rng, 0.5)
        self.prefix = 8 if self.high_throughput and chance(rng, 0.3) else 16
        self.longest = log_uniform(rng, 10, 700)  # symbols
        self.bandwidth = 17.5e6 + 20e6 * (self.channels - 1)
        self.rates = (5e6 if self.channels == 1 else 20e6, 61.44e6)
        self.native_rates = (20e6 * self.channels,)

    def working_rate(self, view: View) -> float:
        self.oversampling = 1 if view.rate <= self.clock * self.channels else 2
        return self.clock * self.channels * self.oversampling

    def symbols(self, cells: Array, carriers: Array, size: int, prefix: int) -> Array:
        """`size` and `prefix` count samples of one channel's clock."""
        scale = self.channels * self.oversampling
        return ofdm(np.atleast_2d(cells), carriers, size * scale, prefix * scale)

    def duplicated(self, cells: Array, carriers: Array, prefix: int = 16) -> Array:
        return self.symbols(*_bonded(np.atleast_2d(cells), carriers, self.channels), 64, prefix)

    def signal_field(self, rng: Rng, count: int, order: int = 2) -> Array:
        return self.duplicated(_data(rng, count, order, either_side(26), LEGACY_PILOTS), either_side(26))

    def training(self) -> list[Array]:
        """Ten short periods, then two long ones behind a double prefix."""
        fields = ((SHORT_TRAINING, SHORT_CARRIERS), (LONG_TRAINING, either_side(26)))
        return [self.duplicated(cells, carriers, prefix) for cells, carriers in fields for prefix in (32, 0)]

    def body(self, rng: Rng, count: int) -> list[Array]:
        order = pick(rng, [2, 4, 16, 64])
        if not self.high_throughput:
            return [self.signal_field(rng, count, order)]
        carriers = either_side(28) if self.channels == 1 else either_side(30 * self.channels - 2, 2)
        pilots = LEGACY_PILOTS if self.channels == 1 else (-53, -25, -11, 11, 25, 53)
        return [
            1j * self.signal_field(rng, 2),
            self.duplicated(SHORT_TRAINING, SHORT_CARRIERS),
            self.symbols(np.resize(LONG_TRAINING, (pick(rng, [1, 2]), len(carriers))), carriers, 64, 16),
            self.symbols(_data(rng, count, order, carriers, pilots), carriers, 64, self.prefix),
        ]

    def packet(self, rng: Rng, rate: float) -> Packet:
        if chance(rng, 0.35):  # an acknowledgement or another control frame
            body = [self.signal_field(rng, pick(rng, [2, 3, 6]), pick(rng, [2, 4, 16]))]
        else:
            body = self.body(rng, int(log_uniform(rng, self.longest / 5, self.longest)))
        return Packet.of(np.concatenate([*self.training(), self.signal_field(rng, 1), *body]))


@waveform("wifi", 2)
class HighEfficiency(Ofdm):
    """The legacy preamble, then 12.8 us symbols on the whole channel or one resource unit."""

    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.prefix = pick(rng, [16, 16, 32, 64])
        self.longest = log_uniform(rng, 60, 900)
        self.bandwidth = 19.2e6 + 19.2e6 * (self.channels - 1)

    def body(self, rng: Rng, count: int) -> list[Array]:
        carriers = either_side(122 * self.channels, 1 + self.channels)
        if chance(rng, 0.2):
            width = pick(rng, [26, 52, 106])
            carriers = carriers[rng.integers(len(carriers) // width) * width :][:width]
        cells = _data(rng, count // 4 + 1, pick(rng, [4, 16, 64, 256, 1024]), carriers, tuple(carriers[6::30]))
        return [
            self.signal_field(rng, 3),
            self.duplicated(SHORT_TRAINING, SHORT_CARRIERS),
            self.symbols(qam(rng, 2, len(carriers)), carriers, 256, self.prefix),
            self.symbols(cells, carriers, 256, self.prefix),
        ]


@waveform("halow", 4)
class Halow(Ofdm):
    """802.11ah: the same OFDM at a tenth of the clock, and a 1 MHz mode of 32 points."""

    shortest_gap = 160e-6
    frequency_error = 1e4
    delay_spread = 4e-7

    def __init__(self, rng: Rng) -> None:
        megahertz = weighted(rng, {1: 4, 2: 4, 4: 1, 8: 1})
        self.narrow = megahertz == 1
        self.clock, self.channels = (1e6, 1) if self.narrow else (2e6, megahertz // 2)
        self.high_throughput = True
        self.prefix = pick(rng, [16, 16, 8])
        self.longest = log_uniform(rng, 15, 600)
        self.bandwidth = megahertz * 0.9e6
        self.rates = (megahertz * 0.9e6, min(megahertz * 20e6, 61.44e6))
        self.native_rates = (megahertz * 1e6, megahertz * 2e6, max(2.048e6, megahertz * 1.024e6))

    def packet(self, rng: Rng, rate: float) -> Packet:
        count = int(log_uniform(rng, self.longest / 8, self.longest))
        if not self.narrow:
            return Packet.of(np.concatenate([*self.training(), self.signal_field(rng, 2), self.body(rng, count)[-1]]))
        carriers, long = either_side(13), np.resize(LONG_TRAINING, (1, 26))
        short = np.array([[0.5, -1, 1, -1, -1, -0.5]]) * (1 + 1j) * (2 / 3) ** 0.5
        fields = [
            np.tile(self.symbols(short, either_side(3) * 4, 32, 8), 4),
            *(self.symbols(long, carriers, 32, prefix) for prefix in (16, 0, 8, 8)),
            self.symbols(_data(rng, 6, 2, carriers, (-7, 7)), carriers, 32, 8),
            self.symbols(
                _data(rng, count, pick(rng, [2, 4, 16, 64]), carriers, (-7, 7)), carriers, 32, self.prefix // 2
            ),
        ]
        return Packet.of(np.concatenate(fields))


@waveform("wifi", 4)
class Dsss(PacketEmitter):
    """802.11b: a Barker-spread preamble and header, then Barker (1, 2 Mb/s) or CCK (5.5, 11)."""

    bandwidth = 17e6
    rates = (5e6, 61.44e6)
    native_rates = (20e6, 22e6, 25e6)
    shortest_gap = 10e-6
    peer_chance = 0.4
    frequency_error = 4e4
    delay_spread = 6e-8

    def __init__(self, rng: Rng) -> None:
        self.megabits = weighted(rng, {1: 5, 2: 1, 5.5: 1, 11: 2})
        self.header = 96 if self.megabits > 1 and chance(rng, 0.5) else 192  # microseconds
        self.taps = root_raised_cosine(rng.uniform(0.3, 1), 2, 4)
        if chance(rng, 0.5):  # plain chips through a low-pass filter, as older radios send them
            self.taps = np.convolve([1, 1], scipy.signal.firwin(9, rng.uniform(0.35, 0.85))).astype(np.float32)

    def working_rate(self, view: View) -> float:
        return 22e6

    def packet(self, rng: Rng, rate: float) -> Packet:
        microseconds = int(8 * log_uniform(rng, 14, 400) / self.megabits)
        header = np.outer(qam(rng, 2, self.header), BARKER)
        if self.megabits <= 2:
            body = np.outer(1j ** (rng.integers(0, 4, microseconds) * (3 - self.megabits)), BARKER)
        else:
            phases = rng.integers(0, 4, (microseconds * 11 // 8, 4))
            if self.megabits == 5.5:
                phases[:, 1:] = phases[:, 1:] * [2, 0, 2] + [1, 0, 0]
            takes_part = np.array([[1] * 8, [1, 0] * 4, [1, 1, 0, 0] * 2, [1] * 4 + [0] * 4])
            body = 1j ** (phases @ takes_part % 4) * _signs("+++-++-+")
        return Packet.of(shape_pulses(np.r_[header.ravel(), body.ravel()], self.taps, 2))
