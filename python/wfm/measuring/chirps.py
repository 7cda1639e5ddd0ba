"""The bandwidth and the spreading factor of chirps that follow each other, as LoRa's do."""

import math

import numpy as np

from .channel import OVERSAMPLING, Channel
from .lines import Spectrum

DELAY = 6  # chips
CLEAR = 40  # the line's height
SHARE = 0.02  # and its least amplitude, over the signal's power
FACTORS = range(5, 13)


def chirp_shape(channel: Channel) -> tuple[float, int] | None:
    """A sweep of k Hz a second, times itself t earlier, is a tone at k t. For LoRa k is bandwidth^2 / 2^factor."""
    width, lag = channel.rate / OVERSAMPLING, DELAY * OVERSAMPLING
    if len(channel.samples) < 16 * lag:
        return None
    slopes = []
    for delay in (lag, lag // 2 + 1):  # a second delay shows that the tone moves with it
        products = channel.samples[delay:] * channel.samples[:-delay].conj()
        spectrum = Spectrum(products - products.mean(), channel.rate)
        line = spectrum.strongest(-0.3 * width, 0.3 * width, CLEAR)
        if line.size < SHARE * channel.power.mean() or abs(line.frequency) < 4 * spectrum.spacing:
            return None
        slopes.append(line.frequency * channel.rate / delay)
    factor = round(math.log2(width**2 / abs(slopes[0])))
    if factor not in FACTORS or not np.isclose(*slopes, rtol=0.1):
        return None
    return math.sqrt(abs(slopes[0]) * 2**factor), factor
