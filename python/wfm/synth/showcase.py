"""Ready-made scenes for trying the blocks without a radio."""

from itertools import count

import numpy as np

from ..core.types import Array, Rng, WfmError
from .band import Band
from .emitter import Emitter, PacketEmitter, View
from .modulations import MODULATIONS, modulated
from .scene import USUAL_RATES
from .waveforms.lora import Lora
from .waveforms.other import MadeUp
from .waveforms.wifi import Ofdm

SECONDS = 0.5
# Each emitter's label, and its centre as a share of the rate.
WIDE = (("lora", 0.44), ("wifi", -0.03), ("zigbee", -0.3), ("ble", -0.12), ("ble", 0.1), ("zigbee", 0.25))
NARROW = (("lora", -0.33), ("lora", 0.37), ("ook", -0.19), ("fsk", -0.08), ("wisun", 0.1), ("fsk", 0.24))
USUAL_BANDWIDTHS = {
    "lora": (125e3, 500e3),
    "fsk": (30e3, 150e3),
    "ook": (4e3, 30e3),
    "wisun": (0, 130e3),
    "ble": (1e6, 1.5e6),
}
SCENES = ("band", "bursts", "modulations", "wifi", "ble", "zigbee", "lora", "wisun", "halow", "ook", "fsk", "lte")


def _usual(band: Band, label: str) -> Emitter:
    """A device of a common kind, whose bursts leave room for others."""
    for _ in range(300):
        emitter = band.fitting(label)
        if not isinstance(emitter, PacketEmitter):
            break
        if isinstance(emitter, MadeUp):
            continue
        rate = emitter.working_rate(View(band.rate, 1))
        seconds = emitter.packet(band.rng, rate).count / rate
        low, high = USUAL_BANDWIDTHS.get(label, (0, np.inf))
        if (
            low <= emitter.bandwidth <= high
            and not (isinstance(emitter, Lora) and emitter.chips < 128)
            and 1 / 200 < seconds * band.rate / band.count < (0.9 if label == "lora" else 0.4)
        ):
            break
    return emitter


def busy_band(rate: float, seconds: float, seed: int = 0) -> Band:
    """Several emitters side by side: those of 2.4 GHz from 20 MS/s on, else those of 868 MHz."""
    band = Band(np.random.default_rng(seed), rate, int(rate * seconds))
    for label, place in WIDE if rate >= 20e6 else NARROW:
        emitter = _usual(band, label)
        gap = max(seconds / 12, 0.015 if label == "ook" else 0)
        for _ in range(4 if label in ("ble", "zigbee") else 8):
            if band.add(label, band.rng.uniform(18, 28), place * rate, emitter, gap) > (label != "lora"):
                break
    return band


def bursts(labels: tuple[str, ...], rate: float, seconds: float, seed: int = 0) -> Array:
    """One technology at a time, each for its share of the time."""
    parts = []
    for index, label in enumerate(labels):
        band = Band(np.random.default_rng([seed, index]), rate, int(rate * seconds / len(labels)))
        for _ in range(20):
            if band.add(label, 32, 0.03 * rate, _usual(band, label)):
                break
        parts.append(band.received())
    return np.concatenate(parts)


def alone(rng: Rng, label: str, emitter: Emitter, snr: float) -> Band:
    """One emitter at a rate that suits it, for long enough to hold a whole packet or to show what it is."""
    is_packets = isinstance(emitter, PacketEmitter)
    for attempt in range(20):
        wanted = max(emitter.rates[0], 1.25 * emitter.bandwidth) * rng.uniform(1, 3)
        rate = next((rate for rate in USUAL_RATES if rate >= wanted), USUAL_RATES[-1])
        seconds = max(8 * emitter.telling_time, (1 << 18) / rate) * 1.15**attempt
        band = Band(rng, rate, int(min(rate * seconds, 1 << 21)))
        room = max(0.8 * rate - emitter.bandwidth, 0) / 2
        band.add(
            label, snr, rng.uniform(-room, room), emitter, gap=max(getattr(emitter, "shortest_gap", 0), seconds / 20)
        )
        if band.boxes and (not is_packets or 0 < band.boxes[-1].start < band.count / 2 or len(band.boxes) > 2):
            break
    return band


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


def tenth_occupied(rate: float, seconds: float = 0.1, packet: float = 2e-3, seed: int = 0) -> Band:
    """A band of 20 MS/s or more with a tenth of its time and frequency in use, as at 2.4 GHz.

    BLE and Zigbee come first, and Wi-Fi packets of about `packet` seconds fill the rest.
    """
    band = Band(np.random.default_rng(seed), rate, int(rate * seconds))
    for label in ("ble", "ble", "zigbee"):
        band.add(label, band.rng.uniform(15, 25), gap=0.008)
    station = next(wifi for wifi in (Ofdm(band.rng) for _ in count()) if wifi.channels == 1)
    station.longest = 2 * packet / 4e-6
    for _ in range(500):
        if sum(box.area for box in band.boxes) < 0.1 * band.count:
            band.add("wifi", band.rng.uniform(15, 25), 0, station, seconds / 3)
    return band
