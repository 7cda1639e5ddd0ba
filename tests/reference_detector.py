"""The scanner's detector in numpy and scipy."""

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d


def detect(power, floor):
    fours = power.reshape(len(power), -1, 4)
    capped = np.minimum(power / floor, 6)
    widest = minimum_filter1d(uniform_filter1d(capped.reshape(fours.shape).mean(axis=2), 13), 7)
    busy = (capped > 5) | (uniform_filter1d(capped, 5, axis=0) > 2.8) | (uniform_filter1d(capped, 15) > 2.1)
    busy |= np.repeat(widest > 1.55, 4, axis=1)

    peaks, sums = fours.max(axis=2), uniform_filter1d(fours.sum(axis=2), 2)
    near = maximum_filter1d(peaks, 3)
    least = np.max([near / 150, maximum_filter1d(peaks, 13) / 1500, near[:, ::-1] / 50], axis=0)
    least = np.maximum(least, maximum_filter1d(peaks.max(axis=1), 3)[:, None] * 3e-5)
    lower, higher = np.sort([maximum_filter1d(sums, 13, origin=side) for side in (6, -6)], axis=0)
    least[(sums < 0.07 * lower) & (higher < 30 * lower)] = np.inf
    return busy & (power > np.repeat(least, 4, axis=1))
