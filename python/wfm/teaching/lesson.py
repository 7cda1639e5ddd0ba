"""`teach`: from recordings to a model that knows one more class."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from ..core.card import Taught, checked_label
from ..core.model import Model, ModelLike, load
from ..core.signatures import pack, tempo_of, unpack
from ..core.streams import checked_samples
from ..core.types import UNKNOWN, Array, WfmError
from ..recognition.engine import classify
from ..recordings import Recording, open_recording
from ..recordings.opening import naming
from .copies import Found, Heard, copies
from .fitting import limits_for, prototypes_of, tempo_gauge

Example: TypeAlias = "Array | Recording | str | os.PathLike[str]"

MOST_SAMPLES = 1 << 27  # in all of a lesson's recordings
COPIES, RETIMED = 200, 160
# The share of another class's landmarks that a new one may take. A remote is also an `ook`, and
# must take the few that are just like it; so the class that it was, and `unknown`, give more.
TOLL, HOME_TOLL = 0.002, 0.04
OTHER_TEMPO = 0.12  # a taught class this much faster or slower is told apart by that
# Two classes count as one if this share of the old one lies this close, or recall falls below this.
CROWDED, CLOSE, DISTINCT = 0.15, 0.9, 0.6


@dataclass(frozen=True)
class Lesson:
    model: Model
    label: str
    events: int  # found in the recordings
    was: str  # what the base model called most of them
    recall: float  # on impaired copies that gave no prototype
    confused_with: str | None  # the known class that it cannot be told from

    def __str__(self) -> str:
        text = (
            f"Learned {self.label!r} from {self.events} event{'s' * (self.events > 1)}, "
            f"which the base model mostly called {self.was!r}. "
        )
        text += f"It recognises {self.recall:.0%} of impaired copies."
        if self.confused_with:
            text += (
                f" It cannot be told from {self.confused_with!r}, which keeps "
                "its signals: expect that label for much of this one."
            )
        return text


def _others(model: Model, label: str, original: Heard) -> dict[str, Array]:
    """The signatures of every class that must keep its signals."""
    found = {name: [unpack(text, model.signature_size)] for name, text in model.card.landmarks.items()}
    for taught in model.card.taught:
        if abs(original.shares @ tempo_of(original.evidence, np.array(taught.tempo))) < OTHER_TEMPO:
            found.setdefault(taught.label, []).append(unpack(taught.prototypes, model.signature_size))
    return {name: np.concatenate(parts) for name, parts in found.items() if name != label}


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
    base, room = load(model), MOST_SAMPLES
    found: list[Found] = []
    checked_label(label)
    if base.card.front_end.kind == "cir":
        raise WfmError("a model for impulse responses cannot be taught: use `wfm finetune`")
    for example in [examples] if isinstance(examples, np.ndarray | Recording | str | os.PathLike) else examples:
        samples, rate = _read(example, sample_rate, room)
        room -= len(samples)
        found += [(samples, rate, event) for event in classify(samples, rate, base)]
    if not found:
        raise WfmError("no signal was found to learn from: record it closer, or with more gain")
    return _learn(label, base, found)


def _learn(label: str, base: Model, found: list[Found]) -> Lesson:
    original, called = Heard.of([event for _, _, event in found]), Counter[str]()
    for _, _, event in found:
        called[event.label] += event.sample_count
    was = called.most_common(1)[0][0]
    impaired = copies(base, found, original.shares, COPIES, retime=False)
    trial, impaired = impaired[::5], [copy for index, copy in enumerate(impaired) if index % 5]

    signatures = np.concatenate([heard.signatures for heard in (original, *impaired)])
    weights = np.concatenate([original.shares * max(len(impaired) / 6, 1), *(copy.shares for copy in impaired)])
    weights /= weights.sum()
    packed, others = pack(prototypes_of(signatures, weights)), _others(base, label, original)
    prototypes = unpack(packed, base.signature_size)
    crowding = {name: np.mean((rows @ prototypes.T).max(axis=1) > CLOSE) for name, rows in others.items()}
    rival = max(crowding.keys() - {UNKNOWN}, key=lambda name: (crowding[name], name), default=None)
    homes = {UNKNOWN, *(name for name in base.card.classes if called[name] > 0.2 * sum(called.values()))}
    tolls = {name: HOME_TOLL if name in homes and crowding[name] < CROWDED else TOLL for name in others}
    limits = limits_for(prototypes, signatures, weights, [(others[name], toll) for name, toll in tolls.items()])
    gauge = tempo_gauge([*impaired, *copies(base, found, original.shares, RETIMED, retime=True)])

    timing = {label: base.card.timing[was]} if was in base.card.timing else {}
    taught = (*base.card.taught, Taught(label, packed, tuple(limits.round(4).tolist()), gauge))
    model = base.with_card(replace(base.card, taught=taught, timing=timing | base.card.timing))
    recall = float(np.mean([_recognised(model, label, heard) for heard in trial or [original]]))
    confused = rival and crowding[rival] > (TOLL if recall < DISTINCT else CROWDED)
    return Lesson(model, label, len(found), was, recall, rival if confused else None)


def _recognised(model: Model, label: str, heard: Heard) -> float:
    """The share of the events' time that the taught class takes."""
    unknown = np.eye(len(model.decider.names), dtype=np.float32)[[-1] * len(heard.shares)]
    answers = model.decider.with_taught(unknown, heard.signatures, heard.evidence).argmax(axis=1)
    return float(heard.shares @ (answers == model.decider.names.index(label)))
