"""Synthetic clips under the paper's conditions: stand-ins for its datasets, and the `paper` model's data."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...core.resampling import FURTHEST, nearest_rate
from ...core.types import NOISE, UNKNOWN, Rng, WfmError
from ...scanning.classifier import MOST_SAMPLES
from ...synth.campaigns import CAMPAIGNS, CAPTURES, record, record_well
from ...synth.classes import pools
from ...synth.draw import chance, log_uniform, pick, weighted
from ...synth.emitter import Emitter, View
from ...synth.scene import WINDOW, Scene, capture, draw_offset, draw_rate
from .clips import IGNORED, Clip, Source
from .extracted import extracted
from .synthetic import FAINT, Seeded, window_power

RECORDED, KEPT = 48, 32  # windows of a recording, and the most that become examples
ON = 0.1  # a window holds the signal if it has this share of the strongest one's power
RATES = tuple(sorted({one.rate for one in CAPTURES}))
OTHER_RATE, EXTRACTED, GOOD_RECEIVER, RATE_UNKNOWN = 0.35, 0.3, 0.5, 0.04  # shares of the clips
CELL_SEARCH_RATE = 1.92e6  # at which an RTL-SDR sees the middle of an LTE cell
CLEAR = 2  # a window's signal power over the noise's, from which this encoder can be asked to see it


@dataclass
class Campaign(Source):
    """Each part is one recording, and each of its windows that holds the signal is a clip."""

    task: str
    scenes: int  # the most clips
    seed: int

    def __post_init__(self) -> None:
        self.labels = tuple(dict.fromkeys(one.label for one in CAMPAIGNS[self.task]))

    def __len__(self) -> int:
        return max(self.scenes // KEPT, 2 * len(self.labels))

    def identity(self) -> str:
        return repr(self)

    def clips(self, index: int, window: int) -> list[Clip]:
        rng, label = np.random.default_rng([self.seed, index]), index % len(self.labels)
        kind = pick(rng, [one for one in CAMPAIGNS[self.task] if one.label == self.labels[label]])
        scene = record(rng, kind, RECORDED)
        power = window_power(scene.sources[0].samples, WINDOW)
        chosen = rng.permutation(np.flatnonzero(power > ON * power.max()))[:KEPT]
        return [
            Clip(row, scene.rate, label, index, scene.sources[0].snr)
            for row in scene.samples.reshape(-1, WINDOW)[chosen]
        ]


@dataclass
class PaperScenes(Seeded):
    """The paper's technologies at its rates and tuning, from any device and through any receiver.

    Some are captured at a rate near the paper's, or cut out by the scanner, as users' will be.
    """

    shares: Mapping[str, float]
    scenes: int
    seed: int
    windows: int

    def __post_init__(self) -> None:
        self._rates = {label: [one.rate for one in CAPTURES if one.label == label] for label in self.shares}
        self._rates |= {NOISE: list(RATES), UNKNOWN: list(RATES)}
        if strange := [label for label, rates in self._rates.items() if not rates]:
            known = ", ".join(sorted({one.label for one in CAPTURES}))
            raise WfmError(f"the paper has no {strange[0]!r} to train on; it has {known}")
        self.labels = tuple(dict.fromkeys([*self.shares, NOISE]))
        self._pools = pools(self.labels)

    def clips(self, index: int, window: int) -> list[Clip]:
        rng = np.random.default_rng([self.seed, index])
        label = weighted(rng, self.shares)
        while True:
            emitter = weighted(rng, self._pools[label])(rng)
            rates = [self._rate(rng, label, emitter) for _ in range(2)]
            if all(self._suits(label, emitter, rate) for rate in rates):
                return [self._view(rng, label, emitter, rate, index) for rate in rates]

    def _rate(self, rng: Rng, label: str, emitter: Emitter) -> float:
        for _ in range(8 * chance(rng, OTHER_RATE)):
            if self._suits(label, emitter, rate := draw_rate(rng, emitter)):
                return rate
        return pick(rng, self._rates[label])

    def _suits(self, label: str, emitter: Emitter, rate: float) -> bool:
        """A slice that is much narrower than its signal is only noise to this encoder."""
        if not max(emitter.rates[0], RATES[0] / FURTHEST) <= rate <= emitter.rates[1]:
            return False
        is_own = RATES[nearest_rate(RATES, rate)] in self._rates[label]
        return (is_own and rate > 0.45 * emitter.bandwidth) or (label, rate) == ("lte", CELL_SEARCH_RATE)

    def _scene(self, rng: Rng, label: str, emitter: Emitter, rate: float) -> Scene:
        """A wide signal is tuned to, and a narrow one lies anywhere in the band that resampling keeps."""
        own = RATES[nearest_rate(RATES, rate)]
        offset = draw_offset(rng, emitter, min(rate, own))
        if label not in (NOISE, UNKNOWN) and emitter.bandwidth > own / 5:
            offset = min(log_uniform(rng, 100, 5e4), 0.02 * rate) * pick(rng, [-1, 1])
        windows = int(np.ceil(self.windows * rate / own))
        snr = rng.uniform(8, 40) + max(10 * np.log10(min(rate, own) / emitter.bandwidth) - 6, 0) * (label != NOISE)
        if chance(rng, GOOD_RECEIVER):
            return record_well(rng, label, emitter, View(rate, windows * WINDOW / rate, offset), snr)
        return capture(rng, label, emitter, rate=rate, windows=windows, offset=offset, snr=snr)

    def _view(self, rng: Rng, label: str, emitter: Emitter, rate: float, group: int) -> Clip:
        scene = self._scene(rng, label, emitter, rate)
        clip = Clip(scene.samples, rate, self.labels.index(label), group, scene.sources[0].snr)
        found = extracted(rng, scene, emitter, True, RATES[0]) if chance(rng, EXTRACTED) else None
        if found and found[1] in self.labels:
            burst, truth = found
            samples, new_rate = burst.samples[:MOST_SAMPLES], rate * burst.baseband.ratio
            return replace(clip, samples=samples, rate=new_rate, label=self.labels.index(truth))
        power, noise = window_power(scene.sources[0].samples, WINDOW), self.labels.index(NOISE)
        labels = np.select([power > CLEAR, power > FAINT], [clip.label, IGNORED], noise)
        is_known = rate not in RATES or not chance(rng, RATE_UNKNOWN)
        return replace(clip, rate=rate if is_known else None, truth=None if label == NOISE else labels)
