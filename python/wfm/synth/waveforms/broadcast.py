"""Broadcasting apart from DVB: FM and DAB radio, and ATSC and analogue television."""

from functools import cache

import numpy as np

from ...core.types import Array, Rng
from ..draw import chance, decibels, log_uniform, pick, wander
from ..dsp import band_noise, either_side, ofdm, phasor, qam, root_raised_cosine, shape_pulses
from ..emitter import Emitter, Signal, View, waveform
from ..gr_dtv import run_dtv
from ..sound import programme

ATSC_RATE = 4.5e6 / 286 * 684  # symbols a second


@waveform("broadcast-fm", 6)
class BroadcastFm(Emitter):
    """Mono or stereo sound, the 19 kHz pilot and RDS, at up to 75 kHz deviation."""

    bandwidth, rates, native_rates = 150e3, (190e3, 20e6), (250e3, 1e6, 2.048e6, 2.4e6)
    telling_time, delay_spread = 10e-3, 1e-6

    def __init__(self, rng: Rng) -> None:
        self.stereo, self.data = chance(rng, 0.85), rng.uniform(0.025, 0.07) * chance(rng, 0.8)
        self.level, self.spread = log_uniform(rng, 0.35, 0.95), log_uniform(rng, 0.03, 0.6)

    def transmit(self, rng: Rng, view: View) -> Signal:
        rate = self.working_rate(view)
        count = int(view.seconds * rate) + 1
        pilot = phasor(np.arange(count) * (19e3 / rate))
        multiplex = self.level * programme(rng, count, rate, 15e3)
        multiplex += self.data * band_noise(rng, count, 500 / rate, 2e3 / rate).real * (pilot**3).real
        if self.stereo:
            difference = self.level * self.spread * programme(rng, count, rate, 15e3)
            multiplex += difference * (pilot**2).imag + 0.09 * pilot.imag
        return Signal(phasor(np.cumsum(multiplex, dtype=float) * (75e3 / rate)), rate)


@waveform("dab", 1.5)
class Dab(Emitter):
    """Transmission mode I: a null symbol, then 76 symbols of pi/4-DQPSK on 1536 carriers."""

    bandwidth, rates, native_rates = 1.537e6, (2e6, 20e6), (2.048e6,)
    delay_spread, masked, telling_time = 3e-6, True, 5e-3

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


@cache
def atsc_symbols() -> Array:
    """Three fields of levels from -7 to 7, with their segment and field syncs, from gr-dtv's transmitter."""
    stream = np.random.default_rng(0).integers(0, 256, (4 * 312, 188))
    stream[:, 0] = 0x47
    stages = ("pad", "randomizer", "rs_encoder", "interleaver", "trellis_encoder", "field_sync_mux")
    segments = run_dtv(stream.ravel().astype(np.uint8), lambda dtv: [getattr(dtv, f"atsc_{one}")() for one in stages])
    return 2 * segments[-3 * 313 :, 4:836].ravel().astype(np.float32) - 7


@waveform("atsc", 2.5)
class Atsc(Emitter):
    """ATSC A/53: one sideband of eight levels, and the pilot that their offset gives."""

    bandwidth, rates, native_rates = 5.5e6, (6e6, 61.44e6), (8e6, 10e6, 12.5e6)
    delay_spread, masked, telling_time = 5e-7, True, 1e-3

    def __init__(self, rng: Rng) -> None:
        pass

    def transmit(self, rng: Rng, view: View) -> Signal:
        index = rng.integers(1 << 20) + np.arange(int(view.seconds * ATSC_RATE) + 2)
        levels = (atsc_symbols().take(index, mode="wrap") + 1.25) * phasor(index / -4) / 6.7
        return Signal(shape_pulses(levels, root_raised_cosine(0.115, 2, 16), 1), ATSC_RATE)


class Video(Emitter):
    """Composite video of 625 or 525 lines."""

    telling_time = 1e-3

    def __init__(self, rng: Rng) -> None:
        self.line_rate, self.colour_carrier = pick(rng, [(15625, 4.43361875e6), (15734.27, 3.579545e6)])
        self.detail, self.colour = log_uniform(rng, 4, 200), rng.uniform(0, 0.2) * chance(rng, 0.8)
        self.brightness, self.contrast = rng.uniform(0.15, 0.7), log_uniform(rng, 0.04, 0.35)

    def video(self, rng: Rng, seconds: float, rate: float) -> Array:
        """From -0.4 at the tip of a sync pulse, over 0 at black, to 1 at white."""
        lines = rng.random() * 312 + np.arange(int(seconds * rate) + 1) * (self.line_rate / rate)
        place = lines % 1
        picture = wander(rng, 1024, self.detail)[(1024 * place).astype(int)] + 0.4 * wander(
            rng, len(lines), self.detail
        )
        tint = phasor(lines * (self.colour_carrier / self.line_rate)).real
        levels = np.clip(self.brightness + self.contrast * picture, 0, 1) + self.colour * tint
        levels[(place < 0.17) | (lines % 312 < 22)] = 0
        levels += np.where((place > 0.11) & (place < 0.145), 0.2 * tint * (self.colour > 0), 0)
        levels[(place > 0.023) & (place < 0.097)] = -0.4
        return np.convolve(levels, [0.25, 0.5, 0.25], "same")


@waveform("analog-tv", 2)
class AmTelevision(Video):
    """Negative amplitude modulation with a vestigial sideband, and an FM sound carrier above it."""

    bandwidth, rates = 6e6, (6e6, 30.72e6)

    def transmit(self, rng: Rng, view: View) -> Signal:
        rate, sound_carrier = 16e6, 5.5e6 if self.line_rate == 15625 else 4.5e6
        spectrum = np.fft.fft((0.75 - 0.625 * self.video(rng, view.seconds, rate)).astype(np.float32))
        spectrum[len(spectrum) // 2 : -int(len(spectrum) * 1e6 / rate) or None] = 0
        turns = np.arange(len(spectrum)) * (sound_carrier / rate) + 3 * wander(rng, len(spectrum), 8000)
        return Signal(1.8 * (np.fft.ifft(spectrum) + decibels(rng, -20, -9) * phasor(turns)), rate, -2e6)


@waveform("analog-tv", 2.5)
class FmVideo(Video):
    """As cameras and drones send it, with sound on a subcarrier at times."""

    def __init__(self, rng: Rng) -> None:
        super().__init__(rng)
        self.deviation, self.sound = log_uniform(rng, 1e6, 6e6), rng.uniform(0.05, 0.15) * chance(rng, 0.5)
        self.bandwidth = 1.4 * self.deviation + 1e6
        self.rates = (max(6e6, self.bandwidth), 40e6)

    def transmit(self, rng: Rng, view: View) -> Signal:
        rate = 24e6
        video = self.video(rng, view.seconds, rate)
        video += self.sound * phasor(np.arange(len(video)) * (6.5e6 / rate)).real - video.mean()
        return Signal(phasor(np.cumsum(video) * (self.deviation / rate)), rate)
