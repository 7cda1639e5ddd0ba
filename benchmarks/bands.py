"""Synthetic bands for timing the scanner. The seeds below FIRST_SEED were used for profiling."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import on_all_cores
from gnuradio.wfm.synth.band import Band
from gnuradio.wfm.synth.channel import propagate, to_samples, to_spectrum
from gnuradio.wfm.synth.draw import gaussian
from gnuradio.wfm.synth.emitter import View
from gnuradio.wfm.synth.scene import draw_emitter
from gnuradio.wfm.synth.showcase import tenth_occupied

FIRST_SEED = 11


class Scene(NamedTuple):
    samples: np.ndarray
    rate: float
    bursts: int


def _scene(band: Band) -> Scene:
    return Scene(band.received(), band.rate, len(band.boxes))


def channels(labels: tuple[str, ...], rate: float, spacing: float, seconds: float, seed: int) -> Scene:
    """80 transmitters side by side, at 15 to 35 dB. Each is made at twice the spacing, and placed by an FFT."""
    rng, size = np.random.default_rng(seed), int(spacing * seconds)
    spectrum = np.zeros(round(size * rate / spacing), np.complex64)
    for index in range(80):
        view, own = View(2 * spacing, seconds), np.zeros(0)
        while not own.any():
            emitter = draw_emitter(rng, labels[index % len(labels)])
            own = propagate(rng, emitter, emitter.transmit(rng, view), view, 2 * size)
        level = (10 ** rng.uniform(1.5, 3.5) * emitter.bandwidth / rate) ** 0.5 / np.abs(own).max()
        first = len(spectrum) // 2 + (index - 41) * size + size // 2
        spectrum[first : first + 2 * size] += to_spectrum(own) * level
    return Scene((to_samples(spectrum) + gaussian(rng, len(spectrum))) * np.float32(2e-3), rate, 80)


BANDS: dict[str, Callable[[int], Scene]] = {
    "packets": lambda seed: _scene(tenth_occupied(20e6, seed=seed)),
    "short packets": lambda seed: _scene(tenth_occupied(20e6, packet=1.5e-4, seed=seed)),
    "80 FM stations": lambda seed: channels(("broadcast-fm",), 20e6, 200e3, 0.4, seed),
    "80 narrow channels": lambda seed: channels(("nfm", "p25", "nfm", "dmr", "nxdn"), 2.4e6, 25e3, 2.4, seed),
}


def _made(name: str, seed: int) -> Scene:
    file = Path(tempfile.gettempdir(), f"wfm-band-{name}-{seed}.npz")
    if not file.exists():
        np.savez(file, **BANDS[name](seed)._asdict())
    with np.load(file) as saved:
        return Scene(saved["samples"], float(saved["rate"]), int(saved["bursts"]))


def scenes(name: str, count: int) -> list[Scene]:
    """From FIRST_SEED on. Some take a minute to make, so they are kept in the temporary folder."""
    return on_all_cores(partial(_made, name), range(FIRST_SEED, FIRST_SEED + count), 1)
