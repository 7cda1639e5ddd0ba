"""Which class of a network each waveform teaches."""

from collections.abc import Collection

from ..core.catalogue import kind_of, lineage
from ..core.types import NOISE, UNKNOWN
from .emitter import Emitter, Waveform
from .waveforms import WAVEFORMS


def _class_of(label: str, waveform: Waveform, classes: Collection[str]) -> str:
    """The most specific that is true of it. The parent of a kind with two modulations may not be."""
    ancestors = [label] if kind_of(label).other_families else lineage(label)
    choices = [waveform.learned_as, *ancestors] if waveform.learned_as else ancestors
    return next((name for name in choices if name in classes), NOISE if label == NOISE else UNKNOWN)


def pools(classes: Collection[str]) -> dict[str, dict[type[Emitter], float]]:
    """The waveforms of each class with their weights. `unknown` takes those that belong to no other."""
    found: dict[str, dict[type[Emitter], float]] = {name: {} for name in (*classes, NOISE, UNKNOWN)}
    for label, waveforms in WAVEFORMS.items():
        for waveform in waveforms:
            found[_class_of(label, waveform, classes)][waveform.emitter] = waveform.weight
    return {name: found[name] or {one.emitter: one.weight for one in WAVEFORMS[name]} for name in classes}


def default_shares() -> dict[str, float]:
    """A class for each label that has a waveform, unless only evidence may name it."""
    classes = sorted(
        (label for label in WAVEFORMS if not kind_of(label).needs_evidence), key=lambda name: (name == NOISE, name)
    )
    return {name: round(sum(pool.values()), 3) for name, pool in pools(classes).items()}
