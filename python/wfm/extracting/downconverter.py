"""Shifts, filters and resamples a stream in one step, by overlap-save."""

import math
from fractions import Fraction

import numpy as np

from ..core.fft import fast_size, fft, ifft
from ..core.series import shifted
from ..core.types import Array
from .passband import USABLE, Passband

TRANSITION = (1 - USABLE) / USABLE / 2  # of the passband's width, on each side
TAIL = 3  # cycles of the transition's width, after which the filter's response is 55 dB down
PARTS = 8  # of a block; the first and the last hold the filter's tails
LARGEST_TERM = 20_000  # of the ratio of the rates


class Downconverter:
    """The output has the passband's centre at 0 Hz, the input's level, and no delay."""

    def __init__(self, rate: float, new_rate: float, passband: Passband) -> None:
        transition = TRANSITION * (passband.high - passband.low)
        down, up = Fraction(rate / new_rate).limit_denominator(LARGEST_TERM).as_integer_ratio()
        periods = fast_size(math.ceil(max(TAIL * rate / transition, 512) / down))
        self._tail, self._new_tail, self.ratio = periods * down, periods * up, up / down
        size, new_size = PARTS * self._tail, PARTS * self._new_tail
        middle = round(passband.centre / rate * size)
        bins = middle + np.arange(-(new_size // 2), new_size // 2)
        hertz = bins * (rate / size)
        inside = np.clip(np.minimum(hertz - passband.low, passband.high - hertz) / transition + 1, 0, 1)
        passed = (inside > 0) & (np.abs(bins) < size / 2)
        self._bins, self._new_bins = bins[passed], bins[passed] - middle
        self._gains = (np.sin(np.pi / 2 * inside[passed]) ** 2).astype(np.float32)
        self._bin_shift, self._rest = middle / size, (middle / size - passband.centre / rate) / self.ratio
        self._held, self._fed, self._blocks = np.zeros(self._tail, np.complex64), 0, 0

    def feed(self, samples: Array) -> Array:
        self._fed += len(samples)
        return self._convert(np.concatenate([self._held, np.nan_to_num(samples, posinf=0, neginf=0)]))

    def flush(self) -> Array:
        """The rest, as if silence followed."""
        due = round(self._fed * self.ratio) - self._blocks * (PARTS - 2) * self._new_tail
        return self._convert(np.pad(self._held, (0, PARTS * self._tail)))[:due]

    def _convert(self, samples: Array) -> Array:
        size, step, new_step = PARTS * self._tail, (PARTS - 2) * self._tail, (PARTS - 2) * self._new_tail
        count = max((len(samples) - 2 * self._tail) // step, 0)
        self._held = samples[count * step :]
        if not count:
            return np.zeros(0, np.complex64)
        blocks = np.lib.stride_tricks.sliding_window_view(samples, size)[::step]
        spectra = np.zeros((count, PARTS * self._new_tail), np.complex64)
        spectra[:, self._new_bins] = fft(blocks, mean=True)[:, self._bins] * self._gains
        # Moving bins shifts each block from its own first sample, so its phase is set by where that lies.
        indices = self._blocks + np.arange(count)
        turns = self._rest * indices * new_step - self._bin_shift * (indices * step - self._tail)
        converted = ifft(spectra)[:, self._new_tail : -self._new_tail]
        converted = converted * np.exp(2j * np.pi * turns).astype(np.complex64)[:, None]
        self._blocks += count
        return (converted * shifted(np.ones(new_step, np.complex64), self._rest)).ravel()
