"""Every interface beside the baseline, in one run, on synthetic signals. Keep the machine idle.

Usage: speed.py [flowgraphs] [library] [command] [training]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import baseline
import numpy as np
from gnuradio import wfm
from gnuradio.wfm import timing
from gnuradio.wfm.core import _kernels
from gnuradio.wfm.core.front_ends import FrontEnd
from gnuradio.wfm.synth.band import Band
from gnuradio.wfm.synth.showcase import tenth_occupied

RATE, STREAM = timing.RATE, timing.occupied_stream()
# Multiply-adds of the invariant kernel for one sample: 29 lag products of 4; about 15 at each time
# scale, whose blocks halve, so twice over; and 8 to normalise.
MULTIPLY_ADDS = 29 * 4 + 2 * 15 + 8


def bursty() -> np.ndarray:
    band = Band(np.random.default_rng(1), RATE, 1 << 21)
    for _ in range(6):
        band.add("wifi", 25, 0, gap=3e-4)
    print(f"(the bursty stream holds {len(band.boxes) / band.count * RATE:.0f} Wi-Fi packets a second)")
    return band.received()


def flowgraphs() -> None:
    band, short = tenth_occupied(RATE), tenth_occupied(RATE, packet=1.5e-4)
    for made in (band, short):
        print(
            f"({sum(box.area for box in made.boxes) / made.count:.1%} occupied, by "
            f"{len(made.boxes) / made.count * RATE:.0f} bursts a second)"
        )
    chains = {
        "baseline": (lambda: [baseline.PaperBlock()], STREAM),
        "empty block, the ceiling": (lambda: [baseline.empty_block(RATE)], STREAM),
        "recognizer": (lambda: [wfm.recognizer("technology", RATE)], STREAM),
        "recognizer, bursty": (lambda: [wfm.recognizer("technology", RATE)], bursty()),
        "three blocks": (lambda: baseline.three_blocks(RATE), STREAM),
        "recognizer, paper": (lambda: [wfm.recognizer("paper", RATE)], STREAM),
        "recognizer, modulation": (lambda: [wfm.recognizer("modulation", RATE)], STREAM),
        "scanner, a tenth occupied": (lambda: [wfm.scanner("technology", RATE)], band.received()),
        "scanner, the same in short packets": (lambda: [wfm.scanner("technology", RATE)], short.received()),
    }
    rounds = [[timing.flowgraph_rate(make(), samples, 1) for make, samples in chains.values()] for _ in range(3)]
    for name, rate in zip(chains, rates := np.median(rounds, axis=0), strict=True):
        print(f"{name}: {rate / 1e6:.0f} MS/s, {rate / rates[0]:.1f}x")
    for rate in (2e6, 20e6):
        median, worst = timing.event_latency(wfm.load(), rate, 3)
        print(f"burst's end to event at {rate / 1e6:.0f} MS/s: {median * 1e3:.1f} ms, at worst {worst * 1e3:.1f} ms")


def library() -> None:
    model, session, window = wfm.load(), baseline.paper_session(), STREAM[None, :4096].copy()
    feed = {"iq": window.view(np.float32).reshape(1, 4096, 2)}
    for name, call in {
        "baseline": lambda: session.run(None, feed),
        "predict": lambda: model.predict(window, RATE),
    }.items():
        print(
            f"one window, {name}: median {{:.1f}} us, 99th percentile {{:.1f}} us".format(
                *np.multiply(timing.call_times(call), 1e6)
            )
        )
    print(f"Engine: {timing.listener_rate(wfm.Engine(model, RATE), STREAM, 2) / 1e6:.0f} MS/s")
    print(
        f"Scanner: {timing.listener_rate(wfm.Scanner(model, RATE), tenth_occupied(RATE).received(), 2) / 1e6:.0f} MS/s"
    )
    for target in _kernels.targets():
        front_end, windows = FrontEnd(model.card.front_end, RATE, target), STREAM.reshape(-1, 4096)[:32]
        seconds = timing.call_times(lambda: front_end.describe(windows), 300)[0] / 32  # noqa: B023
        print(
            f"kernel, {target}: {seconds * 1e6:.1f} us a window, "
            f"{4096 * MULTIPLY_ADDS / seconds / 1e9:.0f} G multiply-adds a second"
        )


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


def command() -> None:
    values = STREAM.view(np.float32) / np.abs(STREAM).max()
    with tempfile.TemporaryDirectory() as folder:
        from gnuradio.wfm.recordings.writing import save_recording

        small = save_recording(f"{folder}/small", STREAM[:100_000], RATE)
        print("small file: {:.2f} s, {:.0f} MB".format(*np.median([_run("classify", small) for _ in range(5)], axis=0)))
        forms = {"cf32": values, "cs16": (values * 30000).astype("<i2"), "cu8": (values * 120 + 128).astype("u1")}
        for form, data in forms.items():
            path, rounds = Path(folder, f"large.{form}"), 1200 if form == "cf32" else 1000
            with path.open("wb") as file:
                for _ in range(rounds):
                    data.tofile(file)
            _run(
                "classify", path, "--rate", RATE
            )  # so that it is read from memory, and not while it is being written out
            seconds, peak = _run("classify", path, "--rate", RATE)
            print(
                (
                    f"{path.stat().st_size / 1e9:.1f} GB of {form}: "
                    f"{rounds * len(STREAM) / seconds / 1e6:.0f} MS/s, {peak:.0f} MB"
                ),
                flush=True,
            )
            if form == "cu8":
                twin = Path(folder, "twin.cu8")
                twin.hardlink_to(path)
                print(
                    "two such files: "
                    f"{2 * rounds * len(STREAM) / _run('classify', path, twin, '--rate', RATE)[0] / 1e6:.0f} MS/s"
                )
            path.unlink()


def training() -> None:
    import literal_losses
    import torch
    from gnuradio.wfm.train import load_recipe
    from gnuradio.wfm.train.batches import Batch
    from gnuradio.wfm.train.encoders import PaperEncoder
    from gnuradio.wfm.train.objectives import PaperObjective, half_mask

    recipe, rows = load_recipe("paper-encoder"), torch.zeros(64, 1)
    ours = PaperObjective(encoder := PaperEncoder(recipe.network, recipe.front_end))
    batch = Batch({"channels": torch.randn(64, 2, 4096)}, rows, rows, rows, rows)

    def literal() -> torch.Tensor:
        mask = half_mask(128, 125, rows.device)
        return sum(literal_losses.by_tensors(ours.patches(batch), mask, encoder.first, encoder.second, ours.decoder))

    fast, slow = (timing.call_times(lambda: loss().backward(), 20)[0] for loss in (lambda: ours(batch), literal))  # noqa: B023
    print(
        f"pre-training step: {fast * 1e3:.0f} ms, against {slow * 1e3:.0f} ms "
        f"for the literal one in whole tensors: {slow / fast:.1f}x"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (flowgraphs, library, command, training)}
    for name in sys.argv[1:] or parts:
        parts[name]()
