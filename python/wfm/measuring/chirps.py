"""The bandwidth and the spreading factor of chirps that follow each other, as LoRa's do."""

import math

import numpy as np

from .channel import OVERSAMPLING, Channel

DELAYS = (1, 2, 4, 8, 16, 32)  # chips
COHERENT = 0.25  # the size of the mean product, over the mean of its sizes
ENOUGH_TURN = 0.09  # cycles, from which a longer delay adds little
NEAR = 0.8  # radians
FACTORS = range(5, 13)
FEWEST_CHIRPS = 3


def _slope(channel: Channel) -> float | None:
    """In Hz a second. With a sweep of k, x(t) x*(t - d)^2 x(t - 2d) has the constant phase k d^2 cycles."""
    slopes, samples = [], channel.samples
    for lag in (delay * OVERSAMPLING for delay in DELAYS if 8 * delay * OVERSAMPLING < len(samples)):
        steps = samples[lag::2] * samples[:-lag:2].conj()
        products = steps[lag // 2 :] * steps[: -lag // 2].conj()
        if abs(mean := products.mean()) <= COHERENT * np.abs(products).mean():
            return None
        # Where a chirp wraps or the next begins, the phase is anything.
        turn = float(np.angle(products[np.abs(np.angle(products * mean.conjugate())) < NEAR].sum())) / (2 * np.pi)
        slopes.append(turn * (channel.rate / lag) ** 2)
        if abs(turn) > ENOUGH_TURN and len(slopes) > 1:
            return slopes[-1] if math.isclose(slopes[-2], slopes[-1], rel_tol=0.25) else None
    return None


def chirp_shape(channel: Channel) -> tuple[float, int] | None:
    """LoRa's slope is bandwidth^2 / 2^factor."""
    if not (slope := _slope(channel)):
        return None
    factor = round(math.log2((channel.rate / OVERSAMPLING) ** 2 / abs(slope)))
    bandwidth = math.sqrt(abs(slope) * 2**factor)
    chirps = len(channel.samples) / channel.rate * abs(slope) / bandwidth
    return (bandwidth, factor) if factor in FACTORS and chirps > FEWEST_CHIRPS else None
