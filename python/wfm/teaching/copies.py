"""Impaired and retimed copies of a taught signal, and the events that a model hears in them."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..core.events import Event
from ..core.model import Model
from ..core.signatures import unit
from ..core.threads import CORES
from ..core.types import Array
from ..recognition.engine import classify
from ..synth.augment import other_traffic, reheard, retimed
from ..synth.draw import chance, log_uniform

EXCERPT = 20 * 4096
Found = tuple[Array, float | None, Event]  # a recording, its rate, and an event in it


@dataclass(frozen=True)
class Heard:
    """Events as rows, each with its share of their time."""

    signatures: Array
    evidence: Array
    shares: Array
    tempo: float = 0  # the log of how much the signal was slowed

    @classmethod
    def of(cls, events: list[Event], tempo: float = 0) -> "Heard":
        lengths = np.array([event.sample_count for event in events], float)
        signatures, evidence = (
            np.array([getattr(event, name) for event in events]) for name in ("signature", "evidence")
        )
        return cls(unit(signatures), evidence, lengths / lengths.sum(), tempo)


def _copy(model: Model, found: list[Found], shares: Array, retime: bool, seed: int) -> Heard | None:
    """A stretch of the signal, with some of what came before it."""
    rng = np.random.default_rng([seed, retime])
    samples, rate, event = found[rng.choice(len(found), p=shares)]
    slower = round(log_uniform(rng, 0.55, 1.8), 2) if retime else 1
    start = event.sample_start + int(rng.uniform(0, max(event.sample_count - EXCERPT // 2, 0)))
    excerpt = samples[max(start - int(rng.uniform(0, EXCERPT / 5)), 0) :][: int(EXCERPT * rng.uniform(0.6, 1) / slower)]
    excerpt, new_rate = np.nan_to_num(excerpt, posinf=0, neginf=0), rate
    if retime:
        excerpt = retimed(rng, excerpt, slower)
    elif chance(rng, 0.35):
        excerpt = other_traffic(rng, excerpt)
    if rate and not retime and chance(rng, 0.35):
        new_rate = float(f"{rate * log_uniform(rng, 0.6, 2.5):.2g}")
    events = classify(reheard(rng, excerpt, rate, new_rate), new_rate, model)
    return Heard.of(events, math.log(slower)) if events else None


def copies(model: Model, found: list[Found], shares: Array, count: int, retime: bool) -> list[Heard]:
    with ThreadPoolExecutor(CORES) as pool:
        return [heard for heard in pool.map(partial(_copy, model, found, shares, retime), range(count)) if heard]
