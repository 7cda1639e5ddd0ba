"""The pictures of an evaluation."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ..core.files import replacing
from .evaluation import Evaluation


def plot_evaluation(evaluation: Evaluation, title: str, path: Path) -> None:
    curve = evaluation.per_snr()
    figure = Figure(figsize=(13 if curve else 7, 6), layout="constrained")
    figure.suptitle(title, parse_math=False)
    axes = figure.subplots(1, 2 if curve else 1, squeeze=False)[0]

    matrix = evaluation.confusion()
    used = np.flatnonzero(matrix.sum(axis=0) + matrix.sum(axis=1))
    matrix = matrix[np.ix_(used, used)]
    shares, names = matrix / matrix.sum(axis=1, keepdims=True).clip(1), [evaluation.names[index] for index in used]
    axes[0].imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes[0].set_xticks(range(len(names)), names, rotation=60, ha="right", parse_math=False)
    axes[0].set_yticks(range(len(names)), names, parse_math=False)
    axes[0].set(xlabel="answer", ylabel="truth", title="confusion (% of each row)")
    for row, column in zip(*np.nonzero(shares >= 0.005), strict=True):
        share = shares[row, column]
        axes[0].text(
            column, row, f"{100 * share:.0f}", ha="center", va="center", size=8, color="w" if share > 0.5 else "k"
        )
    if curve:
        axes[1].plot(list(curve), 100 * np.array(list(curve.values())), marker="o")
        axes[1].set(xlabel="SNR (dB)", ylabel="accuracy (%)", ylim=(0, 101), title="accuracy against SNR")
        axes[1].grid(alpha=0.3)
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower() or "png", dpi=90)
