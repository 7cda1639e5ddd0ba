"""`teach`: from recordings to a model that knows one more class."""

import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from ..core.card import Lesson, checked_label
from ..core.events import Event
from ..core.fingerprint import Fingerprint
from ..core.lessons import JOINT, is_distinct
from ..core.model import Model, ModelLike, load
from ..core.types import CARRIER, NOISE, UNKNOWN, Array, WfmError
from ..recordings import Recording, open_recording
from ..recordings.annotations import labelled_boxes
from ..recordings.opening import naming
from ..recordings.playback import events_of
from ..recordings.recording import PIECE
from ..scanning.scanner import Scanner
from .candidates import Candidate, candidates, meant
from .describing import described

Example: TypeAlias = "Array | Recording | str | os.PathLike[str]"
Box: TypeAlias = tuple[float, float, float, float]  # the first and last sample, and the lowest and highest Hz


@dataclass(frozen=True)
class Outcome:
    model: Model
    label: str
    description: str
    was: str  # its label without lessons
    confused_with: str | None  # the known class that it cannot be told from
    is_learned: bool  # or else that class is a standard, which keeps its signals

    def __str__(self) -> str:
        if not self.is_learned:
            return (
                f"Nothing was learned for {self.label!r}: the signal ({self.description}) "
                f"cannot be told from {self.confused_with!r}, and keeps that label."
            )
        text = f"Learned {self.label!r}: {self.description}."
        if self.confused_with:
            text += (
                f" It cannot be told from {self.confused_with!r}, so their signals get both names. "
                "Two or more recordings of each may show a difference."
            )
        return text


def _is_in(event: Event, box: Box) -> bool:
    start, stop, low, high = box
    centre = ((event.freq_lower_edge or 0) + (event.freq_upper_edge or 0)) / 2
    return event.sample_start < stop and start < event.sample_stop and low <= centre <= high


def _array_events(samples: Array, scanner: Scanner) -> Iterator[Event]:
    for start in range(0, len(samples), PIECE):
        yield from scanner.feed(samples[start : start + PIECE])
    yield from scanner.flush()


def _signal_in(
    example: Example, label: str, model: Model, rate: float | None, id: int | None, band: tuple[float, float] | None
) -> Candidate | None:
    scanner = Scanner(model, rate, fingerprints=True)
    boxes: list[Box] = [(0, math.inf, *band)] if band else []

    def chosen(events: Iterable[Event]) -> Candidate | None:
        if band and not rate:
            raise WfmError("a range of frequencies needs the sample rate")
        return meant(candidates(e for e in events if not boxes or any(_is_in(e, box) for box in boxes)), id)

    if isinstance(example, np.ndarray):
        return chosen(_array_events(np.atleast_1d(example), scanner))
    with naming(example.name if isinstance(example, Recording) else example):
        recording = example if isinstance(example, Recording) else open_recording(example, rate=rate)
        rate = recording.rate
        boxes += labelled_boxes(recording, label) if id is None and not band else []
        return chosen(events_of(recording, scanner))


def teach(
    label: str,
    examples: "Example | Iterable[Example]",
    model: ModelLike = "technology",
    sample_rate: float | None = None,
    id: int | None = None,
    freq_range: tuple[float, float] | None = None,
) -> Outcome:
    """Add `label` to a model, or widen it, from files or arrays.

    Among several signals, a scan's `id`, a `freq_range` in Hz, or an annotation with that label says which is meant.
    """
    base = load(model)
    examples = [examples] if isinstance(examples, np.ndarray | Recording | str | os.PathLike) else list(examples)
    check_teachable(label, base)
    if id is not None and len(examples) > 1:
        raise WfmError("an id belongs to one recording: teach the others one by one, or give a range of frequencies")
    plain = base.with_card(replace(base.card, lessons=())) if base.card.lessons else base
    found = [one for example in examples if (one := _signal_in(example, label, plain, sample_rate, id, freq_range))]
    if not found:
        where = "in that range of frequencies" if freq_range else "to learn from: record it closer, or with more gain"
        raise WfmError(f"no signal was found {where}")
    # A recording that missed the device may hold only interference.
    found = sorted([one for one in found if one.has_timing] or found, key=lambda one: -one.energy)
    return learn(label, base, [view for one in found for view in one.fingerprints], found[0].pulses)


def check_teachable(label: str, model: Model) -> None:
    if checked_label(label) in (NOISE, UNKNOWN, CARRIER):
        raise WfmError(f"the label {label} is taken: choose another")
    if model.card.front_end.kind == "cir":
        raise WfmError("a model for impulse responses cannot be taught: use `wfm finetune`")


def learn(label: str, base: Model, fingerprints: list[Fingerprint], pulses: int = 0) -> Outcome:
    """The first fingerprint is the one that is described, and its transmission had so many `pulses`."""
    first, new = fingerprints[0], set(filter(is_distinct, fingerprints))
    repeats = round(pulses / first.message_pulses) if first.message_pulses else 0
    description = described(first) + f", {repeats} repeats" * (repeats > 1)
    if not new:
        return Outcome(base, label, description, first.was, first.was, is_learned=False)
    model = base.with_card(base.card.with_lessons([Lesson(label, tuple(new))]))
    answers = (model.lessons.match(view) if model.lessons else None for view in sorted(new, key=repr))
    others = {name for answer in answers if answer for name in model.tree.parts(answer[0])} - {label}
    return Outcome(model, label, description, first.was, JOINT.join(sorted(others)) or None, is_learned=True)


def forget(label: str, model: ModelLike) -> Model:
    """The model without all that it was taught for `label`."""
    loaded = load(model)
    card = loaded.card
    if label not in card.taught:
        raise WfmError(f"the model was not taught {label!r}; it was taught {', '.join(card.taught) or 'nothing'}")
    lessons = tuple(one for one in card.lessons if one.label != label)
    prototypes = tuple(one for one in card.prototypes if one.label != label)
    timing = {name: times for name, times in card.timing.items() if name != label or name in card.classes}
    return loaded.with_card(replace(card, lessons=lessons, prototypes=prototypes, timing=timing))
