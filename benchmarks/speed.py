"""Every interface beside the baseline, in one run, on synthetic signals. Keep the machine idle.

Run it under `taskset -c 0` to give each block, its source included, one core.

Usage: speed.py [flowgraphs] [library] [command] [training]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle, product
from pathlib import Path

import baseline
import common  # noqa: F401 (it finds literal_losses)
import numpy as np
from bands import Scene, scenes
from gnuradio import wfm
from gnuradio.wfm import timing
from gnuradio.wfm.core import _kernels
from gnuradio.wfm.core.front_ends import FrontEnd
from gnuradio.wfm.recordings.writing import save_recording
from gnuradio.wfm.synth.band import Band
from gnuradio.wfm.synth.showcase import tenth_occupied

RATE, STREAM = timing.RATE, timing.occupied_stream()
ROUNDS, REPEATS = 7, 1200  # the latter, of STREAM in a large file
# Multiply-adds of the invariant kernel for one sample. In floats: 9 lag products of 4; about 15 at each
# time scale, whose blocks halve, so twice over; and 8 to normalise. In 16-bit integers, of which an
# instruction does twice as many: 20 lag products of 4, and the energy.
FLOAT_PRODUCTS, SHORT_PRODUCTS = 9 * 4 + 2 * 15 + 8, 20 * 4 + 2


def rounds_of(measurements: Iterable[Callable]) -> np.ndarray:
    """They take turns, so that a slow spell of the machine falls on all alike."""
    measurements = list(measurements)
    return np.array([[measure() for measure in measurements] for _ in range(ROUNDS)])


def in_turns(measurements: Iterable[Callable]) -> np.ndarray:
    return np.median(rounds_of(measurements), axis=0)


def median_time(call: Callable, runs: int) -> float:
    return timing.call_times(call, runs)[0]


def chain_rate(make: Callable[[], list], samples: np.ndarray = STREAM) -> float:
    return timing.flowgraph_rate(make(), samples, 1) / 1e6


def recognizer(model: str = "technology") -> list:
    return [wfm.recognizer(model, RATE)]


def scanner_rate(bands: Iterator[Scene]) -> float:
    return chain_rate(lambda: [wfm.scanner("technology", RATE)], next(bands).samples)


def bursty() -> np.ndarray:
    band = Band(np.random.default_rng(1), RATE, 1 << 21)
    for _ in range(6):
        band.add("wifi", 25, 0, gap=3e-4)
    print(f"(the bursty stream holds {len(band.boxes) / band.count * RATE:.0f} Wi-Fi packets a second)")
    return band.received()


def flowgraphs() -> None:
    """In each round the scanner gets another band, since their emitters differ much in cost."""
    bands, short = scenes("packets", ROUNDS), scenes("short packets", 4)
    for some in bands, short:
        print("bursts a second:", *(round(one.bursts / len(one.samples) * RATE) for one in some))
    chains = {
        "baseline": (lambda: [baseline.PaperBlock()], STREAM),
        "empty block, the ceiling": (lambda: [baseline.empty_block(RATE)], STREAM),
        "recognizer": (recognizer, STREAM),
        "recognizer, bursty": (recognizer, bursty()),
        "three blocks": (lambda: baseline.three_blocks(RATE), STREAM),
        "recognizer, paper": (partial(recognizer, "paper"), STREAM),
        "recognizer, modulation": (partial(recognizer, "modulation"), STREAM),
    }
    measurements = {name: partial(chain_rate, *chain) for name, chain in chains.items()}
    measurements["scanner, a tenth occupied"] = partial(scanner_rate, iter(bands))
    measurements["scanner, the same in short packets"] = partial(scanner_rate, cycle(short))
    rates = rounds_of(measurements.values()).T
    for name, (least, median, most) in zip(measurements, np.percentile(rates, [0, 50, 100], axis=1).T, strict=True):
        print(f"{name}: {median:.0f} MS/s ({least:.0f} to {most:.0f}), {median / np.median(rates[0]):.1f}x")
    for name, rate in product(("recognizer", "scanner"), (2e6, 20e6)):
        median, worst = np.multiply(timing.event_latency(wfm.load(), rate, 4, name == "scanner"), 1e3)
        print(f"burst's end to the {name}'s event at {rate / 1e6:.0f} MS/s: {median:.1f} ms, at worst {worst:.1f} ms")


def library() -> None:
    model, session, window = wfm.load(), baseline.paper_session(), STREAM[None, :4096].copy()
    feed = {"iq": window.view(np.float32).reshape(1, 4096, 2)}
    calls = {"baseline": lambda: session.run(None, feed), "predict": lambda: model.predict(window, RATE)}
    times = in_turns(partial(timing.call_times, call) for call in calls.values()) * 1e6
    for name, (median, slow) in zip(calls, times, strict=True):
        print(f"one window, {name}: median {median:.1f} us, 99th percentile {slow:.1f} us")

    listeners = {wfm.Engine(model, RATE): STREAM, wfm.Scanner(model, RATE): tenth_occupied(RATE).received()}
    rates = in_turns(partial(timing.listener_rate, *pair, 0.5) for pair in listeners.items()) / 1e6
    print(f"Engine: {rates[0]:.0f} MS/s; Scanner: {rates[1]:.0f} MS/s")

    windows = STREAM.reshape(-1, 4096)[:32]
    front_ends = {target: FrontEnd(model.card.front_end, RATE, target) for target in _kernels.targets()}
    kernels = [partial(each.describe, windows) for each in front_ends.values()]
    *times, matrix = in_turns(partial(median_time, call, 200) for call in [*kernels, baseline.matrix_product(384)])
    peak = 384**3 / matrix
    print(f"a matrix product: {peak / 1e9:.0f} G multiply-adds a second")
    for target, seconds in zip(front_ends, np.divide(times, len(windows)), strict=True):
        products = 4096 * (FLOAT_PRODUCTS + SHORT_PRODUCTS / 2) / seconds
        print(f"kernel, {target}: {seconds * 1e6:.1f} us a window, {products / 1e9:.0f} G, {products / peak:.0%} of it")


def _run(*arguments: object) -> tuple[float, float]:
    """Seconds and peak MB. A small process starts it, since a child's peak counts its parent's."""
    code = (
        "import resource as r, subprocess as s, sys; s.check_call(sys.argv[1:], "
        "stdout=s.DEVNULL); print(r.getrusage(-1).ru_maxrss)"
    )
    began = time.perf_counter()
    peak = subprocess.check_output(
        [sys.executable, "-S", "-c", code, sys.executable, "-m", "gnuradio.wfm.cli", *map(str, arguments)]
    )
    return time.perf_counter() - began, int(peak) / 1000


def _file_rate(*paths: Path) -> float:
    return len(paths) * REPEATS * len(STREAM) / _run("classify", *paths, "--rate", RATE)[0] / 1e6


def command() -> None:
    values = STREAM.view(np.float32) / np.abs(STREAM).max()
    forms = {"cf32": values, "cs16": (values * 30000).astype("<i2"), "cu8": (values * 120 + 128).astype("u1")}
    with tempfile.TemporaryDirectory() as folder:
        small = save_recording(f"{folder}/small", STREAM[:100_000], RATE)
        print("small file: {:.2f} s, {:.0f} MB".format(*in_turns([partial(_run, "classify", small)])[0]))
        for form, data in forms.items():
            path, twin = Path(folder, f"large.{form}"), Path(folder, f"twin.{form}")
            with path.open("wb") as file:
                for _ in range(REPEATS):
                    data.tofile(file)
            twin.hardlink_to(path)
            os.sync()  # or the writing would be timed too
            peak = _run("classify", path, "--rate", RATE)[1]
            one, two, block = in_turns(
                [partial(_file_rate, path), partial(_file_rate, path, twin), partial(chain_rate, recognizer)]
            )
            print(
                f"{path.stat().st_size / 1e9:.1f} GB of {form}: {one:.0f} MS/s, {peak:.0f} MB; "
                f"two at once {two:.0f} MS/s; the flowgraph meanwhile {block:.0f} MS/s",
                flush=True,
            )
            path.unlink(), twin.unlink()


def training() -> None:
    import literal_losses
    import torch
    from gnuradio.wfm.train import load_recipe
    from gnuradio.wfm.train.batches import Batch
    from gnuradio.wfm.train.encoders import PaperEncoder
    from gnuradio.wfm.train.objectives import PaperObjective
    from gnuradio.wfm.train.paper_losses import half_mask

    recipe, rows = load_recipe("paper-encoder"), torch.zeros(64, 1)
    ours = PaperObjective(encoder := PaperEncoder(recipe.network, recipe.front_end))
    batch = Batch({"channels": torch.randn(64, 2, 4096)}, rows, rows, rows, rows)

    layers = encoder.first, encoder.second, torch.nn.Sequential(torch.nn.Dropout(0.2), ours.decoder[1])

    def step() -> None:
        ours(batch).backward()

    def literal() -> None:
        sum(literal_losses.by_tensors(ours.patches(batch), half_mask(128, 125, rows.device), *layers)).backward()

    fast, slow = in_turns([partial(median_time, call, 10) for call in (step, literal)])
    print(
        f"pre-training step: {fast * 1e3:.0f} ms, against {slow * 1e3:.0f} ms "
        f"for the literal one in whole tensors: {slow / fast:.1f}x"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (flowgraphs, library, command, training)}
    for name in sys.argv[1:] or parts:
        parts[name]()
