"""`teach`: real 433 MHz devices and LTE-V2X, synthetic pairs, what the built-in classes lose, and its cost.

Usage: teaching.py [devices|v2x|pairs|built-in|cost]... The real parts need WFM_DATA.
A recording's answer is the label that has most of its events' energy.
"""

import sys
import time
import tracemalloc
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
from common import data_folder, on_all_cores, recordings
from gnuradio import wfm
from gnuradio.wfm.core.card import Lesson
from gnuradio.wfm.synth.band import Band
from gnuradio.wfm.synth.draw import log_uniform
from gnuradio.wfm.synth.scene import draw_emitter
from gnuradio.wfm.synth.showcase import alone, busy_band
from gnuradio.wfm.synth.waveforms import WAVEFORMS
from gnuradio.wfm.synth.waveforms.fsk import Telemetry
from gnuradio.wfm.synth.waveforms.ook import Ook
from trials.lessons import BASE, COMMANDS, NOISE_DB, answer, device_lessons, device_round, with_lessons


def devices() -> None:
    cases = [(turn, noise_db) for noise_db in NOISE_DB for turn in range(4)]
    results = dict(zip(cases, on_all_cores(device_round, cases, 1), strict=True))
    for noise_db in NOISE_DB:
        for command in ("classify", "scan"):
            rows = [row[1:] for turn in range(4) for row in results[turn, noise_db] if row[0] == command]
            own, untaught = ([row[1:] for row in rows if row[0] == test] for test in ("own", "untaught"))
            names = {device for device, _ in own}
            right = np.mean([np.mean([said == name for device, said in own if device == name]) for name in names])
            wrong = np.mean([said in names - {device} for device, said in own])
            claimed = [pair for pair in untaught if pair[1]]
            print(
                f"{command}, noise {noise_db} dB down (real): {right:.1%} right and {wrong:.1%} as another device, "
                f"of {len(own)}; {len(claimed)} of {len(untaught)} untaught recordings claimed"
            )
            print("  misses:", dict(Counter([*(pair for pair in own if pair[0] != pair[1]), *claimed])), flush=True)


def v2x() -> None:
    files = [(path.name.split("_")[2], samples, rate) for path, samples, rate in recordings("other/lte-v2x/*")]
    models = [wfm.teach("lte-v2x", samples, BASE, rate).model for _, samples, rate in files]
    for command in COMMANDS:
        right = [
            answer(command, samples, rate, model) == "lte-v2x"
            for (maker, *_), model in zip(files, models, strict=True)
            for other, samples, rate in files
            if other != maker
        ]
        print(f"lte-v2x, {command.__name__} (real): {sum(right)} of {len(right)} from one maker to the others")


def pair_trial(kind: str, seed: int) -> list[list[bool]]:
    """Two devices whose timing differs by 1.3 times, each taught from one capture at 15 dB."""

    def capture(slower: float, take: int) -> np.ndarray:
        rng = np.random.default_rng([4004, seed])
        if kind == "ook":
            emitter = Ook(rng, unit=slower * log_uniform(rng, 150e-6, 800e-6))
            emitter.length = max(emitter.length, 24)
        else:
            emitter, baud = Telemetry(rng), log_uniform(rng, 2.4e3, 40e3) / slower
            emitter.tune(rng, baud, log_uniform(rng, 20e3, 80e3) / baud, None)
        band = Band(np.random.default_rng([5005, seed, take, int(10 * slower)]), 250e3, 250_000)
        while not any(0 < box.start < band.count / 2 for box in band.boxes):
            band = Band(band.rng, band.rate, band.count)
            band.add(kind, 15, emitter=emitter, gap=0.03)
        return band.received()

    model, pair = BASE, {"fast": 1.0, "slow": 1.3}
    try:
        for name, slower in pair.items():
            model = wfm.teach(name, capture(slower, 0), model, 250e3).model
    except wfm.WfmError:
        return [[False] * 8] * 2
    takes = [(name, capture(slower, take)) for name, slower in pair.items() for take in range(1, 5)]
    return [[answer(command, samples, 250e3, model) == name for name, samples in takes] for command in COMMANDS]


def pairs() -> None:
    for kind in ("ook", "fsk"):
        right = np.mean(on_all_cores(partial(pair_trial, kind), range(20)), axis=(0, 2))
        print(f"20 pairs of {kind} devices (synthetic): classify {right[0]:.1%}, scan {right[1]:.1%}", flush=True)


def lost_share(content: bytes, label: str) -> float:
    """Of 30 captures that have a built-in label, those that lose it. An `ook` that is called a kind of it counts."""
    model, lost = wfm.Model(content), []
    for index in range(30):
        rng = np.random.default_rng([3003, index, *label.encode()])
        band = alone(rng, label, draw_emitter(rng, label), 20)
        lost.append(model.tree.is_taught(answer(wfm.scan, band.received(), band.rate, model) or ""))
    return float(np.mean(lost))


def built_in() -> None:
    v2x_file = min((data_folder() / "other/lte-v2x").glob("*.sigmf-meta"))
    model = wfm.teach("lte-v2x", v2x_file, with_lessons(device_lessons(0))).model
    labels = sorted(WAVEFORMS.keys() - {"noise"})
    lost = dict(zip(labels, on_all_cores(partial(lost_share, model.content), labels, 1), strict=True))
    print(f"after 13 real lessons, synthetic classes lose {np.mean([*lost.values()]):.2%}:", end=" ")
    print(", ".join(f"{label} {share:.1%}" for label, share in lost.items() if share) or "nothing")
    real = [pair for folder in ("iq", "air") for _, *pair in recordings(f"{folder}/*/*")]
    claimed = sum(any(model.tree.is_taught(e.label) for e in wfm.scan(*pair, model)) for pair in real)
    print(f"and {claimed} of {len(real)} other real recordings have an event with a lesson's label")


def cost() -> None:
    band = Band(np.random.default_rng(0), 2e6, 2_000_000)
    band.add("ook", 25, emitter=Ook(band.rng, 400e-6))
    second = band.received()
    for copies in (1, 1, 10):
        samples = np.tile(second, copies)
        began, model = time.perf_counter(), wfm.teach("remote", samples, BASE, 2e6).model
        seconds = time.perf_counter() - began
        tracemalloc.start()
        wfm.teach("remote", samples, BASE, 2e6)
        print(f"{copies} s at 2 MS/s (synthetic): {seconds:.2f} s, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
        tracemalloc.stop()
    (one,) = model.card.lessons[0].fingerprints
    slowed = (tuple((w * 1.03**n, p * 1.03**n, share) for w, p, share in one.pulses) for n in range(-50, 50))
    hundred = with_lessons(Lesson(f"d{n}", (replace(one, pulses=pulses),)) for n, pulses in enumerate(slowed))
    samples, times = np.concatenate([busy_band(2.4e6, 1, seed).received() for seed in range(3)]), []
    for model in [BASE, hundred] * 9:
        began = time.perf_counter()
        wfm.scan(samples, 2.4e6, model)
        times.append(time.perf_counter() - began)
    print(f"a hundred lessons slow the scanner by {np.median(np.divide(times[1::2], times[::2])) - 1:.1%}")


if __name__ == "__main__":
    parts = {"devices": devices, "v2x": v2x, "pairs": pairs, "built-in": built_in, "cost": cost}
    for name in sys.argv[1:] or parts:
        parts[name]()
