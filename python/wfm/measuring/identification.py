"""From the network's label and a signal's samples to its name, its family and its measurements."""

from typing import NamedTuple

from ..core.catalogue import Evidence, Kind, family_of, kind_of, lineage
from ..core.labels import Identity, Labels
from ..core.measurements import RATE_ERROR, Measurements
from ..core.types import CARRIER, UNKNOWN
from .constellation import constellation
from .evidence import NOMINAL, Found, find, is_among
from .signal import SPACING_ERROR, Signal
from .symbols import CLEAR_EYE, keying_at

FLAT_FAMILIES = ("fsk", "fm", "chirp")
OVERRULES = 16  # bits
SHOWS_ITS_RATE = 64  # symbols of a PSK
SHOWS_ITS_FAMILY = 3000  # cycles of its bandwidth
CONSTANT_ENVELOPE = 1.15  # a kurtosis that not even one clipped block of SC-FDMA has
MANY_PULSES = 12  # from which an unknown signal is `ook`


class Reception(NamedTuple):
    """What the receiver adds to a signal's samples."""

    rate: float
    frequency: float | None  # of the signal, at RF
    is_clipped: bool  # it may go on past the edge of the receiver's band
    goes_on: bool  # past its samples, in time


class _Match(NamedTuple):
    label: str
    family: str | None
    found: Found


def _rounded(value: float | None, digits: int) -> float | None:
    return value and float(f"{value:.{digits}g}")


def _measure(signal: Signal, family: str | None, found: Found | None = None) -> Measurements:
    """What applies to its family. `found` is the evidence that named it."""
    symbol_rate = found.symbol_rate if found else None
    if family == "fsk":
        keying = signal.keying
        if found and symbol_rate and found.levels:
            rate = keying.symbol_rate if keying and is_among(symbol_rate, keying[:1], RATE_ERROR) else symbol_rate
            if not keying or keying[:2] != (rate, found.levels):
                keying = keying_at(signal.channel().longest_burst, rate, found.levels)
        if not keying:
            return Measurements(symbol_rate=_rounded(symbol_rate, 5))
        rate, levels, deviation, _ = keying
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
    if signal.keying:
        is_psk = signal.dips_with_symbols(signal.keying.symbol_rate)
        return ("psk", False) if is_psk else ("fsk", signal.keying.scatter < CLEAR_EYE)
    if lengths := signal.pulse_lengths:
        is_coded = len(signal.pulses.starts) >= MANY_PULSES and sum(map(len, lengths)) > 2
        return "ook", is_coded and not signal.is_noise_like
    if signal.is_flat and signal.carries_speech:
        return "am", True
    if signal.is_flat:
        return ("chirp", False) if signal.chirp else ("psk", False)
    return ("ofdm", True) if signal.subcarrier_spacing else ("psk", False)


def _is_as_its_family(signal: Signal, kind: Kind, family: str | None) -> bool:
    """Whether it shows what every signal of the network's family would, given its length."""
    is_long = len(signal.samples) / signal.rate * signal.width > SHOWS_ITS_FAMILY
    if family == "ofdm" and not kind.other_families:
        return signal.channel().kurtosis > CONSTANT_ENVELOPE and not (
            kind.is_family and is_long and not signal.subcarrier_spacing
        )
    if family == "psk" and kind.is_family and is_long:
        return bool(signal.psk_symbol_rate)
    return family != "fm" or not signal.keying or signal.keying.scatter > CLEAR_EYE


def _may_be_pilots(spacing: float | None, known: tuple[float, ...]) -> bool:
    """Pilots on every second to twelfth carrier correlate at twelfths of the true lag."""
    twelfths = (12 * true / spacing for true in known) if spacing else ()
    return any(count < 12 and abs(count - round(count)) < SPACING_ERROR * count for count in twelfths)


def _fits(kind: Kind, evidence: Evidence, signal: Signal, reception: Reception) -> bool:
    (narrowest, widest), (shortest, longest) = kind.bandwidth, kind.duration
    if reception.rate < kind.lowest_rate:
        return False
    if reception.is_clipped and not evidence.sync and widest < 1.5 * reception.rate:
        return False  # it may be a slice of something wider
    wide_enough = signal.width >= narrowest or (
        reception.is_clipped and min(narrowest, signal.width) > reception.rate / 2
    )
    long_enough = max(signal.duration, len(signal.samples) / signal.rate) >= shortest or (
        reception.goes_on and not kind.needs_evidence
    )
    return wide_enough and signal.width <= widest and long_enough and signal.duration <= longest


class Identifier:
    def __init__(self, labels: Labels) -> None:
        self._labels, self._kinds, self._families = labels, labels.kinds, labels.classes

    def identify(self, signal: Signal, label: str, reception: Reception) -> Identity:
        kind, family = kind_of(label), family_of(label)
        if self._labels.is_own(label):
            family, is_proven = _measured_family(signal)
            return Identity(label, family if is_proven else None, _measure(signal, family))
        if label == CARRIER:  # a faint one wanders, and comes and goes, by chance; but not in time with symbols
            keyed = [other for other, known in self._kinds.items() if known.evidence[0].pulse_width]
            match = self._best_match(signal, keyed, reception)
            if not match and "fsk" in self._families and signal.keying and signal.keying.scatter < CLEAR_EYE:
                return Identity("fsk", "fsk", _measure(signal, "fsk"), 1 - 2**-NOMINAL)
            return self._named(signal, match) if match else Identity(label, None)
        if kind.spacings:
            is_confirmed = signal.has_spacing(kind.spacings, is_likely=True)
        else:
            is_confirmed = family == "chirp" and bool(signal.chirp)
        others = [other for other in self._kinds if not is_confirmed or label in lineage(other)[1:]]
        match = self._best_match(signal, others, reception)
        # A short word may turn up in another standard's data, so it takes more to overrule the network.
        is_rival = match and not kind.is_family and label not in (UNKNOWN, *lineage(match.label))
        if match and not (is_rival and match.found.symbol_rate and match.found.bits < OVERRULES):
            return self._named(signal, match)
        if label == UNKNOWN:
            family, is_proven = _measured_family(signal)
            if is_proven and family in self._families:
                return Identity(family or label, family, _measure(signal, family), 1 - 2**-NOMINAL)
            return Identity(label, None, _measure(signal, family))
        if not is_confirmed and not _is_as_its_family(signal, kind, family):
            return self.identify(signal, UNKNOWN, reception)
        if kind.other_families and not is_confirmed:
            family = self._likelier_family(signal, kind, family)
        measurements = _measure(signal, family)
        should_show = family == "psk" and signal.duration * min(kind.symbol_rates, default=0) > SHOWS_ITS_RATE
        if self._contradicts(kind, measurements) or (should_show and not measurements.symbol_rate):
            is_unsure = family == "fsk" and signal.keying and signal.keying.scatter > CLEAR_EYE
            if is_unsure or _may_be_pilots(measurements.subcarrier_spacing, kind.spacings):
                measurements = Measurements()
            elif family in self._families:
                label = family
        if measurements.spreading_factor and kind.is_family:  # it is LoRa's alone
            measurements = Measurements()
        return Identity(label, family, measurements)

    @staticmethod
    def _named(signal: Signal, match: _Match) -> Identity:
        return Identity(
            match.label, match.family, _measure(signal, match.family, match.found), 1 - 2**-match.found.bits
        )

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
