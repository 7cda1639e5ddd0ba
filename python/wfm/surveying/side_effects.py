"""What is no emitter's own: a strong transmission's clicks, harmonics and image, and the noise that an AGC raises."""

import numpy as np

from ..core.catalogue import kind_of
from ..core.types import UNKNOWN, Array
from .likeness import KEYED_CYCLES, PERIOD, is_general
from .sightings import SCALARS, WIDTHS, Table

NEIGHBOURS = 12  # transmissions that start before it, and after
SLACK, BRIEF = 0.3, 10.0  # seconds: by which it may miss its source, and the longest that a source lasts
NEAR, WEAKER_DB = 150e3, 6  # Hz from its centre to its source's
WIDER, SLOWER = 4, 8  # ratios: of a pedestal's width to its source's, and of an envelope's pulses to those within it


def is_like_clicks(label: str) -> bool:
    """The edges of a strong keyed signal click at a steady interval, as radar does."""
    return any(way.pulse_interval for way in kind_of(label).evidence)


def are_side_effects(table: Table, rows: Array) -> Array:
    """Whether these transmissions are a stronger signal's side effects: each is weaker than a clear signal that is on
    near it, and has no timing but that one's. `rows` are in the order of their starts.
    """
    if not len(rows):
        return np.zeros(0, bool)
    labels = [label for label, _, _ in table.names]
    name, start, stop, power, source = (rows[key] for key in ("name", "start", "stop", "power", "source"))
    is_vague = np.array([is_general(one) or is_like_clicks(one) for one in labels])
    is_vague, is_unknown = is_vague[name.astype(int)], (np.array(labels) == UNKNOWN)[name.astype(int)]
    centre, width = (rows["low"] + rows["high"]) / 2, rows["high"] - rows["low"]
    pulses, gaps = rows["measured"][:, len(SCALARS) :].reshape(-1, 2, WIDTHS).transpose(1, 0, 2)
    is_pulsed = (pulses[:, 0] * width < KEYED_CYCLES) & (gaps[:, 0] > 0) & ~is_unknown
    is_keyed = rows["measured"][:, SCALARS.index("levels")] > 0
    is_source = (is_pulsed | is_keyed | ~is_vague) & (stop - start < BRIEF)
    found, doubtful = np.zeros(len(rows), bool), np.flatnonzero(is_vague)
    for shift in (*range(-NEIGHBOURS, 0), *range(1, NEIGHBOURS + 1)):
        part, main = doubtful, np.clip(doubtful + shift, 0, len(rows) - 1)
        is_near = is_source[main] & (start[part] < stop[main] + SLACK) & (start[main] < stop[part] + SLACK)
        is_near &= np.abs(centre[part] - centre[main]) < np.maximum(NEAR, width[main])
        part, main = part[is_near], main[is_near]
        is_pedestal = (width[part] > WIDER * width[main]) & (np.abs(centre[part] - centre[main]) < width[part] / 2)
        is_weaker = power[part] < power[main] + np.where(is_pedestal, WEAKER_DB / 2, -WEAKER_DB)
        periods = (pulses[main, :, None] + gaps[main, None, :]).reshape(-1, WIDTHS**2)
        keeps_step = (np.abs(periods / (pulses[part, :1] + gaps[part, :1]) - 1) < PERIOD).any(axis=1)
        is_inside = np.abs(centre[part] - centre[main]) < np.maximum(width[part], width[main]) / 2
        is_own = is_pulsed[part] & ~keeps_step & ~(is_inside & (pulses[part, 0] > SLOWER * pulses[main, 0]))
        is_clicks = SLOWER * pulses[part, 0] < np.minimum(gaps[part, 0], pulses[main, 0])
        is_own = ((is_own & ~is_clicks) | is_keyed[part]) & ~is_pedestal
        lasts = stop[part] - start[part] > stop[main] - start[main] + BRIEF / 5
        found[part[is_weaker & ~is_own & ~lasts & (source[part] == source[main])]] = True
    return found
