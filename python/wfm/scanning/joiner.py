"""Joining the events of one signal that the tracks cut apart: a long burst, or a cell's pieces."""

import math
from collections.abc import Callable
from dataclasses import replace

from ..core.card import Card, Timing
from ..core.events import Event
from ..core.types import UNKNOWN


def _band(event: Event) -> tuple[float, float]:
    assert event.band is not None
    return event.band


def _gap(first: Event, second: Event) -> int:
    """Negative where they overlap in time."""
    return max(first.sample_start, second.sample_start) - min(first.sample_stop, second.sample_stop)


def _area(event: Event) -> float:
    return event.sample_count * (_band(event)[1] - _band(event)[0])


def _shared_band(first: Event, second: Event) -> float:
    """The share of the narrower one's band that the other covers."""
    (a, b), (c, d) = _band(first), _band(second)
    return (min(b, d) - max(a, c)) / max(min(b - a, d - c), 1e-9)


def _is_skirt(main: Event, side: Event) -> bool:
    """Splatter, a side lobe or a piece beyond a fade: it keeps the main part's time."""
    shared = -_gap(main, side)
    (a, b), (c, d) = _band(main), _band(side)
    apart, weaker = max(c - b, a - d) / max(b - a, 1e-9), main.power_db - side.power_db
    in_step = shared > (0.55 if side.label in (UNKNOWN, main.label) else 0.95) * max(
        main.sample_count, side.sample_count
    )
    if weaker > 25 and (in_step or (apart < 3 and shared > 0.85 * side.sample_count)):
        return True
    if shared < 0.85 * max(main.sample_count, side.sample_count):
        return False
    return (weaker > 15 and apart < 1.5 and side.label in (UNKNOWN, main.label)) or (
        side.label == UNKNOWN and weaker > 0 and apart < 0.15
    )


class Joiner:
    def __init__(self, card: Card, rate: float, update_interval: float | None) -> None:
        self._card, self._rate, self._update_interval = card, rate, update_interval
        self._waiting: list[Event] = []

    def _hold(self, event: Event) -> float:
        return self._card.timing.get(event.label, Timing()).hold * self._rate

    def _update(self, event: Event) -> float:
        return (self._update_interval or self._card.timing.get(event.label, Timing()).update) * self._rate

    def _same_signal(self, large: Event, small: Event) -> bool:
        gap = _gap(large, small)
        if gap > self._hold(large) or _shared_band(large, small) < 0.5:
            return False
        if large.label != small.label:
            # What is no stronger than the signal around it cannot have been heard on its own.
            drowned = (small.snr_db or 0) < (large.snr_db or 0) + 3 and small.sample_count < large.sample_count / 4
            return (small.label == UNKNOWN or drowned) and -gap >= 0.6 * small.sample_count
        return (
            -gap >= 0.5 * min(small.sample_count, large.sample_count) or large.sample_count < self._update(large) * 0.9
        )

    def add(self, event: Event) -> None:
        reach = self._hold(event)
        near = [e for e in self._waiting if _gap(e, event) <= reach]
        for other in near:
            small, large = sorted((event, other), key=_area)
            weak, strong = sorted((event, other), key=lambda one: one.power_db)
            if _is_skirt(strong, weak):
                self._waiting.remove(other)
                event = strong
            elif self._same_signal(large, small):
                self._waiting.remove(other)
                event = _joined(large, small) if large.label == small.label else large
        self._waiting.append(event)

    def release(self, could_grow: Callable[[Event, float], bool]) -> list[Event]:
        """The events that nothing more can join. `could_grow` gets an event and its last chance."""
        done = [
            e
            for e in self._waiting
            if e.sample_count >= 0.9 * self._update(e) or not could_grow(e, e.sample_stop + self._hold(e))
        ]
        self._waiting = [event for event in self._waiting if not any(event is other for other in done)]
        return sorted(done, key=lambda event: event.sample_start)


def _joined(large: Event, small: Event) -> Event:
    start, stop = min(large.sample_start, small.sample_start), max(large.sample_stop, small.sample_stop)
    energy = sum(10 ** (event.power_db / 10) * event.sample_count for event in (large, small))
    band = min(_band(large)[0], _band(small)[0]), max(_band(large)[1], _band(small)[1])
    share = _area(small) / (_area(small) + _area(large))
    return replace(
        large,
        sample_start=start,
        sample_count=stop - start,
        confidence=round(large.confidence + share * (small.confidence - large.confidence), 4),
        power_db=round(10 * math.log10(energy / (stop - start)), 2),
        rx_time=min(large, small, key=lambda event: event.sample_start).rx_time,
        band=band if share > 0.1 else large.band,
    )
