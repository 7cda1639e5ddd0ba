"""From boxes to signals: the parts of one signal are joined, and what a strong one leaks is put with it."""

from heapq import nlargest, nsmallest

import numpy as np

from .comparison import envelopes
from .floor import Floor
from .leakage import is_leakage
from .regions import Region
from .spectrogram import Spectrogram
from .thresholds import (
    DEEPEST_FADE,
    DRIFT,
    FLAT_ENVELOPE,
    GUARD_BAND,
    KEEPS_STEP,
    LEAKAGE,
    LIKE_POWER,
    LINE_BINS,
    NOISE_LIKE,
    PAUSE_CYCLES,
    PLATEAU,
    SOURCES,
    STEADIER,
    TAKES_TURNS,
    WIDEST_SHIFT,
)

FEWEST_LASTING_ROWS = 32


def _is_one_wide_signal(spectrogram: Spectrogram, floor: Floor, strong: Region, weak: Region) -> bool:
    """Whether two boxes that last together are one wide signal.

    An FM's parts, such as video and its sync, take turns and have a flat envelope in sum. OFDM's on either side of a
    fade are like noise, and have no guard band between them.
    """
    rows = strong.shared_rows(weak)
    if len(rows) < max(FEWEST_LASTING_ROWS, 0.8 * strong.length, 0.8 * weak.length):
        return False
    if strong.power > LIKE_POWER * weak.power or strong.gap(weak) > max(strong.width, weak.width):
        return False
    pair = envelopes(spectrogram, strong, weak)
    if pair.both.kurtosis < FLAT_ENVELOPE[1]:
        return pair.correlation < -KEEPS_STEP
    if min(pair.first.kurtosis, pair.second.kurtosis) < NOISE_LIKE or min(strong.width, weak.width) <= LINE_BINS:
        return False
    between = range(int(min(strong.centre, weak.centre)), int(max(strong.centre, weak.centre)) + 1)
    levels, noise = spectrogram.spectrum(rows, between), floor.during(strong, between)
    dead = np.count_nonzero(levels < np.maximum(DRIFT**0.6 * noise, np.median(levels) / DEEPEST_FADE))
    return dead <= GUARD_BAND * (strong.width + weak.width + strong.gap(weak))


def _has_twin(spectrogram: Spectrogram, floor: Floor, strong: Region, weak: Region) -> bool:
    """Whether the weak box's power also lies on the strong one's other side, as with a carrier's two sidebands."""
    low = round(2 * strong.centre - weak.high + 1)
    if low < 1 or low + weak.width >= spectrogram.bins or not 0 <= strong.gap(weak) < 2 * weak.width + LINE_BINS:
        return False
    bins = range(low - 1, low + weak.width + 1)
    other = spectrogram.profile(weak.rows, bins).mean() - floor.during(weak, bins).sum()
    return bool(weak.power / 2 < other < 2 * weak.power)


def _same_signal(spectrogram: Spectrogram, floor: Floor, strong: Region, weak: Region) -> bool:
    gap, shared = strong.gap(weak), strong.shared_rows(weak)
    widest = WIDEST_SHIFT * spectrogram.bins / spectrogram.rate
    if shared.stop < shared.start - 1:
        return False
    if gap > widest:
        return _is_one_wide_signal(spectrogram, floor, strong, weak)
    wide, ratio = weak if weak.width >= strong.width else strong, weak.power / strong.power
    if 2 * len(shared) < min(strong.length, weak.length):
        # One hands over to the other, as a bare carrier to its data: the band changes and the power does not.
        # Or a syllable swells and fades, and it is the other way round.
        fading = -2 * gap > wide.width and wide.width < widest / 16 and 2 * weak.length < strong.length and ratio < 1
        return fading or (gap < wide.width and 1 / 2 < ratio < 2)
    if not 1 / LIKE_POWER < ratio < LIKE_POWER:
        return False
    aligned = abs(strong.start - weak.start) + abs(strong.stop - weak.stop) <= 2 + len(shared) // 4
    close = gap < max(wide.width / 10, min(PAUSE_CYCLES / spectrogram.dof / max(len(shared), 1) / 2, wide.width))
    timed = (strong.began and weak.began) or (strong.ended and weak.ended)
    if aligned and timed and (close or (strong.width <= weak.width and _has_twin(spectrogram, floor, strong, weak))):
        return True  # a pulse's carrier and its sidebands, or the two sides of a null
    if wide is weak and len(shared) >= weak.length - 2 and 6 * abs(strong.centre - weak.centre) < weak.width < widest:
        return weak.power < strong.power  # a voice's sidebands around its carrier
    alike = PLATEAU * weak.power > strong.power and 2 * len(shared) > max(strong.length, weak.length)
    if wide.width + gap > 2 * widest:
        return _is_one_wide_signal(spectrogram, floor, strong, weak)
    # Through a long run of like bits, one tone of an FSK is silent, and so its box is shorter.
    within = PLATEAU**1.5 * weak.power > strong.power and len(shared) >= min(strong.length, weak.length) - 2
    if len(shared) < 2 or not (aligned or alike or within):
        return False
    pair = envelopes(spectrogram, strong, weak)
    if pair.is_steadier(STEADIER if aligned or alike else STEADIER / 2):
        return True
    if aligned and envelopes(spectrogram, strong, weak, one_burst=True).is_steadier(STEADIER / 2):
        return True
    likeness = pair.correlation  # a comb's teeth rise and fall together
    if aligned and gap < 2 * wide.width and (likeness > KEEPS_STEP or (timed and likeness < -TAKES_TURNS)):
        return True
    is_noise_like = min(pair.first.kurtosis, pair.second.kurtosis) > NOISE_LIKE
    return is_noise_like and _is_one_wide_signal(spectrogram, floor, strong, weak)


