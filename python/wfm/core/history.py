"""What has been found of one transmission, so that its name is steady and it is seldom measured again."""

from dataclasses import dataclass

from .labels import Identity, Labels
from .measurements import RATE_ERROR

FIRST_LOOKS, RARE = 4, 16  # a lasting signal is measured at its first updates, and then at one in so many


@dataclass(slots=True)
class History:
    identity: Identity | None = None
    updates: int = 0  # since its last burst began

    def is_due(self, has_begun: bool, may_change: bool) -> bool:
        """Whether its next event should be measured. `has_begun` says that this is a new burst."""
        updates = 0 if has_begun else self.updates + 1
        is_settled = self.identity and self.identity.measurements.measured() and not may_change
        return updates % RARE == 0 or (updates < FIRST_LOOKS and not is_settled)

    def count(self, has_begun: bool) -> None:
        self.updates = 0 if has_begun else self.updates + 1

    def add(self, new: Identity, labels: Labels) -> Identity:
        """A name that evidence gave stands until other evidence or another symbol rate speaks against it."""
        old, taken = self.identity, (new.fingerprint, new.pulse_count)
        if (
            old
            and old.confidence
            and (not new.confidence or labels.refines(old.label, new.label))
            and new.label != old.label
        ):
            rates = old.measurements.symbol_rate, new.measurements.symbol_rate
            differs = rates[0] and rates[1] and abs(rates[0] / rates[1] - 1) > 2 * RATE_ERROR
            if not (new.measurements.levels and differs):
                new = old._replace(measurements=new.measurements) if new.family == old.family else old
        if old and new.label == old.label:
            kept = new.measurements if new.measurements.measured() else old.measurements
            new = Identity(new.label, new.family or old.family, kept, new.confidence or old.confidence)
        self.identity = new
        return new._replace(fingerprint=taken[0], pulse_count=taken[1])
