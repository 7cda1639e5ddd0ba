"""From the network's label and a signal's samples to its name, its family and its measurements."""

from typing import NamedTuple

from ..core.card import Card
from ..core.catalogue import Evidence, Kind, broader, catalogue, family_of, kind_of, lineage
from ..core.measurements import Measurements
from ..core.types import UNKNOWN
from .constellation import constellation
from .evidence import NOMINAL, RATE_ERROR, SPACING_ERROR, Found, find, is_among
from .signal import Signal

FLAT_FAMILIES = ("fsk", "fm", "chirp")
MANY_PULSES = 12  # from which an unknown signal is `ook`


class Identity(NamedTuple):
    label: str
    family: str | None
    measurements: Measurements = Measurements()
    confidence: float | None = None  # of the evidence, if that and not the network gave the label


class Reception(NamedTuple):
    """What the receiver adds to a signal's samples."""

    rate: float
    frequency: float | None  # of the signal, at RF
    is_clipped: bool  # it may go on past the edge of the receiver's band


class _Match(NamedTuple):
    label: str
    family: str | None
    found: Found


def _rounded(value: float | None, digits: int) -> float | None:
    return value and float(f"{value:.{digits}g}")


def _measure(signal: Signal, family: str | None, symbol_rate: float | None = None) -> Measurements:
    """What applies to its family. `symbol_rate` is one at which a sync word was found."""
    if family == "fsk":
        keying = signal.keying
        if not keying or (symbol_rate and abs(keying.symbol_rate / symbol_rate - 1) > RATE_ERROR):
            return Measurements(symbol_rate=_rounded(symbol_rate, 5))
        rate, levels, deviation = keying
        return Measurements(symbol_rate=_rounded(rate, 5), levels=levels, deviation=_rounded(deviation, 3))
    if family == "psk" and (measured := symbol_rate or signal.psk_symbol_rate):
        return Measurements(symbol_rate=_rounded(measured, 5), modulation=constellation(signal.channel(), measured))
    if family == "ofdm":
        return Measurements(subcarrier_spacing=_rounded(signal.subcarrier_spacing, 4))
    if family == "chirp" and signal.chirp:
        return Measurements(chirp_bandwidth=_rounded(signal.chirp[0], 3), spreading_factor=signal.chirp[1])
    if family in ("ook", None) and signal.pulse_lengths:
        return Measurements(pulse_widths=signal.pulse_lengths[0], gap_widths=signal.pulse_lengths[1] or None)
    return Measurements()


def _measured_family(signal: Signal) -> tuple[str | None, bool]:
    """For a signal with no name: whose measurements it has, and whether they prove that family."""
    if lengths := signal.pulse_lengths:
        return "ook", len(signal.pulses.starts) >= MANY_PULSES and sum(map(len, lengths)) > 2
    if signal.is_flat:
        if signal.keying and signal.keying.levels:
            return "fsk", True
        return ("chirp", False) if signal.chirp else ("fsk", False)
    return ("ofdm", True) if signal.subcarrier_spacing else ("psk", False)


def _fits(kind: Kind, evidence: Evidence, signal: Signal, reception: Reception) -> bool:
    (narrowest, widest), (shortest, longest) = kind.bandwidth, kind.duration
    if reception.is_clipped and not evidence.sync and widest < 1.5 * reception.rate:
        return False  # it may be a slice of something wider
    wide_enough = signal.width >= narrowest or (reception.is_clipped and narrowest > reception.rate / 2)
    return wide_enough and signal.width <= widest and shortest <= signal.duration <= longest


class Identifier:
    """The catalogue names only kinds of a family that the model knows, so a model of a user's devices stays theirs."""

    def __init__(self, card: Card) -> None:
        known = set(card.classes)
        self._kinds = {
            label: kind
            for label, kind in catalogue().items()
            if kind.evidence and (broader(label) & known or (not kind.parent and {"ook", "fsk"} <= known))
        }
        self._families, self._taught = known, {taught.label for taught in card.taught}
        self._own = known - set(catalogue()) | self._taught
        self.labels = tuple(dict.fromkeys([*card.labels, *self._kinds]))

    def may_change(self, label: str) -> bool:
        """Whether evidence is likely to give a more specific name."""
        return label == UNKNOWN or any(label in lineage(other)[1:] for other in self._kinds)

    def unmeasured(self, label: str) -> Identity:
        """A kind with two modulations has no family until it is measured."""
        return Identity(label, None if label in self._own or kind_of(label).other_families else family_of(label))

    def identify(self, signal: Signal, label: str, reception: Reception) -> Identity:
        kind, family = kind_of(label), family_of(label)
        if label in self._own:
            family, is_proven = _measured_family(signal)
            return Identity(label, family if is_proven else None, _measure(signal, family))
        if kind.spacings:
            is_confirmed = bool(signal.expect_spacing(kind.spacings))
        else:
            is_confirmed = family == "chirp" and bool(signal.chirp)
        others = [other for other in self._kinds if not is_confirmed or label in lineage(other)[1:]]
        if match := self._best_match(signal, others, reception):
            measurements = _measure(signal, match.family, match.found.symbol_rate)
            return Identity(match.label, match.family, measurements, 1 - 2**-match.found.bits)
        if label == UNKNOWN:
            family, is_proven = _measured_family(signal)
            if is_proven and family in self._families:
                return Identity(family or label, family, _measure(signal, family), 1 - 2**-NOMINAL)
            return Identity(label, None, _measure(signal, family))
        if kind.other_families and not is_confirmed:
            family = self._likelier_family(signal, kind, family)
        measurements = _measure(signal, family)
        if family in self._families and self._contradicts(kind, measurements):
            label = family
        if measurements.spreading_factor and kind.is_family:  # it is LoRa's alone
            measurements = Measurements()
        return Identity(label, family, measurements)

    @staticmethod
    def _likelier_family(signal: Signal, kind: Kind, usual: str | None) -> str | None:
        """By its envelope: flat, nearly so, or like noise."""
        alike = FLAT_FAMILIES if signal.is_flat else ("ofdm", "am") if signal.is_noise_like else ("psk", "am")
        families = (usual, *kind.other_families)
        return next((family for family in (*alike, "psk") if family in families), usual)

    @staticmethod
    def _contradicts(kind: Kind, measured: Measurements) -> bool:
        pairs = (
            (measured.symbol_rate, kind.symbol_rates, 2 * RATE_ERROR),
            (measured.subcarrier_spacing, kind.spacings, 2 * SPACING_ERROR),
        )
        return any(value and known and not is_among(value, known, error) for value, known, error in pairs)

    def _best_match(self, signal: Signal, labels: list[str], reception: Reception) -> _Match | None:
        matches = [
            _Match(label, evidence.family or family_of(label), found)
            for label in labels
            for evidence in self._kinds[label].evidence
            if _fits(self._kinds[label], evidence, signal, reception) and (found := find(signal, evidence))
        ]

        def rank(match: _Match) -> tuple[int, float, bool, bool]:
            """The most specific, then the best shown. Its envelope and then its frequency break a tie."""
            bits = max(other.found.bits for other in matches if other.label == match.label)
            at_home = any(low <= (reception.frequency or -1) <= high for low, high in self._kinds[match.label].bands)
            kinds_of_it = sum(match.label in lineage(other.label)[1:] for other in matches)
            return -kinds_of_it, round(bits), (match.family in FLAT_FAMILIES) == signal.is_flat, at_home

        return max(matches, key=rank) if len(matches) > 1 else next(iter(matches), None)
