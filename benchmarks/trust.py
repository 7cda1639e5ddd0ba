"""False alarms, `unknown` and calibration, on synthetic captures from seeds that no recipe uses.

Usage: trust.py [MODEL] [NOISE_SAMPLES]
"""

import sys
from functools import cache, partial

import numpy as np
from common import event_time, on_all_cores
from gnuradio import wfm
from gnuradio.wfm.synth.scene import capture
from gnuradio.wfm.synth.waveforms.other import Carrier, Silence

SEED = 1001
load = cache(wfm.load)


def trial(model: str, kind: type | None, windows: int | None, case: tuple[str, int]) -> list[wfm.Event]:
    label, index = case
    rng = np.random.default_rng([SEED, index, *label.encode()])
    scene = capture(rng, label, kind and kind(rng), windows=windows)
    return wfm.classify(scene.samples, scene.rate, load(model))


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """Expected calibration error over ten equal bins."""
    bins = np.minimum((confidence * 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(bins))


def main(model: str = "technology", noise_samples: str = "3e8") -> None:
    scenes = int(float(noise_samples) / 128 / 4096)
    for kind in (Silence, Carrier):
        alarms = on_all_cores(partial(trial, model, kind, 128), (("noise", index) for index in range(scenes)))
        events = [event for scene in alarms for event in scene]
        named, receivers = sum(event.label != "unknown" for event in events), sum(map(bool, alarms))
        print(
            f"{kind.__name__}: {len(events)} events ({named} with a label) in {scenes * 128 * 4096:.2g} samples,",
            end=" ",
        )
        print(f"from {receivers} of {scenes} receivers")

    tree, pairs, unknown = load(model).tree, [], []
    for label in sorted(set(tree.all) - {"noise"}):
        scenes_heard = on_all_cores(partial(trial, model, None, None), ((label, index) for index in range(60)))
        unknown += [(time := event_time(scene))["unknown"] / time.total() for scene in scenes_heard if scene]
        named = (event for scene in scenes_heard for event in scene[:3] if event.label != "unknown")
        pairs += [(e.confidence, tree.refines(label, e.label) or tree.refines(e.label, label)) for e in named]
    confidence, right = np.array(pairs).T
    print(f"unknown: {np.mean(unknown):.1%} of known signals' event time")
    print(f"of {len(pairs)} named events, {1 - right.mean():.1%} have a false name", end="; ")
    print(f"expected calibration error {calibration_error(confidence, right):.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
