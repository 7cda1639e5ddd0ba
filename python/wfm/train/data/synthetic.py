"""Clips from the synthesiser: each device twice, with other data, channel and receiver."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...core.types import NOISE, Array, Rng, WfmError
from ...core.windows import as_windows
from ...scanning.classifier import MOST_SAMPLES
from ...synth import uwb
from ...synth.classes import pools
from ...synth.draw import chance, log_uniform, weighted
from ...synth.emitter import Emitter
from ...synth.modulations import MODULATIONS, modulated
from ...synth.scene import Scene, capture, draw_rate
from ...synth.waveforms import WAVEFORMS
from ...synth.waveforms.other import SwitchedCarrier
from .clips import IGNORED, Clip, Source
from .extracted import EXTRACTED_SHARE, extracted

PRESENT, FAINT = 0.1, 0.01  # a window's signal power over the noise's


class Seeded(Source):
    """Each part is two clips, and the dataclass's fields decide them all."""

    scenes: int
    paired = True

    def __len__(self) -> int:
        return self.scenes // 2

    def identity(self) -> str:
        return repr(self)


@dataclass
class Synthetic(Seeded):
    shares: Mapping[str, float]
    scenes: int
    seed: int
    windows: int | None = None  # of 4096 samples; drawn to suit the signal unless given

    def __post_init__(self) -> None:
        for label in self.shares:
            if label not in WAVEFORMS:
                raise WfmError(f"the synthesiser has no {label!r} to train on; it has {', '.join(sorted(WAVEFORMS))}")
        self._pools = pools(self.shares)
        self.labels = tuple(dict.fromkeys([*self.shares, NOISE]))

    def clips(self, index: int, window: int) -> list[Clip]:
        rng = np.random.default_rng([self.seed, index])
        label = weighted(rng, self.shares)
        emitter = weighted(rng, self._pools[label])(rng)
        # Without a rate, two views show one device only if their samples a symbol agree.
        rate_known = not chance(rng, 0.25 if label in ("ook", "fsk") else 0.08)
        rate_known |= isinstance(emitter, SwitchedCarrier)  # only its timing tells it from slow OOK
        rate = draw_rate(rng, emitter) if not rate_known or chance(rng, 0.3) else None
        return [self._view(rng, label, emitter, rate, index, window, rate_known) for _ in range(2)]

    def _view(
        self, rng: Rng, label: str, emitter: Emitter, rate: float | None, group: int, window: int, rate_known: bool
    ) -> Clip:
        """As the recognizer meets it, or as the scanner extracts it."""
        if not chance(rng, EXTRACTED_SHARE):
            scene = capture(rng, label, emitter, rate=rate, windows=self.windows, distractions=self.shares)
            return self._clip(rng, scene, group, window, rate_known)
        if rate is None:  # the extraction hardly depends on it, and a lower rate holds more of the signal
            rate = min(draw_rate(rng, emitter) for _ in range(3 if emitter.bandwidth < 1e6 else 1))
        scene = capture(rng, label, emitter, rate=rate, windows=self.windows)
        burst, truth = extracted(rng, scene, emitter, rate_known) or (None, "")
        if burst is None or truth not in self.labels:
            return self._clip(rng, scene, group, window, rate_known)
        rate = scene.rate * burst.baseband.ratio if rate_known else None
        return Clip(burst.samples[:MOST_SAMPLES], rate, self.labels.index(truth), group, scene.sources[0].snr)

    def _clip(self, rng: Rng, scene: Scene, group: int, window: int, rate_known: bool) -> Clip:
        """Some clips are cut short, as files and PDUs are."""
        subject = scene.sources[0]
        start, stop = 0, len(scene.samples)
        if chance(rng, 0.12):
            on = np.flatnonzero(np.abs(subject.samples[::64]) ** 2 > PRESENT)
            start = max(64 * int(on[0]) - int(log_uniform(rng, 1, 1000)), 0) if len(on) else 0
            stop = min(start + int(log_uniform(rng, 300, 30000)), stop)
        elif chance(rng, 0.25):
            stop -= int(rng.integers(4096 - 64))
        powers = np.array([window_power(source.samples[start:stop], window) for source in scene.sources])
        labels = np.array([self.labels.index(source.label) for source in scene.sources])
        truth = np.where(powers.max(axis=0) > PRESENT, labels[powers.argmax(axis=0)], IGNORED)
        truth[(powers.max(axis=0) < FAINT) | (subject.label == NOISE)] = self.labels.index(NOISE)
        rate = scene.rate if rate_known else None
        return Clip(scene.samples[start:stop], rate, labels[0], group, subject.snr, truth, alone=chance(rng, 0.08))


def window_power(samples: Array, window: int) -> Array:
    rows, valid = as_windows(samples, window)
    energy = np.einsum("ij,ij->i", rows.view(np.float32), rows.view(np.float32))
    energy[-1] *= window / valid
    return energy / window


@dataclass
class Modulations(Seeded):
    """Frames of `windows` x 128 samples: two at a time of one modulation."""

    scenes: int
    seed: int
    windows: int | None = None
    labels = MODULATIONS

    def clips(self, index: int, window: int) -> list[Clip]:
        rng = np.random.default_rng([self.seed, index])
        label, snrs = int(rng.integers(len(self.labels))), 2.0 * rng.integers(-3, 16, 2)
        count = 128 * (self.windows or 1)
        return [Clip(modulated(rng, self.labels[label], count, snr), None, label, index, snr) for snr in snrs]


@dataclass
class SimulatedLinks(Seeded):
    """Two responses of each simulated UWB link."""

    scenes: int
    seed: int
    labels = ("los", "nlos")

    def clips(self, index: int, window: int) -> list[Clip]:
        rng = np.random.default_rng([self.seed, index])
        link = uwb.draw_link(rng, line_of_sight=index % 2 == 0)
        return [Clip(uwb.measure(rng, *link), None, index % 2, index) for _ in range(2)]
