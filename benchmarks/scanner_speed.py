"""The scanner's cost: on crowded bands, stage by stage, as the job grows, and beside rtl_433. Keep the machine idle.

Usage: scanner_speed.py [crowds] [lag] [stages] [growth] [folder].
The last needs WFM_DATA and rtl_433. The rest is synthetic.
"""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections import Counter
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from bands import BANDS, Scene, scenes
from common import recordings
from gnuradio import wfm
from gnuradio.wfm import timing
from gnuradio.wfm.core.fft import fft
from gnuradio.wfm.detection import detector, finder, transform
from gnuradio.wfm.scanning import merger, naming, scanner
from gnuradio.wfm.synth.draw import gaussian
from gnuradio.wfm.synth.dsp import phasor

MODEL, PIECE = wfm.load(), 1 << 21
STAGES = {
    "spectrogram": (transform.Transform, "_transform"),
    "detection": (detector.Detector, "detect"),
    "extraction": (finder.Finder, "extract"),
    "network": (scanner.Scanner, "_pieces"),
    "naming": (naming.Naming, "name"),
    "merging": (merger.Merger, "add"),
}


@cache
def scene(name: str) -> Scene:
    return scenes(name, 1)[0]


def run(band: Scene, seconds: float, listener: wfm.Scanner | None = None) -> tuple[float, float, list]:
    """Seconds of the clock and of the processor for each second of the band, in a loop; and the events."""
    listener, events = listener or wfm.Scanner(MODEL, band.rate), []
    turns = round(seconds * band.rate / len(band.samples))
    began = time.perf_counter(), time.process_time()
    for _ in range(turns):
        for first in range(0, len(band.samples), PIECE):
            events += [event.label for event in listener.push(band.samples[first : first + PIECE])]
    events += [event.label for event in listener.wait()]
    played = turns * len(band.samples) / band.rate
    return (time.perf_counter() - began[0]) / played, (time.process_time() - began[1]) / played, events


def crowds() -> None:
    """At the start every signal is new. The later stretch is long enough for each to be measured again."""
    for name in BANDS:
        listener = wfm.Scanner(MODEL, scene(name).rate)
        for title, seconds in (("the first", 2.4), ("the next", 19.2)):
            clock, processor, events = run(scene(name), seconds, listener)
            print(f"{name}, {title} {seconds} s: {clock:.2f} s and {processor:.2f} CPU s for each second;", end=" ")
            print(Counter(events).most_common(6))


def lag() -> None:
    """How far the scanner falls behind a radio, from the start. Its block's input buffer holds 2^22 samples."""
    for name in BANDS:
        band, fed, most = scene(name), 0, 0.0
        listener, began = wfm.Scanner(MODEL, band.rate), time.perf_counter()
        while fed < 6 * band.rate:
            time.sleep(0.004)
            waiting = int((time.perf_counter() - began) * band.rate) - fed
            listener.push(piece := band.samples[fed % len(band.samples) :][: min(waiting, PIECE)])
            if waiting < PIECE // 8:
                listener.wait()
            fed, most = fed + len(piece), max(most, waiting)
        print(f"{name}: at most {most / band.rate:.2f} s behind, which is {most / (1 << 22):.0%} of that buffer")


def stages() -> None:
    """One after another, on one thread."""
    frames = np.zeros((256, 1024), np.complex64)
    seconds = timing.call_times(partial(fft, frames, in_place=True), 200)[0]
    print(f"the FFT alone, 1024 bins that overlap by half: {frames.size / 2 / seconds / 1e6:.0f} MS/s on one core")
    spent = Counter[str]()

    def timed(stage: str, method):
        def call(*arguments, **options):
            began = time.perf_counter()
            try:
                return method(*arguments, **options)
            finally:
                spent[stage] += time.perf_counter() - began

        return call

    with ExitStack() as stack:
        stack.enter_context(patch("gnuradio.wfm.core.threads.CORES", 1))
        for stage, (kind, name) in STAGES.items():
            stack.enter_context(patch.object(kind, name, timed(stage, getattr(kind, name))))
        for name in BANDS:
            run(scene(name), 2.4, listener := wfm.Scanner(MODEL, scene(name).rate))
            spent.clear()
            total = 4.8 * run(scene(name), 4.8, listener)[0]
            shares = {stage: spent[stage] / total for stage in STAGES} | {"the rest": 1 - spent.total() / total}
            print(f"{name}:", ", ".join(f"{stage} {share:.0%}" for stage, share in shares.items()))


def bursts(count: int) -> Scene:
    """So many FSK packets of 2 ms in a second at 20 MS/s, on 16 channels in turn."""
    rng, rate, length = np.random.default_rng(1), 20e6, 40_000
    samples = gaussian(rng, int(rate))
    for index, start in enumerate(np.linspace(length, rate - 2 * length, count).astype(int)):
        steps = np.repeat(rng.choice([-50e3, 50e3], 200), length // 200) + (7 * index % 16 - 7.5) * 1e6
        samples[start : start + length] += phasor(np.cumsum(steps) / rate)
    return Scene(samples, rate, count)


def growth() -> None:
    for count, seconds in ((100, 2), (100, 20), (1000, 2)):
        clock, _, events = run(band := bursts(count), seconds)
        tracemalloc.start()
        run(band, seconds)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"{count} bursts a second for {seconds} s: {clock * seconds:.2f} s, {peak:.0f} MB, {len(events)} events")


def folder() -> None:
    with tempfile.TemporaryDirectory() as name:
        for index, (_, samples, _) in enumerate(recordings("devices/*/*")):
            octets = np.clip(np.rint(samples.view(np.float32) * 128 + 127.499), 0, 255).astype("u1")
            octets.tofile(Path(name, f"g{index:03}_433.92M_250k.cu8"))
        files = sorted(path.name for path in Path(name).iterdir())
        commands = [sys.executable, "-m", "gnuradio.wfm.cli", "scan", "."], ["rtl_433", *(f"-r{one}" for one in files)]
        calls = (partial(subprocess.run, one, cwd=name, capture_output=True, check=True) for one in commands)
        ours, theirs = (timing.call_times(call, 3, warm_ups=1)[0] for call in calls)
    print(f"{len(files)} real recordings: wfm scan {ours:.2f} s, rtl_433 {theirs:.2f} s, {ours / theirs:.1f} times")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (crowds, lag, stages, growth, folder)}
    for name in sys.argv[1:] or parts:
        parts[name]()
