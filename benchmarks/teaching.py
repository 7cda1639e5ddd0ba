"""`teach`: from one recording to another of the same signal, and what the other classes lose.

The real part needs WFM_DATA. The synthetic devices differ from each other only in timing.
"""

import time

import numpy as np
from common import event_time, on_all_cores, recordings
from gnuradio import wfm
from gnuradio.wfm.synth.scene import capture
from gnuradio.wfm.synth.waveforms.fsk import Telemetry
from gnuradio.wfm.synth.waveforms.ook import Ook

BASE = wfm.load()


def share(model: wfm.Model, label: str, samples: np.ndarray, rate: float | None) -> float:
    heard = event_time(wfm.classify(samples, rate, model))
    return heard[label] / max(heard.total(), 1)


def known_events(label: str) -> list[wfm.Event]:
    scenes = (capture(np.random.default_rng([3003, index, *label.encode()]), label) for index in range(400))
    heard = (wfm.classify(scene.samples, scene.rate, BASE) for scene in scenes)
    firsts = (sorted(events, key=lambda event: -event.sample_count)[:1] for events in heard)
    return [event for events in firsts for event in events if event.label == label]


def losses(model: wfm.Model, known: list[list[wfm.Event]]) -> np.ndarray:
    """Of each class. Teaching moves no event and no signature, so the events need not be heard again."""
    lost = []
    for events in known:
        before = np.eye(len(model.decider.names), dtype=np.float32)[
            [model.decider.names.index(e.label) for e in events]
        ]
        after = model.decider.with_taught(
            before, np.array([e.signature for e in events]), np.array([e.evidence for e in events])
        )
        lost.append(np.mean(after.argmax(axis=1) != before.argmax(axis=1)))
    return np.array(lost)


def toll(lost: list[np.ndarray]) -> str:
    ranked = np.sort(lost, axis=1).mean(axis=0)
    return (
        f"synthetic classes lose {ranked.mean():.1%} on average, the "
        f"nearest {ranked[-1]:.1%}, the next {ranked[-2]:.1%}"
    )


def real(known: list[list[wfm.Event]]) -> None:
    scored = [(path.parent.name, *rest) for path, *rest in recordings("iq/*/*") if path.parent.name != "noise"]
    before = np.array([share(BASE, *recording) for recording in scored])
    classes = np.array([label for label, _, _ in scored])
    for label in ("adsb", "dmr", "lte-v2x"):
        files, shares, lost, lost_real, warned = list(recordings(f"other/{label}/*")), [], [], [], 0
        for path, samples, rate in files:
            if not wfm.classify(samples, rate, BASE):
                print(f"{path.stem}: no signal is heard, so nothing is learnt")
                shares.append(0.0)
                continue
            lesson = wfm.teach(label, samples, BASE, rate)
            shares.append(np.mean([share(lesson.model, label, *other[1:]) for other in files if other[0] != path]))
            drop = before - [share(lesson.model, *recording) for recording in scored]
            lost_real.append(max(drop[classes == name].mean() for name in set(classes)))
            lost.append(losses(lesson.model, known))
            warned += lesson.confused_with is not None
        print(
            f"{label} (real): {np.mean(shares):.0%} of the other recordings' event time, from each of",
            *(f"{s:.0%}" for s in shares),
        )
        print(f"  worst class loses {max(lost_real):.1%} (real); {toll(lost)}; {warned} lessons warned", flush=True)


def device(kind: str, seed: int, slower: float):
    rng = np.random.default_rng([4004, seed])
    if kind == "ook":
        return Ook(rng, unit=slower * 150e-6 * 1.15**seed)
    emitter = Telemetry(rng)
    baud = 4.8e3 * 1.2**seed / slower
    emitter.tune(rng, baud, 40e3 / baud, None)
    return emitter


def synthetic(known: list[list[wfm.Event]], kind: str, ratio: float, pairs: int = 5) -> None:
    def record(seed: int, slower: float, take: int, windows: int = 100) -> np.ndarray:
        rng = np.random.default_rng([5005, seed, take, int(100 * slower)])
        offset = rng.uniform(5e3, 3e5)
        return capture(
            rng, kind, device(kind, seed, slower), rate=1e6, windows=windows, offset=offset, snr=rng.uniform(38, 55)
        ).samples

    right, swapped, lost = [], [], []
    for seed in range(pairs):
        model = BASE
        for name, slower in (("fast", 1), ("slow", ratio)):
            model = wfm.teach(name, record(seed, slower, 0, 250), model, 1e6).model
        for name, other, slower in (("fast", "slow", 1), ("slow", "fast", ratio)):
            takes = [record(seed, slower, take) for take in range(1, 6)]
            right += [share(model, name, samples, 1e6) for samples in takes]
            swapped += [share(model, other, samples, 1e6) for samples in takes]
        lost.append(losses(model, known))
    print(
        (
            f"two {kind} devices, {ratio}x apart (synthetic): {np.mean(right):.0%} "
            f"right, {np.mean(swapped):.0%} the other;"
        ),
        end=" ",
    )
    print(toll(lost), flush=True)


if __name__ == "__main__":
    second = capture(np.random.default_rng(0), "ook", device("ook", 3, 1), rate=2e6, windows=489, snr=45).samples
    began = time.perf_counter()
    wfm.teach("remote", second, BASE, 2e6)
    print(f"a second at 2 MS/s takes {time.perf_counter() - began:.1f} s")
    known = on_all_cores(known_events, [label for label in BASE.labels if label != "noise"])
    real(known)
    for kind in ("ook", "fsk"):
        for ratio in (1.3, 2):
            synthetic(known, kind, ratio)
