"""The bands of `wfm demo`. Each device is drawn from all that the synthesiser has of its kind, easy or not."""

from typing import NamedTuple

import numpy as np

from .band import Band, Box


class Plan(NamedTuple):
    frequency: float
    rate: float
    seconds: float
    emitters: tuple[tuple[str, float], ...]  # each one's label and frequency, in MHz


PLANS = {
    "vhf": Plan(162e6, 1e6, 2.0, (
        ("nfm", 161.65), ("dmr", 161.75), ("pocsag", 161.85), ("ais", 161.975), ("ais", 162.025), ("p25", 162.15),
        ("nxdn", 162.25), ("nfm", 162.4),
    )),
    "433": Plan(433.92e6, 1.024e6, 2.0, (
        ("lora", 433.6), ("ook", 433.82), ("ook", 433.95), ("fsk", 434.1), ("ook", 434.22), ("nfm", 434.35),
    )),
    "868": Plan(868.8e6, 2.4e6, 1.0, (
        ("lora", 868.1), ("ook", 868.35), ("fsk", 868.6), ("wmbus", 868.95), ("wisun", 869.3), ("lora", 869.65),
    )),
    "2400": Plan(2440e6, 40e6, 0.05, (
        ("zigbee", 2425), ("ble", 2428), ("wifi", 2442), ("bluetooth", 2453), ("zigbee", 2455.5), ("ble", 2458),
    )),
}  # fmt: skip
SNRS = 15, 30  # dB
TRIES = 12


def demo_band(plan: Plan, seed: int) -> tuple[Band, list[list[Box]]]:
    """The band, and the bursts of each emitter that found room in it."""
    band, emitters = Band(np.random.default_rng(seed), plan.rate, int(plan.rate * plan.seconds)), []
    places = np.array([megahertz * 1e6 for _, megahertz in plan.emitters])
    for (label, _), place in zip(plan.emitters, places, strict=True):
        room, before = 1.6 * np.sort(np.abs(places - place))[1], len(band.boxes)
        for _ in range(TRIES):
            emitter = next(one for one in (band.fitting(label) for _ in range(1000)) if one.bandwidth < room)
            if band.add(label, band.rng.uniform(*SNRS), place - plan.frequency, emitter, plan.seconds / 8):
                emitters.append(band.boxes[before:])
                break
    return band, emitters
