"""Synthetic bands for timing the scanner. Seed 0 was used for profiling, and the others are reported."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from gnuradio.wfm.synth.band import Band
from gnuradio.wfm.synth.showcase import tenth_occupied


class Scene(NamedTuple):
    samples: np.ndarray
    rate: float
    bursts: int


def _scene(band: Band) -> Scene:
    return Scene(band.received(), band.rate, len(band.boxes))


def channels(labels: tuple[str, ...], rate: float, spacing: float, seconds: float, seed: int) -> Scene:
    """80 transmitters side by side."""
    band = Band(np.random.default_rng(seed), rate, int(rate * seconds), crowded=True)
    for index in range(80):
        band.add(labels[index % len(labels)], band.rng.uniform(15, 35), (index - 39.5) * spacing)
    return _scene(band)


BANDS: dict[str, Callable[[int], Scene]] = {
    "packets": lambda seed: _scene(tenth_occupied(20e6, seed=seed)),
    "short packets": lambda seed: _scene(tenth_occupied(20e6, packet=1.5e-4, seed=seed)),
    "80 FM stations": lambda seed: channels(("broadcast-fm",), 20e6, 240e3, 0.42, seed),
    "80 narrow channels": lambda seed: channels(("nfm", "p25", "nfm", "dmr", "nxdn"), 2.4e6, 25e3, 2.2, seed),
}
