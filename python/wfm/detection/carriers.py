"""Whether a narrow signal is a bare carrier, from a spectrum far finer than the spectrogram's."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..core._kernels import ranked
from ..core.fft import fft, rfft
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
        """Between two frequencies. The noise is taken from all bins, so that splatter counts as noise."""
        size = 1 << int(min(max(CARRIER_TIME * rate, 64), len(samples))).bit_length() - 1
        starts = np.linspace(0, len(samples) - size, -(-len(samples) // size)).astype(int)
        spectra = fft(samples[starts[:, None] + np.arange(size)] * _hann(size), in_place=True)
        power = spectra.real**2 + spectra.imag**2
        some = power[:, :: size // 2048 | 1]
        noise = np.array([ranked(row, [1 / 3]) for row in some], np.float32) / np.float32(math.log(1.5))
        bins = np.arange(max(round(low * size), -size // 2), min(round(high * size) + 1, size // 2))
        return cls(power[:, bins] - noise, float(noise.mean()), bins[0] / size, 1 / size)

    def line_spectrum(self, width: float) -> Array:
        """The sum over the segments, without what lies beside each one's line."""
        reach = 2 + int(width / self.spacing / 2)
        in_line = np.abs(np.arange(self.excess.shape[1]) - self.excess.argmax(axis=1)[:, None]) <= reach
        return (self.excess * in_line).sum(axis=0)

    def is_line(self, width: float, lines: int = 1) -> bool:
        """Whether each segment is so many lines of that width (cycles a sample), with little else but noise."""
        rest, reach, line = self.excess.copy(), 2 + int(width / self.spacing / 2), 0.0
        for _ in range(lines):
            in_line = np.abs(np.arange(rest.shape[1]) - rest.argmax(axis=1)[:, None]) <= reach
            line, rest[in_line] = line + float(rest[in_line].sum()), 0
        count = max(np.count_nonzero(rest), 1)
        # In the noise, a keyed carrier's sidebands are told by their share: a third or more.
        faint, lost = self.noise * count, self.noise * 3 * math.sqrt(count)
        return bool(rest.sum() < max(line / CARRIER_PURITY, min(faint, line / 4), min(lost, line)))


def carries_speech(samples: Array, rate: float, frequency: float) -> bool:
    """Whether the carrier at that frequency (cycles a sample) has AM sidebands, which may lie below the noise.

    They add to the power in phase with the carrier, and not to that in quadrature. Noise adds to both alike.
    """
    block = round(4 * rate / SPEECH[0])
    if rate < 2 * SPEECH[1] or (count := len(samples) // block) < 8:  # less than a syllable
        return False
    turns = np.arange(count * block) * frequency
    centred = (samples[: len(turns)] * np.exp(-2j * np.pi * turns).astype(np.complex64)).reshape(count, -1)
    carrier = centred.mean(axis=1, keepdims=True)
    centred *= carrier.conj() / (np.abs(carrier) + np.float32(1e-30))
    spectra = rfft(np.array([centred.real, centred.imag]) * _hann(block))
    first, last = (round(hertz / rate * block) for hertz in SPEECH)
    powers = np.square(np.abs(spectra[..., first:last]), dtype=float).sum(axis=2)
    # A click or a step of gain shows in few of the blocks, so the loudest are left out.
    kept = np.argsort(powers.sum(axis=0))[: count - 1 - count // 8]
    (in_phase, quadrature), cells = powers[:, kept].sum(axis=1), len(kept) * (last - first)
    sidebands = (in_phase - quadrature) * 2 / (len(kept) * block)
    is_clear = in_phase > quadrature * (1 + 2 * SIGNIFICANCE / math.sqrt(cells))
    return bool(is_clear and sidebands * FAINTEST_SPEECH > np.mean(np.abs(carrier) ** 2) > 4 * sidebands)
