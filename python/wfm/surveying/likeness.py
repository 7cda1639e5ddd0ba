"""Whether two signals may come from one emitter, by what a log says of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from ..core.catalogue import broader, catalogue, kind_of
from ..core.measurements import Measurements
from ..core.types import CARRIER, UNKNOWN, Array

# What one emitter varies by, as shares.
RATE, DEVIATION = 0.04, 0.3
PERIOD, PULSE = 0.06, 0.25  # from one pulse's start to the next; and of the shorter of a pulse and its gap
WIDTH = 2.5  # a ratio
KEYED_CYCLES = 40  # a keyed carrier's width times its pulses' length, at most
DRIFT = 12e3  # Hz, of the resonator in a cheap on-off transmitter
UNLIKE = 0.3  # the cosine of two embeddings


@dataclass(frozen=True)
class Profile:
    label: str
    family: str | None
    centre: float
    width: float
    measurements: Measurements
    exemplar: Array | None = field(default=None, compare=False)

    @property
    def is_general(self) -> bool:
        return is_general(self.label)

    @property
    def is_blurred(self) -> bool:
        """Whether its width says little: it has no name, or is far wider than its pulses make it, as beside another
        signal.
        """
        return self.label == UNKNOWN or (self.measurements.pulse_widths or (0,))[0] * self.width > KEYED_CYCLES

    @property
    def has_timing(self) -> bool:
        measured = self.measurements
        return bool(
            measured.symbol_rate or measured.gap_widths or measured.chirp_bandwidth or measured.subcarrier_spacing
        )


@cache
def is_general(label: str) -> bool:
    """Whether it is `unknown` or a bare family, and so no standard or taught class."""
    return label == UNKNOWN or (label in catalogue() and kind_of(label).is_family and label != CARRIER)


@cache
def _says_more(label: str, family: str | None, other: str) -> bool:
    return other in (*broader(label), family) or (other == UNKNOWN and label != CARRIER)


def has_like_label(a: Profile, b: Profile) -> bool:
    return _says_more(a.label, a.family, b.label) or _says_more(b.label, b.family, a.label)


def _is_near(a: float, b: float, share: float) -> bool:
    return abs(a - b) <= share * max(a, b)


def _has_pulse(pulses: Sequence[float], gaps: Sequence[float], other: Measurements) -> bool:
    """Whether the other has the commonest pulse and gap. Level moves the edge between the two, but not their sum."""
    pulse, gap = pulses[0], gaps[0]
    return any(
        _is_near(pulse + gap, own + after, PERIOD) and abs(pulse - own) < PULSE * min(pulse, gap)
        for own in other.pulse_widths or ()
        for after in other.gap_widths or ()
    )


def _has_like_pulses(a: Measurements, b: Measurements) -> bool:
    if not (a.pulse_widths and a.gap_widths and b.pulse_widths and b.gap_widths):
        return False
    return _has_pulse(a.pulse_widths, a.gap_widths, b) and _has_pulse(b.pulse_widths, b.gap_widths, a)


def has_like_timing(a: Profile, b: Profile) -> bool:
    """Whether their timing agrees, or one of them has none."""
    own, other = a.measurements, b.measurements
    if not (a.has_timing and b.has_timing):
        return a.exemplar is None or b.exemplar is None or float(a.exemplar @ b.exemplar) > UNLIKE
    if own.gap_widths or other.gap_widths:
        return (a.label == b.label and not a.is_general) or _has_like_pulses(own, other)
    pairs = (
        (own.symbol_rate, other.symbol_rate, RATE),
        (own.subcarrier_spacing, other.subcarrier_spacing, RATE),
        (own.chirp_bandwidth, other.chirp_bandwidth, RATE),
        (own.deviation, other.deviation, DEVIATION),
        (own.levels, other.levels, 0),
        (own.spreading_factor, other.spreading_factor, 0),
    )
    shared = [_is_near(one, another, share) for one, another, share in pairs if one and another]
    return all(shared) and (bool(shared) or (a.label == b.label and not a.is_general))


def has_like_width(a: Profile, b: Profile) -> bool:
    return max(a.width, b.width) <= WIDTH * min(a.width, b.width)


def is_alike(a: Profile, b: Profile) -> bool:
    """Whether they agree in all but frequency. A standard's or a voice's width may vary with what it carries."""
    varies = (a.has_timing and b.has_timing) or (a.label == b.label and (not a.is_general or kind_of(a.label).is_voice))
    return has_like_label(a, b) and (varies or has_like_width(a, b)) and has_like_timing(a, b)


def reach(profile: Profile) -> float:
    """Hz from its centre, within which another centre is at its frequency."""
    drifts = profile.measurements.gap_widths and (profile.is_general or profile.label not in catalogue())
    return max(profile.width / 2, kind_of(profile.label).passband / 4, DRIFT if drifts else 0)


def is_one_emitter(a: Profile, b: Profile) -> bool:
    near, far = sorted([reach(a), reach(b)])
    is_sure = a.label == b.label or (a.has_timing and b.has_timing)
    return abs(a.centre - b.centre) <= (far if is_sure else min(far, 3 * near)) and is_alike(a, b)
