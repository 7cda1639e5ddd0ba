"""wfm synth"""

import argparse
import zlib
from pathlib import Path

import numpy as np

from ..core.types import NOISE, WfmError
from ..recordings.writing import save_recording
from ..synth.scene import WINDOW, capture, draw_emitter
from ..synth.waveforms import WAVEFORMS
from . import options

LONGEST = 1024 * WINDOW


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "labels", nargs="*", metavar="LABEL", help=f"any of {', '.join(sorted(WAVEFORMS))} (default: all)"
    )
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FOLDER")
    parser.add_argument("--count", type=int, default=10, help="recordings of each label (default: %(default)s)")
    parser.add_argument("--samples", type=int, help=f"in each, up to {LONGEST:,} (default: drawn)")
    parser.add_argument("--rate", type=options.hertz, help="default: drawn")
    parser.add_argument("--snr", type=float, help="dB in the signal's band (default: drawn)")
    parser.add_argument("--seed", type=int, default=0)


def run(arguments: argparse.Namespace) -> None:
    labels, rate = arguments.labels or sorted(WAVEFORMS), arguments.rate
    if unknown := set(labels) - set(WAVEFORMS):
        raise WfmError(f"the synthesiser has no {min(unknown)!r}; it has {', '.join(sorted(WAVEFORMS))}")
    if not 0 < (arguments.samples or 1) <= LONGEST or arguments.seed < 0 or not abs(arguments.snr or 0) < 150:
        raise WfmError(f"--samples must be 1 to {LONGEST:,}, --seed 0 or more, and --snr within 150 dB of 0")
    windows = arguments.samples and -(-arguments.samples // WINDOW)
    for label in labels:
        for index in range(arguments.count):
            rng = np.random.default_rng([arguments.seed, zlib.crc32(label.encode()), index])
            scene = capture(rng, label, draw_emitter(rng, label, rate), rate=rate, windows=windows, snr=arguments.snr)
            samples = scene.samples[: arguments.samples]
            spans = (
                np.clip(np.multiply(scene.sources[0].bursts or [(0, np.inf)], scene.rate), 0, len(samples))
                .astype(int)
                .tolist()
            )
            notes = [
                {"core:sample_start": a, "core:sample_count": b - a, "core:label": label} for a, b in spans if b > a
            ]
            name = arguments.output / label / f"{label}-{arguments.seed}-{index:04}"
            save_recording(
                name, samples / np.abs(samples).max().clip(1) / 2, scene.rate, None, [] if label == NOISE else notes
            )
    print(f"Wrote {arguments.count} recordings each of {', '.join(labels)} to {arguments.output}")
