"""The model's probabilities for a batch of bursts."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.decisions import Extent
from ..core.model import SHORTEST, Model
from ..core.types import Array
from ..core.windows import as_windows
from ..detection.bursts import Burst

MOST_SAMPLES = 16 * 4096  # of one burst's baseband; more would not change the answer
EDGE = 0.42  # cycles a sample; a band that reaches this far may go on past the receiver's


class Predictions(NamedTuple):
    """A row for each burst."""

    probabilities: Array  # see `Decider`; none is left for `noise`, since something is there
    embeddings: Array
    signatures: Array
    windows: Array  # how much the model saw


def is_clipped(box: tuple[float, float], band: tuple[float, float], rate: float) -> bool:
    """Whether it may be a slice of something wider. The edges are in cycles a sample."""
    width = band[1] - band[0]
    return (max(-box[0], box[1]) > EDGE or width > 0.5) and width > min(0.1, 5e5 / rate)


def _extent(bursts: Sequence[Burst], rate: float) -> Extent:
    rows = []
    for burst in bursts:
        (low, high), seconds = burst.band, (burst.stop - burst.start) / rate
        width, whole = (high - low) * rate, burst.began and burst.ended
        widest = math.inf if is_clipped((burst.low, burst.high), burst.band, rate) else width
        rows.append(
            (rate, rate * burst.baseband.ratio, width, widest, seconds, seconds if whole else math.inf, seconds)
        )
    return Extent(*np.array(rows).T)


def classify(model: Model, bursts: Sequence[Burst], rate: float | None) -> Predictions:
    """The front end takes each burst at its own rate, and the network takes them all at once."""
    described, lengths = [], []
    for burst in bursts:
        samples, own_rate = burst.samples[:MOST_SAMPLES], rate and rate * burst.baseband.ratio
        span = model.card.front_end.span(own_rate)
        if 0 < len(samples) % span < SHORTEST < len(samples):
            samples = samples[: len(samples) // span * span]
        windows, valid = as_windows(samples, span)
        described.append(model.front_end(own_rate).describe(windows, valid, len(windows)))
        lengths.append(burst.length * burst.baseband.ratio / span)
    inputs = {name: np.concatenate([one.inputs[name] for one in described]) for name in described[0].inputs}
    power, counts = np.concatenate([one.power for one in described]), np.array([len(one.power) for one in described])
    embeddings, probabilities = model.encode(inputs, power)

    # The windows that hold the signal are pooled; or all of them, if the model finds it in none.
    firsts, active = np.cumsum(counts) - counts, model.active(probabilities, power)
    chosen = active | np.repeat(~np.logical_or.reduceat(active, firsts), counts)
    counts = np.add.reduceat(chosen, firsts, dtype=np.float32)
    pooled = np.add.reduceat(embeddings * chosen[:, None], firsts) / counts[:, None]
    probabilities, signatures = model.classify_pooled(pooled, counts)
    probabilities = model.decider.without_noise(probabilities)
    if rate:
        probabilities = model.decider.restricted(probabilities, _extent(bursts, rate))
    else:
        cycles = np.array([burst.length * (burst.band[1] - burst.band[0]) for burst in bursts])
        probabilities = model.decider.restricted_by_cycles(probabilities, cycles)
    return Predictions(probabilities, pooled, signatures, np.array(lengths))
