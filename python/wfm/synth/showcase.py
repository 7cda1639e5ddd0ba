"""Ready-made scenes for trying the blocks without a radio."""

import numpy as np

from ..core.types import Array, WfmError
from .band import Band
from .emitter import Emitter, PacketEmitter, View
from .modulations import MODULATIONS, modulated

SECONDS = 0.5
WIDE, NARROW = ("zigbee", "ble", "ble", "lora", "fsk", "wifi"), ("lora", "fsk", "ook", "wisun", "halow")
SCENES = ("band", "bursts", "modulations", "wifi", "ble", "zigbee", "lora", "wisun", "halow", "ook", "fsk", "lte")


def _bursty(band: Band, label: str) -> Emitter:
    """A device whose bursts leave room for others."""
    for _ in range(200):
        emitter = band.fitting(label)
        if not isinstance(emitter, PacketEmitter):
            break
        rate = emitter.working_rate(View(band.rate, 1))
        if emitter.packet(band.rng, rate).count / rate < band.count / band.rate / 3:
            break
    return emitter


def busy_band(rate: float, seconds: float, seed: int = 0) -> Band:
    """Several emitters side by side: those of 2.4 GHz from 20 MS/s on, else those of 868 MHz."""
    band = Band(np.random.default_rng(seed), rate, int(rate * seconds))
    labels = WIDE if rate >= 20e6 else NARROW
    offsets = np.linspace(-0.36, 0.36, len(labels) - (labels is WIDE)) * rate
    for label, offset in zip(labels, [*offsets, 0], strict=False):
        emitter = _bursty(band, label)
        room = max(0.92 * rate - emitter.bandwidth, 0) / 2
        gap = {"wifi": 0.002, "ble": 0.003, "zigbee": 0.004}.get(label, 0.015) * max(1, seconds / 0.2)
        band.add(label, band.rng.uniform(18, 28), float(np.clip(offset, -room, room)), emitter, gap)
    return band


def bursts(labels: tuple[str, ...], rate: float, seconds: float, seed: int = 0) -> Array:
    """One technology at a time, each for its share of the time."""
    parts = []
    for index, label in enumerate(labels):
        band = Band(np.random.default_rng([seed, index]), rate, int(rate * seconds / len(labels)))
        for _ in range(20):
            if band.add(label, 32, 0.03 * rate, _bursty(band, label)):
                break
        parts.append(band.received())
    return np.concatenate(parts)


def showcase(scene: str, rate: float, seed: int = 0) -> Array:
    """Up to half a second, and 2^23 samples, to be played in a loop."""
    seconds = min(SECONDS, (1 << 23) / rate)
    if scene not in SCENES:
        raise WfmError(f"the scene is one of {', '.join(SCENES)}, not {scene!r}")
    if scene == "band":
        return busy_band(rate, seconds, seed).received()
    if scene == "modulations":
        rng = np.random.default_rng(seed)
        return np.concatenate(
            [modulated(rng, label, int(rate * seconds / 4), 20, 8) for label in MODULATIONS]
        ) * np.float32(0.02)
    mixed = ("wifi", "ble", "zigbee") if rate >= 20e6 else ("lora", "fsk", "ook")
    return bursts(mixed if scene == "bursts" else (scene,), rate, seconds, seed)
