"""Teaching a model a class from recordings, without training.

The signal's events, and those of impaired copies, give signatures. The model keeps some as
prototypes, each with a limit of similarity that stops short of the classes that it knows.
"""

import os
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from .core.card import Card, Taught, checked_label
from .core.engine import checked_samples, classify
from .core.events import Event
from .core.model import Model, ModelLike, load
from .core.signatures import pack, unit, unpack
from .core.types import Array, WfmError
from .recordings import Recording, open_recording
from .recordings.opening import naming
from .synth.augment import reheard
from .synth.draw import chance, log_uniform

Example: TypeAlias = "Array | Recording | str | os.PathLike[str]"

MOST_SAMPLES = 1 << 27  # in all of a lesson's recordings
EXCERPT = 24 * 4096
COPIES = 320
PROTOTYPES = 48
REACH = 0.8  # no prototype claims a signature less similar than this
TOLL = 0.007  # the share of another class that a new one may take
DISTINCT = 0.6  # the recall below which two classes count as one


@dataclass(frozen=True)
class Lesson:
    model: Model
    label: str
    events: int  # found in the recordings
    was: str  # what the base model called most of them
    recall: float  # on impaired copies that gave no prototype
    confused_with: str | None  # the known class that it cannot be told from

    def __str__(self) -> str:
        text = f"Learned {self.label!r} from {self.events} event{'s' * (self.events > 1)}, which the base model mostly called {self.was!r}. "
        text += f"It recognises {self.recall:.0%} of impaired copies."
        if self.confused_with:
            text += f" It cannot be told from {self.confused_with!r}, which keeps its signals: expect that label for much of this one."
        return text


def _signatures(events: list[Event]) -> tuple[Array, Array]:
    """Each event's signature, and its share of the time."""
    lengths = np.array([event.sample_count for event in events], float)
    return unit(np.array([event.signature for event in events])), lengths / lengths.sum()


def _copy(model: Model, found: list[tuple[Array, float | None, Event]], shares: Array, seed: int) -> list[Event]:
    """The events in an impaired copy of a stretch of the signal, with some of what came before it."""
    rng = np.random.default_rng(seed)
    samples, rate, event = found[rng.choice(len(found), p=shares)]
    start = event.sample_start + int(rng.uniform(0, max(event.sample_count - EXCERPT // 2, 0)))
    excerpt = samples[max(start - int(rng.uniform(0, EXCERPT / 4)), 0) :][: int(EXCERPT * rng.uniform(0.4, 1))]
    new_rate = float(f"{rate * log_uniform(rng, 0.6, 2.5):.2g}") if rate and chance(rng, 0.35) else rate
    return classify(reheard(rng, np.nan_to_num(excerpt, posinf=0, neginf=0), rate, new_rate), new_rate, model)


def _prototypes(signatures: Array, weights: Array) -> Array:
    """Spherical k-means. A cluster of next to no weight is a copy that the impairments destroyed."""
    rng = np.random.default_rng(0)
    centres = signatures[rng.choice(len(signatures), min(PROTOTYPES, len(signatures)), replace=False, p=weights)]
    for _ in range(10):
        members = (np.argmax(signatures @ centres.T, axis=1) == np.arange(len(centres))[:, None]) * weights
        centres = unit(members @ signatures)[members.sum(axis=1) > 0.25 / PROTOTYPES]
    return centres


def _others(card: Card, size: int, label: str) -> dict[str, Array]:
    """The signatures of every class that must keep its signals."""
    found = {name: unpack(text, size) for name, text in card.landmarks.items()}
    for taught in card.taught:
        found[taught.label] = np.concatenate(
            [found.get(taught.label, np.zeros((0, size))), unpack(taught.prototypes, size)]
        )
    found.pop(label, None)
    return found


def _limits(prototypes: Array, others: dict[str, Array], signatures: Array, weights: Array) -> Array:
    """Start at full reach. While another class loses too much, pull back from whichever of its
    landmarks costs the least of the signal to give up."""
    limits, own = np.full(len(prototypes), REACH), signatures @ prototypes.T
    for landmarks in others.values():
        similar = landmarks @ prototypes.T
        while len(taken := np.flatnonzero((similar > limits).any(axis=1))) > TOLL * len(landmarks):
            options = np.maximum(limits, similar[taken] + 0.01)
            limits = options[np.argmax([weights @ (own > option).any(axis=1) for option in options])]
    return limits


def _read(example: Example, sample_rate: float | None, room: int) -> tuple[Array, float | None]:
    if isinstance(example, np.ndarray):
        return checked_samples(example), sample_rate
    with naming(example.name if isinstance(example, Recording) else example):
        recording = example if isinstance(example, Recording) else open_recording(example, rate=sample_rate)
        return recording.samples(room), recording.rate


def teach(
    label: str,
    examples: "Example | Iterable[Example]",
    model: ModelLike = "technology",
    sample_rate: float | None = None,
) -> Lesson:
    """Add `label` to a model, or widen it, from files or arrays that hold that signal and noise."""
    base, found, room = load(model), [], MOST_SAMPLES
    checked_label(label)
    if base.card.front_end.kind == "cir":
        raise WfmError("a model for impulse responses cannot be taught: use `wfm finetune`")
    for example in [examples] if isinstance(examples, np.ndarray | Recording | str | os.PathLike) else examples:
        samples, rate = _read(example, sample_rate, room)
        room -= len(samples)
        found += [(samples, rate, event) for event in classify(samples, rate, base)]
    if not found:
        raise WfmError("no signal was found to learn from: record it closer, or with more gain")
    events = [event for _, _, event in found]
    original, shares = _signatures(events)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        copies = [_signatures(heard) for heard in pool.map(partial(_copy, base, found, shares), range(COPIES)) if heard]
    trial, copies = copies[::5], [copy for index, copy in enumerate(copies) if index % 5]

    signatures = np.concatenate([original, *(copy[0] for copy in copies)])
    weights = np.concatenate([shares * max(len(copies) / 6, 1), *(copy[1] for copy in copies)])
    weights /= weights.sum()
    packed = pack(_prototypes(signatures, weights))
    prototypes, others = unpack(packed, base.signature_size), _others(base.card, base.signature_size, label)
    limits = _limits(prototypes, others, signatures, weights)

    recall = float(
        np.mean([share @ (rows @ prototypes.T > limits).any(axis=1) for rows, share in trial or [(original, shares)]])
    )
    crowding = {name: np.mean((rows @ prototypes.T).max(axis=1) > REACH) for name, rows in others.items()}
    rival = max(crowding, key=crowding.__getitem__, default=None)
    called = Counter[str]()
    for event in events:
        called[event.label] += event.sample_count
    taught = (*base.card.taught, Taught(label, packed, tuple(limits.round(4).tolist())))
    confused = rival if rival and recall < DISTINCT and crowding[rival] > TOLL else None
    return Lesson(
        base.with_card(replace(base.card, taught=taught)),
        label,
        len(events),
        called.most_common(1)[0][0],
        recall,
        confused,
    )
