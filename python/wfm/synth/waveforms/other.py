"""What is no technology: an empty band, a bare carrier, and made-up signals that teach the families and `unknown`."""

import numpy as np

from ...core.types import Array, Rng
from ..draw import chance, log_uniform, pick, wander
from ..dsp import band_noise, constellation, either_side, keyed, ofdm, phasor, qam, root_raised_cosine, shape_pulses
from ..emitter import Emitter, Packet, PacketEmitter, Signal, View, waveform

# Useful symbol times of the OFDM that has a label, which made-up OFDM keeps clear of.
KNOWN_SYMBOLS = np.array([3.2, 12.8, 32, 33.33, 66.67, 96, 224, 896, 1024]) * 1e-6


@waveform("noise", 21)
class Silence(Emitter):
    bandwidth = 1.0
    rates = (8e3, 61.44e6)

    def __init__(self, rng: Rng) -> None:
        pass

    def transmit(self, rng: Rng, view: View) -> Signal:
        return Signal(np.zeros(0, np.complex64), view.rate)


@waveform("noise", 4)
class Carrier(Silence):
    """Always on, with an oscillator's drift and hum."""

    def transmit(self, rng: Rng, view: View) -> Signal:
        count = int(view.seconds * view.rate) + 1
        drift = wander(rng, count, log_uniform(rng, 2e3, 1e5)) * log_uniform(rng, 1e-3, 0.1) * chance(rng, 0.6)
        return Signal(phasor(drift), view.rate)


class MadeUp(PacketEmitter):
    """Any bandwidth, in bursts of any length or always on."""

    bandwidths = (1.5e3, 30e6)

    def __init__(self, rng: Rng) -> None:
        self.bandwidth = float(f"{log_uniform(rng, *self.bandwidths):.2g}")
        self.rates = (max(8e3, 1.2 * self.bandwidth), min(61.44e6, 100 * self.bandwidth))
        self.duration = log_uniform(rng, 100, 1e4) / self.bandwidth if chance(rng, 0.45) else np.inf
        self.shortest_gap = min(self.duration / 5, 1)
        self.telling_time, self.delay_spread = 60 / self.bandwidth, min(2 / self.bandwidth, 1e-6)
        self.seed = int(rng.integers(2**32))

    def wave(self, device: Rng, rng: Rng, count: int, rate: float) -> Array:
        """At least `count` samples. Whatever is drawn from `device` is the same in every burst."""
        raise NotImplementedError

    def packet(self, rng: Rng, rate: float) -> Packet:
        def render(samples: Array) -> Array:
            return self.wave(np.random.default_rng(self.seed), rng, len(samples), rate)[: len(samples)]

        return Packet(int(self.duration * rate), render)

    def transmit(self, rng: Rng, view: View) -> Signal:
        if np.isfinite(self.duration):
            return super().transmit(rng, view)
        rate = self.working_rate(view)
        return Signal(self.wave(np.random.default_rng(self.seed), rng, int(view.seconds * rate) + 1, rate), rate)


