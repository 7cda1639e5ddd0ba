"""How a model does on examples. This runs the model file, and needs no PyTorch."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.model import Model
from ..core.types import NOISE, UNKNOWN, Array
from .data.store import ABSENT
from .examples import Examples

SNR_BINS = 20


@dataclass(frozen=True)
class Evaluation:
    """A row for each example, judged from its pooled windows. Columns and labels index `names`."""

    names: tuple[str, ...]
    truth: Array
    probabilities: Array
    snr: Array
    group: Array

    @property
    def right(self) -> Array:
        return self.probabilities.argmax(axis=1) == self.truth

    def per_class(self) -> dict[str, float]:
        return {self.names[label]: float(self.right[self.truth == label].mean()) for label in np.unique(self.truth)}

    def per_snr(self) -> dict[float, float]:
        """By the data's own steps, or in steps of 4 dB up to 40."""
        snr = self.snr
        if len(np.unique(snr[np.isfinite(snr)])) > 2 * SNR_BINS:
            snr = np.minimum(snr // 4 * 4, 40)
        signal = np.isfinite(snr) & (np.array(self.names)[self.truth] != NOISE)
        return {float(step): float(self.right[signal & (snr == step)].mean()) for step in np.unique(snr[signal])}

    def confusion(self) -> Array:
        matrix = np.zeros((len(self.names),) * 2, int)
        np.add.at(matrix, (self.truth, self.probabilities.argmax(axis=1)), 1)
        return matrix

    def summary(self) -> dict[str, Any]:
        classes = self.per_class()
        return {
            "examples": len(self.truth),
            "groups": len(np.unique(self.group)),
            "accuracy": round(float(self.right.mean()), 4),
            "balanced_accuracy": round(float(np.mean(list(classes.values()))), 4),
            "per_class": {name: round(value, 4) for name, value in classes.items()},
        }


def score_examples(model: Model, examples: Examples) -> Evaluation:
    """Each example's windows are pooled as the engine pools them; if none is active, it is noise."""
    names, parts = model.decider.names, []
    label_of = np.array([names.index(name if name in names else UNKNOWN) for name in examples.classes])
    noise = examples.classes.index(NOISE) if NOISE in examples.classes else ABSENT
    step = max(1024 // examples.store.rows["truth"].shape[1], 1)
    for start in range(0, len(examples), step):
        rows = examples.store.rows[examples.indices[start : start + step]]
        truth, label = examples.table[rows["truth"]], examples.table[rows["label"]]
        inputs = {
            name: rows[name].reshape(-1, *shape).astype(np.float32)
            for name, shape in model.card.front_end.shapes.items()
        }
        own = (truth != ABSENT) & ((truth == label[:, None]) | (truth < 0) | (truth == noise))
        parts.append(model.pool(inputs, own.astype(np.float32)))
    return Evaluation(
        names,
        label_of[examples.column("label")],
        np.concatenate(parts),
        examples.column("snr"),
        examples.column("group"),
    )


def best_temperature(evaluation: Evaluation) -> float:
    """The divisor of the logits that makes the signals' true labels likeliest. Few examples never sharpen."""
    signal = np.array(evaluation.names)[evaluation.probabilities.argmax(axis=1)] != NOISE
    logits, truth = np.log(evaluation.probabilities[signal].astype(float) + 1e-30), evaluation.truth[signal]
    candidates = np.geomspace(0.5 if len(np.unique(evaluation.group)) > 500 else 1, 8, 81)
    costs = [
        np.sum(np.logaddexp.reduce(logits / t, axis=1) - logits[np.arange(len(truth)), truth] / t) for t in candidates
    ]
    return round(float(candidates[np.argmin(costs)]), 3)
