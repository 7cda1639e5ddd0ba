"""The labels that can be given with a model: its network's, and those that the catalogue's evidence adds."""

from typing import NamedTuple

from .card import Card
from .catalogue import broader, catalogue, family_of, kind_of, lineage
from .measurements import Measurements
from .types import CARRIER, UNKNOWN


class Identity(NamedTuple):
    label: str
    family: str | None
    measurements: Measurements = Measurements()
    confidence: float | None = None  # of the evidence, if that and not the network gave the label


def refines(new: str, old: str) -> bool:
    """Whether the one label says all that the other did."""
    return old in broader(new) or (old == UNKNOWN and new != CARRIER)


class Labels:
    """The catalogue names only kinds of a family that the model knows, so a model of a user's devices stays theirs."""

    def __init__(self, card: Card) -> None:
        self.classes, self._parents = set(card.classes), card.parents
        self.kinds = {
            label: kind
            for label, kind in catalogue().items()
            if kind.evidence and (broader(label) & self.classes or (not kind.parent and {"ook", "fsk"} <= self.classes))
        }
        self.all = tuple(dict.fromkeys([*card.labels, *self.kinds]))
        self._own = self.classes - set(catalogue()) | {taught.label for taught in card.taught}
        self._general = {UNKNOWN} | {parent for label in self.kinds for parent in lineage(label)[1:]}

    def is_own(self, label: str) -> bool:
        """Whether a user has trained or taught it."""
        return label in self._own

    def may_change(self, label: str) -> bool:
        """Whether evidence is likely to give a more specific name."""
        return label in self._general

    def unmeasured(self, label: str) -> Identity:
        """A kind with two modulations has no family until it is measured."""
        return Identity(label, None if label in self._own or kind_of(label).other_families else family_of(label))

    def with_kinds(self, labels: set[str]) -> set[str]:
        """These, and all that may be kinds of them."""
        found = labels | {label for label in self.all if broader(label) & labels}
        while kinds := {kind for kind, parent in self._parents.items() if parent in found} - found:
            found |= kinds
        return found
