"""Whether a narrow signal is a bare carrier, from a spectrum far finer than the spectrogram's."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..core._kernels import ranked, take_lines
from ..core.fft import fft, rfft
from ..core.series import powers, shifted
from ..core.types import Array
from .thresholds import CARRIER_PURITY, CARRIER_TIME, FAINTEST_SPEECH, SIGNIFICANCE, SPEECH


@lru_cache(64)
def _hann(size: int) -> Array:
    window = np.sin(np.pi * (np.arange(size) + 0.5) / size) ** 2
    return (window / np.sqrt(np.sum(window**2))).astype(np.float32)


@dataclass(frozen=True)
class FineSpectra:
    """Power over the noise, in the bins around a line, for each stretch of up to CARRIER_TIME."""

    excess: Array  # (segments, bins), lowest frequency first
    noise: float  # in one bin
    low: float  # the first bin's frequency, in cycles a sample
    spacing: float  # of the bins, likewise

    @classmethod
    def of(cls, samples: Array, rate: float, low: float, high: float) -> "FineSpectra":
        """The spectra between two frequencies, in cycles a sample.

        The noise is taken from all bins, so that splatter counts as noise.
        """
        size = 1 << int(min(max(CARRIER_TIME * rate, 64), len(samples))).bit_length() - 1
        count = -(-len(samples) // size)
        spectra, window = np.empty((count, size), np.complex64), _hann(size)
        for index, segment in enumerate(spectra):
            start = index * (len(samples) - size) // max(count - 1, 1)
            np.multiply(samples[start : start + size], window, segment)
        power = powers(fft(spectra, in_place=True))
        noise = [ranked(row, [(len(row) - 1) // 3])[0] / math.log(1.5) for row in power[:, :: size // 2048 | 1]]
        first, last = max(round(low * size), -size // 2), min(round(high * size) + 1, size // 2)
        excess = power.take(np.arange(first, last), axis=1, mode="wrap") - np.array(noise, np.float32)[:, None]
        return cls(excess, sum(noise) / count, first / size, 1 / size)

    def _lines(self, width: float, lines: int) -> tuple[Array, float, int]:
        return take_lines(self.excess, 2 + int(width / self.spacing / 2), lines)

    def line_spectrum(self, width: float) -> Array:
        """The sum over the segments, without what lies beside each one's line."""
        return self._lines(width, 1)[0]

    def is_line(self, width: float, lines: int = 1) -> bool:
        """Whether each segment is so many lines of that width (cycles a sample), with little else but noise."""
        spectrum, rest, count = self._lines(width, lines)
        # In the noise, a keyed carrier's sidebands are told by their share: a third or more.
        line, faint, lost = float(spectrum.sum()), self.noise * max(count, 1), self.noise * 3 * math.sqrt(max(count, 1))
        return rest < max(line / CARRIER_PURITY, min(faint, line / 4), min(lost, line))


def carries_speech(samples: Array, rate: float, frequency: float) -> bool:
    """Whether the carrier at that frequency (cycles a sample) has AM sidebands, which may lie below the noise.

    They add to the power in phase with the carrier, and not to that in quadrature. Noise adds to both alike.
    """
    block = round(4 * rate / SPEECH[0])
    if rate < 2 * SPEECH[1] or (count := len(samples) // block) < 8:  # less than a syllable
        return False
    centred = shifted(samples[: count * block], -frequency).reshape(count, -1)
    carrier = centred.mean(axis=1, keepdims=True)
    centred *= carrier.conj() / (np.abs(carrier) + np.float32(1e-30))
    spectra = rfft(np.array([centred.real, centred.imag]) * _hann(block))
    first, last = (round(hertz / rate * block) for hertz in SPEECH)
    audio = powers(spectra[..., first:last]).sum(axis=2, dtype=float)
    # A click or a step of gain shows in few of the blocks, so the loudest are left out.
    kept = np.argsort(audio.sum(axis=0))[: count - 1 - count // 8]
    (in_phase, quadrature), cells = audio[:, kept].sum(axis=1), len(kept) * (last - first)
    sidebands = (in_phase - quadrature) * 2 / (len(kept) * block)
    is_clear = in_phase > quadrature * (1 + 2 * SIGNIFICANCE / math.sqrt(cells))
    return bool(is_clear and sidebands * FAINTEST_SPEECH > np.mean(np.abs(carrier) ** 2) > 4 * sidebands)
