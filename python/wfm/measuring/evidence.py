"""Whether a signal shows what an entry of the catalogue asks for."""

import math
from typing import NamedTuple

import numpy as np

from ..core.catalogue import Evidence
from ..core.measurements import RATE_ERROR
from .lines import Spectrum
from .pulses import Pulses
from .signal import Signal
from .symbols import Keying, keying_at
from .sync import sync_bits

ENOUGH = 11  # bits of evidence for a sync word, beyond chance
NOMINAL = 7  # bits that a rate, a tone or a rhythm is given, since no chance can be worked out for them
WIDE_OPEN_EYE, CLOSED_EYE = 0.45, 1.15  # of the scatter that is allowed without a sync word
TONE_ERROR, TONE_HEIGHT, TONE_SIZE = 0.002, 25, 0.015  # the size is over that of all the demodulated signal
MOSTLY_NOISE = 1.85  # a kurtosis at which the phase steps of single symbols are lost; noise alone has 2
TONE_CYCLES = 60, 150  # the fewest that show a tone, and as many as are sure to
FEWEST_PULSES = 7
UNEVEN = 1.35  # how far a hand-keyed length may be from its ideal, as a ratio
STEADY = 0.03  # and how far a radar's interval, as a share


class Found(NamedTuple):
    bits: float
    symbol_rate: float | None = None
    levels: int | None = None


def _has_tone(signal: Signal, evidence: Evidence, tone: float) -> bool:
    if signal.rate < 2 * tone * evidence.harmonics or len(signal.dense_samples) / signal.rate * tone < TONE_CYCLES[0]:
        return False
    if signal.keying and signal.keying.scatter < WIDE_OPEN_EYE:
        return False
    channel = signal.channel(2 * tone * evidence.harmonics, TONE_CYCLES[1] / tone)
    values = np.sqrt(channel.power) if evidence.demodulate == "amplitude" else channel.frequency
    spectrum = Spectrum(values, channel.rate)
    first = spectrum.near(tone, TONE_ERROR)
    lines = [spectrum.near(first.frequency * order) for order in range(1, evidence.harmonics + 1)]
    # A line at a fraction of the tone would make the tone a harmonic of something else.
    lower = (spectrum.near(first.frequency * share) for share in (1 / 2, 2 / 3))
    # Data that repeat have lines everywhere.
    beside = (spectrum.strongest(first.frequency * low, first.frequency * (low + 0.04)) for low in (0.95, 1.01))
    return (
        first.size > TONE_SIZE * values.std()
        and not any(2 * line.size > first.size for line in beside)
        and sum(line.height > TONE_HEIGHT for line in lines) >= 0.8 * len(lines)
        and not any(line.height > TONE_HEIGHT and 3 * line.size > first.size for line in lower)
    )


def _has_rhythm(pulses: Pulses, evidence: Evidence, limits: tuple[float, float]) -> bool:
    """Whether the pulses have one length, or two in the given ratio with gaps to match."""
    if len(pulses.starts) < FEWEST_PULSES:
        return False
    widths, ratio = pulses.widths, evidence.pulse_ratio
    unit = float(np.median(widths[widths < ratio**0.5 * UNEVEN * np.sort(widths)[len(widths) // 8]]))
    short, long = (np.abs(np.log(widths / (unit * length))) < math.log(UNEVEN) for length in (1, ratio))
    if not limits[0] <= unit <= limits[1] or np.mean(short | long) < 0.85 or min(short.sum(), long.sum()) < 2:
        return False
    if evidence.pulse_interval:
        intervals = np.diff(pulses.starts)
        usual, (least, most) = float(np.median(intervals)), evidence.pulse_interval
        return max(least, 8 * unit) <= usual <= most and bool(np.mean(np.abs(intervals / usual - 1) < STEADY) > 0.85)
    gaps = pulses.gaps / unit
    return bool(np.mean(gaps < 1.6) > 0.3 and np.mean(gaps > 0.55) > 0.9 and np.any(gaps > 2.2))


def _has_deviation(keying: Keying | None, evidence: Evidence) -> bool:
    low, high = evidence.deviation or (0, math.inf)
    return bool(keying and low < abs(keying.deviation) < high)


def _sync(signal: Signal, evidence: Evidence) -> Found | None:
    """Looks for the entry's sync words at each of its rates.

    A measured rate rules out the others, and stands in for a nominal one that is only rough.
    """
    if evidence.demodulate in ("frequency", "audio") and signal.is_noise_like:
        return None
    if evidence.demodulate == "phase-steps" and signal.channel().kurtosis > MOSTLY_NOISE:
        return None
    if evidence.demodulate == "amplitude" and signal.keying and signal.keying.scatter < WIDE_OPEN_EYE:
        return None
    is_qpsk = evidence.demodulate == "phase" and evidence.levels == 4
    if is_qpsk and not is_among(signal.psk_symbol_rate, evidence.symbol_rates, RATE_ERROR):
        return None  # its carrier is found only if it is PSK at that rate
    keying = signal.keying if evidence.demodulate == "frequency" else None
    measured = keying.symbol_rate if keying else None
    for rate in evidence.symbol_rates:
        if not rate / 6 < signal.width < rate * 40 or signal.rate < 0.9 * rate:
            continue
        if measured and abs(measured / rate - 1) < evidence.tolerance + RATE_ERROR:
            rate = measured if evidence.tolerance > RATE_ERROR / 2 else rate
        elif keying and keying.scatter < WIDE_OPEN_EYE:
            continue
        least_width = 3 * max(evidence.tones, default=0) or rate * (0.55 if evidence.demodulate == "frequency" else 0.9)
        if (bits := sync_bits(signal.channel(least_width), evidence, rate)) > ENOUGH:
            # A smooth wave may follow four levels for a while, but has no eye.
            needs_eye = evidence.demodulate == "frequency" and evidence.levels == 4 and bits < 3 * ENOUGH
            needed = needs_eye or evidence.deviation
            eye = keying_at(signal.channel().longest_burst, rate, evidence.levels) if needed else None
            if eye and ((needs_eye and eye.scatter > CLOSED_EYE) or not _has_deviation(eye, evidence)):
                return None
            return Found(bits, rate, evidence.levels)
    return None


def is_among(value: float | None, choices: tuple[float, ...], tolerance: float) -> bool:
    return value is not None and any(abs(value / choice - 1) <= tolerance for choice in choices)


def find(signal: Signal, evidence: Evidence) -> Found | None:
    # Too little time for so many pulses spares the search for them.
    span = len(signal.samples) / signal.rate
    if evidence.pulse_interval and span < FEWEST_PULSES * evidence.pulse_interval[0] and not len(signal.earlier.starts):
        return None
    if evidence.pulse_width and not _has_rhythm(signal.pulses, evidence, evidence.pulse_width):
        return None
    if evidence.subcarrier_spacings and not signal.has_spacing(evidence.subcarrier_spacings):
        return None
    if evidence.deviation and not evidence.sync and not _has_deviation(signal.keying, evidence):
        return None
    tones = () if evidence.demodulate == "audio" else evidence.tones
    if tones and not any(_has_tone(signal, evidence, tone) for tone in tones):
        return None
    if evidence.sync:
        return _sync(signal, evidence)
    if evidence.symbol_rates:
        is_fsk = evidence.demodulate == "frequency"
        rate = ((signal.keying and signal.keying.symbol_rate) or None) if is_fsk else signal.psk_symbol_rate
        return Found(NOMINAL, rate) if is_among(rate, evidence.symbol_rates, evidence.tolerance) else None
    return Found(NOMINAL)
