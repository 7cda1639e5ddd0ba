"""A model on real recordings of one signal each."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from gnuradio import wfm
from gnuradio.wfm.core.catalogue import broader

from trials.data import UNCERTAIN, energetic, event_time, recordings

TRUE_LABELS = {"lte-v2x": "lte", "ntsc": "analog-tv"}  # of the folders that are not named for one


@dataclass
class Result:
    name: str
    label: str
    time: Counter[str]
    coverage: float
    windows_right: float

    @property
    def answer(self) -> str:
        return self.time.most_common(1)[0][0] if self.time else "noise"

    def share(self, *labels: str | None) -> float:
        return sum(self.time[label] for label in labels) / max(self.time.total(), 1)


def measure(model: wfm.Model, pattern: str) -> list[Result]:
    results = []
    for path, samples, rate in recordings(pattern):
        label, events = TRUE_LABELS.get(path.parent.name, path.parent.name), wfm.classify(samples, rate, model)
        time = Counter[str]()
        for name, count in event_time(events).items():  # a meter in the `fsk` folder is `wmbus`, and an `fsk`
            time[label if model.tree.refines(name, label) else name] += count
        active, covered = energetic(samples), np.zeros(len(samples), bool)
        for event in events:
            covered[event.sample_start : event.sample_stop] = True
        # Each window alone, with no history: those that are a tenth active, or all of a steady recording.
        whole = len(samples) // 4096 * 4096
        busy = active[:whole].reshape(-1, 4096).mean(axis=1) > 0.1
        answers = model.predict(samples[:whole].reshape(-1, 4096)[busy if busy.any() else slice(None)], rate).argmax(
            axis=1
        )
        right = float(np.mean(np.array(model.labels)[answers] == label))
        results.append(Result(path.stem, label, time, covered[active].mean() if active.any() else np.nan, right))
    return results


def class_mean(results: list[Result], value) -> float:
    """The mean over classes of the mean over their recordings."""
    classes = defaultdict(list)
    for result in results:
        if not np.isnan(value(result)):
            classes[result.label].append(value(result))
    return float(np.mean([np.mean(values) for values in classes.values()]))


def summary(model: wfm.Model, show_files: bool = False) -> dict[str, float]:
    everything, others = measure(model, "iq/*/*"), measure(model, "other/*/*")
    known = [result for result in everything if not result.name.startswith(UNCERTAIN) and result.label in model.labels]
    signals = [result for result in known if result.label != "noise"]
    for result in everything + others:
        if show_files or (result in everything and (result not in known or result.answer != result.label)):
            shares = ", ".join(f"{label} {result.share(label):.0%}" for label, _ in result.time.most_common())
            print(f"  {result.label}/{result.name[:40]}: {shares or 'no events'}; coverage {result.coverage:.0%}")
    for label in sorted({result.label for result in known}):
        members = [result for result in known if result.label == label]
        windows = np.mean([result.windows_right for result in members])
        print(
            f"{label}: {sum(result.answer == label for result in members)} of "
            f"{len(members)} recordings, {windows:.0%} of lone windows"
        )
    return {
        "recordings right": class_mean(known, lambda r: r.answer == r.label),
        "lone windows right": class_mean(known, lambda r: r.windows_right),
        "active time covered": class_mean(signals, lambda r: r.coverage),
        "event time under a wrong label": class_mean(
            signals, lambda r: 1 - r.share(*broader(r.label), "unknown") if r.time else 0
        ),
        "known signals' time unknown": class_mean(signals, lambda r: r.share("unknown")),
        "other signals' time right, a family or unknown": class_mean(
            others, lambda r: r.share(*broader(r.label), "unknown") if r.time else np.nan
        ),
    }
