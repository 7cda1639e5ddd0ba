"""Power spectra for pictures."""

import numpy as np

from .fft import fft
from .types import Array

BINS = 512
HANN = np.hanning(BINS).astype(np.float32)
FULL_SCALE = float(HANN.sum()) ** 2  # the power in the bin of a tone of amplitude 1


def frame_powers(samples: Array) -> Array:
    """(frames, BINS) power, lowest frequency first."""
    frames = samples[: len(samples) // BINS * BINS].reshape(-1, BINS)
    with np.errstate(all="ignore"):
        squares = fft(frames * HANN, in_place=True)
        squares = np.square(squares.view(squares.real.dtype))
        power = np.fft.fftshift(squares[:, ::2] + squares[:, 1::2], axes=1)
        return power if np.isfinite(power.sum()) else np.nan_to_num(power, posinf=0)
