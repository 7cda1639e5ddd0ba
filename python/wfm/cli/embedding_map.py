"""A map of embeddings, for `wfm embed --plot`."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..core.catalogue import colour
from ..core.files import replacing
from ..core.types import Array

MARKERS = "os^Dv<>PX"
MOST_IN_LEGEND = 30


def principal_plane(embeddings: Array, labels: Array) -> tuple[Array, Array]:
    """The directions of the embeddings on their first two principal components, and those components' shares.

    Every label weighs the same, so a common one does not decide the view.
    """
    if not len(embeddings):
        return np.zeros((0, 2)), np.zeros(2)
    unit = embeddings / np.linalg.norm(embeddings.astype(float), axis=1, keepdims=True).clip(1e-12)
    _, which, counts = np.unique(labels, return_inverse=True, return_counts=True)
    weights = 1 / counts[which] / len(counts)
    centred = unit - weights @ unit
    variances, axes = np.linalg.eigh(centred.T * weights @ centred)
    return centred @ axes[:, :-3:-1], variances[:-3:-1].clip(0) / max(variances.sum(), 1e-12)


def plot_embeddings(embeddings: Array, labels: Array, model: str, path: Path) -> None:
    points, shares = principal_plane(embeddings, labels)
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    axes, common = figure.subplots(), Counter(labels.tolist()).most_common()
    style: dict[str, Any] = {"s": 26, "edgecolors": "0.2", "linewidths": 0.4}
    dots = [
        axes.scatter(*points[labels == label].T, color=colour(label), marker=MARKERS[index % len(MARKERS)], **style)
        for index, (label, _) in enumerate(common)
    ]
    axes.set_title(f"{len(labels):,} events, as the {model} model embeds them", parse_math=False)
    axes.set_xlabel(f"first principal component ({shares[0]:.0%} of the variance)")
    axes.set_ylabel(f"second ({shares[1]:.0%})")
    if dots:
        names = [f"{count:,} {label}" for label, count in common[:MOST_IN_LEGEND]]
        for text in axes.legend(dots[: len(names)], names, loc="upper left", bbox_to_anchor=(1, 1)).get_texts():
            text.set_parse_math(False)
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=90)
