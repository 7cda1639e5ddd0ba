"""From a network's outputs to probabilities, and from those to a label."""

from typing import NamedTuple

import numpy as np

from ._kernels import softmax
from .card import Card
from .catalogue import Kind, kind_of
from .prototypes import PrototypeMatcher
from .resampling import FURTHEST
from .types import NOISE, UNKNOWN, Array

POOLED_MOST = 8  # more windows than this are reported to the network as this many
KIND_SHARE = 0.9  # of its family's probability, that a more specific label needs
EVIDENCE = (0.6, 3)  # windows: between these, the odds that a label needs fall to the card's
RETAINED = 0.1  # a transmission keeps its label for as long as that has this probability
UNTRAINED_RATES = 2  # a standard is not named at this many times the model's highest rate, or as far below its lowest


class Extent(NamedTuple):
    """What is known of some signals' sizes. Each is a number, or an array with a value for each signal."""

    rate: Array | float  # the receiver's, in S/s
    model_rate: Array | float  # that of the samples which the model saw
    narrowest: Array | float = 0.0  # the bandwidth is between these, in Hz
    widest: Array | float = np.inf
    shortest: Array | float = 0.0  # and the duration between these, in seconds
    longest: Array | float = np.inf
    seen: Array | float = np.inf  # the seconds that were in view; in fewer than a syllable, a spur is like a voice


def count_feature(windows: Array) -> Array:
    return np.log(np.minimum(windows, POOLED_MOST))


