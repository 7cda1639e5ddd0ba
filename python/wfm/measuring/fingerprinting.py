"""A signal's fingerprint."""

from dataclasses import replace

import numpy as np

from ..core.catalogue import built_in, family_of
from ..core.fingerprint import Fingerprint
from ..core.intervals import union
from ..core.labels import Identity
from ..core.measurements import Measurements
from ..core.signatures import pack
from ..core.types import UNKNOWN, Array
from .pulses import Pulses, commonest
from .signal import Signal

FEWEST_PULSES, CLUSTERED = 10, 0.6  # the latter is the share of them that must be like others
LIKE_PERIOD, LIKE_WIDTH = 0.1, 0.3  # logs of ratios
MOST_KINDS, MOST_PULSES = 10, 200
DIP = 0.02  # of the longest burst; a shorter gap is none
CODED = 5  # the most kinds of pulse that a line code gives, with its sync
USUAL = 0.1  # the share from which a kind of pulse carries data, and does not part two messages


def _kinds_of_pulse(pulses: Pulses) -> tuple[tuple[float, float, float], ...]:
    widths, periods = pulses.widths[:-1][-MOST_PULSES:], np.diff(pulses.starts)[-MOST_PULSES:]
    if len(widths) < FEWEST_PULSES or np.any(widths >= periods) or np.any(widths <= 0):
        return ()
    log_widths, log_periods = np.log(widths), np.log(periods)
    is_like = (np.abs(log_periods[:, None] - log_periods) < LIKE_PERIOD) & (
        np.abs(log_widths[:, None] - log_widths) < LIKE_WIDTH
    )
    kinds: list[tuple[float, float, int]] = []
    while len(kinds) < MOST_KINDS and (members := is_like[is_like.sum(axis=1).argmax()].copy()).sum() > 1:
        middle = members.sum() // 2
        kinds.append((np.sort(widths[members])[middle], np.sort(periods[members])[middle], int(members.sum())))
        is_like[members], is_like[:, members] = False, False
    if sum(count for _, _, count in kinds) < CLUSTERED * len(widths):
        return ()
    # With no line code there are many kinds, of which the rarer come and go with the data.
    power = 2 if len(kinds) > CODED else 1
    total = sum(count**power for _, _, count in kinds)
    return tuple((float(f"{w:.5g}"), float(f"{p:.6g}"), round(count**power / total, 5)) for w, p, count in kinds)


def _message_pulses(pulses: Pulses, kinds: tuple[tuple[float, float, float], ...]) -> int | None:
    longest = max(period for _, period, share in kinds if share >= min(USUAL, kinds[0][2]))
    ends = np.flatnonzero(np.diff(pulses.starts) > 1.3 * longest)
    counts = np.diff(np.r_[-1, ends, len(pulses.starts) - 1])
    tally = np.bincount(counts[counts >= FEWEST_PULSES], minlength=1)
    return int(tally.argmax()) if tally.max() > 1 else None


def _burst_length(signal: Signal, is_whole: bool) -> float | None:
    """Bursts that follow each other closely are its pulses."""
    if len(signal.pulses.starts) > len(signal.earlier.starts) + 1:
        starts, stops = union(*signal.pulses, DIP * signal.pulses.widths.max())
        return next(iter(commonest(stops - starts)[0]), None)
    return float(f"{signal.duration:.4g}") if is_whole else None


def fingerprint_of(signal: Signal, identity: Identity, signature: Array, is_whole: bool, has_rate: bool) -> Fingerprint:
    """`identity` is what it is without lessons, and `is_whole` says that the end of its burst was seen."""
    label, family, measured = identity.label, identity.family, identity.measurements
    plain = Fingerprint("shape", label, family, float(f"{signal.width:.4g}"), pack(signature[None]), measured)
    plain = replace(plain, has_rate=has_rate)
    is_standard = label in built_in() and label not in (UNKNOWN, family_of(label))
    if not is_standard and (keying := signal.keying):
        rate, levels, deviation, _ = keying
        measured = Measurements(symbol_rate=round(rate, 2), levels=levels, deviation=round(abs(deviation), 2))
        length = float(f"{signal.duration:.4g}") if is_whole else None
        return replace(plain, basis="tones", family="fsk", measurements=measured, burst_length=length)
    # A standard that only the network has named may be a mistake, which clean pulses show.
    may_be_keyed = not is_standard or (not identity.confidence and family not in ("ofdm", "ook") and signal.is_flat)
    if may_be_keyed and signal.pulse_lengths and not signal.keying and (kinds := _kinds_of_pulse(signal.pulses)):
        measured = Measurements(pulse_widths=signal.pulse_lengths[0], gap_widths=signal.pulse_lengths[1] or None)
        count = _message_pulses(signal.pulses, kinds)
        return replace(plain, basis="pulses", family="ook", measurements=measured, pulses=kinds, message_pulses=count)
    return replace(plain, basis="length" if is_standard else "shape", burst_length=_burst_length(signal, is_whole))
