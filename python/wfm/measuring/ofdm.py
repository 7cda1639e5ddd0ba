"""The subcarrier spacing of OFDM: the cyclic prefix repeats after one over it."""

from collections.abc import Sequence

import numpy as np

from ..core.fft import fast_size, fft, rfft
from ..core.series import magnitudes, moving_mean, powers
from ..core.types import Array
from ..detection.thresholds import ECHO
from .channel import OVERSAMPLING, Channel
from .lines import Spectrum

LONGEST = 1 << 19  # samples; enough for the shortest prefix of DVB-T2
STRETCHES = 256  # of the spectrum, each of which is levelled
EXPECTED, UNEXPECTED = 4.0, 5.0  # times the correlation's scatter, at a lag that a standard names and at any other
FAINT = 2.0, 3.0  # and from which the prefixes' rhythm is looked for, if it is likely and if not
PREFIXES = (1 / 140, 0.27)  # of the useful symbol
PERIODIC = 14  # the height of the line that the prefixes give at the symbol rate
FEWEST_CARRIERS, FEWEST_SYMBOLS = 10, 14
USUAL_PREFIX, COPY, FEWEST_IN_A_PREFIX = 1 / 14, 0.85, 8  # 3GPP's; its correlation; and its independent samples
FEW_CARRIERS = 24
CANDIDATES = 5


