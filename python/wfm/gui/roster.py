"""The emitters that a display has seen, kept up to date one event at a time."""

from dataclasses import dataclass
from itertools import count

from ..core.events import Event, joined
from ..extracting.passband import edges
from ..surveying.likeness import Profile, is_one_emitter

MOST_EMITTERS, MOST_IDS = 200, 2000
NEAR = 25e3  # Hz past the edges of two signals, beyond which they are not compared


@dataclass(frozen=True)
class LiveEmitter:
    """What is known of an emitter so far."""

    number: int
    profile: Profile
    count: int  # of transmissions
    latest: Event  # its latest transmission, whole


def _profile(event: Event) -> Profile:
    low, high = edges(event)
    return Profile(event.label, event.family, (event.frequency or 0) + (low + high) / 2, max(high - low, 1), event)


def _detail(profile: Profile) -> tuple[bool, bool, bool]:
    return not profile.is_general, profile.has_timing, not profile.is_blurred


class Roster:
    """The emitters on display, grouped by a survey's rule.

    When it is full, it drops the longest silent of those that sent only once.
    """

    def __init__(self) -> None:
        self.emitters: dict[int, LiveEmitter] = {}  # by number, the latest to be heard last
        self._numbers, self._owners = count(1), dict[int, int]()  # the latter by id

    def add(self, event: Event) -> LiveEmitter:
        profile = _profile(event)
        known = self.emitters.get(self._owners.get(-1 if event.id is None else event.id, 0))
        if known and known.latest.id == event.id and known.latest.sample_start <= event.sample_start:
            event, is_new = joined(known.latest, event), False
        else:
            known, is_new = self._like(profile), True
        if known:
            del self.emitters[known.number]
            best = max(profile, known.profile, key=_detail)
            emitter = LiveEmitter(known.number, best, known.count + is_new, event)
        else:
            emitter = LiveEmitter(next(self._numbers), profile, 1, event)
            if len(self.emitters) == MOST_EMITTERS:
                del self.emitters[min(self.emitters.values(), key=lambda one: one.count > 1).number]
        self.emitters[emitter.number] = emitter
        if event.id is not None:
            self._owners[event.id] = emitter.number
        if len(self._owners) > MOST_IDS:
            self._owners = {one.latest.id: number for number, one in self.emitters.items() if one.latest.id}
        return emitter

    def _like(self, profile: Profile) -> LiveEmitter | None:
        centre, width = profile.centre, profile.width + NEAR
        near = [one for one in self.emitters.values() if abs(one.profile.centre - centre) < one.profile.width + width]
        near.sort(key=lambda one: abs(one.profile.centre - centre))
        return next((one for one in near if is_one_emitter(one.profile, profile)), None)
