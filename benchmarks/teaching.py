"""`teach`: real 433 MHz devices and LTE-V2X, synthetic pairs, what the built-in classes lose, and its cost.

Usage: teaching.py [devices|v2x|pairs|built-in|cost]... The real parts need WFM_DATA.
A recording's answer is the label that has most of its events' energy.
"""

import sys
import time
import tracemalloc
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import scipy.signal
from common import data_folder, on_all_cores, recordings, strongest_label
from gnuradio import wfm
from gnuradio.wfm.core.card import Lesson
from gnuradio.wfm.core.events import transmissions
from gnuradio.wfm.synth.band import Band
from gnuradio.wfm.synth.draw import gaussian, log_uniform
from gnuradio.wfm.synth.dsp import phasor
from gnuradio.wfm.synth.scene import draw_emitter
from gnuradio.wfm.synth.showcase import alone, busy_band
from gnuradio.wfm.synth.waveforms import WAVEFORMS
from gnuradio.wfm.synth.waveforms.fsk import Telemetry
from gnuradio.wfm.synth.waveforms.ook import Ook

BASE, COMMANDS = wfm.load(), (wfm.classify, wfm.scan)
RATE = 1e6
NOISE_DB = (10, 20)  # below the strongest half millisecond, over the whole 1 MHz


def answer(recognise, samples: np.ndarray, rate: float | None, model: wfm.Model) -> str | None:
    return strongest_label(transmissions(recognise(samples, rate, model)))


def impaired(samples: np.ndarray, rate: float, rng: np.random.Generator, noise_db: float) -> np.ndarray:
    """At 1 MS/s, anywhere in the band, at any gain, with noise."""
    samples = scipy.signal.resample_poly(samples - samples.mean(), round(RATE / rate), 1).astype(np.complex64)
    peak = np.mean(np.abs(samples[: len(samples) // 500 * 500].reshape(-1, 500)) ** 2, axis=1).max()
    shifted = samples * phasor(rng.uniform(-0.3, 0.3) * np.arange(len(samples)))
    return (shifted + gaussian(rng, len(samples)) * (peak / 10 ** (noise_db / 10)) ** 0.5) * log_uniform(rng, 0.01, 1)


def with_lessons(lessons: Iterable[Lesson]) -> wfm.Model:
    return BASE.with_card(BASE.card.with_lessons(lessons))


def device_lessons(turn: int) -> list[Lesson]:
    """Each from one of its recordings."""
    lessons = []
    for folder in sorted((data_folder() / "devices").iterdir()):
        if folder.name != "strangers":
            files = sorted(folder.glob("*.sigmf-meta"))
            lessons += wfm.teach(folder.name, files[turn % len(files)], BASE).model.card.lessons
    return lessons


def device_round(case: tuple[int, float]) -> list[tuple[str, str, str, str | None]]:
    """The command, the test, the device and the answer."""
    (turn, noise_db), rows = case, []
    lessons, rng = device_lessons(turn), np.random.default_rng([turn, noise_db])
    every, names = with_lessons(lessons), [lesson.label for lesson in lessons]
    for device in [*names, "strangers"]:
        files = list(recordings(f"devices/{device}/*"))
        others = with_lessons(lesson for lesson in lessons if lesson.label != device)
        for index, (_, samples, rate) in enumerate(files):
            heard = impaired(samples, rate, rng, noise_db)
            for command in COMMANDS:
                if device != "strangers" and index != turn % len(files):
                    rows.append((command.__name__, "own", device, answer(command, heard, RATE, every)))
                # Lessons are matched one by one, so one lesson claims no more than all of them do.
                claims = {part for e in command(heard, RATE, others) for part in others.tree.parts(e.label)} & {*names}
                rows.append((command.__name__, "untaught", device, min(claims, default=None)))
    return rows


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
