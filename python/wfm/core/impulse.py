"""The front end for UWB channel impulse responses: aligned on the first path, and free of gain."""

import numpy as np

from .types import Array

LEAD, TAPS, PATCH = 4, 96, 6  # taps before the first path, in all, and in a patch
FEATURES = PATCH + 3


def first_paths(size: Array) -> tuple[Array, Array]:
    """(N, length) magnitudes with a peak of 1, to each one's first path and (N, 1) noise level.

    The first path is the first tap to stand out from the noise, at most 60 before the strongest.
    """
    held = np.count_nonzero(size, axis=1)
    noise = np.take_along_axis(np.sort(size, axis=1), (size.shape[1] - 1 - held * 4 // 5)[:, None], axis=1)
    near = np.arange(size.shape[1]) >= size.argmax(axis=1)[:, None] - 60
    return ((size >= np.clip(10 * noise, 0.15, 0.5)) & near).argmax(axis=1), noise


def describe_responses(responses: Array) -> tuple[Array, Array]:
    """(N, length) responses to (N, 16, FEATURES) patches, and each one's peak power.

    A patch holds its magnitudes, its delay, and the shares of the energy in and after it.
    """
    size = np.abs(responses).astype(float)
    size[~np.isfinite(size).all(axis=1)] = 0
    peak = size.max(axis=1, keepdims=True)
    usable = (peak > 1e-15) & (peak < 1e15)
    size = np.where(usable, size, 0) / np.where(usable, peak, 1)

    first, noise = first_paths(size)
    aligned = np.take_along_axis(np.pad(size, ((0, 0), (LEAD, TAPS))), first[:, None] + np.arange(TAPS), axis=1)

    # Taking the noise away keeps the received power, which says where a link is, out of the shape.
    patches = np.sqrt(np.maximum(aligned**2 - 4.5 * noise**2, 0.03**2)).reshape(len(size), -1, PATCH)
    energy = np.sum(patches**2, axis=2)
    energy /= energy.sum(axis=1, keepdims=True)
    later = np.maximum(1 - energy.cumsum(axis=1), 0)
    delay = np.broadcast_to(np.log1p(np.arange(TAPS // PATCH)), energy.shape)
    summary = np.stack([delay, np.sqrt(energy), np.sqrt(later)], axis=2)
    return np.concatenate([patches, summary], axis=2).astype(np.float32), (np.where(usable, peak, 0)[:, 0] ** 2).astype(
        np.float32
    )
