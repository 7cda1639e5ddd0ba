"""Whether a narrow signal is a bare carrier, from a spectrum far finer than the spectrogram's."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy.fft

from ..core.types import Array
from .thresholds import CARRIER_PURITY, CARRIER_TIME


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
        spectra = scipy.fft.fft(samples[starts[:, None] + np.arange(size)] * _hann(size), overwrite_x=True)
        power = spectra.real**2 + spectra.imag**2
        noise = np.partition(power, size // 3, axis=1)[:, size // 3, None] / np.float32(math.log(1.5))
        bins = np.arange(max(round(low * size), -size // 2), min(round(high * size) + 1, size // 2))
        return cls(power[:, bins] - noise, float(noise.mean()), bins[0] / size, 1 / size)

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