@waveform("psk", 9)
class SingleCarrier(MadeUp):
    """PSK and QAM, some offset, stepped or spread by a short code."""

    def working_rate(self, view: View) -> float:
        return 3 * self.bandwidth

    def wave(self, device: Rng, rng: Rng, count: int, rate: float) -> Array:
        points = pick(
            device, [*map(constellation, (2, 2, 4, 4, 16, 64)), phasor(np.arange(8) / 8), np.arange(-3, 4, 2) / 5**0.5]
        )
        code = qam(device, 2, pick(device, [1, 1, 1, 1, 7, 15, 31]))
        symbols = np.outer(points[rng.integers(len(points), size=count // 4 // len(code) + 2)], code).ravel()
        if chance(device, 0.15):  # steps of a quarter turn either way
            symbols = phasor(np.cumsum(rng.choice([-1, 1], len(symbols))) / 4)
        taps = root_raised_cosine(device.uniform(0.1, 0.8), 4, 6) if chance(device, 0.85) else np.ones(4, np.float32)
        samples = shape_pulses(symbols, taps, 4)
        return samples.real + 1j * np.roll(samples.imag, 2 * (len(points) == 4 and chance(device, 0.2)))


@waveform("ofdm", 6)
class Multicarrier(MadeUp):
    """OFDM with a numerology that no label has."""

    bandwidths = (20e3, 30e6)
    masked = True

    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        sizes = [n for n in (32, 64, 128, 256, 512, 1024, 2048, 4096) if n < self.bandwidth / 150]
        clear = [n for n in sizes if np.abs(np.log(n / (2 * self.bandwidth) / KNOWN_SYMBOLS)).min() > 0.06]
        self.size = pick(rng, clear)
        self.duration = max(self.duration, 3 * self.size / self.bandwidth)
        self.rates = (max(8e3, 1.05 * self.bandwidth), min(61.44e6, pick(rng, [2, 100]) * self.bandwidth))

    def working_rate(self, view: View) -> float:
        return 2 * self.bandwidth

    def wave(self, device: Rng, rng: Rng, count: int, rate: float) -> Array:
        carriers = either_side(self.size // 4)
        cells = qam(rng, pick(device, [2, 4, 16, 64]), (count // self.size + 1, len(carriers)))
        if chance(device, 0.4):
            cells[:, :: pick(device, [4, 7, 12])] = (
                1.3 * qam(device, 2, len(carriers))[0] * qam(rng, 2, (len(cells), 1))
            )
        return ofdm(cells, carriers, self.size, self.size // pick(device, [4, 8, 16]))


@waveform("am", 0.7)
class Voice(MadeUp):
    """AM, with its carrier, of sound that swells and fades."""

    bandwidths = (1e3, 200e3)

    def wave(self, device: Rng, rng: Rng, count: int, rate: float) -> Array:
        top = self.bandwidth / 2 / rate
        sound = band_noise(rng, count, top / 15, top, device.uniform(0, 1))
        sound *= (0.4 + np.abs(wander(rng, count, 100 / top))).astype(np.float32)
        return 1 + device.uniform(0.25, 0.6) * sound.real


@waveform("fm", 4)
class AngleModulated(MadeUp):
    """Frequency modulation by noise or by a few tones, at other widths than two-way radio's and broadcasting's."""

    def __init__(self, rng: Rng) -> None:
        self.bandwidths = pick(rng, [(30e3, 90e3), (500e3, 10e6)])
        super().__init__(rng)

    def wave(self, device: Rng, rng: Rng, count: int, rate: float) -> Array:
        top = self.bandwidth / rate * log_uniform(device, 0.03, 0.4)
        if chance(device, 0.75):
            message = band_noise(rng, count, top / 30, top, device.uniform(0, 1)).real * 1.4
        else:
            message = (
                sum(phasor(np.arange(count) * top * device.uniform(0.1, 1) + rng.random()).real for _ in range(3)) * 0.8
            )
        return phasor(np.cumsum(message, dtype=float) * (self.bandwidth / rate * log_uniform(device, 0.06, 0.3)))


@waveform("chirp", 3)
class Sweep(MadeUp):
    """A carrier that is swept as a sine, a triangle, or a sawtooth faster than any LoRa symbol."""

    def wave(self, device: Rng, rng: Rng, count: int, rate: float) -> Array:
        shape = pick(device, ["sine", "triangle", "sawtooth"])
        period = log_uniform(device, 4, 24 if shape == "sawtooth" else 300) * rate / self.bandwidth
        ramp = (np.arange(count) / period + rng.random()) % 1
        sweep = {"sine": phasor(ramp).real / 2, "triangle": np.abs(2 * ramp - 1) - 0.5, "sawtooth": ramp - 0.5}[shape]
        return phasor(np.cumsum(sweep, dtype=float) * (self.bandwidth / rate))


@waveform("fsk", 0.7)
class ManyTones(MadeUp):
    """A carrier that hops among 8 to 64 tones."""

    def wave(self, device: Rng, rng: Rng, count: int, rate: float) -> Array:
        tones = pick(device, [8, 16, 64])
        position = np.arange(count) * (self.bandwidth / rate / tones / device.uniform(1, 2))
        levels = rng.integers(tones, size=int(position[-1]) + 2) / tones - 0.5
        return phasor(np.cumsum(keyed(levels, position, 0.03)) * (self.bandwidth / rate))


@waveform("unknown", 4)
class NoiseBursts(MadeUp):
    """Bursts of band-limited noise, down to a few cycles long."""

    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.duration = log_uniform(rng, 15, 3e3) / self.bandwidth
        self.shortest_gap = 2 * self.duration

    def wave(self, device: Rng, rng: Rng, count: int, rate: float) -> Array:
        return band_noise(rng, count + 64, -self.bandwidth / rate / 2, self.bandwidth / rate / 2)


@waveform("unknown", 2)
class ResidualCarrier(MadeUp):
    """A carrier whose phase is keyed by a little and whose level dips at times, as beacons and time signals send."""

    bandwidths = (300, 300e3)

    def wave(self, device: Rng, rng: Rng, count: int, rate: float) -> Array:
        position = np.arange(count) * (self.bandwidth / 2 / rate)
        chips = keyed(rng.choice([-1, 1], int(position[-1]) + 2), position, log_uniform(device, 0.05, 0.4))
        dips = (position / log_uniform(device, 100, 1000) + rng.random()) % 1 < 0.15 * chance(device, 0.4)
        level = np.where(dips, device.uniform(0.1, 0.5), 1).astype(np.float32)
        return phasor(chips * device.uniform(0.02, 0.17)) * level


@waveform("unknown", 1.5)
class SwitchedCarrier(MadeUp):
    """A bare carrier that comes and goes, for far longer than a keyed pulse."""

    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.duration, self.shortest_gap = log_uniform(rng, 0.03, 1), 0.05
        self.bandwidth, self.rates, self.telling_time = 100.0, (8e3, 10e6), 0.05

    def wave(self, device: Rng, rng: Rng, count: int, rate: float) -> Array:
        return np.ones(count, np.complex64)
