"""Classes that were taught in format 1. They have no measurements, so they are known by the embedding alone."""

from collections.abc import Sequence

import numpy as np

from ._kernels import softmax
from .card import Prototypes
from .signatures import unit, unpack
from .types import Array

SLOPE = 60.0  # how fast a class's odds grow with similarity past its limit
WIDEST_STRETCH, STRETCH_SLOPE, STRETCH_SPREAD = 0.5, 15.0, 0.1  # in the log of a ratio of timings


class PrototypeMatcher:
    def __init__(self, classes: Sequence[Prototypes], signature_size: int) -> None:
        self._prototypes = [(unpack(one.prototypes, signature_size).T, np.array(one.limits, "f4")) for one in classes]
        self._stretches = [np.array(one.tempo, np.float32) for one in classes]

    def shares(self, signatures: Array, embeddings: Array) -> Array:
        """(rows, classes): the probability of each class, if the row is a signal."""
        near = np.stack([(unit(signatures) @ some - limits).max(axis=1) for some, limits in self._prototypes], axis=1)
        zeros = np.zeros(len(embeddings), np.float32)
        stretch = np.abs(
            np.stack([embeddings @ one[:-1] + one[-1] if len(one) else zeros for one in self._stretches], 1)
        )
        odds = np.minimum(SLOPE * near, (WIDEST_STRETCH - stretch) * STRETCH_SLOPE)
        taken = softmax(np.stack([zeros, odds.max(axis=1)], axis=1))[:, 1:]
        return taken * softmax(np.minimum(odds, 0) + 0.25 * SLOPE * near - 0.5 * (stretch / STRETCH_SPREAD) ** 2)
