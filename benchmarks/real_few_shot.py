"""Whether pre-training pays on real signals: a few clips of one recording for each class.

The test is on the other recordings. All clips are impaired copies, shifted and with added noise, since
the recordings of a class often share a receiver. Both starts get the same clips and the same steps.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from common import data_folder
from few_shot import right_answers
from gnuradio.wfm.train import load_recipe
from gnuradio.wfm.train.data import recorded
from gnuradio.wfm.train.examples import Examples
from gnuradio.wfm.train.loop import ProcessGroup
from gnuradio.wfm.train.preparation import prepare
from gnuradio.wfm.train.progress import hidden
from gnuradio.wfm.train.recipe import Finetune
from gnuradio.wfm.train.runs import train_network
from trials.data import UNCERTAIN

TASKS = {"devices": ("devices",), "technologies": ("iq", "air", "other")}
MIXTURES = ("strangers", "other", "noise")  # folders that are no one class
SHOTS, DRAWS, STEPS, BATCH, TESTED = (2, 10), 6, 120, 16, 12
ENCODERS = {
    "invariant": (load_recipe("custom"), Finetune(batch=BATCH, learning_rate=0.002)),
    "paper": (replace(load_recipe("paper-encoder"), windows=4), Finetune(0, BATCH, 0.003, "adam", carrier_offset=0)),
}


def link_classes(parts: tuple[str, ...], folder: Path) -> None:
    """A folder for each label that has two recordings or more."""
    files: dict[str, list[Path]] = {}
    for path in sorted(path for part in parts for path in (data_folder() / part).glob("*/*.sigmf-meta")):
        if path.parent.name not in MIXTURES and UNCERTAIN not in path.name:
            files.setdefault(path.parent.name, []).append(path)
    for label, paths in files.items():
        for path in paths if len(paths) > 1 else ():
            (folder / label).mkdir(parents=True, exist_ok=True)
            for file in (path, path.with_suffix(".sigmf-data")):
                (folder / label / file.name).symlink_to(file.resolve())


def draw(examples: Examples, shots: int, rng: np.random.Generator) -> tuple[Examples, Examples]:
    label, group, few, test = examples.column("label"), examples.column("group"), [], []
    for which in range(len(examples.classes)):
        taught, *others = rng.permutation(np.unique(group[label == which]))
        few += rng.choice(np.flatnonzero((group == taught) & (label == which)), shots).tolist()
        test += [row for one in others for row in rng.choice(np.flatnonzero((group == one) & (label == which)), TESTED)]
    return examples.subset(np.array(few)), examples.subset(np.array(test))


def interval(by_class: np.ndarray) -> str:
    """The mean over classes, and its 95% interval from resampling them."""
    low, high = np.percentile(np.random.default_rng(0).choice(by_class, (5000, len(by_class))).mean(1), [2.5, 97.5])
    return f"{100 * by_class.mean():.1f} ({100 * low:.0f} to {100 * high:.0f})"


def compare(title: str, recipe, stage: Finetune, work: str) -> None:
    everything = prepare(recipe, work)
    copies = everything.indices[everything.column("copy")]
    examples = Examples(everything.store, tuple(name for name in everything.classes if name != "noise"), copies)
    print(f"{title}: {len(np.unique(examples.column('group')))} recordings of {', '.join(examples.classes)}")
    for shots in SHOTS:
        scores = {"scratch": [], None: []}
        for seed in range(DRAWS):
            few, test = draw(examples, shots, np.random.default_rng(seed))
            epochs, labels = round(STEPS / max(len(few) // BATCH, 1)), test.column("label")
            for start, found in scores.items():
                settings = replace(stage, epochs=epochs, probe_epochs=epochs // 4)
                network = train_network(
                    replace(recipe, start=start, seed=seed, finetune=settings), few, ProcessGroup.join()
                )
                right = right_answers(network, test)
                found.append([right[labels == which].mean() for which in range(len(examples.classes))])
        scratch, bundled = (np.mean(found, axis=0) for found in scores.values())
        print(
            f"  {shots} clips a class: scratch {interval(scratch)}, bundled {interval(bundled)}, "
            f"gain {interval(bundled - scratch)}",
            flush=True,
        )


def main(work: str) -> None:
    recorded.ENOUGH = 60
    torch.set_num_threads(1)
    for task, parts in TASKS.items():
        link_classes(parts, Path(work, task))
        for name, (recipe, stage) in ENCODERS.items():
            recipe = replace(recipe, data=(), open_set=False).with_data([f"{work}/{task}"])
            compare(f"{task}, {name} encoder", recipe, stage, work)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, hidden():
        main(temporary)
