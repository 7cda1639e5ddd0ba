"""A busy band: several emitters at once, with the true box of every burst."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..core.catalogue import family_of
from ..core.events import Event
from ..core.types import Array, Rng, WfmError
from .channel import propagate, respond, to_samples, to_spectrum
from .draw import gaussian
from .dsp import occupied_band, phasor
from .emitter import Emitter, PacketEmitter, View
from .scene import draw_emitter

# In-band SNR is counted over at least this share of the rate, a few bins of the scanner.
NARROWEST = 1 / 512
CELL_PAUSE = 5e-3  # seconds of silence that split an idle cell's signal


def spans_of(on: Array, pause: float) -> list[tuple[int, int]]:
    """The stretches where `on` is true, across pauses of up to `pause` samples."""
    index = np.flatnonzero(on)
    breaks = np.flatnonzero(np.diff(index) > pause)
    return (
        list(zip(index[np.r_[0, breaks + 1]].tolist(), (index[np.r_[breaks, -1]] + 1).tolist(), strict=True))
        if len(index)
        else []
    )


@dataclass(frozen=True)
class Box:
    label: str
    start: int
    stop: int
    low: float  # cycles a sample
    high: float

    @classmethod
    def of(cls, event: Event) -> "Box":
        return cls(event.label, event.sample_start, event.sample_stop, *(event.band or (-0.5, 0.5)))

    @property
    def area(self) -> float:
        return (self.stop - self.start) * (self.high - self.low)

    def shared(self, other: "Box") -> float:
        time = min(self.stop, other.stop) - max(self.start, other.start)
        return max(time, 0) * max(min(self.high, other.high) - max(self.low, other.low), 0)

    def finds(self, truth: "Box") -> bool:
        """It has half of their joint time in common with it, holds its centre, and is within 3 times its width."""
        shared = min(self.stop, truth.stop) - max(self.start, truth.start)
        widths = sorted(max(box.high - box.low, NARROWEST) for box in (self, truth))
        return (
            2 * shared >= max(self.stop, truth.stop) - min(self.start, truth.start)
            and abs(self.low + self.high - truth.low - truth.high) <= widths[1]
            and widths[1] <= 3 * widths[0]
        )


@dataclass
class Band:
    """Emitters over noise of unit power. Unless `crowded`, a burst that would touch another is left out."""

    rng: Rng
    rate: float
    count: int
    crowded: bool = False
    boxes: list[Box] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._antenna = np.zeros(self.count, np.complex64)

    def place(self, label: str, burst: Array, start: int, snr: float, narrowest: float = NARROWEST) -> bool:
        """Add a clean burst that is already at its frequency, and say whether there was room.

        `snr` is counted over the band that it occupies, or over the `narrowest`.
        """
        burst = burst[: self.count - start]
        if not (power := float(np.mean(np.abs(burst) ** 2))):
            return False
        low, high = occupied_band(burst)
        guard, pause = 0.15 * (high - low) + 6 * NARROWEST, int(3e-4 * self.rate) + 8192
        around = Box(label, start - pause, start + len(burst) + pause, low - guard, high + guard)
        if not self.crowded and any(around.shared(box) for box in self.boxes):
            return False
        gain = np.sqrt(10 ** (snr / 10) * max(high - low, narrowest, NARROWEST) / power)
        self._antenna[start : start + len(burst)] += burst * np.float32(gain)
        self.boxes.append(Box(label, start, start + len(burst), low, high))
        return True

    def add(
        self, label: str, snr: float, offset: float | None = None, emitter: Emitter | None = None, gap: float = 0.015
    ) -> int:
        """Add an emitter whose bursts are `gap` seconds or more apart, and return how many fitted."""
        emitter = emitter or self.fitting(label)
        if isinstance(emitter, PacketEmitter):
            emitter.peer_chance, emitter.shortest_gap = 0, gap
        room = max(0.92 * self.rate - emitter.bandwidth, 0) / 2
        view = View(self.rate, self.count / self.rate, self.rng.uniform(-room, room) if offset is None else offset)
        signal = emitter.transmit(self.rng, view)
        samples = propagate(self.rng, emitter, signal, view, self.count)
        spans = [(int(start * self.rate), min(int(stop * self.rate), self.count)) for start, stop in signal.bursts]
        spans = spans or spans_of(np.abs(samples) > 0.1, CELL_PAUSE * self.rate)
        # Most of an analogue signal's power may lie in its carrier, so its channel is its own band.
        channel = emitter.bandwidth / self.rate if family_of(label) in ("am", "fm") else 0
        shortest = min(emitter.telling_time * self.rate, self.count / 2)  # the scene's ends cut some to a stub
        return sum(
            self.place(label, samples[start:stop], start, snr, channel)
            for start, stop in spans
            if stop - start >= max(shortest, 256)
        )

    def fitting(self, label: str) -> Emitter:
        """A device of that label that fits in the band, and shows itself within the scene."""
        for _ in range(1000):
            emitter = draw_emitter(self.rng, label)
            if emitter.bandwidth < 0.92 * self.rate and emitter.telling_time < self.count / self.rate / 2:
                return emitter
        raise WfmError(f"no {label} fits in {self.rate:g} S/s: raise the sample rate")

    def received(self, passband: Array | None = None) -> Array:
        """With noise, a DC spike, a spur and an I/Q image, at a receiver's usual level.

        `passband` is a response on the channel's GRID, which shapes the signals and the noise alike.
        """
        samples = self._antenna + gaussian(self.rng, self.count)
        if passband is not None:
            respond(spectrum := to_spectrum(samples), passband)
            samples = to_samples(spectrum)
        samples += gaussian(self.rng, 1) * np.float32(2)
        samples += phasor(np.arange(self.count) * self.rng.uniform(-0.45, 0.45)) * np.float32(0.15)
        return (samples + samples.conj() * np.float32(0.015)) * np.float32(2e-3)


def matches(truth: Sequence[Box], found: Sequence[Box]) -> list[tuple[int, int]]:
    """Pairs of indices of a true box and one that finds it, whatever their labels. Each box is in one at most."""
    pairs: dict[int, int] = {}
    for index, box in enumerate(truth):
        fitting = (n for n, other in enumerate(found) if other.finds(box) and n not in pairs)
        if (partner := next(fitting, None)) is not None:
            pairs[partner] = index
    return [(index, partner) for partner, index in pairs.items()]
