"""From the pieces of one event to the event, and to its samples."""

import math
from dataclasses import dataclass

import numpy as np

from ..core.events import Event
from ..core.labels import Identity
from ..core.windows import Segment
from ..detection.bursts import Burst
from ..detection.extraction import Baseband
from .transmission import Piece


def band_of(pieces: list[Piece]) -> tuple[float, float]:
    """The band that the pieces occupy together. A brief or faint piece does not widen it."""
    energies = [piece.burst.power * piece.burst.length for piece in pieces]
    bands = [piece.burst.band for piece, energy in zip(pieces, energies, strict=True) if 8 * energy >= max(energies)]
    return min(band[0] for band in bands), max(band[1] for band in bands)


def joined_baseband(bursts: list[Burst], centre: float, most: float = math.inf) -> Baseband:
    """From the first burst's start to the last one's stop, or for `most` samples. A pause between them is silent."""
    ratio, start = max(burst.baseband.ratio for burst in bursts), min(burst.start for burst in bursts)
    count = min(round((max(burst.stop for burst in bursts) - start) * ratio), most)
    samples = np.zeros(max(int(count), 1), np.complex64)
    for burst in sorted(bursts, key=lambda burst: burst.length):
        if (first := round((burst.start - start) * ratio)) < len(samples):
            part = burst.baseband.retuned(ratio, centre).cut(burst.start, burst.stop).samples
            samples[first : first + len(part)] = part[: len(samples) - first]
    return Baseband(samples, start, ratio, centre)


@dataclass(frozen=True, slots=True)
class Report:
    id: int
    identity: Identity
    confidence: float
    band: tuple[float, float]
    pieces: list[Piece]
    ongoing: bool

    @property
    def start(self) -> int:
        return min(piece.burst.start for piece in self.pieces)

    @property
    def stop(self) -> int:
        return max(piece.burst.stop for piece in self.pieces)

    def event(self, segment: Segment) -> Event:
        bursts = [piece.burst for piece in self.pieces]
        start, count, time = self.start, self.stop - self.start, sum(burst.length for burst in bursts)
        energy = sum(burst.power * burst.length for burst in bursts)
        low, high = map(float, self.band)
        main = max(self.pieces, key=lambda piece: piece.burst.length)
        noise = main.burst.noise and main.burst.noise * (high - low) / (main.burst.band[1] - main.burst.band[0])
        return Event(
            segment.first_sample + start,
            count,
            self.identity.label,
            round(self.confidence, 4),
            round(10 * math.log10(energy / max(count, time)), 2),
            segment.rate,
            segment.frequency,
            segment.time_at(segment.first_sample + start),
            snr_db=noise and round(10 * math.log10(energy / time / noise), 1),
            band=(low, high),
            id=self.id,
            ongoing=self.ongoing or None,
            signature=main.signature,
            embedding=main.embedding,
            family=self.identity.family,
            fingerprint=self.identity.fingerprint,
            pulse_count=self.identity.pulse_count,
            **self.identity.measurements.measured(),
        )

    def baseband(self, event: Event) -> Baseband:
        """The event's samples, centred on its band."""
        joined = joined_baseband([piece.burst for piece in self.pieces], sum(self.band) / 2)
        return joined._replace(start=event.sample_start)
