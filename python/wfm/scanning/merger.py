"""The event merger: classified bursts to transmissions, each with one `id` and one label.

Bursts within a label's hangover share an event. Its later updates, and like bursts within the
catalogue's `repeat_gap`, are further events with the same `id`.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ..core.decisions import Decider
from ..core.types import CARRIER, UNKNOWN
from ..detection.bursts import Burst, Expected
from .association import Association, unlikeness
from .naming import Naming
from .reports import Report, band_of
from .transmission import Piece, Transmission

LONGEST_BASEBAND = 1 << 22  # samples in one event, however long its report interval


def _spanning(first: Burst, second: Burst) -> Burst:
    """The later of two bursts, but from the earlier start, with the wider box and the higher power."""
    wider, later = max(first, second, key=lambda burst: burst.width), max(first, second, key=lambda burst: burst.stop)
    start, power = min(first.start, second.start), max(first.power, second.power)
    return replace(later, start=start, low=wider.low, high=wider.high, power=power)


class Merger:
    def __init__(
        self, decider: Decider, association: Association, naming: Naming, rate: float, ids: Iterator[int]
    ) -> None:
        self._decider, self._association, self._naming, self._rate, self._ids = decider, association, naming, rate, ids
        self._timings, self._slack = association.timings, association.slack
        self._open: list[Transmission] = []

    def add(self, pieces: Sequence[Piece]) -> None:
        rules, wholes = self._association, list[Piece]()
        for piece in sorted(pieces, key=lambda piece: -piece.burst.length * piece.burst.width):
            start, stop, low, high = piece.burst.start, piece.burst.stop, piece.burst.low, piece.burst.high
            during = [
                one
                for one in wholes
                if (b := one.burst).low < high and low < b.high and b.start < stop and start < b.stop
            ]
            if not any(rules.is_part(piece, whole.label, whole.burst) for whole in during):
                wholes.append(piece)
        # Cells come first, since what lies in their pauses may be theirs too.
        for piece in sorted(wholes, key=lambda piece: (not self._timings[piece.label].is_cell, piece.burst.start)):
            burst = piece.burst
            beside = [known for known in self._open if known.last.low < burst.high and burst.low < known.last.high]
            near = [known for known in beside if known.until >= burst.start and known.start < burst.stop + self._slack]
            if any(rules.is_part(piece, known.label, known.last) for known in near):
                continue
            near.sort(key=lambda known: unlikeness(burst, known.last))
            known = next((known for known in near if rules.follows(piece, known)), None)
            if (
                burst.start > self._slack >= burst.length
                and not burst.began
                and (known is None or known.label == CARRIER)
            ):
                continue  # the last rows of leakage or of a spur, past a cut
            if known is None:
                self._open.append(known := Transmission.of(piece))
            self._extend(known, piece)

    def _extend(self, known: Transmission, piece: Piece) -> None:
        burst, last = piece.burst, known.last
        known.add(piece, burst.length / self._rate)
        if known.id is None and last is not burst and known.probabilities is not None and piece.label != CARRIER:
            known.label = self._decider.name(known.probabilities, known.windows)
        timing, cut = self._timings[known.label], not (burst.began and last.ended)
        if known.events and burst.start - last.stop <= max(timing.hangover, self._slack * cut):
            known.events[-1].append(piece)
        else:
            known.events.append([piece])
        known.last = _spanning(last, burst) if timing.is_cell else burst if burst.stop > last.stop else last
        known.until = known.last.stop + self._association.reach(known)

    def release(self, expected: Expected | None) -> list[Report]:
        """The events that are complete. `expected` says what may still come, unless the stream has ended."""
        reports, going_on = list[Report](), []
        for known in self._open:
            upcoming = math.inf if expected is None else expected.next_start(known.last)
            over = upcoming > known.until
            going_on += [] if over else [known]
            count = len(known.events) if over or not known.events else self._complete(known, upcoming)
            labelled = [(self._label(known, pieces), pieces) for pieces in known.events[:count]]
            for (label, is_bare), run in groupby(labelled, key=lambda pair: pair[0]):
                reports += self._reports(known, label, is_bare, [pieces for _, pieces in run], not over)
            del known.events[:count]
        self._open = going_on
        return sorted(reports, key=lambda report: report.start)

    def _complete(self, known: Transmission, upcoming: float) -> int:
        """How many events of a transmission that may go on can go out."""
        timing, last = self._timings[known.label], known.last
        held = sum(piece.burst.length * piece.burst.baseband.ratio for piece in known.events[-1])
        if last.stop - known.events[0][0].burst.start >= 0.9 * timing.report_interval or held > LONGEST_BASEBAND:
            return len(known.events)
        if known.id is None and known.label in (UNKNOWN, CARRIER):
            return 0  # a later burst may yet name it
        return len(known.events) - (not (last.ended and upcoming > last.stop + timing.hangover))

    def _label(self, known: Transmission, pieces: list[Piece]) -> tuple[str, bool]:
        """The network's label for an event, which stands while it is likely at all; and whether it is a bare tone."""
        probabilities, bare = known.probabilities, known.bare_label(pieces, self._rate)
        if bare or probabilities is None:
            known.label = bare or UNKNOWN
        elif known.label == CARRIER or (known.id is not None and not self._decider.allows(probabilities, known.label)):
            known.label = self._decider.name(probabilities, known.windows)
        return known.label, bool(bare) or probabilities is None

    def _reports(
        self, known: Transmission, label: str, is_bare: bool, events: list[list[Piece]], is_open: bool
    ) -> Iterator[Report]:
        """Events that go out together are measured together."""
        before = known.history.identity
        identity = self._naming.name(known, label, [piece for pieces in events for piece in pieces])
        if known.id is None or before is None or not self._naming.labels.refines(identity.label, before.label):
            known.id = next(self._ids)
        sure = identity.confidence or 1.0
        if not (is_bare or identity.confidence or known.probabilities is None):
            sure = self._decider.confidence(known.probabilities, label)
        for pieces in events:
            # A voice's channel is no narrower while it is silent.
            if not (known.band and label != CARRIER and all(piece.burst.pure for piece in pieces)):
                known.band = band_of(pieces)
            yield Report(known.id, identity, sure, known.band, pieces, ongoing=is_open and not pieces[-1].burst.ended)