class Correlations:
    """The autocorrelations of a signal's samples, each kept for the next standard that is tried."""

    def __init__(self, samples: Array) -> None:
        self.samples, self._known = samples, dict[tuple[int, int], Array]()

    def of(self, count: int, shortest: float) -> Array:
        """That of the first `count` samples, which holds from the `shortest` lag on.

        Levelling takes away what correlates at lags below the number of stretches, so that lag limits them.
        """
        count = min(count, len(self.samples))
        most = max(min(STRETCHES, count // 32, int(shortest / 2)), 4)
        key = count, most if most < 64 else most // 16 * 16  # so that like standards share it
        if key not in self._known:
            self._known[key] = _correlation(self.samples[:count], key[1])
        return self._known[key]


def _correlation(samples: Array, stretches: int) -> Array:
    """Its size at every half sample. Spurs and pilots would correlate at every lag, so the spectrum is levelled."""
    size = stretches * fast_size(-(-5 * len(samples) // (4 * stretches)))
    power = np.fft.fftshift(powers(fft(samples, size))).reshape(stretches, -1)
    level = np.partition(power, power.shape[1] // 2, axis=1)[:, power.shape[1] // 2, None]
    power = np.minimum(power, 6 * level)
    power -= power.mean(axis=1, keepdims=True)
    power /= np.maximum(level, np.sort(level, axis=0)[-stretches // 4]) + np.float32(1e-30)
    return magnitudes(rfft(power.ravel(), 2 * size)[: size // 2])


def _peak(sizes: Array, lag: float, reach: float) -> tuple[float, float]:
    """The highest within `reach` of a lag: its lag, and its size over the scatter around it."""
    first, last = int(2 * (lag - reach)), int(2 * (lag + reach)) + 2
    if first < 4 or last + 4 > len(sizes):
        return lag, 0.0
    best = first + int(sizes[first:last].argmax())
    around = sizes[max(best - 200, best // 2) : best + 200]
    before, size, after = sizes[best - 1 : best + 2].tolist()
    if size <= max(before, after):
        return lag, 0.0
    scatter = 1.2 * float(np.sort(around)[len(around) // 2]) + 1e-30
    return (best + (after - before) / (2 * (2 * size - before - after))) / 2, size / scatter


def _is_prefix(samples: Array, exact_lag: float, prefixes: tuple[float, float] = PREFIXES) -> bool:
    """Whether the correlation at this lag comes once a symbol, with a symbol a little longer than the lag.

    Pilots and echoes fail this.
    """
    lag = round(exact_lag)
    step = max(lag // 8, 1)
    if len(samples) < lag + step:
        return False
    products = (samples[lag:] * samples[:-lag].conj())[: (len(samples) - lag) // step * step]
    spectrum = Spectrum(products.reshape(-1, step).sum(axis=1), 1 / step)
    line = spectrum.strongest(*(1 / (exact_lag * (1 + prefix)) for prefix in reversed(prefixes)))
    is_apart = 1 / lag - line.frequency > 2 * spectrum.spacing  # from what simply repeats
    return is_apart and line.height > PERIODIC and spectrum.near(-line.frequency).height > PERIODIC / 2


def has_prefixes(burst: Channel, spacing: float) -> bool:
    """Whether a burst of only a few symbols shows each cyclic prefix by itself."""
    samples, lag = burst.samples, max(round(burst.rate / spacing), 1)
    length, symbols = round(lag * USUAL_PREFIX), len(samples) / lag
    if not 2 < symbols < 2 * FEWEST_SYMBOLS or length < FEWEST_IN_A_PREFIX * OVERSAMPLING:
        return False
    power = moving_mean(burst.power, length)
    sizes = magnitudes(moving_mean(samples[lag:] * samples[:-lag].conj(), length))
    copied = np.flatnonzero(sizes > COPY * np.maximum((power[lag:] + power[:-lag]) / 2, power.mean() / 8))
    # A prefix is short, and the next one comes a symbol later.
    firsts = copied[np.diff(copied, prepend=-lag) > length]
    in_step = np.abs(np.diff(firsts) - lag - length) < length / 2
    return bool(in_step.sum() >= 2 and in_step.mean() > 0.6 and len(copied) < length * len(firsts))


def expected_spacing(
    correlations: Correlations, rate: float, width: float, spacings: Sequence[float], is_likely: bool
) -> float | None:
    """The narrowest of these that shows, since pilots correlate at fractions of the true lag too.

    Unless the network has said that one `is_likely`, a correlation may be of anything that repeats, and is not enough.
    """
    if not (spacings := [spacing for spacing in spacings if rate > 8 * spacing]):
        return None
    samples = correlations.samples
    for count in (1 << 12, 1 << 16, LONGEST):
        if 8 * rate / max(spacings) > count < len(samples) or len(samples) < 64:
            continue
        sizes = correlations.of(count, rate / max(spacings))
        for spacing in sorted(spacings):
            lag, height = _peak(sizes, rate / spacing, 3e-4 * rate / spacing + 0.25)
            is_clear = height > EXPECTED + (len(spacings) > 2) and len(spacings) < 4 and is_likely
            is_clear |= height > 2 * EXPECTED and len(samples) < 2 * FEWEST_SYMBOLS * lag and count == LONGEST
            if width / spacing < FEW_CARRIERS and _is_prefix(
                samples[:count], rate / spacing, (USUAL_PREFIX - 0.001, USUAL_PREFIX + 0.001)
            ):
                return spacing  # so few carriers correlate enough by themselves to hide the peak
            if is_clear or (height > FAINT[not is_likely] and _is_prefix(samples[:count], lag)):
                return rate / lag
        if count >= len(samples):
            break
    return None


def subcarrier_spacing(correlations: Correlations, rate: float, width: float) -> float | None:
    """The spacing in Hz, with no standard to go by. `width` is the signal's, in Hz."""
    shortest = int(FEWEST_CARRIERS * rate / width)
    # The longest lags come first, since pilots correlate at fractions of the true one too.
    for least, most, count in ((2 * STRETCHES, LONGEST, LONGEST), (shortest, 2 * STRETCHES, 1 << 15)):
        some, least = correlations.samples[:count], max(least, shortest)
        if (most := min(most, len(some) // FEWEST_SYMBOLS)) <= least:
            continue
        sizes = correlations.of(count, least)
        left = sizes[: 2 * most + 2].copy()
        left[: 2 * least - 2] = 0
        for _ in range(CANDIDATES):
            best = int(left.argmax())
            lag, height = _peak(sizes, best / 2, 0)
            repeats = _peak(sizes, 2 * lag, 1)[1] > max(ECHO * height, EXPECTED)  # as the pulses of a remote do
            if height > UNEXPECTED and not repeats and _is_prefix(some, lag):
                return rate / lag
            left[max(best - shortest, 0) : best + shortest] = 0
    return None
