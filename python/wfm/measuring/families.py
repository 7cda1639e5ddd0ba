"""What each family of modulation measures, and which family a signal's measurements show."""

import numpy as np

from ..core.catalogue import Kind
from ..core.measurements import RATE_ERROR, Measurements
from .constellation import constellation
from .evidence import Found, is_among
from .signal import Signal
from .symbols import CLEAR_EYE, keying_at

FLAT_FAMILIES = ("fsk", "fm", "chirp")
SHOWS_ITS_FAMILY = 3000  # cycles of its bandwidth
CONSTANT_ENVELOPE = 1.15  # a kurtosis that not even one clipped block of SC-FDMA has
MANY_PULSES = 12  # from which a signal is `ook`
BARE_PULSE = 12  # cycles of its bandwidth; a shorter pulse has no room for symbols or sound
EXACT, MOSTLY_EXACT = 0.08, 0.72  # of a gap, and of all gaps
PSK_RATES = (0.65, 1.1)  # a shaped PSK's symbol rate over its width
SLOW_KEYING = 25e3  # Hz; on-off keying that is narrower may pass for speech or for PSK


def _rounded(value: float | None, digits: int) -> float | None:
    return value and float(f"{value:.{digits}g}")


def measure(signal: Signal, family: str | None, found: Found | None = None) -> Measurements:
    """The measurements that apply to its family. `found` is the evidence that named it."""
    symbol_rate = found.symbol_rate if found else None
    if family == "fsk":
        keying = signal.keying
        if found and symbol_rate and found.levels:
            rate = keying.symbol_rate if keying and is_among(symbol_rate, keying[:1], RATE_ERROR) else symbol_rate
            if not keying or keying[:2] != (rate, found.levels):
                keying = keying_at(signal.channel(0.7 * rate).longest_burst, rate, found.levels)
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


def _is_keyed_on_and_off(signal: Signal) -> bool:
    """Whether it is OOK.

    OOK's gaps have exact lengths, unlike a voice's pitch. Long pulses may be packets instead, unless the gaps are a
    code.
    """
    if not (lengths := signal.pulse_lengths) or len(signal.pulses.starts) < MANY_PULSES or sum(map(len, lengths)) < 3:
        return False
    is_exact = np.abs(signal.pulses.gaps[:, None] / lengths[1][:3] - 1) < EXACT
    has_code = np.count_nonzero(is_exact.mean(axis=0) > 0.15) > 1
    is_bare = min(lengths[0]) * signal.width < BARE_PULSE
    return (has_code or is_bare) and is_exact.any(axis=1).mean() > MOSTLY_EXACT and signal.has_flat_pulses


def has_clear_keying(signal: Signal) -> bool:
    return bool(signal.keying and signal.keying.scatter < CLEAR_EYE)


def measured_family(signal: Signal) -> tuple[str | None, bool]:
    """The family that an unnamed signal's measurements point to, and whether they prove it."""
    if signal.keying:
        is_psk = signal.dips_with_symbols(signal.keying.symbol_rate)
        return ("psk", False) if is_psk else ("fsk", has_clear_keying(signal))
    if signal.pulse_lengths:
        return "ook", _is_keyed_on_and_off(signal)
    if not signal.is_flat and signal.subcarrier_spacing:
        return "ofdm", True
    if signal.is_flat and (signal.carries_speech or signal.chirp):
        return ("am", True) if signal.carries_speech else ("chirp", False)
    # Interference from a clock has lines in its envelope too, but at any frequency.
    rate = 0 if signal.is_noise_like else signal.psk_symbol_rate or 0
    return "psk" if PSK_RATES[0] < rate / signal.width < PSK_RATES[1] else None, False


def may_be_of(signal: Signal, kind: Kind, family: str | None) -> bool:
    """Whether it shows what every signal of the network's family would, given its length."""
    must_show = kind.is_family and len(signal.samples) / signal.rate * signal.width > SHOWS_ITS_FAMILY
    if family == "ofdm" and not kind.other_families:
        return signal.channel().kurtosis > CONSTANT_ENVELOPE and (not must_show or bool(signal.subcarrier_spacing))
    if family in ("am", "fm", "psk") and signal.width < SLOW_KEYING and _is_keyed_on_and_off(signal):
        return False
    if family == "psk" and must_show:
        return bool(signal.psk_symbol_rate)
    return family != "fm" or not has_clear_keying(signal)


def likelier_family(signal: Signal, kind: Kind, usual: str | None) -> str | None:
    """Which of a kind's two families its envelope shows: flat, nearly flat, or like noise."""
    alike = FLAT_FAMILIES if signal.is_flat else ("ofdm", "am") if signal.is_noise_like else ("psk", "am")
    families = (usual, *kind.other_families)
    return next((family for family in (*alike, "psk") if family in families), usual)
