"""The different signals in a recording, and which of them a lesson is about."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..core.events import Event, band_text
from ..core.fingerprint import Fingerprint
from ..core.lessons import PERIOD, Comparison
from ..core.types import WfmError
from .describing import described

MOST_CANDIDATES, MOST_IDS, LISTED = 200, 1000, 12
MOST_VIEWS = 4  # fingerprints of one recording
LEAST_SNR, CLEAR_SNR = 4, 12  # dB, of a signal that has no timing: to be learned, and to rival one that has
LIKE_POWER = 4  # dB
# Another signal may be the one that is meant if it has this share of the main one's time, and is within so many dB.
RIVAL_WITH_TIMING, RIVAL_WITHOUT = (0.02, 30), (0.2, 15)


@dataclass(eq=False)
class Candidate:
    """The events of one recording whose fingerprints match."""

    best: Event  # the one with the most energy
    fingerprints: list[Fingerprint]  # the best one's first
    ids: set[int | None] = field(default_factory=set)
    samples: int = 0
    energy: float = 0
    pulses: int = 0  # in the best event's transmission

    @property
    def has_timing(self) -> bool:
        return self.fingerprints[0].basis != "shape"

    def add(self, event: Event, fingerprint: Fingerprint, is_new: bool) -> None:
        """`is_new` unless the fingerprint came with an earlier event too."""
        if is_new and _energy(event) > _energy(self.best):
            self.pulses *= event.id == self.best.id
            self.best, self.fingerprints = event, [fingerprint, *self.fingerprints]
        elif is_new and fingerprint not in self.fingerprints:
            self.fingerprints.append(fingerprint)
        del self.fingerprints[1 if fingerprint.basis in ("pulses", "tones") else MOST_VIEWS :]
        self.ids |= {event.id} if len(self.ids) < MOST_IDS else set()
        self.samples, self.energy = self.samples + event.sample_count, self.energy + _energy(event)
        self.pulses += event.pulse_count * (is_new and event.id == self.best.id)

    def is_part_of(self, main: "Candidate") -> bool:
        """Whether it lies at the main one's frequency, and its timing, if it has any, fits in with the main one's.

        Then it is another message of that device, a side lobe, or one tone of an FSK.
        """
        (low, high), (bottom, top) = self.best.band or (0, 0), main.best.band or (0, 0)
        if max(low, bottom) - min(high, top) > max(high - low, top - bottom):
            return False
        own, other = _periods(self.fingerprints[0]), _periods(main.fingerprints[0])
        if not own:
            return self.fingerprints[0].basis == "shape" and main.has_timing
        return any(abs(math.log(one / another)) < PERIOD / 2 for one in own[:2] for another in other)

    def is_rival_of(self, main: "Candidate") -> bool:
        share, decibels = RIVAL_WITH_TIMING if self.has_timing else RIVAL_WITHOUT
        is_minor = not self.has_timing or self.best.power_db < main.best.power_db - RIVAL_WITHOUT[1]
        if is_minor and main.has_timing and (self.best.snr_db or 0) < CLEAR_SNR:
            return False  # such as the noise and the spurs that a receiver's AGC raises between bursts
        is_near = self.samples > share * main.samples and self.best.power_db > main.best.power_db - decibels
        return is_near and not self.ids & main.ids and not self.is_part_of(main)


def _periods(fingerprint: Fingerprint) -> list[float]:
    """The seconds from one rising edge to the next, the commonest first."""
    rate = fingerprint.measurements.symbol_rate if fingerprint.basis == "tones" else None
    return [symbols / rate for symbols in (2, 3, 4)] if rate else [period for _, period, _ in fingerprint.pulses[:4]]


def _energy(event: Event) -> float:
    return float(event.sample_count * 10 ** (event.power_db / 10))


def candidates(events: Iterable[Event]) -> list[Candidate]:
    """A recording's different signals, the strongest first. Memory does not grow with the events."""
    found: list[Candidate] = []
    last = None
    for event in events:
        fingerprint = event.fingerprint
        if not fingerprint or (fingerprint.basis == "shape" and (event.snr_db or math.inf) < LEAST_SNR):
            continue
        known = [one.fingerprints[0] for one in found]
        distances = Comparison(known).distances(fingerprint) if found else np.zeros(0)
        # A standard's bursts may differ in length, and the pieces of a signal with no timing in anything.
        same = (
            one
            for one, first, distance in zip(found, known, distances, strict=True)
            if distance < 1
            or (first.basis == fingerprint.basis == "length" and first.was == fingerprint.was)
            or (first.basis == fingerprint.basis == "shape" and event.id in one.ids)
        )
        if not (own := next(same, None)):
            found = sorted(found, key=lambda one: -one.energy)[: MOST_CANDIDATES - 1]
            found.append(own := Candidate(event, [fingerprint]))
        own.add(event, fingerprint, fingerprint is not last)
        last = fingerprint
    return sorted(found, key=lambda one: -one.energy)


def meant(found: list[Candidate], id: int | None = None) -> Candidate | None:
    """The candidate to teach: that of the given transmission, or else the only one that stands out."""
    if id is not None:
        found = [one for one in found if id in one.ids]
        if not found:
            raise WfmError(f"it has no signal with the id {id} that can be learned; `wfm scan --json` gives the ids")
    if not found:
        return None
    # A transmission is told by the pieces that show its standard, or else its timing, and not by a bare preamble.
    pieces = (one for one in found if one.ids & found[0].ids or (not found[0].has_timing and found[0].is_part_of(one)))
    main = max(pieces, key=lambda one: (one.fingerprints[0].basis == "length", one.has_timing))
    if rivals := [one for one in found if one.is_rival_of(main)]:
        lines = (
            f"id {one.best.id}: {band_text(one.best)}, {one.best.power_db:.0f} dB, {described(one.fingerprints[0])}"
            for one in [main, *rivals][:LISTED]
        )
        raise WfmError("\n  ".join(["it holds several signals: choose one with --id or --freq-range", *lines]))
    if main.fingerprints[0].basis == "pulses":  # other messages hold other shares of each kind of pulse
        others = (one for one in found if one is not main and one.fingerprints[0].pulses and one.is_part_of(main))
        like = [one for one in others if abs(one.best.power_db - main.best.power_db) < LIKE_POWER]
        main.fingerprints += [one.fingerprints[0] for one in like[: MOST_VIEWS - 1]]
    return main
