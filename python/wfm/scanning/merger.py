"""The event merger: classified bursts to transmissions, each with one `id` and one label.

Bursts within a label's hangover share an event. Its later updates, and like bursts within the
catalogue's `repeat_gap`, are further events with the same `id`.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.card import Timing
from ..core.catalogue import kind_of
from ..core.model import Model
from ..core.types import CARRIER, UNKNOWN
from ..detection.finder import Burst, Expected
from .reports import Report, band_of
from .transmission import CLEAR, Piece, Transmission

LIKE_POWER, LIKE_WIDTH = 5, 3  # ratios within which two bursts may be one transmitter's
LONGEST_BASEBAND = 1 << 22  # samples in one event, however long its update interval


def _shared(first: tuple[float, float], second: tuple[float, float]) -> float:
    return min(first[1], second[1]) - max(first[0], second[0])


def _width(burst: Burst) -> float:
    return burst.box[1] - burst.box[0]


def _within(first: float, second: float, ratio: float) -> bool:
    return first <= ratio * second and second <= ratio * first


def _unlikeness(first: Burst, second: Burst) -> float:
    """Of two whose boxes overlap: 0 for the same bins and power."""
    overlap = _shared(first.box, second.box) / max(_width(first), _width(second))
    return abs(math.log(first.power / second.power)) - math.log(overlap)


def _spanning(first: Burst, second: Burst) -> Burst:
    """The later of two, with the wider box and the higher power, from the earlier start."""
    box = max(first.box, second.box, key=lambda box: box[1] - box[0])
    later = max(first, second, key=lambda burst: burst.stop)
    return replace(later, start=min(first.start, second.start), box=box, power=max(first.power, second.power))


class Merger:
    """`rate` turns the seconds of the card and the catalogue into samples, and `slack` is a few rows of them."""

    def __init__(
        self, model: Model, rate: float, slack: int, update_interval: float | None, ids: Iterator[int]
    ) -> None:
        self._card, self._decider, self._rate, self._slack, self._ids = model.card, model.decider, rate, slack, ids
        self._update_interval = update_interval
        self._open: list[Transmission] = []

    def _timing(self, label: str) -> Timing:
        return self._card.timing.get(UNKNOWN if label == CARRIER else label, Timing())

    def _hangover(self, label: str) -> float:
        return self._timing(label).hold * self._rate

    def _reach(self, label: str) -> float:
        return max(self._hangover(label), kind_of(label).repeat_gap * self._rate)

    def _is_cell(self, label: str) -> bool:
        """It sends on whichever parts of its channel it needs, at any power, and never for long on none."""
        return self._timing(label).fills_band and self._timing(label).hold > 0

    def _is_part(self, piece: Piece, label: str, whole: Burst) -> bool:
        """Whether it lies inside a larger burst, and has no name of its own that says otherwise."""
        part, span = piece.burst, (whole.start - self._slack, whole.stop + self._slack)
        shared = _shared(part.box, whole.box)
        if label == CARRIER or _shared((part.start, part.stop), span) <= 0.7 * part.length:
            return False
        if shared > 0.6 * _width(whole) and 4 * part.length < whole.length and _within(part.power, whole.power, 2):
            return True  # a loud syllable spreads the same power more widely
        if shared <= 0.6 * _width(part):
            return False
        if self._is_cell(label) and piece.label != CARRIER:
            return (
                self._timing(piece.label).fills_band or piece.label == UNKNOWN or part.power < whole.power / LIKE_POWER
            )
        return piece.label in (label, self._card.parents.get(label), UNKNOWN)

    def _follows(self, piece: Piece, known: Transmission) -> bool:
        burst, last = piece.burst, known.last
        gap = burst.start - last.stop
        if _shared(burst.box, last.box) < 0.5 * min(_width(burst), _width(last)):
            return False
        like_power, like_width = (
            _within(burst.power, last.power, LIKE_POWER),
            _within(_width(burst), _width(last), LIKE_WIDTH),
        )
        if abs(gap) <= self._slack and not (burst.began and last.ended) and (like_power or like_width):
            return True  # the two sides of a cut
        if (
            abs(gap) <= self._slack
            and 16 * burst.length < last.stop - known.start
            and burst.power < LIKE_POWER * last.power
            and burst.length < 4 * self._slack
        ):
            return True  # the transmitter's last moment, as it winds down
        label = piece.label if known.id is None and known.label == UNKNOWN else known.label
        parents = self._card.parents
        if piece.label not in (label, UNKNOWN, parents.get(label)) and parents.get(piece.label) != label:
            return like_power and abs(gap) <= self._slack and CARRIER in (piece.label, label)
        if gap > max(self._reach(label), self._slack * (label == UNKNOWN)):
            return False
        return (
            self._is_cell(label)
            or (like_power and like_width)
            or ((like_power or like_width) and abs(gap) <= self._slack)
        )

    def add(self, pieces: Sequence[Piece]) -> None:
        wholes: list[Piece] = []
        for piece in sorted(pieces, key=lambda piece: -piece.burst.length * _width(piece.burst)):
            if not any(self._is_part(piece, whole.label, whole.burst) for whole in wholes):
                wholes.append(piece)
        # Cells come first, since what lies in their pauses may be theirs too.
        for piece in sorted(wholes, key=lambda piece: (not self._is_cell(piece.label), piece.burst.start)):
            burst = piece.burst
            near = [known for known in self._open if _shared(burst.box, known.last.box) > 0]
            if any(self._is_part(piece, known.label, known.last) for known in near):
                continue
            near.sort(key=lambda known: _unlikeness(burst, known.last))
            known = next((known for known in near if self._follows(piece, known)), None)
            if known is None:
                clear = burst.noise is None or burst.power > CLEAR * burst.noise
                self._open.append(known := Transmission(burst.began and clear, burst, piece.label, start=burst.start))
            self._extend(known, piece)

    def _extend(self, known: Transmission, piece: Piece) -> None:
        burst, first = piece.burst, known.last is piece.burst
        known.hear(piece, burst.length / self._rate)
        if known.id is None and not first and known.probabilities is not None:
            known.label = self._decider.name(known.probabilities)
        cut = not (burst.began and known.last.ended)
        if known.events and burst.start - known.last.stop <= max(self._hangover(known.label), self._slack * cut):
            known.events[-1].append(piece)
        else:
            known.events.append([piece])
        if self._is_cell(known.label):
            known.last = _spanning(known.last, burst)
        elif burst.stop > known.last.stop:
            known.last = burst

    def release(self, expected: Expected | None) -> list[Report]:
        """The events that are complete. `expected` says what may still come, unless the stream has ended."""
        reports = []
        for known in list(self._open):
            last = known.last
            upcoming = math.inf if expected is None else expected.next_start(last.box)
            over = upcoming > last.stop + max(self._reach(known.label), self._slack)
            if over:
                self._open.remove(known)
            if not known.events:
                continue
            update = (self._update_interval or self._timing(known.label).update) * self._rate
            due = last.stop - known.events[0][0].burst.start >= 0.9 * update or (
                sum(len(piece.burst.baseband.samples) for piece in known.events[-1]) > LONGEST_BASEBAND
            )
            closed = last.ended and upcoming > last.stop + self._hangover(known.label)
            if not (over or due) and known.id is None and known.label in (UNKNOWN, CARRIER):
                continue  # a later burst may yet name it
            count = len(known.events) - (not (over or due or closed))
            reports += [self._report(known, pieces, not over) for pieces in known.events[:count]]
            del known.events[:count]
        return sorted(reports, key=lambda report: report.start)

    def _report(self, known: Transmission, pieces: list[Piece], is_open: bool) -> Report:
        decider, bare = self._decider, known.bare_label(pieces, self._rate)
        if known.probabilities is None or bare:
            label = bare or UNKNOWN
        elif known.id is None or known.label == CARRIER or not decider.allows(known.probabilities, known.label):
            label = decider.name(known.probabilities)
        else:
            label = known.label
        if known.id is None or label != known.label:
            known.id, known.label = next(self._ids), label
        sure = (
            1.0 if known.probabilities is None or label == CARRIER else decider.confidence(known.probabilities, label)
        )
        # A voice's channel is no narrower while it is silent.
        if not (known.band and label != CARRIER and all(piece.burst.pure for piece in pieces)):
            known.band = band_of(pieces)
        return Report(known.id, label, sure, known.band, pieces, ongoing=is_open and not pieces[-1].burst.ended)