def _trim(spectrogram: Spectrogram, long: Region, brief: Region) -> None:
    """A part of a burst may have run into a faint, longer signal around it. It then keeps only the burst's rows."""
    rows = long.shared_rows(brief)
    if 2 * brief.length > long.length or len(rows) < brief.length or long.width < PLATEAU * brief.width:
        return
    profile = spectrogram.profile(long.rows, long.bins) - spectrogram.profile(long.rows, brief.bins)
    during = float(profile[rows.start - long.start :][: len(rows)].mean())
    if during > LEAKAGE * (float(profile.sum()) - during * len(rows)) / (long.length - len(rows)):
        long.start, long.stop, long.began, long.ended = brief.start, brief.stop, brief.began, brief.ended
        long.power, long.fresh = during, brief.fresh


def _join(region: Region, part: Region) -> None:
    energy = region.power * region.length + part.power * part.length
    if part.start < region.start:
        region.start, region.began = part.start, part.began
    if part.stop > region.stop:
        region.stop, region.ended = part.stop, part.ended
    if part.age > region.age:
        region.age, region.track = part.age, part.track
    region.low, region.high = min(region.low, part.low), max(region.high, part.high)
    region.power, region.fresh = energy / region.length, min(region.fresh, part.fresh)


def _likely_sources(box: Region, others: list[Region], bins: int) -> list[Region]:
    """The signals whose leakage this box may be: the nearest, the strongest, and any at its mirror frequency.

    So few are tried that a full band costs no more for each signal.
    """
    if len(others) <= 2 * SOURCES:
        return others
    strong = [one for one in others if one.power > LEAKAGE * box.power or one.gap(box) <= 1]
    mirrored = [one for one in strong if one.low <= bins - box.low and bins - box.high + 1 < one.high]
    nearest, strongest = nsmallest(SOURCES, strong, key=box.gap), nlargest(SOURCES, strong, key=lambda one: one.power)
    return list(dict.fromkeys([*nearest, *strongest, *mirrored]))


def _lasting(boxes: list[Region], bins: int) -> tuple[list[Region], list[Region]]:
    """The signals that go on from the last block, each with the like boxes that touch it; and the other boxes."""
    signals, rest = [box.as_signal() for box in boxes if box.age and not box.is_doubted], []
    owners: list[Region | None] = [None] * (bins + 1)
    for signal in signals:
        owners[signal.low : signal.high + 1] = [signal] * (signal.width + 1)
    for box in boxes:
        owner = None if box.age else next(filter(None, owners[box.low : box.high + 1]), None)
        if owner and box.stop <= owner.stop and box.power < DRIFT * owner.power and box.width < PLATEAU * owner.width:
            owner.parts.append(box)
        elif not box.age or box.is_doubted:
            rest.append(box)
    return signals, rest


def group(
    boxes: list[Region], known: list[Region], spectrogram: Spectrogram, floor: Floor, is_crowded: bool = False
) -> list[Region]:
    """A region for each signal, with the boxes that it explains as its `parts`.

    The `known` boxes were given before, and may still explain leakage. If the band `is_crowded`, what touches
    a lasting signal is taken for its modulation without a test.
    """
    signals, boxes = _lasting(boxes, spectrogram.bins) if is_crowded else ([], boxes)
    for box in sorted(boxes, key=lambda box: -box.power * min(box.length, 8)):
        start, stop, stands_alone = box.start - 1, box.stop + 1, box.is_established
        near = sorted([one for one in signals if one.start <= stop and start <= one.stop], key=box.gap)
        region = box.as_signal()
        # Only the nearest on either side are compared.
        neighbours = [one for one in near[:2] if not (stands_alone and one.age)]
        partners = [one for one in neighbours if _same_signal(spectrogram, floor, one, box)]
        others = [] if stands_alone else near + [one for one in known if one.start <= stop and start <= one.stop]
        likely = _likely_sources(box, others, spectrogram.bins)
        if not partners and (source := next((one for one in likely if is_leakage(spectrogram, floor, one, box)), None)):
            source.parts.append(box)
            continue
        for partner in partners:
            signals.remove(partner)
            _trim(spectrogram, region, partner)
            _join(region, partner)
            region.parts += partner.parts
        signals.append(region)
    return signals
