"""A recording's spectrogram with a labelled box for each transmission."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ..core.catalogue import colour
from ..core.events import Event, transmissions
from ..core.files import replacing
from ..core.spectra import BINS, frame_powers
from ..core.types import Array

COLUMNS, MOST_NAMED = 1200, 60


def spectrogram(pieces: Iterable[Array], count: int) -> Array:
    """At most COLUMNS spectra in dB, each the mean over its stretch of `count` samples."""
    columns = int(np.clip(count // BINS // 4, 1, COLUMNS))
    total, frames, position = np.zeros((columns, BINS)), np.zeros((columns, 1)), 0
    for piece in pieces:
        power = frame_powers(piece)
        column = (position + BINS * np.arange(len(power))) * columns // count
        used, starts, sizes = np.unique(column, return_index=True, return_counts=True)
        if len(used):
            total[used] += np.add.reduceat(power, starts)
            frames[used, 0] += sizes
        position += len(piece)
    return 10 * np.log10(total / frames.clip(1) + 1e-20)


def draw(
    path: Path,
    title: str,
    levels: Array,
    events: Sequence[Event],
    span: range,
    rate: float | None,
    frequency: float | None,
) -> None:
    """`span` is the samples that `levels` covers."""
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch, Rectangle

    tick, width, centre = (1e3 / rate, rate / 1e6, (frequency or 0) / 1e6) if rate else (1, 1, 0)
    figure = Figure(figsize=(12, 5.5), layout="constrained")
    axes = figure.subplots()
    floor = float(np.percentile(levels, 20))
    extent = (span.start * tick, span.stop * tick, centre - width / 2, centre + width / 2)
    axes.imshow(levels.T, "gray", aspect="auto", origin="lower", extent=extent, vmin=floor - 3, vmax=floor + 35)
    events = transmissions(events)
    named = sorted(events, key=lambda event: -event.sample_count)[:MOST_NAMED]
    for event in events[:20_000]:
        low, high = (centre + edge * width for edge in event.band or (-0.5, 0.5))
        margin = 0.006 * width  # so that a thin signal shows inside its box
        box = Rectangle((event.sample_start * tick, low - margin), event.sample_count * tick, high - low + 2 * margin)
        box.set(fill=False, edgecolor=colour(event.label), linewidth=1.2)
        axes.add_artist(box)
        if event in named:
            corner = event.sample_start * tick, min(high + 2 * margin, extent[3] - 0.035 * width)
            axes.text(
                *corner, event.label, color=colour(event.label), size=9, weight="bold", parse_math=False, clip_on=True
            )
    labels = sorted({event.label for event in events})
    if labels:
        legend = axes.legend(
            [Patch(facecolor=colour(label), edgecolor="k") for label in labels],
            labels,
            loc="upper left",
            bbox_to_anchor=(1.01, 1),
            borderaxespad=0,
        )
        for text in legend.get_texts():
            text.set_parse_math(False)
    axes.set_title(title, parse_math=False)
    axes.set(
        xlabel="time (ms)" if rate else "sample", ylabel="frequency (MHz)" if rate else "frequency (cycles a sample)"
    )
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=90)