class Decider:
    """Probabilities have a column for each of the card's labels, and a last one for `unknown`."""

    def __init__(self, card: Card, signature_size: int) -> None:
        self.names = (*card.labels, UNKNOWN)
        self.thresholds = card.thresholds
        self.noise = self.names.index(NOISE) if NOISE in self.names else None
        self._columns = [self.names.index(name) for name in card.classes]
        self._prototypes = PrototypeMatcher(card.prototypes, signature_size)
        self._prototype_columns = [self.names.index(one.label) for one in card.prototypes]
        # families[i, j] is 1 where label i is label j or a kind of it.
        self.families = np.eye(len(self.names), dtype=np.float32)
        self.parent = np.array([self.names.index(card.parents.get(name, name)) for name in self.names])
        self._lineage = [np.arange(len(self.names))]  # each label, its parent, its parent's parent, and so on
        while len(self._lineage) < len(self.names) and (self.parent[self._lineage[-1]] != self._lineage[-1]).any():
            self._lineage.append(self.parent[self._lineage[-1]])
            self.families[self._lineage[0], self._lineage[-1]] = 1
        self._ancestors = np.argwhere(self.families > np.eye(len(self.names))).tolist()
        self._to_parent = np.eye(len(self.names), dtype=np.float32)[self.parent]
        # Probabilities times this share that of `unknown` evenly among the labels.
        self.spread = np.eye(len(self.names), len({*card.labels, *card.taught}), dtype=np.float32)
        self.spread[-1] = (np.arange(self.spread.shape[1]) < len(card.labels)) / len(card.labels)
        kinds = [kind_of(name) if name in {*card.classes} - {UNKNOWN} else Kind(is_family=True) for name in self.names]
        self._is_voice = np.array([kind.is_voice for kind in kinds])
        reach = FURTHEST if card.front_end.rates else UNTRAINED_RATES
        trained = card.rates[0] / reach, card.rates[1] * reach
        self._limits = np.array(
            [
                (k.lowest_rate, *((0, np.inf) if k.is_family else trained), *k.bandwidth, *k.duration, k.fewest_cycles)
                for k in kinds
            ]
        ).T

    def with_kinds(self, probabilities: Array) -> Array:
        """(labels, rows): each label's probability with its kinds'. BLAS would wake threads for a product."""
        own = np.ascontiguousarray(probabilities.T)
        wide = own.copy()
        for kind, ancestor in self._ancestors:
            wide[ancestor] += own[kind]
        return wide

    def restricted(self, probabilities: Array, extent: Extent) -> Array:
        """What the catalogue rules out goes to the label's family, or if that is ruled out too, to `unknown`."""
        rate, model_rate, narrowest, widest, shortest, longest, seen = (
            np.asarray(value)[..., None] for value in extent
        )
        lowest_rate, slowest, fastest, least_width, most_width, least_time, most_time, cycles = self._limits
        possible = (rate >= lowest_rate) & (model_rate >= slowest) & (model_rate <= fastest)
        possible = possible & (widest >= least_width) & (narrowest <= most_width)
        longest = np.where(self._is_voice, seen, longest)
        possible = possible & (longest >= least_time) & (shortest <= most_time) & (longest * widest >= cycles)
        return self._without(probabilities, possible)

    def restricted_by_cycles(self, probabilities: Array, cycles: Array) -> Array:
        """Bandwidth times duration is the one limit that needs no sample rate."""
        return self._without(probabilities, cycles[:, None] >= self._limits[-1] * self._is_voice)

    def _without(self, probabilities: Array, possible: Array) -> Array:
        result = probabilities
        for _ in self._lineage[1:]:
            result = result * possible + (result * ~possible) @ self._to_parent
        result = result * possible
        result[:, -1] += np.maximum(probabilities.sum(axis=1) - result.sum(axis=1), 0)
        return result

    def trained(self, logits: Array) -> Array:
        """Classes with prototypes get 0 here, so that they never change how a stream is cut into events."""
        probabilities = softmax(logits, self.thresholds.temperature)
        if probabilities.shape[1] == len(self.names):
            return probabilities
        result = np.zeros((len(logits), len(self.names)), np.float32)
        result[:, self._columns] = probabilities
        return result

    def with_prototypes(self, probabilities: Array, signatures: Array, embeddings: Array) -> Array:
        """A class whose prototypes are near enough takes over the probability of being a signal."""
        if not self._prototype_columns:
            return probabilities
        shares, noise = self._prototypes.shares(signatures, embeddings), self.noise_probability(probabilities)
        result = probabilities * (1 - shares.sum(axis=1, keepdims=True))
        if self.noise is not None:
            result[:, self.noise] = noise
        for column, share in zip(self._prototype_columns, shares.T, strict=True):
            result[:, column] += share * (1 - noise)
        return result

    def without_noise(self, probabilities: Array, present: Array | bool = True) -> Array:
        """In the rows where a signal is known to be `present`, what the model takes for noise is `unknown`."""
        if self.noise is not None:
            moved = probabilities[:, self.noise] * present
            probabilities[:, -1] += moved
            probabilities[:, self.noise] -= moved
        return probabilities

    def noise_probability(self, probabilities: Array) -> Array:
        return np.zeros(len(probabilities), np.float32) if self.noise is None else probabilities[:, self.noise]

    def decide(self, probabilities: Array, windows: Array | float = POOLED_MOST) -> tuple[Array, Array]:
        """The most specific label that is likely enough, as an index into `names`, and how likely.

        A fragment of anything may resemble a class, so the fewer the `windows`, the better the odds that a label needs.
        """
        rows, weight = np.arange(len(probabilities)), np.clip(windows, *EVIDENCE) / EVIDENCE[1]
        known, share = (least / (least + (1 - least) * weight) for least in (self.thresholds.known, KIND_SHARE))
        best, wide = probabilities.argmax(axis=1), probabilities @ self.families
        choice = np.full(len(rows), len(self.names) - 1)
        for ancestors in reversed(self._lineage):
            label = ancestors[best]
            choice = np.where(
                wide[rows, label] >= np.maximum(known, share * wide[rows, self.parent[label]]), label, choice
            )
        if self.noise is not None:
            choice[probabilities[:, self.noise] > self.thresholds.event_noise] = self.noise
        return choice, np.minimum(wide[rows, choice], 1)

    def name(self, probabilities: Array, windows: float = POOLED_MOST) -> str:
        """As `decide`, for one row."""
        return self.names[int(self.decide(probabilities[None], windows)[0][0])]

    def confidence(self, probabilities: Array, label: str) -> float:
        """The probability of a label or any kind of it, for one row."""
        return min(float(probabilities @ self.families[:, self.names.index(label)]), 1.0)

    def allows(self, probabilities: Array, label: str) -> bool:
        return self.confidence(probabilities, label) >= RETAINED
