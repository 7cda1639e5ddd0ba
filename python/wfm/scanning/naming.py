"""Measuring a transmission as its events go out, and naming it by what that shows."""

from ..core.budget import Budget
from ..core.history import History
from ..core.labels import Identity
from ..core.model import Model
from ..core.types import CARRIER, Array
from ..core.windows import ASSUMED_RATE, Segment
from ..detection.bursts import Burst
from ..measuring.fingerprinting import fingerprint_of
from ..measuring.identification import Identifier, Reception
from ..measuring.pulses import Pulses
from ..measuring.signal import LONGEST, Signal
from .classifier import EDGE, is_clipped
from .reports import band_of, joined_baseband
from .transmission import Piece, Transmission

# Signals that can be measured at once, and then in each second: where the name may depend on it, and elsewhere.
FOR_NAMES, FOR_NUMBERS = (400, 200), (100, 10)
IN_A_CROWD = 20, 20  # likewise, of the wide and lasting signals of a crowded band
PULSES_KEPT = 100
QUIET = 0.012  # of a burst's length: a pause that shows its end
LONG_PIECE = 1 << 16  # samples of a baseband, from which it is measured alone


class Naming:
    """Measures transmissions within a budget. With `fingerprints`, each measurement gives one too."""

    def __init__(self, model: Model, segment: Segment, fingerprints: bool = False) -> None:
        self.labels, self._identifier, self._segment = model.tree, Identifier(model.tree), segment
        self._fingerprints, self._lessons = fingerprints, model.lessons
        self._budgets = {True: Budget(*FOR_NAMES), False: Budget(*FOR_NUMBERS)}
        self._crowd_budget = Budget(*IN_A_CROWD)

    def name(self, known: Transmission, label: str, pieces: list[Piece]) -> Identity:
        """What to call these next pieces of a transmission. `label` is the network's."""
        history, first, identity = known.history, pieces[0].burst, self.labels.unmeasured(label)
        if label == CARRIER and not (self._segment.rate and (first.began or pieces[-1].burst.ended or not first.pure)):
            history.identity = None
        elif self._segment.rate or self._lessons or self._fingerprints:
            rate, latest = self._segment.rate or ASSUMED_RATE, history.identity or identity
            may_change = self._fingerprints or latest.label == CARRIER or self.labels.may_change(latest.label)
            is_due = history.is_due(has_begun := first.began or not history.identity)
            if is_due and self._must_wait(pieces, first.start / rate):
                return history.add(identity, self.labels)
            history.count(has_begun)
            if is_due and self._budgets[may_change].take(first.start / rate):
                return history.add(self._identify(known, identity, pieces, rate), self.labels, is_measured=True)
        return history.add(identity, self.labels)

    def _must_wait(self, pieces: list[Piece], time: float) -> bool:
        """Whether to leave a lasting signal for its next event. A crowded band's at once would hold up the stream."""
        skipped = [piece.burst.is_skipped for piece in pieces]
        return any(skipped) and (all(skipped) or not (pieces[-1].burst.ended or self._crowd_budget.take(time)))

    def _identify(self, known: Transmission, identity: Identity, pieces: list[Piece], rate: float) -> Identity:
        longest, band = max(pieces, key=lambda piece: piece.burst.length), band_of(pieces)
        if any(piece.burst.is_skipped for piece in pieces):  # the widest of the others shows the most modulation
            examined = [piece.burst for piece in pieces if not piece.burst.is_skipped]
            burst = max(examined, key=lambda one: one.band[1] - one.band[0])
            baseband = burst.baseband.cut(burst.start, burst.stop)
        elif len(pieces) == 1 or len(longest.burst.baseband.samples) > LONG_PIECE:
            burst = longest.burst
            band, baseband = burst.band, burst.baseband.cut(burst.start, burst.stop)
        else:
            baseband = joined_baseband([piece.burst for piece in pieces], sum(band) / 2, LONGEST)
        low, high = ((edge - baseband.centre) * rate for edge in band)
        seconds = _longest_run([piece.burst for piece in pieces]) / rate
        signal = Signal(
            baseband.samples, rate * baseband.ratio, (low, high), seconds, baseband.start / rate, known.pulses
        )
        if self._segment.rate:
            frequency = self._segment.frequency and self._segment.frequency + sum(band) / 2 * rate
            at_edge = max(-band[0], band[1]) > EDGE
            is_update = bool(known.history.identity) and not any(piece.burst.began for piece in pieces)
            reception = Reception(
                rate, frequency, at_edge and is_clipped(band, band, rate), not pieces[-1].burst.ended, is_update
            )
            identity = self._identifier.identify(signal, identity.label, reception)
        if longest.signature is not None and (self._fingerprints or self._lessons):
            earlier = known.history.identity
            if earlier and not self.labels.is_taught(earlier.label):  # not every burst has its standard's sync word
                identity = History(earlier).add(identity, self.labels)
            identity = self._with_lessons(signal, identity, longest.signature, _has_ended(pieces[-1].burst))
        if "pulses" in vars(signal):
            known.pulses = Pulses(*(times[-PULSES_KEPT:] for times in signal.pulses))
        return identity

    def _with_lessons(self, signal: Signal, identity: Identity, signature: Array, has_ended: bool) -> Identity:
        fingerprint = fingerprint_of(signal, identity, signature, has_ended, bool(self._segment.rate))
        count = len(signal.pulses.starts) - len(signal.earlier.starts) if fingerprint.pulses else 0
        if not (match := self._lessons and self._lessons.match(fingerprint)):
            return identity._replace(fingerprint=fingerprint, pulse_count=count)
        measurements = fingerprint.measurements if fingerprint.has_rate else identity.measurements
        return Identity(match[0], fingerprint.family, measurements, match[1], fingerprint, count)


def _has_ended(burst: Burst) -> bool:
    """Whether the burst's end was seen. Detection cannot tell within the last rows of a stream, but the samples may."""
    baseband = burst.baseband
    return burst.ended or baseband.start + len(baseband.samples) / baseband.ratio > burst.stop + QUIET * burst.length


def _longest_run(bursts: list[Burst]) -> int:
    """The samples in the longest run of pieces that follow on without a pause."""
    longest = run = 0
    for burst in bursts:
        run = burst.length + run * (not burst.began)
        longest = max(longest, run)
    return longest
