"""What has been found of one transmission, so that its name is steady and it is seldom measured again."""

from dataclasses import dataclass

from .labels import Identity, Labels
from .measurements import RATE_ERROR
from .types import CARRIER, UNKNOWN

FIRST_LOOKS, RARE = 4, 16  # a lasting signal is measured at its first updates, and then at one in so many


@dataclass(slots=True)
class History:
    identity: Identity | None = None
    updates: int = 0  # since its last burst began

    def is_due(self, has_begun: bool, rare: int = RARE) -> bool:
        """Whether its next event should be measured. `has_begun` says that this is a new burst."""
        if has_begun or (self.updates + 1) % rare == 0 or not (known := self.identity):
            return True
        is_settled = known.label not in (known.family, UNKNOWN) and (known.confidence or known.measurements.measured())
        return self.updates + 1 < FIRST_LOOKS and not is_settled

    def count(self, has_begun: bool) -> None:
        self.updates = 0 if has_begun else self.updates + 1

    def add(self, new: Identity, labels: Labels, is_measured: bool = False) -> Identity:
        """Takes in what the latest event showed, and returns what to call the transmission now.

        A fingerprint of `new` is passed on, and not kept.
        """
        old, kept = self.identity, new
        if old is None and new.fingerprint is None:
            self.identity = new
            return new
        if old and _stands(old, new, labels, is_measured):
            kept = old._replace(measurements=new.measurements) if new.family == old.family else old
        if old and kept.label == old.label:
            measurements = kept.measurements if kept.measurements.measured() else old.measurements
            kept = Identity(old.label, kept.family or old.family, measurements, kept.confidence or old.confidence)
        self.identity = kept._replace(fingerprint=None)
        return kept._replace(fingerprint=new.fingerprint, pulse_count=new.pulse_count)


def _stands(old: Identity, new: Identity, labels: Labels, is_measured: bool) -> bool:
    """A name that evidence gave stands until other evidence or another symbol rate speaks against it.

    A mere family also gives way when a new look shows another.
    """
    says_less = labels.refines(old.label, new.label) or new.label == CARRIER
    if not old.confidence or new.label == old.label or (new.confidence and not says_less):
        return False
    if is_measured and old.label == old.family and not says_less:
        return False
    rates = old.measurements.symbol_rate, new.measurements.symbol_rate
    return not (new.measurements.levels and rates[0] and rates[1] and abs(rates[0] / rates[1] - 1) > 2 * RATE_ERROR)
