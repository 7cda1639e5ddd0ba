"""Bands for the scanner's tests, written without the synthesiser. The noise has unit power."""

import numpy as np
from gnuradio.wfm.synth.draw import gaussian
from gnuradio.wfm.synth.dsp import phasor
from scipy import signal


class Air:
    def __init__(self, rate, seconds, seed=0):
        self.rate, self.rng = rate, np.random.default_rng(seed)
        self.samples = gaussian(self.rng, round(rate * seconds))

    def add(self, wave, snr, width, offset=0.0, start=0.0):
        """`snr` is in dB, within `width` Hz, of a wave of unit amplitude."""
        first = round(start * self.rate)
        wave = wave[: len(self.samples) - first]
        level = np.float32(np.sqrt(10 ** (snr / 10) * width / self.rate))
        self.samples[first : first + len(wave)] += level * wave * phasor(np.arange(len(wave)) * (offset / self.rate))
        return self

    def count(self, seconds):
        return len(self.samples) if seconds is None else round(seconds * self.rate)

    def carrier(self, seconds=None):
        return np.ones(self.count(seconds), np.complex64)

    def swing(self, hertz):
        return phasor(np.cumsum(hertz, dtype=float) / self.rate)

    def fsk(self, baud, deviation, seconds=None, smooth=True):
        position = np.arange(self.count(seconds)) * (baud / self.rate)
        levels = self.rng.choice([-deviation, deviation], int(position[-1]) + 2)
        return self.swing(
            np.interp(position, np.arange(len(levels)), levels) if smooth else levels[position.astype(int)]
        )

    def ook(self, unit, bits=40):
        chips = np.concatenate([[1, bit, 0] for bit in self.rng.integers(0, 2, bits)])[:-1]
        return np.repeat(chips, round(unit * self.rate)).astype(np.complex64)

    def lora(self, width, factor, symbols):
        time = np.arange(round(2**factor / width * self.rate)) * width / 2**factor / self.rate
        starts = [0] * 8 + list(self.rng.random(symbols))
        return self.swing(np.concatenate([((time + start) % 1 - 0.5) * width for start in starts]))

    def sound(self, top, seconds=None, syllables=0.0):
        """Noise up to `top` Hz with peaks near 1, which swells so many times a second."""
        count = self.count(seconds)
        slow = signal.resample_poly(self.rng.normal(0, 0.35, int(count * 2 * top / self.rate) + 9), 8, 1)
        sound = np.interp(np.arange(count) * (16 * top / self.rate), np.arange(len(slow)), slow)
        return sound * np.sin(np.pi * syllables * np.arange(count) / self.rate) ** 2 if syllables else sound

    def ofdm(self, size, used, prefix, seconds=None):
        cells = np.zeros((self.count(seconds) // size + 1, size), complex)
        cells[:, np.arange(used) - used // 2] = phasor(self.rng.integers(0, 4, (len(cells), used)) / 4)
        body = np.fft.ifft(cells) * size / np.sqrt(used)
        return np.hstack([body[:, -prefix:], body]).ravel()[: self.count(seconds)].astype(np.complex64)

    def filtered(self, share, stopband=1e-2):
        """Through a receiver that passes `share` of the band, and has noise of its own behind the filter."""
        self.samples = signal.oaconvolve(self.samples, signal.firwin(129, share), "same").astype(np.complex64)
        self.samples += gaussian(self.rng, len(self.samples)) * np.float32(stopband)
        return self


def centre(event):
    return (event.freq_lower_edge + event.freq_upper_edge) / 2


def width(event):
    return event.freq_upper_edge - event.freq_lower_edge
