"""From a network's outputs to probabilities, and from those to a label."""

import numpy as np

from ._kernels import softmax
from .card import Card
from .signatures import tempo_of, unit, unpack
from .types import NOISE, UNKNOWN, Array

POOLED_MOST = 8  # more windows than this are reported to the network as this many
TAUGHT_SLOPE = 60.0  # how fast a taught class's odds grow with similarity past its limit
WIDEST_TEMPO, TEMPO_SLOPE, TEMPO_SPREAD = 0.5, 15.0, 0.1  # in the log of a ratio of timings


def count_feature(windows: Array) -> Array:
    return np.log(np.minimum(windows, POOLED_MOST))


class Decider:
    """Probabilities have a column for each of the card's labels, and a last one for `unknown`."""

    def __init__(self, card: Card, signature_size: int) -> None:
        self.names = (*card.labels, UNKNOWN)
        self.thresholds = card.thresholds
        self.noise = self.names.index(NOISE) if NOISE in self.names else None
        self._columns = [self.names.index(name) for name in card.classes]
        self._taught = [
            (
                unpack(taught.prototypes, signature_size).T,
                np.array(taught.limits, np.float32),
                np.array(taught.tempo, np.float32),
            )
            for taught in card.taught
        ]
        self._taught_columns = [self.names.index(taught.label) for taught in card.taught]
        # families[i, j] is 1 where label i is label j or a kind of it.
        self.families = np.eye(len(self.names), dtype=np.float32)
        for child, parent in card.parents.items():
            self.families[self.names.index(child), self.names.index(parent)] = 1
        # Probabilities times this share that of `unknown` evenly among the labels.
        self.spread = np.eye(len(self.names), len(card.labels), dtype=np.float32)
        self.spread[-1] = 1 / len(card.labels)
        self.parent = np.array([self.names.index(card.parents.get(name, name)) for name in self.names])

    def trained(self, logits: Array) -> Array:
        """Taught classes get 0 here, so that teaching never changes how a stream is cut into events."""
        probabilities = softmax(logits, self.thresholds.temperature)
        if probabilities.shape[1] == len(self.names):
            return probabilities
        result = np.zeros((len(logits), len(self.names)), np.float32)
        result[:, self._columns] = probabilities
        return result

    def with_taught(self, probabilities: Array, signatures: Array, evidence: Array) -> Array:
        """A taught class that is near enough takes over the probability of being a signal.

        Among several, the one nearest in signature and in tempo does.
        """
        if not self._taught:
            return probabilities
        near = np.stack(
            [(unit(signatures) @ prototypes - limits).max(axis=1) for prototypes, limits, _ in self._taught], axis=1
        )
        tempo = np.abs(np.stack([tempo_of(evidence, gauge) for _, _, gauge in self._taught], axis=1))
        odds = np.minimum(TAUGHT_SLOPE * near, (WIDEST_TEMPO - tempo) * TEMPO_SLOPE)
        taken = softmax(np.stack([np.zeros(len(odds), np.float32), odds.max(axis=1)], axis=1))[:, 1]
        shares = softmax(np.minimum(odds, 0) + 0.25 * TAUGHT_SLOPE * near - 0.5 * (tempo / TEMPO_SPREAD) ** 2)
        noise = self.noise_probability(probabilities)
        result = probabilities * (1 - taken[:, None])
        if self.noise is not None:
            result[:, self.noise] = noise
        for column, share in zip(self._taught_columns, shares.T, strict=True):
            result[:, column] += share * taken * (1 - noise)
        return result

    def noise_probability(self, probabilities: Array) -> Array:
        return np.zeros(len(probabilities), np.float32) if self.noise is None else probabilities[:, self.noise]

    def decide(self, probabilities: Array) -> tuple[Array, Array]:
        """The most specific label that is likely enough, as an index into `names`, and how likely."""
        rows, known = np.arange(len(probabilities)), self.thresholds.known
        best = probabilities.argmax(axis=1)
        wide = probabilities @ self.families
        parent = self.parent[best]
        choice = np.where(wide[rows, parent] >= known, parent, len(self.names) - 1)
        choice = np.where(probabilities[rows, best] >= known, best, choice)
        if self.noise is not None:
            choice[probabilities[:, self.noise] > self.thresholds.event_noise] = self.noise
        return choice, np.minimum(wide[rows, choice], 1)
