"""False alarms, `unknown` and calibration, on synthetic captures from seeds that no recipe uses.

Usage: trust.py [MODEL] [NOISE_SAMPLES]
"""

import sys
from functools import cache, partial

import numpy as np
from common import event_time, on_all_cores
from gnuradio import wfm
from gnuradio.wfm.synth.scene import capture
from gnuradio.wfm.synth.waveforms import HELD_OUT
from gnuradio.wfm.synth.waveforms.other import Carrier, Silence

SEED = 1001
load = cache(wfm.load)


def hear(model: str, kind: type | None, windows: int | None, case: tuple[str, int]) -> list[wfm.Event]:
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
        alarms = on_all_cores(partial(hear, model, kind, 128), (("noise", index) for index in range(scenes)))
        events = [event for scene in alarms for event in scene]
        named, receivers = sum(event.label != "unknown" for event in events), sum(map(bool, alarms))
        print(
            f"{kind.__name__}: {len(events)} events ({named} with a label) in {scenes * 128 * 4096:.2g} samples,",
            end=" ",
        )
        print(f"from {receivers} of {scenes} receivers")

    parents, pairs, unknown = load(model).card.parents, [], []
    for label in [*HELD_OUT, *(label for label in load(model).labels if label != "noise")]:
        scenes_heard = on_all_cores(partial(hear, model, None, None), ((label, index) for index in range(150)))
        times = [event_time(scene) for scene in scenes_heard if scene]
        share = {name: np.mean([time[name] / time.total() for time in times]) for name in set().union(*times)}
        listed = ", ".join(
            f"{name} {value:.0%}" for name, value in sorted(share.items(), key=lambda item: -item[1]) if value >= 0.01
        )
        print(f"{label}: heard in {len(times) / 150:.0%} of captures; event time {listed}")
        unknown.append(share.get("unknown", 0))
        fair = ("unknown",) if label in HELD_OUT else (label, parents.get(label))
        pairs += [(event.confidence, event.label in fair) for scene in scenes_heard for event in scene[:3]]
    print(
        f"unknown: {np.mean(unknown[: len(HELD_OUT)]):.1%} of held-out time, "
        f"{np.mean(unknown[len(HELD_OUT) :]):.1%} of known time"
    )
    print(f"expected calibration error: {calibration_error(*np.array(pairs).T):.3f} over {len(pairs)} events")


if __name__ == "__main__":
    main(*sys.argv[1:])
