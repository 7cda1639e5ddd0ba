"""From events to transmissions, and from those to the groups that each come from one emitter."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..core.catalogue import kind_of, lineage
from ..core.intervals import union
from ..core.types import UNKNOWN, Array
from .likeness import Profile, has_like_width, is_alike, is_one_emitter, reach
from .sightings import SCALARS, WIDTHS, Table

LONGEST_PAUSE = 15.0  # seconds between two events of one id; after more, a new run has given the id again
MOST_BUCKETS, MOST_COMPARED = 6000, 24
FEWEST_CHANNELS, MANY_CHANNELS, LONGEST_HOP, HOP_DB = 3, 8, 2.5, 4  # see `_hops`


def transmissions(table: Table) -> Array:
    """A row for each `id`, in the order of their starts, with the band and the measurements of its best event."""
    rows = table.rows
    order = np.lexsort((rows["start"], rows["id"], rows["source"]))
    start, stop, low, high = (rows[name][order] for name in ("start", "stop", "low", "high"))
    is_first = np.ones(len(order), bool)
    is_first[1:] = (np.diff(rows["id"][order]) != 0) | (np.diff(rows["source"][order]) != 0)
    is_first[1:] |= (start[1:] - stop[:-1] > LONGEST_PAUSE) | (np.maximum(low[1:] - high[:-1], low[:-1] - high[1:]) > 0)
    firsts, which = np.flatnonzero(is_first), np.cumsum(is_first) - 1
    depths = np.array([(label != UNKNOWN) * len(lineage(label)) for label, _, _ in table.names], np.int8)
    is_measured = np.isfinite(rows["measured"]).any(axis=1)[order]
    ranked = np.lexsort((stop - start, is_measured, depths[rows["name"][order].astype(int)], which))
    by_start = np.argsort(start[firsts], kind="stable")
    found = rows[order[ranked[np.append(firsts, len(order))[1:] - 1]][by_start]]
    found["start"], found["stop"] = start[firsts][by_start], np.maximum.reduceat(stop, firsts)[by_start]
    # Its id now gives way to its number, under which `table.rows` lists its events too.
    found["id"], rows["id"][order] = np.arange(len(found)), np.argsort(by_start)[which]
    return found


@dataclass(eq=False)
class Group:
    profile: Profile
    rows: Array  # its transmissions, in the order of their starts
    channels: list[Profile] = field(default_factory=list)  # of a hopper

    @cached_property
    def on_air(self) -> tuple[Array, Array]:
        return union(self.rows["start"], self.rows["stop"])

    @cached_property
    def power(self) -> float:
        return middle(self.rows["power"])

    @cached_property
    def length(self) -> float:
        return middle(self.rows["stop"] - self.rows["start"])

    @property
    def edges(self) -> tuple[float, float]:
        parts = self.channels or [self.profile]
        return min(one.centre - one.width / 2 for one in parts), max(one.centre + one.width / 2 for one in parts)


def middle(values: Array) -> float:
    """The median of those that are known."""
    known = np.sort(values[np.isfinite(values)])
    return float(known[len(known) // 2]) if len(known) else np.nan


def _buckets(rows: Array) -> Array:
    """A number for each row, shared by those that are nearly equal. Where there are too many, the rare ones blur."""
    found, rest = np.zeros(len(rows), np.int64), np.arange(len(rows))
    for blur in 4.0 ** np.arange(24):
        centre, width = (rows["low"][rest] + rows["high"][rest]) / 2, (rows["high"][rest] - rows["low"][rest]).clip(1)
        octave = np.floor(np.log2(width) / blur)
        keys = [rows["name"][rest], octave, np.floor(centre / 2 ** (octave * blur) / blur * 4)]
        if blur == 1:
            sizes = (rows["measured"][:, at] for at in (*range(len(SCALARS) + 1), len(SCALARS) + WIDTHS))
            steps = 24, 4, 4, 24, 24, 24, 8, 8  # in a factor of e
            keys += [
                rows["exemplar"],
                *(np.rint(np.log(size.clip(1e-12)) * step) for size, step in zip(sizes, steps, strict=True)),
            ]
        hashes = np.zeros(len(rest), np.int64)
        for key in keys:
            hashes = hashes * 6364136223846793005 + np.nan_to_num(key, nan=-1e6, posinf=1e6, neginf=-1e6).astype(
                np.int64
            )
        _, which, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        found[rest] = found.max(initial=0) + 1 + which
        if len(counts) <= MOST_BUCKETS:
            break
        rest = rest[counts[which] <= np.sort(counts)[-int(MOST_BUCKETS / blur) - 1]]
    return found


def _profile(table: Table, rows: Array) -> Profile:
    """What these transmissions have in common, with the measurements of the strongest."""
    best = rows[np.nan_to_num(rows["power"] + 10 * np.log10(rows["stop"] - rows["start"] + 1e-9), nan=-999).argmax()]
    label, family, _ = table.names[int(best["name"])]
    exemplar = None if np.isnan(best["exemplar"]) else table.exemplars[int(best["exemplar"])]
    centre, width = middle(rows["low"] + rows["high"]) / 2, max(middle(rows["high"] - rows["low"]), 1)
    return Profile(label, family, centre, width, table.measurements(best["name"], best["measured"]), exemplar)


def _by_frequency(table: Table, rows: Array) -> list[Group]:
    """Each bucket joins the nearest group that it is like. Those that say the most come first."""
    buckets = _buckets(rows)
    order = np.argsort(buckets, kind="stable")
    parts = [
        (_profile(table, rows[part]), part) for part in np.split(order, 1 + np.flatnonzero(np.diff(buckets[order])))
    ]
    seconds = rows["stop"] - rows["start"]
    parts.sort(key=lambda p: (p[0].is_general, not p[0].has_timing, p[0].is_blurred, -seconds[p[1]].sum()))
    leaders: list[tuple[Profile, list[Array]]] = []
    centres, reaches = np.zeros((2, len(parts)))
    for profile, part in parts:
        apart = np.abs(centres[: len(leaders)] - profile.centre)
        near = np.flatnonzero(apart <= np.maximum(reaches[: len(leaders)], reach(profile)))
        nearest = (leaders[at] for at in near[np.argsort(apart[near], kind="stable")[:MOST_COMPARED]])
        if members := next((members for leader, members in nearest if is_one_emitter(leader, profile)), None):
            members.append(part)
        else:
            centres[len(leaders)], reaches[len(leaders)] = profile.centre, reach(profile)
            leaders.append((profile, [part]))
    return [Group(profile, rows[np.sort(np.concatenate(members))]) for profile, members in leaders]


def _hops(channels: list[Group]) -> bool:
    """Whether these channels are one hopping transmitter.

    It is never on two at once, and keeps one rhythm over all of them or visits many.
    """
    rows = np.concatenate([group.rows[["start", "stop", "source"]] for group in channels])
    channel = np.repeat(np.arange(len(channels)), [len(group.rows) for group in channels])
    order = np.lexsort((rows["start"], rows["source"]))
    rows, is_change = rows[order], (np.diff(channel[order]) != 0) & (np.diff(rows["source"][order]) == 0)
    lengths, pauses = rows["stop"] - rows["start"], (rows["start"][1:] - rows["stop"][:-1])[is_change]
    clashes = np.count_nonzero(pauses < -0.1 * lengths[:-1][is_change])
    by_chance = len(pauses) * lengths.sum() / max(np.ptp(rows["start"]), 1e-9) / len(np.unique(rows["source"]))
    if len(pauses) < FEWEST_CHANNELS + 1 or clashes > 0.02 * len(pauses) or clashes > by_chance / 4:
        return False
    in_trains = (
        np.mean(pauses < 3 * middle(lengths)) > 0.5 and len(pauses) > 2 * len(channels) and by_chance < len(pauses) / 10
    )
    is_sparse = len(channels) >= MANY_CHANNELS and len(rows) < 4 * len(channels)
    steps = np.diff(rows["start"])[is_change]
    is_steady = np.mean(np.abs(steps / middle(steps) - 1) < 0.1) > 0.7
    return bool(by_chance > 10 or in_trains or is_sparse or is_steady)


def _heard_together(channels: list[Group], tunings: Array) -> list[Group]:
    """The most of these channels that one tuning holds. Under a sweep, any signals seem to take turns."""
    centres = np.array([group.profile.centre for group in channels])
    holds = (tunings.real[:, None] <= centres) & (centres <= tunings.imag[:, None])
    return [channels[at] for at in np.flatnonzero(holds[holds.sum(axis=1).argmax()])]


def _with_hoppers(groups: list[Group], tunings: Array) -> list[Group]:
    kinds: dict[str, list[list[Group]]] = {}
    kept = []
    for group in sorted(groups, key=lambda group: (not group.profile.has_timing, -len(group.rows))):
        own = group.profile
        if group.length > LONGEST_HOP or kind_of(own.label).is_voice:
            kept.append(group)
            continue
        like = (
            members
            for members in kinds.setdefault(own.label, [])[:MOST_COMPARED]
            if is_alike(own, (first := members[0]).profile)
            and has_like_width(own, first.profile)
            and not abs(group.power - first.power) > HOP_DB * (1 if own.is_general else 3)
            and abs(own.centre - first.profile.centre) < max(0.04 * abs(own.centre), 200 * own.width)
        )
        if members := next(like, None):
            members.append(group)
        else:
            kinds[own.label].append([group])
    for members in (members for of_label in kinds.values() for members in of_label):
        if len(together := _heard_together(members, tunings)) >= FEWEST_CHANNELS and _hops(together):
            rows = np.concatenate([group.rows for group in members])
            members = [Group(members[0].profile, rows[np.argsort(rows["id"])], [one.profile for one in members])]
        kept += members
    return kept


def groups_of(table: Table, rows: Array) -> list[Group]:
    """Groups the table's transmissions by emitter."""
    tunings = np.unique(table.spans["low"] + 1j * table.spans["high"])
    return _with_hoppers(_by_frequency(table, rows), tunings) if len(rows) else []


def is_same(a: Group, b: Group) -> bool:
    """Whether groups of two surveys are one emitter. A hopper may have been heard on other channels."""
    if not (a.channels or b.channels):
        return is_one_emitter(a.profile, b.profile)
    (low, high), (bottom, top) = a.edges, b.edges
    return low < top and bottom < high and is_alike(a.profile, b.profile) and has_like_width(a.profile, b.profile)
