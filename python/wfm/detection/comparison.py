"""Two boxes side by side, at the level of their samples."""

from typing import NamedTuple

import numpy as np

from ..core._kernels import envelope_moments
from ..core.fft import fast_size
from ..core.series import runs
from ..core.types import Array
from .regions import Region
from .spectrogram import Spectrogram

COMPARED_CELLS, FEWEST_ROWS = 1 << 12, 12
BOTH_ON, BURST_ROWS = 0.1, 4  # of a box's mean power; and the fewest rows in which two tones can take turns


def inner(a: Array, b: Array) -> float:
    """The real part of the inner product. BLAS would wake threads for it, which then spin on every core."""
    return float(np.einsum("i,i", *(np.ravel(part).view(part.real.dtype) for part in (a, b))))


class Envelope(NamedTuple):
    """The moments of a signal's power."""

    mean: float
    variance: float

    @property
    def kurtosis(self) -> float:
        """The signal's kurtosis: 1 for a flat envelope, and 2 for noise."""
        return 1 + self.variance / (self.mean**2 or 1)

    @property
    def scatter(self) -> float:
        """The power's standard deviation, over its mean."""
        return float((self.kurtosis - 1) ** 0.5)


class Envelopes(NamedTuple):
    """The envelopes of two signals and of their sum."""

    first: Envelope
    second: Envelope
    both: Envelope
    covariance: float  # of the two powers

    @classmethod
    def of(cls, first: Array, second: Array) -> "Envelopes":
        """Measures them from the samples of the two signals."""
        *moments, covariance = envelope_moments(first, second)
        return cls(Envelope(*moments[::3]), Envelope(*moments[1::3]), Envelope(*moments[2::3]), covariance)

    @property
    def correlation(self) -> float:
        return float(self.covariance / (self.first.variance**0.5 * self.second.variance**0.5 or 1))

    def is_steadier(self, limit: float) -> bool:
        """Two parts of an FSK have a steadier envelope in sum than two independent signals would."""
        first, second = self.first, self.second
        return self.both.variance < limit * (first.variance + second.variance + 2 * first.mean * second.mean)


def _compared_rows(spectrogram: Spectrogram, first: Region, second: Region, count: int, one_burst: bool) -> range:
    """At most `count` rows in which both boxes are on."""
    rows = first.shared_rows(second)
    if one_burst or len(rows) > count:
        weakest = np.minimum(*(spectrogram.profile(rows, one.bins) / one.power for one in (first, second)))
    if one_burst and len(burst := max(runs(weakest > BOTH_ON), key=len, default=range(0))) >= BURST_ROWS:
        rows, weakest = rows[burst.start : burst.stop], weakest[burst.start : burst.stop]
    if len(rows) > count:
        total = np.minimum(weakest, 1).cumsum()
        rows = rows[int((total[count:] - total[:-count]).argmax()) + 1 :][:count]
    return rows


def envelopes(spectrogram: Spectrogram, first: Region, second: Region, one_burst: bool = False) -> Envelopes:
    """The two boxes' envelopes, in a stretch where both are on.

    With `one_burst`, the stretch has no pause of both. Bins that they share go to the narrower box.
    """
    low, high = min(first.low, second.low), max(first.high, second.high)
    size = 2 * fast_size((high - low) // 2 + 4, real=True)
    rows = _compared_rows(spectrogram, first, second, max(COMPARED_CELLS // size, FEWEST_ROWS), one_burst)
    a, b = (spectrogram.copied_frames(rows, one.bins, size, one.low - low) for one in (first, second))
    if first.gap(second) < 0:
        narrow, wide_frames = (first, b) if first.width <= second.width else (second, a)
        wide_frames[..., narrow.low - low : narrow.high - low] = 0
    return Envelopes.of(spectrogram.to_samples(a, low + size // 2), spectrogram.to_samples(b, low + size // 2))
