"""The labels that can be given with a model: its network's, its lessons', and those of the catalogue's evidence."""

from collections.abc import Iterable
from typing import NamedTuple

from .card import Card
from .catalogue import broader, catalogue, family_of, kind_of, lineage
from .fingerprint import Fingerprint
from .lessons import JOINT
from .measurements import Measurements
from .types import CARRIER, NOISE, UNKNOWN, WfmError


class Identity(NamedTuple):
    label: str
    family: str | None
    measurements: Measurements = Measurements()
    confidence: float | None = None  # of the evidence, if that and not the network gave the label
    fingerprint: Fingerprint | None = None  # if it has just been taken
    pulse_count: int = 0  # that were new in it


class Labels:
    """The catalogue names only kinds of a family that the model knows, so a model of a user's devices stays theirs."""

    def __init__(self, card: Card) -> None:
        self.classes, self._parents = set(card.classes), card.parents
        self.kinds = {
            label: kind
            for label, kind in catalogue().items()
            if kind.evidence and (broader(label) & self.classes or (not kind.parent and {"ook", "fsk"} <= self.classes))
        }
        self.all = tuple(dict.fromkeys([*card.labels, *card.taught, *self.kinds]))
        self._own = self.classes - {NOISE, *catalogue()} | {one.label for one in card.prototypes}
        self._general = {parent for label in self.kinds for parent in lineage(label)[1:]}
        if card.front_end.kind != "iq":  # a model of modulations is given one centred signal, so no search helps it
            self._general |= {UNKNOWN, NOISE}
        # A network may take a kind that only its sync word names for a sibling of the same width.
        strict = [kind for kind in self.kinds.values() if kind.needs_evidence and kind.evidence[0].sync]
        self._general |= {
            label
            for label, kind in self.kinds.items()
            if label in self.classes
            and any(
                kind.parent == other.parent and kind.bandwidth[0] <= other.bandwidth[0] < kind.bandwidth[1]
                for other in strict
            )
        }
        self._unmeasured: dict[str, Identity] = {}
        # What each lesson is a kind of.
        self._above = {
            lesson.label: {name for one in lesson.fingerprints for name in (*broader(one.was), one.family) if name}
            for lesson in card.lessons
        }
        self._general.update(*self._above.values(), self._above)

    def parts(self, label: str) -> list[str]:
        """The classes that share a label because they cannot be told apart, or else the label alone."""
        if label in self.all or JOINT not in label:
            return [label]
        return [name for name in self._above if f"{JOINT}{name}{JOINT}" in f"{JOINT}{label}{JOINT}"]

    def is_taught(self, label: str) -> bool:
        return bool(self._above) and any(part in self._above for part in self.parts(label))

    def refines(self, new: str, old: str) -> bool:
        """Whether the one label says all that the other did."""
        if old == new:
            return True
        if old == UNKNOWN:
            return new not in (CARRIER, NOISE)
        return all(part in self.parts(old) or old in self._broader(part) for part in self.parts(new))

    def _broader(self, label: str) -> set[str]:
        return broader(label) | self._above.get(label, set())

    def is_own(self, label: str) -> bool:
        """Whether the network has it from a user."""
        return label in self._own

    def may_change(self, label: str) -> bool:
        """Whether evidence or a lesson is likely to give a more specific name, or is needed to keep this one."""
        return label in self._general

    def unmeasured(self, label: str) -> Identity:
        """A kind with two modulations has no family until it is measured."""
        if label not in self._unmeasured:
            has_one = not (label in self._own or kind_of(label).other_families)
            self._unmeasured[label] = Identity(label, family_of(label) if has_one else None)
        return self._unmeasured[label]

    def chosen(self, labels: str | Iterable[str]) -> frozenset[str]:
        """What a user means by a list, or by text with commas, in any case: these labels and all their kinds."""
        known = [name for name in (*self.all, UNKNOWN) if name != NOISE]
        if isinstance(labels, str):
            is_one = labels.casefold() in map(str.casefold, known)
            labels = [labels] if is_one else [label.strip() for label in labels.split(",") if label.strip()] or [""]
        found = set[str]()
        for label in labels:
            same = [label] if label in known else [name for name in known if name.casefold() == label.casefold()]
            if not same:
                raise WfmError(f"the model has no label {label!r}; it has {', '.join(known)}")
            found.update(same)
        found |= {label for label in self.all if self._broader(label) & found}
        while kinds := {kind for kind, parent in self._parents.items() if parent in found} - found:
            found |= kinds
        return frozenset(found)
