"""What every waveform offers: a device with fixed settings, which transmits on request."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np

from ..core.types import Array, Rng
from .draw import chance, decibels, log_uniform
from .dsp import phasor


@dataclass(frozen=True)
class View:
    """The stretch of time and spectrum that a receiver takes in."""

    rate: float
    seconds: float
    offset: float = 0.0  # the emitter's centre, from the receiver's


@dataclass(frozen=True)
class Signal:
    """At least the view's duration, at about unit power while the emitter is on."""

    samples: Array
    rate: float
    centre: float = 0.0  # where 0 Hz of `samples` lies, from the emitter's centre
    bursts: list[tuple[float, float]] = field(default_factory=list)  # seconds; none if continuous


@dataclass(frozen=True)
class Packet:
    """A burst of `count` samples. A long one is rendered only where a receiver sees it."""

    count: int
    render: Callable[[Array], Array]

    @classmethod
    def of(cls, samples: Array) -> "Packet":
        return cls(len(samples), samples.__getitem__)


class Emitter(ABC):
    """The constructor draws the device; `transmit` draws its traffic and data."""

    bandwidth: float
    rates: tuple[float, float]  # the receiver rates at which people meet it
    native_rates: tuple[float, ...] = ()  # those that they prefer
    telling_time = 0.0  # seconds that a capture must last to show what this is
    delay_spread = 1e-7
    masked = False  # whether the transmitter filters its output to `bandwidth`

    @abstractmethod
    def __init__(self, rng: Rng) -> None: ...

    @abstractmethod
    def transmit(self, rng: Rng, view: View) -> Signal: ...

    def working_rate(self, view: View) -> float:
        """A multiple of the receiver's rate that holds the signal with its skirts."""
        return view.rate * float(np.ceil(2 * self.bandwidth / view.rate))


class Waveform(NamedTuple):
    emitter: type[Emitter]
    weight: float  # its share of the default model's scenes
    learned_as: str | None  # the label that a network is taught for it, if that is neither its own nor its parent's


WAVEFORMS: dict[str, list[Waveform]] = {}  # by label; import it from `waveforms`, which fills it
E = TypeVar("E", bound=type[Emitter])


def waveform(label: str, weight: float, learned_as: str | None = None) -> Callable[[E], E]:
    """Makes a class one of the waveforms of a label in the catalogue."""

    def register(emitter: E) -> E:
        WAVEFORMS.setdefault(label, []).append(Waveform(emitter, weight, learned_as))
        return emitter

    return register


class PacketEmitter(Emitter):
    """A link that sends packets, with answers from a peer at another level."""

    shortest_gap: float
    peer_chance = 0.2
    frequency_error = 0.0  # between the two ends, in Hz

    @abstractmethod
    def packet(self, rng: Rng, rate: float) -> Packet: ...

    def transmit(self, rng: Rng, view: View) -> Signal:
        rate = self.working_rate(view)
        samples = np.zeros(int(view.seconds * rate) + 1, np.complex64)
        shortest = self.shortest_gap * rate
        longest = shortest * 3 if chance(rng, 0.25) else max(len(samples), shortest * 3)
        peer = decibels(rng, -25, 0) if chance(rng, self.peer_chance) else None
        bursts: list[tuple[float, float]] = []
        start = None
        while start is None or start < len(samples):
            packet = self.packet(rng, rate)
            if start is None:
                mid_packet = chance(rng, min(0.7, 0.1 + packet.count / len(samples) / 3))
                start = int(-packet.count * rng.uniform(0, 0.9) if mid_packet else len(samples) * rng.uniform(0, 0.7))
            first, last = max(start, 0), min(start + packet.count, len(samples))
            burst = packet.render(np.arange(first - start, last - start))
            if peer and len(bursts) % 2:
                burst = peer * burst * phasor(np.arange(len(burst)) * (self.frequency_error / rate))
            samples[first:last] = burst * np.complex64(np.exp(2j * np.pi * rng.random()))
            bursts.append((first / rate, last / rate))
            start += packet.count + int(log_uniform(rng, shortest, longest))
        return Signal(samples, rate, bursts=bursts)
