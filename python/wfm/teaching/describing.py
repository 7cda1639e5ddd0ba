"""A fingerprint in the user's terms."""

from collections.abc import Iterable

from ..core.fingerprint import Fingerprint
from ..core.units import seconds_text, with_prefix

COMMON = 0.08  # the share from which a kind of pulse is mentioned
ALIKE = 1.2  # lengths within this ratio are mentioned once


def _lengths(values: Iterable[float]) -> str:
    kept: list[float] = []
    for value in sorted(values):
        kept += [value] if not kept or value > ALIKE * kept[-1] else []
    *others, last = (seconds_text(float(f"{value:.2g}")) for value in kept)
    return f"{', '.join(others)} and {last}" if others else last


def described(fingerprint: Fingerprint) -> str:
    """Such as "OOK, pulses of 480 µs, gaps of 990 µs and 2 ms"."""
    if not fingerprint.has_rate:
        return f"{fingerprint.family or fingerprint.was}, at an unknown sample rate"
    length = fingerprint.burst_length and f"bursts of {seconds_text(fingerprint.burst_length)}"
    parts: list[object] = [fingerprint.measurements.measurements_text(), length]
    if fingerprint.basis == "pulses":
        common = [pulse for pulse in fingerprint.pulses if pulse[2] >= min(COMMON, fingerprint.pulses[0][2])]
        parts = ["OOK", f"pulses of {_lengths(width for width, _, _ in common)}"]
        parts.append(f"gaps of {_lengths(period - width for width, period, _ in common)}")
    elif fingerprint.basis != "tones":
        parts = [fingerprint.was, f"{with_prefix(fingerprint.bandwidth, 'Hz', 3)} wide", *parts]
    return ", ".join(part for part in parts if part and isinstance(part, str))
