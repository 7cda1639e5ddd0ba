"""Signals that no model has met, in training or in calibration. Each should be `unknown`, or its true family."""

import numpy as np

from ...core.types import Rng
from ..draw import pick, wander
from ..dsp import either_side, keyed, ofdm, phasor, qam, root_raised_cosine, shape_pulses
from ..emitter import Emitter, Signal, View


class Fixed(Emitter):
    def __init__(self, rng: Rng) -> None:
        pass


class Drm(Fixed):
    """Digital Radio Mondiale in mode B: 206 carriers 46.875 Hz apart."""

    bandwidth, rates, masked, telling_time = 9.7e3, (12e3, 250e3), True, 0.3

    def transmit(self, rng: Rng, view: View) -> Signal:
        return Signal(ofdm(qam(rng, 64, (int(view.seconds * 37.5) + 2, 206)), either_side(103), 512, 128), 24e3)


class Wimax(Fixed):
    """A 10 MHz mobile WiMAX downlink, on for 29 symbols of each 5 ms frame."""

    bandwidth, rates, masked, telling_time = 9.2e6, (11e6, 40e6), True, 5e-3

    def transmit(self, rng: Rng, view: View) -> Signal:
        frames = np.zeros((int(view.seconds / 5e-3) + 1, 56_000), np.complex64)
        for frame in frames:
            frame[: 29 * 1152] = ofdm(qam(rng, pick(rng, [4, 16]), (29, 840)), either_side(420), 1024, 128)
        return Signal(frames.ravel(), 11.2e6)


class DvbS2(Fixed):
    """16APSK at 2 MBd."""

    bandwidth, rates, telling_time = 2.2e6, (3e6, 30.72e6), 1e-3

    def transmit(self, rng: Rng, view: View) -> Signal:
        points = np.r_[0.41 * phasor((np.arange(4) + 0.5) / 4), 1.13 * phasor((np.arange(12) + 0.5) / 12)]
        return Signal(
            shape_pulses(rng.choice(points, int(view.seconds * 2e6) + 2), root_raised_cosine(0.25, 4), 4), 8e6
        )


class Rtty(Fixed):
    """45.45 Bd with a shift of 170 Hz."""

    bandwidth, rates, telling_time = 250.0, (8e3, 96e3), 1.0

    def transmit(self, rng: Rng, view: View) -> Signal:
        position = np.arange(int(view.seconds * view.rate) + 1) * (45.45 / view.rate)
        frequency = 85 * keyed(rng.choice([-1, 1], int(position[-1]) + 2), position, 0.05)
        return Signal(phasor(np.cumsum(frequency) / view.rate), view.rate)


class Apt(Fixed):
    """A weather satellite's picture, as AM on a 2400 Hz subcarrier, on FM of 17 kHz deviation."""

    bandwidth, rates, telling_time = 34e3, (48e3, 2.4e6), 0.05

    def transmit(self, rng: Rng, view: View) -> Signal:
        rate = self.working_rate(view)
        count = int(view.seconds * rate) + 1
        audio = np.clip(0.55 + 0.25 * wander(rng, count, rate / 1500), 0.1, 1) * phasor(np.arange(count) * 2400 / rate)
        return Signal(phasor(np.cumsum(audio.real) * (17e3 / rate)), rate)


class Vor(Fixed):
    """An aircraft's beacon: AM by 30 Hz, and by a 9960 Hz subcarrier that 30 Hz swings."""

    bandwidth, rates, telling_time = 21e3, (48e3, 2.4e6), 0.1

    def transmit(self, rng: Rng, view: View) -> Signal:
        time = np.arange(int(view.seconds * view.rate) + 1) / view.rate
        subcarrier = phasor(9960 * time + 16 / (2 * np.pi) * phasor(30 * time).imag).real
        return Signal((1 + 0.3 * phasor(30 * time + rng.random()).real + 0.3 * subcarrier) + 0j, view.rate)


HELD_OUT: dict[type[Emitter], str] = {Drm: "ofdm", Wimax: "ofdm", DvbS2: "psk", Rtty: "fsk", Apt: "fm", Vor: "am"}
