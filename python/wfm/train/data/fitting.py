"""Ways to fit a short frame or an impulse response to the window. The paper does not say which it used."""

from typing import Literal

import numpy as np
import scipy.signal

from ...core.impulse import first_paths
from ...core.types import Array

Fit = Literal["pad", "fourier", "linear", "hold", "tile", "cut", "magnitude", "cut-magnitude"]
LEAD, TAPS = 50, 150  # before the first path, and in all, as in Fontaine et al.'s UWB data


def fitted(samples: Array, window: int, fit: Fit) -> Array:
    """`window` samples. The zeros that pad them count in the normalisation."""
    if fit == "fourier":
        return scipy.signal.resample(samples, window)
    position = np.arange(window) * (len(samples) / window)
    if fit == "linear":
        return np.interp(position, np.arange(len(samples)), samples)
    if fit == "hold":
        return samples[position.astype(int)]
    if fit == "tile":
        return np.resize(samples, window)
    if fit.startswith("cut"):
        size = np.nan_to_num(np.abs(samples), posinf=0)
        first = first_paths(size[None] / (size.max() or 1))[0][0]
        samples = np.pad(samples, (LEAD, 0))[first : first + TAPS]
    kept = np.abs(samples[:window]) if fit.endswith("magnitude") else samples[:window]
    return np.pad(kept, (0, window - len(kept)))
