"""Analogue voice, and what amateurs send beside it: narrow FM, APRS, AM, single sideband and Morse."""

import numpy as np
import scipy.fft
import scipy.signal

from ...core.types import Array, Rng
from ..draw import chance, log_uniform, pick, wander
from ..dsp import keyed, phasor
from ..emitter import Emitter, Packet, PacketEmitter, Signal, View, waveform
from ..framing import bits, hdlc
from ..sound import programme, speech

MORSE_TREE = "  ETIANMSURWDKGOHVF L PJBXCYZQ"  # from place n, a dot leads to 2n and a dash to 2n + 1


def _skywave(rng: Rng, samples: Array, rate: float) -> Array:
    """At times, a second path a few milliseconds late, which fades against the first."""
    if chance(rng, 0.7):
        return samples.astype(np.complex64)
    turns = rng.random() + np.arange(len(samples)) * (rng.normal(0, 0.4) / rate)
    late = np.roll(samples, int(rng.uniform(3e-4, 3e-3) * rate)) * phasor(turns) * rng.uniform(0.2, 0.7)
    return (samples + late).astype(np.complex64)


@waveform("nfm", 6)
class NarrowFm(Emitter):
    """With a squelch tone or code below the voice, at times."""

    rates, telling_time = (12e3, 3.2e6), 0.1

    def __init__(self, rng: Rng) -> None:
        self.deviation = pick(rng, [2.5e3, 5e3]) * log_uniform(rng, 0.35, 1.2)
        self.squelch, self.tone = pick(rng, ["none", "none", "tone", "tone", "code"]), rng.uniform(67, 254)
        self.bandwidth = self.deviation + 3e3

    def transmit(self, rng: Rng, view: View) -> Signal:
        rate = self.working_rate(view)
        time = np.arange(int(view.seconds * rate) + 1) / rate
        message = speech(rng, len(time), rate)
        if self.squelch == "tone":
            message += 0.15 * phasor(time * self.tone).imag
        elif self.squelch == "code":
            message += 0.15 * keyed(np.resize(rng.choice([-1, 1], 23), int(134.4 * time[-1]) + 8), 134.4 * time, 0.2)
        return Signal(phasor(np.cumsum(message) * (self.deviation / rate)), rate)


@waveform("aprs", 0.7)
class Aprs(PacketEmitter):
    """An AX.25 frame behind a run of flags, as Bell 202 tones on narrow FM."""

    rates, telling_time, shortest_gap = (12e3, 3.2e6), 0.05, 0.2

    def __init__(self, rng: Rng) -> None:
        self.deviation, self.twist = rng.uniform(1.8e3, 4e3), rng.uniform(0.55, 1)
        self.bandwidth, self.flags = self.deviation + 4e3, int(rng.integers(15, 50))

    def packet(self, rng: Rng, rate: float) -> Packet:
        header = bytes(2 * letter for letter in b"APRS  0N0CALL") + b"\x61\x03\xf0>"
        text = rng.integers(48, 91, rng.integers(15, 60), np.uint8).tobytes()
        is_space = hdlc(header + text, bits("01111110" * 4).tolist() * (self.flags // 4))

        def render(samples: Array) -> Array:
            space = is_space[(samples * (1200 / rate)).astype(int)]
            audio = phasor(np.cumsum(1200 + 1000 * space) / rate).imag * np.where(space, 1, self.twist)
            return phasor(np.cumsum(audio) * (self.deviation / rate))

        return Packet(int(len(is_space) * rate / 1200), render)


@waveform("am", 5)
class Am(Emitter):
    """A pilot's or a controller's voice, or a broadcaster's programme."""

    rates, telling_time = (8e3, 3.2e6), 0.1

    def __init__(self, rng: Rng) -> None:
        self.depth, self.top = rng.uniform(0.4, 1), pick(rng, [0, 0, 4.5e3, 7e3])
        self.bandwidth = 2 * (self.top or 3e3)
        self.rates = (1.3 * self.bandwidth + 200, 3.2e6)

    def transmit(self, rng: Rng, view: View) -> Signal:
        rate = self.working_rate(view)
        count = int(view.seconds * rate) + 1
        sound = programme(rng, count, rate, self.top) if self.top else speech(rng, count, rate)
        return Signal(_skywave(rng, 1 + self.depth * sound, rate), rate)


@waveform("ssb", 5)
class Ssb(Emitter):
    bandwidth, rates, telling_time = 2.7e3, (8e3, 2.4e6), 0.15

    def __init__(self, rng: Rng) -> None:
        pass

    def transmit(self, rng: Rng, view: View) -> Signal:
        sound = speech(rng, int(view.seconds * 16e3) + 300, 16e3)
        analytic = scipy.signal.hilbert(sound, scipy.fft.next_fast_len(len(sound)))[: len(sound)]
        return Signal(_skywave(rng, analytic / (analytic.std() or 1), 16e3), 16e3, -1500)


@waveform("morse", 0.8)
class Morse(PacketEmitter):
    """Groups of letters, from a keyer or with the uneven timing of a hand."""

    rates, peer_chance = (8e3, 96e3), 0

    def __init__(self, rng: Rng) -> None:
        self.unit = 1.2 / rng.uniform(10, 35)
        self.unevenness, self.edge = rng.uniform(0, 0.1) * chance(rng, 0.4), rng.uniform(1e-3, 3e-3)
        self.bandwidth, self.telling_time, self.shortest_gap = 4 / self.unit, 20 * self.unit, 7 * self.unit
        self.text = " ".join(
            "".join(rng.choice(list(MORSE_TREE.replace(" ", "")), rng.integers(2, 6))) for _ in range(4)
        )

    def packet(self, rng: Rng, rate: float) -> Packet:
        paths = ("" if letter == " " else f"{MORSE_TREE.index(letter):b}"[1:] for letter in self.text)
        letters = ("".join("1110" if step == "1" else "10" for step in path) or "00" for path in paths)
        levels = bits("0" + "00".join(letters))
        starts = np.arange(len(levels)) + self.unevenness * wander(rng, len(levels), 1)

        def render(samples: Array) -> Array:
            position = np.interp(samples / (self.unit * rate), starts, np.arange(len(levels)))
            return keyed(levels, position, self.edge / self.unit).astype(np.complex64)

        return Packet(int(len(levels) * self.unit * rate), render)
