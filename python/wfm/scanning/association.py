"""Track association: whether a burst is a part of another, or carries on a transmission."""

import math
from dataclasses import dataclass

from ..core.card import Card, Timing
from ..core.catalogue import kind_of
from ..core.types import CARRIER, UNKNOWN
from ..detection.bursts import Burst
from .transmission import Piece, Transmission

LIKE_POWER, LIKE_WIDTH = 5, 3  # ratios within which two bursts may be one transmitter's
WIDE_FSK, LIKE_BAND = 1e6, 1.4  # Hz, from which an FSK keeps its band to within that ratio
SPEECH_WIDTH, SPEECH_PAUSE = 7e3, 0.5  # Hz and seconds: an unnamed signal this narrow may pause as a voice does
MORSE_PAUSE = 1.2  # seconds, between two words
INSIDE = 2 / 3  # the share of a burst's time, and of its bins, that must lie in another's


@dataclass(frozen=True, slots=True)
class AirTiming:
    """How a label uses the air. Times are in samples."""

    hangover: float  # a longer pause ends an event
    reach: float  # and one longer than this, a transmission
    report_interval: float
    family: str | None
    wideband: bool
    is_cell: bool  # it sends on any part of its channel, at any power, and is never silent for long


def _within(first: float, second: float, ratio: float) -> bool:
    return first <= ratio * second and second <= ratio * first


def unlikeness(first: Burst, second: Burst) -> float:
    """How far apart two bursts with overlapping boxes are. It is 0 for the same bins and power."""
    overlap = first.shared_width(second) / max(first.width, second.width)
    return abs(math.log(first.power / second.power)) - math.log(overlap)


class Association:
    """`rate` turns seconds into samples. `slack` is the samples by which two ends that meet may differ."""

    def __init__(self, card: Card, rate: float, slack: int, update_interval: float | None) -> None:
        self.slack, self.timings, self._rate = slack, dict[str, AirTiming](), rate
        self._voices = {UNKNOWN, *(label for label in card.labels if kind_of(label).is_voice)}
        for label in (*card.labels, UNKNOWN, CARRIER):
            timing = card.timing.get(UNKNOWN if label == CARRIER else label, Timing())
            self.timings[label] = AirTiming(
                timing.hold * rate,
                max(timing.hold, kind_of(label).repeat_gap) * rate,
                (update_interval or timing.update) * rate,
                card.parents.get(label),
                timing.fills_band,
                timing.fills_band and timing.hold > 0,
            )

    def _may_be_speech(self, label: str, burst: Burst) -> bool:
        """Whether it may pause as a voice does; or as Morse does, whose dots are bare carriers that come and go."""
        is_keyed = label == CARRIER and (burst.began or burst.ended)
        return (label in self._voices or is_keyed) and (burst.band[1] - burst.band[0]) * self._rate < SPEECH_WIDTH

    def reach(self, known: Transmission) -> float:
        """The longest pause, in samples, after which it may go on."""
        speech = self._may_be_speech(known.label, known.last)
        pause = MORSE_PAUSE if known.last.pure and (known.last.began or known.last.ended) else SPEECH_PAUSE
        return max(self.timings[known.label].reach, self.slack, pause * self._rate * speech)

    def is_part(self, piece: Piece, label: str, whole: Burst) -> bool:
        """Whether it lies inside a larger burst of that label, and has no name of its own that says otherwise."""
        part, timing = piece.burst, self.timings[label]
        goes_on = self._may_be_speech(label, whole) and part.began and not whole.ended  # its next piece is to come
        during = min(part.stop, math.inf if goes_on else whole.stop + self.slack) - max(
            part.start, whole.start - self.slack
        )
        shared = part.shared_width(whole)
        if label == CARRIER or during <= INSIDE * part.length or 3 * shared <= min(part.width, whole.width):
            return False
        # The narrower it is than the other, the less it must outdo that in power.
        margin = max(LIKE_POWER**2 * min(part.width / whole.width, 1), 2)
        if part.power > margin * whole.power and not timing.is_cell:
            return False  # the other is rather its leak, or the noise around it
        stands_on_it = part.power > whole.power and LIKE_WIDTH * part.width < whole.width and piece.label != UNKNOWN
        if stands_on_it and (label == UNKNOWN or 4 * part.length > whole.length) and not timing.is_cell:
            return False
        if 4 * part.length < whole.length and whole.power / LIKE_POWER**1.5 < part.power < 2 * whole.power:
            return True  # a loud syllable spreads the same power more widely
        if shared <= INSIDE * part.width:
            return False
        if timing.is_cell and piece.label != CARRIER:
            return self.timings[piece.label].wideband or piece.label == UNKNOWN or LIKE_POWER * part.power < whole.power
        return piece.label in (label, timing.family, UNKNOWN)

    def follows(self, piece: Piece, known: Transmission) -> bool:
        burst, last = piece.burst, known.last
        if 2 * burst.shared_width(last) < min(burst.width, last.width):
            return False
        like_power, like_width = (
            _within(burst.power, last.power, LIKE_POWER),
            _within(burst.width, last.width, LIKE_WIDTH),
        )
        label = piece.label if known.id is None and known.label == UNKNOWN else known.label
        related = (
            piece.label in (label, UNKNOWN, self.timings[label].family) or self.timings[piece.label].family == label
        )
        gap = burst.start - last.stop
        if abs(gap) <= self.slack:
            cut = not (burst.began and last.ended)
            winding_down = burst.length < min(4 * self.slack, (last.stop - known.start) / 16)
            if (like_power or like_width) and (cut or (related and known.label == UNKNOWN)):
                return True
            if (like_power and CARRIER in (piece.label, label)) or (
                winding_down and burst.power < LIKE_POWER * last.power
            ):
                return True
        if self._may_be_speech(known.label, last) and self._may_be_speech(piece.label, burst):
            return gap > -self.slack and last.power / LIKE_POWER**2 <= burst.power <= known.loudest * LIKE_POWER**2
        timing = self.timings[label]
        own, other = ((one.band[1] - one.band[0]) * self._rate for one in (burst, last))
        if "fsk" in (label, timing.family) and max(own, other) > WIDE_FSK:  # BLE and Zigbee share frequencies
            like_width = _within(own, other, LIKE_BAND)
        return related and gap <= timing.reach and (timing.is_cell or (like_power and like_width))
