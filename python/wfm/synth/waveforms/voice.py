"""Analogue two-way radio, which teaches `unknown`: a voice must not pass for a keyed signal."""

import numpy as np
import scipy.fft
import scipy.signal

from ...core.types import Rng
from ..draw import chance, log_uniform, pick
from ..dsp import phasor
from ..emitter import Emitter, Signal, View
from ..speech import speech


class NarrowFm(Emitter):
    """With a squelch tone below the voice, at times."""

    rates = (12e3, 3.2e6)
    telling_time = 0.1

    def __init__(self, rng: Rng) -> None:
        self.deviation = pick(rng, [2.5e3, 5e3]) * log_uniform(rng, 0.4, 1.2)
        self.tone = rng.uniform(67, 254) * chance(rng, 0.4)
        self.bandwidth = self.deviation + 3e3

    def transmit(self, rng: Rng, view: View) -> Signal:
        rate = self.working_rate(view)
        count = int(view.seconds * rate) + 1
        message = speech(rng, count, rate) + 0.15 * phasor(np.arange(count) * (self.tone / rate)).imag
        return Signal(phasor(np.cumsum(message) * (self.deviation / rate)), rate)


class AmplitudeVoice(Emitter):
    """AM with its carrier, and single sideband."""

    rates = (8e3, 3.2e6)
    telling_time = 0.1

    def __init__(self, rng: Rng) -> None:
        self.depth = rng.uniform(0.6, 1) * chance(rng, 0.65)  # 0 for single sideband
        self.bandwidth = 6e3 if self.depth else 3e3

    def transmit(self, rng: Rng, view: View) -> Signal:
        rate = self.working_rate(view)
        sound = speech(rng, int(view.seconds * rate) + 1, rate)
        if self.depth:
            return Signal((1 + self.depth * sound).astype(np.complex64), rate)
        analytic = scipy.signal.hilbert(sound, scipy.fft.next_fast_len(len(sound)))[: len(sound)]
        return Signal((analytic / (analytic.std() or 1)).astype(np.complex64), rate, -1500)
