"""Seeded bands of 2 to 8 emitters, synthetic and real, and the scanner against their true boxes."""

import os
from collections import Counter
from functools import cache

import numpy as np
from gnuradio import wfm
from gnuradio.wfm.synth.band import Band, Box, matches, spans_of
from gnuradio.wfm.synth.channel import GRID, retune
from gnuradio.wfm.synth.draw import pick
from gnuradio.wfm.synth.dsp import occupied_band
from gnuradio.wfm.synth.receiver import passband
from scipy import ndimage, signal

from trials.data import energetic, recordings

# The rate, the seconds, and what is heard there.
BANDS = {
    "2.4 GHz": (20e6, 0.06, ["wifi", "ble", "ble", "zigbee", "zigbee", "lora"]),
    "868 MHz": (2.4e6, 0.5, ["lora", "lora", "fsk", "fsk", "ook", "wisun", "halow"]),
    "wide": (40e6, 0.03, ["lte", "nr", "dvbt", "wifi", "ble", "zigbee"]),
}
# Recordings that are mostly noise: two RTL-SDRs, and a receiver with a steep filter.
RECEIVERS = ("iq/fsk/rtlsdr_868_950M_1M6_samples2", "devices/tfa_twin/0", "air/other/nbiot_uplink_estevez")
load = cache(wfm.load)


@cache
def real_passband(name: str) -> np.ndarray:
    """The response that shapes a recording's noise, without its spurs."""
    ((_, samples, _),) = recordings(name)
    frequencies, _, power = signal.spectrogram(samples, window="hann", nperseg=256, return_onesided=False)
    quiet = ndimage.median_filter(np.fft.fftshift(np.percentile(power, 20, axis=1)), 15, mode="nearest")
    return np.interp(GRID, np.fft.fftshift(frequencies), np.sqrt(quiet / np.median(quiet)))


def received(band: Band) -> np.ndarray:
    return band.received(real_passband(pick(band.rng, RECEIVERS)) if "WFM_DATA" in os.environ else passband(band.rng))


@cache
def real_bursts(label: str) -> list[tuple[np.ndarray, float]]:
    """Each recording's bursts. One without a rate is taken to be at 1 MS/s, as the engine takes it."""
    bursts = []
    for path, samples, rate in recordings(f"iq/{label}/*") if "WFM_DATA" in os.environ else ():
        rate, samples = rate or 1e6, samples - samples.mean()
        if label == "lte" and not path.name.startswith(("f1852", "f796_s19")):  # those hold other carriers too
            bursts.append((samples, rate))
        elif label == "wifi":  # packets follow each other within microseconds
            power = np.convolve(np.abs(samples) ** 2, np.ones(32), "same")
            spans = [span for span in spans_of(power > 0.02 * np.percentile(power, 90), 8) if span[1] - span[0] > 2000]
            bursts += [(samples[start:stop], rate) for start, stop in spans[:3]]
        elif label in ("ook", "fsk"):
            spans = spans_of(
                energetic(samples, 1024 if label == "fsk" else 256), (1e-3 if label == "fsk" else 1e-2) * rate
            )
            bursts += [(samples[start:stop], rate) for start, stop in spans[:3] if stop - start > 2000]
    return bursts


def add_real(band: Band, label: str, snr: float) -> None:
    samples, rate = pick(band.rng, real_bursts(label))
    low, high = occupied_band(samples)
    room = max(0.9 * band.rate - (high - low) * rate, 0) / 2
    count = min(int(len(samples) * band.rate / rate), band.count)
    burst = retune(samples, rate, band.rate, band.rng.uniform(-room, room) - (low + high) / 2 * rate, count)
    band.place(label, burst, int(band.rng.integers(band.count - count + 1)), snr)


def scene(index: int, snr: float | None, crowded: bool) -> tuple[Band, list[bool]]:
    """The band, and which of its boxes are real. Without `snr`, each emitter has 10 to 30 dB."""
    rng = np.random.default_rng([2002, index])
    rate, seconds, labels = list(BANDS.values())[index % len(BANDS)]
    band, real, emitters = Band(rng, rate, int(rate * seconds), crowded), [], 0
    wanted = rng.integers(2, 9)
    for _ in range(3 * wanted):
        label, level, before = pick(rng, labels), snr if snr is not None else rng.uniform(10, 30), len(band.boxes)
        recorded = rng.random() < 0.4 and bool(real_bursts(label))
        if recorded:
            add_real(band, label, level)
        else:
            band.add(label, level)
        real += [recorded] * (len(band.boxes) - before)
        emitters += len(band.boxes) > before
        if emitters == wanted:
            break
    return band, real


def score(snr: float | None, crowded: bool, index: int) -> Counter[str]:
    """How many of each kind there are, and how many of those pass."""
    band, real = scene(index, snr, crowded)
    events = wfm.scan(received(band), band.rate, load())
    found = [Box.of(event) for event in events]
    pairs = dict(matches(band.boxes, found))
    counts = Counter({"events that are true": len(found), "events that are true passed": len(pairs)})
    for number, box in enumerate(band.boxes):
        kinds = ["found", "real" if real[number] else "synthetic", box.label]
        kinds += ["overlapping"] * any(box.shared(other) for other in band.boxes if other is not box)
        counts.update(kinds + [f"{kind} passed" for kind in kinds if number in pairs])
        if number in pairs:
            label = found[pairs[number]].label
            is_kind = load().tree.refines(label, box.label)  # a real meter in the `fsk` folder is `wmbus`
            counts.update({"named": 1, "named passed": is_kind, "named falsely": 1})
            counts["named falsely passed"] += not (load().tree.refines(box.label, label) or is_kind)
    return counts
