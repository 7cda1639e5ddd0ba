"""Synthetic `noise` and `unknown` to train beside a task's own data (outlier exposure).

A network that has met only its own classes gives one of their names to anything.
"""

from dataclasses import dataclass

import numpy as np

from ...core.catalogue import broader
from ...core.types import NOISE, UNKNOWN, Array, Rng, WfmError
from ...core.windows import as_windows
from ...synth.draw import chance, decibels, gaussian, pick, weighted
from ...synth.emitter import Emitter
from ...synth.modulations import other_modulation
from ...synth.receiver import receive
from ...synth.scene import capture, draw_emitter
from ...synth.waveforms import WAVEFORMS
from .clips import IGNORED, Clip, Source

VARIED = {"ook": 2, "fsk": 2}  # more weight for the families that hold the most kinds of device
PRESENT, FAINT = 0.1, 0.01  # a window's signal power over the noise's


def _noise(rng: Rng, count: int, rate: float | None, strongest_spur: float) -> Array:
    if chance(rng, 0.25):
        return gaussian(rng, count)
    return receive(rng, np.zeros(max(count, 2048), np.complex64), rate or 1e6, strongest_spur)[:count]


@dataclass
class Background(Source):
    """Each part is two clips. They take the data's rates and lengths, so that neither gives them away."""

    count: int  # of clips
    shapes: tuple[tuple[float | None, int], ...]  # rates and lengths
    known: tuple[str, ...]  # the task's labels, which are no strangers

    labels = (NOISE, UNKNOWN)
    paired = True
    noise_share = 0.25

    def __len__(self) -> int:
        return self.count // 2

    def identity(self) -> str:
        return repr(self)

    def clips(self, index: int, window: int) -> list[Clip]:
        rng = np.random.default_rng([index, *b"background"])
        rate, length = pick(rng, self.shapes)
        if chance(rng, self.noise_share):
            return [Clip(self.noise(rng, rate, length), rate, 0, index) for _ in range(2)]
        return self.strangers(rng, rate, length, window, index)

    def noise(self, rng: Rng, rate: float | None, length: int) -> Array:
        return _noise(rng, length, rate, 28)

    def strangers(self, rng: Rng, rate: float | None, length: int, window: int, group: int) -> list[Clip]:
        """One device of another technology, twice. Some are at a rate of their own, as a scanner gives them."""
        family, emitter, on_air = self._device(rng, rate if chance(rng, 0.8) else None)
        clips = []
        for _ in range(2):
            scene = capture(rng, family, emitter, rate=on_air, windows=-(-length // 4096))
            power = np.mean(np.abs(as_windows(scene.sources[0].samples[:length], window)[0]) ** 2, axis=1)
            truth = np.select([power > PRESENT, power > FAINT], [1, IGNORED], 0)
            clips.append(Clip(scene.samples[:length], rate and scene.rate, 1, group, truth=truth))
        return clips

    def _device(self, rng: Rng, rate: float | None) -> tuple[str, Emitter, float | None]:
        known = {name for label in self.known for name in (label.lower(), label.lower().replace("-", ""))}
        strangers = [name for name in WAVEFORMS if name == UNKNOWN or not broader(name) & {NOISE, *known}]
        families = {name: VARIED.get(name, 1) * sum(one.weight for one in WAVEFORMS[name]) for name in strangers}
        while families:
            family = weighted(rng, families)
            try:
                return family, draw_emitter(rng, family, rate), rate
            except WfmError:  # none of the family fits this rate
                del families[family]
        return self._device(rng, None)


class ModulationBackground(Background):
    """For a model of modulations, to which PSK or FSK of any technology is no stranger."""

    noise_share = 0.55

    def noise(self, rng: Rng, rate: float | None, length: int) -> Array:
        """A strong spur would be a carrier, as AM has. One at 0 Hz is a DC offset, which most receivers have."""
        samples = _noise(rng, length, rate, -10)
        offset = np.exp(2j * np.pi * rng.random()) * samples.std() * decibels(rng, -10, 20) * chance(rng, 0.5)
        return (samples + offset).astype(np.complex64)

    def strangers(self, rng: Rng, rate: float | None, length: int, window: int, group: int) -> list[Clip]:
        return [Clip(other_modulation(rng, length, rng.uniform(4, 30)), rate, 1, group) for _ in range(2)]
