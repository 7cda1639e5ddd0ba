"""Bounds on a signal's bandwidth, from how its correlation falls with the lag. White noise only lowers lag 0."""

import numpy as np

from ..core.front_ends import CORRELATION_LAGS
from ..core.types import Array

_LAGS = np.array(CORRELATION_LAGS, np.float32)
CLEAR = 0.7  # the correlation of neighbouring samples from which a narrow signal holds most of the power
COHERENT = 0.75  # the share of that which is left at a longer lag


def bandwidth_bounds(correlations: Array) -> tuple[Array, Array]:
    """The least and the most, in cycles a sample, for each row of sizes at CORRELATION_LAGS.

    Whatever its shape, a band B loses a quarter of its correlation at a lag between 0.2 / B and 0.7 / B.
    """
    clear, shares = correlations[:, :1] > CLEAR, correlations / np.maximum(correlations[:, :1], CLEAR)
    coherent = np.logical_and.accumulate(shares > COHERENT, axis=1) & clear
    narrowest = (clear & ~coherent) * (0.2 / _LAGS)
    return narrowest.max(axis=1), np.where(coherent, 0.7 / _LAGS, np.inf).min(axis=1)
