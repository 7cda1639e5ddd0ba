"""From the network's label and a signal's samples to its name, its family and its measurements."""

from typing import NamedTuple

from ..core.catalogue import Evidence, Kind, family_of, kind_of, lineage
from ..core.labels import Identity, Labels
from ..core.measurements import RATE_ERROR, Measurements
from ..core.types import CARRIER, UNKNOWN
from .evidence import NOMINAL, Found, find, is_among
from .families import FLAT_FAMILIES, has_clear_keying, likelier_family, may_be_of, measure, measured_family
from .signal import SPACING_ERROR, Signal

OVERRULES = 16  # bits; a short word may turn up in another standard's data, so it takes these to overrule the network
BEYOND_DOUBT = 21  # bits
SHOWS_ITS_RATE = 64  # symbols of a PSK


class Reception(NamedTuple):
    """What the receiver adds to a signal's samples."""

    rate: float
    frequency: float | None  # of the signal, at RF
    is_clipped: bool  # it may go on past the edge of the receiver's band
    goes_on: bool  # past its samples, in time
    is_update: bool = False  # it was on before them


class _Match(NamedTuple):
    label: str
    family: str | None
    found: Found


def _named(signal: Signal, match: _Match) -> Identity:
    return Identity(match.label, match.family, measure(signal, match.family, match.found), 1 - 2**-match.found.bits)


def _fits(kind: Kind, evidence: Evidence, signal: Signal, reception: Reception) -> bool:
    (narrowest, widest), (shortest, longest) = kind.bandwidth, kind.duration
    may_be_a_slice = reception.is_clipped and not evidence.sync and widest < 1.5 * reception.rate
    if reception.rate < kind.lowest_rate or may_be_a_slice or signal.width > widest or signal.duration > longest:
        return False
    if evidence.place and reception.is_update:
        return False
    may_be_wider = reception.is_clipped and min(narrowest, signal.width) > reception.rate / 2
    may_be_longer = reception.goes_on and not kind.needs_evidence
    seconds = max(signal.duration, len(signal.samples) / signal.rate)
    return (signal.width >= narrowest or may_be_wider) and (seconds >= shortest or may_be_longer)


def _contradicts(signal: Signal, kind: Kind, family: str | None, measured: Measurements) -> bool:
    if family == "psk" and not measured.symbol_rate:
        return signal.duration * min(kind.symbol_rates, default=0) > SHOWS_ITS_RATE
    pairs = (
        (measured.symbol_rate, kind.symbol_rates, 2 * RATE_ERROR),
        (measured.subcarrier_spacing, kind.spacings, 2 * SPACING_ERROR),
    )
    return any(value and known and not is_among(value, known, error) for value, known, error in pairs)


def _is_doubtful(signal: Signal, kind: Kind, measured: Measurements) -> bool:
    """Whether a measurement is too unsure to veto a name.

    An eye may be barely open; and pilots on every 2nd to 12th carrier correlate at twelfths of the true lag.
    """
    if spacing := measured.subcarrier_spacing:
        twelfths = (12 * true / spacing for true in kind.spacings)
        return any(count < 12 and abs(count - round(count)) < SPACING_ERROR * count for count in twelfths)
    return bool(measured.levels) and not has_clear_keying(signal)


def _distance(other: str, label: str) -> int:
    """The order in which to try a kind: the network's label, its kinds that have a tone, its others, and the rest."""
    if label not in lineage(other):
        return 3
    return 0 if other == label else 1 if kind_of(other).evidence[0].tones else 2


class Identifier:
    def __init__(self, labels: Labels) -> None:
        self._labels, self._kinds, self._families = labels, labels.kinds, labels.classes

    def identify(self, signal: Signal, label: str, reception: Reception) -> Identity:
        if self._labels.is_own(label):
            family, is_proven = measured_family(signal)
            return Identity(label, family if is_proven else None, measure(signal, family))
        if label == CARRIER:
            return self._of_carrier(signal, reception)
        kind, family = kind_of(label), family_of(label)
        if kind.spacings:
            is_confirmed = signal.has_spacing(kind.spacings, is_likely=True)
        else:
            is_confirmed = family == "chirp" and bool(signal.chirp)
        others = [other for other in self._kinds if not is_confirmed or label in lineage(other)[1:]]
        match = self._best_match(signal, sorted(others, key=lambda other: _distance(other, label)), reception, label)
        is_specific = kind.is_voice or not kind.is_family  # a voice follows a short word now and then
        is_rival = match and is_specific and label not in (UNKNOWN, *lineage(match.label))
        if match and not (is_rival and match.found.symbol_rate and match.found.bits < OVERRULES):
            return _named(signal, match)
        if label == UNKNOWN or not (is_confirmed or may_be_of(signal, kind, family)):
            return _named(signal, match) if match else self._of_unknown(signal)
        if kind.other_families and not is_confirmed:
            family = likelier_family(signal, kind, family)
        measured = measure(signal, family)
        if _contradicts(signal, kind, family, measured):
            if _is_doubtful(signal, kind, measured):
                return Identity(label, family)
            if match:
                return _named(signal, match)
            label = family if family and family in self._families else label
        # A spreading factor is LoRa's alone.
        return Identity(label, family, Measurements() if measured.spreading_factor and kind.is_family else measured)

    def _of_unknown(self, signal: Signal) -> Identity:
        family, is_proven = measured_family(signal)
        if family and is_proven and family in self._families:
            return Identity(family, family, measure(signal, family), 1 - 2**-NOMINAL)
        return Identity(UNKNOWN, None, measure(signal, family))

    def _of_carrier(self, signal: Signal, reception: Reception) -> Identity:
        """Names what seemed a bare carrier, if it is keyed.

        A faint carrier wanders and fades by chance, but not in time with Morse or with symbols.
        """
        keyed = [label for label, kind in self._kinds.items() if kind.evidence[0].pulse_width]
        if match := self._best_match(signal, keyed, reception):
            return _named(signal, match)
        is_fsk = has_clear_keying(signal) and (found := self._of_unknown(signal)).label != UNKNOWN
        return found if is_fsk else Identity(CARRIER, None)

    def _best_match(self, signal: Signal, labels: list[str], reception: Reception, likely: str = "") -> _Match | None:
        """The best supported of the `labels`.

        They are tried in turn until one is beyond doubt, as a kind of the network's `likely` label is by its tone.
        """
        matches, sure = list[_Match](), None
        for label, evidence in ((name, one) for name in labels for one in self._kinds[name].evidence):
            if sure and not (sure in lineage(label)[1:] or (sure == label and evidence.family)):
                continue  # it is neither a kind of that one, nor its other modulation
            if _fits(self._kinds[label], evidence, signal, reception) and (found := find(signal, evidence)):
                matches.append(_Match(label, evidence.family or family_of(label), found))
                if not sure and (found.bits > BEYOND_DOUBT or (evidence.tones and likely in lineage(label))):
                    sure = label

        def rank(match: _Match) -> tuple[int, float, bool, bool]:
            """The most specific, then the best shown. Its envelope and then its frequency break a tie."""
            bits = max(other.found.bits for other in matches if other.label == match.label)
            at_home = any(low <= (reception.frequency or -1) <= high for low, high in self._kinds[match.label].bands)
            kinds_of_it = sum(match.label in lineage(other.label)[1:] for other in matches)
            return -kinds_of_it, round(bits), (match.family in FLAT_FAMILIES) == signal.is_flat, at_home

        return max(matches, key=rank) if len(matches) > 1 else next(iter(matches), None)
