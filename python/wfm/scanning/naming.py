"""Measuring a transmission as its events go out, and naming it by what that shows."""

from ..core.budget import Budget
from ..core.labels import Identity, Labels
from ..core.types import CARRIER
from ..core.windows import Segment
from ..detection.bursts import Burst
from ..measuring.identification import Identifier, Reception
from ..measuring.pulses import Pulses
from ..measuring.signal import LONGEST, Signal
from .classifier import EDGE
from .reports import band_of, joined_baseband
from .transmission import Piece, Transmission

# Signals that can be measured at once, and then in each second: where the name may depend on it, and elsewhere.
FOR_NAMES, FOR_NUMBERS = (400, 200), (100, 10)
PULSES_KEPT = 32
LONG_PIECE = 1 << 16  # samples of a baseband, from which it is measured alone


class Naming:
    def __init__(self, labels: Labels, segment: Segment) -> None:
        self._labels, self._identifier, self._segment = labels, Identifier(labels), segment
        self._budgets = {True: Budget(*FOR_NAMES), False: Budget(*FOR_NUMBERS)}

    def name(self, known: Transmission, label: str, pieces: list[Piece]) -> Identity:
        """`label` is the network's, for these next pieces of the transmission."""
        history, rate, first = known.history, self._segment.rate, pieces[0].burst
        if label == CARRIER:
            history.identity = None
        elif rate:
            may_change = self._labels.may_change(history.identity.label if history.identity else label)
            is_due = history.is_due(has_begun := first.began or not history.identity, may_change)
            history.count(has_begun)
            if is_due and self._budgets[may_change].take(first.start / rate):
                return history.add(self._identify(known, label, pieces, rate))
        return history.add(self._labels.unmeasured(label))

    def _identify(self, known: Transmission, label: str, pieces: list[Piece], rate: float) -> Identity:
        longest = max(pieces, key=lambda piece: piece.burst.length)
        if len(pieces) == 1 or len(longest.burst.baseband.samples) > LONG_PIECE:
            burst = longest.burst
            band, baseband = burst.band, burst.baseband.cut(burst.start, burst.stop)
        else:
            band = band_of(pieces)
            baseband = joined_baseband([piece.burst for piece in pieces], sum(band) / 2, LONGEST)
        low, high = ((edge - baseband.centre) * rate for edge in band)
        seconds = _longest_run([piece.burst for piece in pieces]) / rate
        signal = Signal(
            baseband.samples, rate * baseband.ratio, (low, high), seconds, baseband.start / rate, known.pulses
        )
        frequency = self._segment.frequency and self._segment.frequency + sum(band) / 2 * rate
        identity = self._identifier.identify(signal, label, Reception(rate, frequency, max(-band[0], band[1]) > EDGE))
        if "pulses" in vars(signal):
            known.pulses = Pulses(*(times[-PULSES_KEPT:] for times in signal.pulses))
        return identity


def _longest_run(bursts: list[Burst]) -> int:
    """In samples, of bursts that follow on from each other."""
    longest = run = 0
    for burst in bursts:
        run = burst.length + run * (not burst.began)
        longest = max(longest, run)
    return longest
