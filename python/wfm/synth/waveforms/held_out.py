"""Signals that no model has met, in training or in calibration. They measure `unknown`."""

import numpy as np

from ...core.types import Rng
from ..draw import chance, log_uniform, pick, wander
from ..dsp import band_noise, either_side, ofdm, phasor, qam
from ..emitter import Emitter, Signal, View


class Dab(Emitter):
    """Transmission mode I: a null symbol, then 76 symbols of pi/4-DQPSK on 1536 carriers."""

    bandwidth = 1.537e6
    rates = (2e6, 20e6)
    native_rates = (2.048e6,)
    delay_spread = 3e-6
    masked = True

    def __init__(self, rng: Rng) -> None:
        pass

    def transmit(self, rng: Rng, view: View) -> Signal:
        frames = [
            np.r_[
                np.zeros(2656, np.complex64),
                ofdm(np.cumprod(qam(rng, 4, (76, 1536)), axis=0), either_side(768), 2048, 504),
            ]
            for _ in range(int(view.seconds / 0.096) + 2)
        ]
        return Signal(np.concatenate(frames)[rng.integers(len(frames[0])) :], 2.048e6)


class Radar(Emitter):
    """A steady train of plain, chirped or Barker-coded pulses."""

    def __init__(self, rng: Rng) -> None:
        self.kind = pick(rng, ["plain", "chirp", "barker"])
        self.width = log_uniform(rng, 1e-6, 5e-6) if self.kind == "plain" else log_uniform(rng, 10e-6, 100e-6)
        self.bandwidth = {"plain": 2, "chirp": log_uniform(rng, 30, 100), "barker": 26}[self.kind] / self.width
        self.period = max(log_uniform(rng, 250e-6, 2e-3), 10 * self.width)
        self.rates = (max(2e6, 1.2 * self.bandwidth), 61.44e6)
        self.telling_time = 3 * self.period

    def transmit(self, rng: Rng, view: View) -> Signal:
        rate = self.working_rate(view)
        time = np.arange(int(view.seconds * rate) + 1) / rate + rng.random() * self.period
        through = time % self.period / self.width
        samples = (through < 1).astype(np.complex64)
        on = through[through < 1]
        if self.kind == "chirp":
            samples[through < 1] = phasor(self.bandwidth * self.width * on * (on - 1) / 2)
        elif self.kind == "barker":
            samples[through < 1] = np.array([1, 1, 1, 1, 1, -1, -1, 1, 1, -1, 1, -1, 1])[(13 * on).astype(int)]
        return Signal(samples, rate)


class BroadcastFm(Emitter):
    """Stereo sound, the 19 kHz pilot and RDS, at 75 kHz peak deviation."""

    bandwidth = 180e3
    rates = (240e3, 10e6)
    native_rates = (250e3, 1e6, 2.4e6)
    telling_time = 10e-3

    def __init__(self, rng: Rng) -> None:
        self.tilt, self.stereo = rng.uniform(0.3, 0.9), chance(rng, 0.8)

    def transmit(self, rng: Rng, view: View) -> Signal:
        rate = self.working_rate(view)
        count = int(view.seconds * rate) + 1
        sound = band_noise(rng, count, 50 / rate, 15e3 / rate, self.tilt) * (0.3 + 0.08 * wander(rng, count, rate / 20))
        pilot = phasor(np.arange(count) * (19e3 / rate))
        data = band_noise(rng, count, 500 / rate, 2e3 / rate).real
        multiplex = sound.real + self.stereo * (0.4 * sound.imag * (pilot**2).imag + 0.09 * pilot.imag)
        return Signal(
            phasor(np.cumsum(np.clip(multiplex + 0.04 * data * (pilot**3).real, -1, 1)) * (75e3 / rate)), rate
        )


class AnalogueTv(Emitter):
    """Negative amplitude modulation by 64 us lines, with an FM sound carrier 5.5 MHz above."""

    bandwidth = 7e6
    rates = (8e6, 30.72e6)

    def __init__(self, rng: Rng) -> None:
        self.detail = log_uniform(rng, 5, 100)

    def transmit(self, rng: Rng, view: View) -> Signal:
        rate, line = 16e6, 1024
        lines = int(view.seconds * rate / line) + 2
        picture = wander(rng, line, self.detail) + 0.3 * wander(rng, lines * line, self.detail).reshape(lines, line)
        video = np.clip(0.4 + 0.15 * picture, 0.1, 0.7)
        video[:, :192], video[:, 24:99] = 0.73, 1  # blanking, and the sync pulse in it
        n = np.arange(lines * line)
        sound = 0.22 * phasor(n * (5.5e6 / rate) + 3 * wander(rng, len(n), 8000))
        return Signal(((video.ravel() + sound) * phasor(n * (-2.75e6 / rate)) * 1.8).astype(np.complex64), rate)
