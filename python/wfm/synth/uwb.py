"""Impulse responses of indoor UWB links, as a DW1000 reports them: a tap every nanosecond.

Rays come in decaying clusters, as in the Saleh-Valenzuela model that IEEE 802.15.4a builds on.
The ranges span homes, offices and halls, and are wider than any one of its environments.
"""

import numpy as np

from ..core.types import Array, Rng
from .draw import chance, decibels, gaussian, log_uniform

LENGTH = 256


def draw_link(rng: Rng, line_of_sight: bool) -> tuple[Array, Array]:
    """Each ray's delay (ns) and complex gain."""
    cluster_decay, ray_decay = log_uniform(rng, 6, 26), log_uniform(rng, 3, 16)
    if not line_of_sight:
        cluster_decay, ray_decay = 1.25 * cluster_decay, 1.4 * ray_decay
    starts = np.r_[0, np.cumsum(rng.exponential(log_uniform(rng, 6, 30), rng.poisson(3)))]
    within = np.cumsum(rng.exponential(log_uniform(rng, 0.5, 2.5), (len(starts), 50)), axis=1)
    power = np.exp(-starts[:, None] / cluster_decay - within / ray_decay) * rng.lognormal(0, 0.65, (len(starts), 1))
    if not line_of_sight and chance(rng, 0.4):  # behind walls, the energy builds up slowly
        power[0] *= 1 - 0.9 * np.exp(-within[0] / log_uniform(rng, 3, 15))
    gains = gaussian(rng, power.size) * np.sqrt(power.ravel() / power.sum())
    direct = 10 ** ((rng.normal(0, 3.5) if line_of_sight else rng.normal(-9, 5.5)) / 20)
    return np.r_[0, (starts[:, None] + within).ravel()], np.r_[direct, gains]


def measure(rng: Rng, delays: Array, gains: Array) -> Array:
    """One response. The clock's phase, small movements and the noise differ from one to the next."""
    time = np.arange(LENGTH)[:, None] - (rng.uniform(90, 110) + delays)
    pulse = np.exp(-0.5 * (time / np.where(time < 0, 0.75, rng.uniform(0.9, 1.4))) ** 2)
    response = pulse @ (gains * (1 + gaussian(rng, len(gains)) * decibels(rng, -25, -10)))
    response /= np.abs(response).max()
    if chance(rng, 0.5):  # strong paths saturate the accumulator
        response /= np.sqrt(1 + np.abs(response) ** 2 * rng.uniform(0, 3))
    return (response + gaussian(rng, LENGTH) * np.abs(response).max() * decibels(rng, -42, -24)).astype(np.complex64)
