"""Whether pre-training pays: few examples of classes that the encoder never met. Synthetic data.

It reads the default model's examples from ./runs, and makes them first if they are not there.
"""

import tempfile
from dataclasses import replace

import numpy as np
import torch
from gnuradio.wfm.train import load_recipe
from gnuradio.wfm.train.batches import batch_of
from gnuradio.wfm.train.data.store import ABSENT
from gnuradio.wfm.train.encoder_files import save_encoder
from gnuradio.wfm.train.examples import Examples
from gnuradio.wfm.train.loop import ProcessGroup
from gnuradio.wfm.train.preparation import prepare
from gnuradio.wfm.train.recipe import Finetune, Pretrain
from gnuradio.wfm.train.runs import train_encoder, train_network
from gnuradio.wfm.train.supervised import pool

NEW = ("nr", "dvbt", "ble", "zigbee", "lora", "halow")
SHOTS, SEEDS, STEPS = (5, 20, 100, 400), 3, 500
OBJECTIVES = {"paper": Pretrain(2, 16, 0.001, "adam", "paper"), "contrast": Pretrain(5, 256, 0.008)}


def right_answers(network, test: Examples) -> np.ndarray:
    batch = batch_of(test, np.arange(len(test)))
    with torch.no_grad():
        evidence = network.encoder(batch.inputs).view(*batch.truth.shape, -1)
        return (network.head(pool(evidence, (batch.truth != ABSENT).float()))[0].argmax(1) == batch.label).numpy()


def accuracy(network, test: Examples) -> float:
    right, labels = right_answers(network, test), test.column("label")
    return float(np.mean([right[labels == label].mean() for label in range(len(NEW))]))


def main(folder: str) -> None:
    recipe, processes = load_recipe("technology"), ProcessGroup.join()
    everything = prepare(recipe)
    # A scene's second emitter could be a new class too, so every window's label is looked at.
    new = [everything.classes.index(label) for label in NEW]
    unlabelled = everything.subset(~np.isin(everything.column("truth"), new).any(axis=1))
    starts = {"scratch": "scratch"}
    for name, stage in OBJECTIVES.items():
        starts[name], rows = (
            f"{folder}/{name}.npz",
            unlabelled.subset(np.arange(len(unlabelled) // (3 if name == "paper" else 1))),
        )
        save_encoder(train_encoder(replace(recipe, pretrain=stage), rows, processes), recipe, starts[name])

    candidates, test, _ = Examples(everything.store, NEW).split(0.04, 0)
    labels = candidates.column("label")
    for shots in SHOTS:
        scores = {name: [] for name in starts}
        for seed in range(SEEDS):
            rng = np.random.default_rng(seed)
            few = candidates.subset(
                np.concatenate([rng.choice(np.flatnonzero(labels == n), shots, False) for n in range(len(NEW))])
            )
            epochs = max(STEPS // max(len(few) // 32, 1), 1)
            stage = Finetune(epochs, 32, 0.002, probe_epochs=epochs // 4)
            for name, start in starts.items():
                scores[name].append(
                    accuracy(
                        train_network(replace(recipe, start=start, seed=seed, finetune=stage), few, processes), test
                    )
                )
        print(
            f"{shots} a class:",
            ", ".join(f"{name} {np.mean(s):.1%} ± {np.std(s):.1%}" for name, s in scores.items()),
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(temporary)
