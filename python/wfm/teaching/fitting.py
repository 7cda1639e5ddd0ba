"""The numbers of a taught class: prototypes, their limits, and the gauge of its tempo."""

import numpy as np

from ..core.signatures import unit
from ..core.types import Array
from .copies import Heard

PROTOTYPES = 48
REACH = 0.72  # no prototype claims a signature less similar than this
RIDGE = 15.0
VAGUEST = 0.2  # a gauge with a larger error is not kept


def prototypes_of(signatures: Array, weights: Array) -> Array:
    """Spherical k-means. A cluster of next to no weight is a copy that the impairments destroyed."""
    rng = np.random.default_rng(0)
    centres = signatures[rng.choice(len(signatures), min(PROTOTYPES, len(signatures)), replace=False, p=weights)]
    for _ in range(10):
        members = (np.argmax(signatures @ centres.T, axis=1) == np.arange(len(centres))[:, None]) * weights
        centres = unit(members @ signatures)[members.sum(axis=1) > 0.25 / PROTOTYPES]
    return centres


def limits_for(prototypes: Array, signatures: Array, weights: Array, others: list[tuple[Array, float]]) -> Array:
    """Start at full reach. While another class loses more than its toll, pull back from those of
    its landmarks that cost the least of the signal to give up."""
    limits, own = np.full(len(prototypes), REACH), signatures @ prototypes.T
    best = np.argsort(-own, axis=1)[:, :4]  # asking only each signature's best prototypes keeps this quick
    best_similarity = np.take_along_axis(own, best, axis=1)
    for landmarks, toll in others:
        similar = landmarks @ prototypes.T
        while (excess := len(taken := np.flatnonzero((similar > limits).any(axis=1))) - int(toll * len(landmarks))) > 0:
            options = np.maximum(limits, similar[taken] + 0.1 * (1 - similar[taken]) + 1e-4)
            kept = (best_similarity > options[:, best]).any(axis=2) @ weights
            limits = options[np.argsort(-kept, kind="stable")[: excess // 8 + 1]].max(axis=0)
    return limits


def tempo_gauge(heard: list[Heard]) -> tuple[float, ...]:
    """Ridge regression from evidence to tempo: the weights, then the bias. Empty if it is too vague."""
    if len(heard) < 50:
        return ()
    evidence, tempo = (
        np.array([copy.shares @ copy.evidence for copy in heard]),
        np.array([copy.tempo for copy in heard]),
    )
    mean, scale = evidence.mean(axis=0), evidence.std(axis=0) + 0.03
    inputs = (evidence - mean) / scale
    solve = np.linalg.solve(inputs.T @ inputs + RIDGE * np.eye(len(mean)), inputs.T)
    left_out = (inputs @ (solve @ tempo) + tempo.mean() - tempo) / (1 - np.einsum("ne,en->n", inputs, solve))
    if 1.5 * np.median(np.abs(left_out)) > VAGUEST:
        return ()
    weights = solve @ tempo / scale
    return tuple(np.r_[weights, tempo.mean() - mean @ weights].round(5).tolist())
