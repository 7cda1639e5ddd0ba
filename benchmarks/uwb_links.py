"""The `uwb` recipe on the real flat, cross-validated by link, beside two rules of thumb."""

from dataclasses import replace

import numpy as np
import torch
from common import data_folder
from gnuradio.wfm.train import load_recipe
from gnuradio.wfm.train.batches import batch_of
from gnuradio.wfm.train.loop import ProcessGroup
from gnuradio.wfm.train.preparation import prepare
from gnuradio.wfm.train.runs import train_network

FOLDS, SEEDS = 5, 3


def report(name: str, right: np.ndarray, link: np.ndarray, nlos: np.ndarray) -> None:
    """Balanced accuracy, and its 95% interval from resampling the links of each class."""
    rng, draws, means = np.random.default_rng(0), [], []
    for condition in (0, 1):
        links = np.array([right[link == number].mean() for number in np.unique(link[nlos == condition])])
        means.append(links.mean())
        draws.append(rng.choice(links, (5000, len(links))).mean(axis=1))
    low, high = np.percentile(np.mean(draws, axis=0), [2.5, 97.5])
    print(
        f"{name}: {np.mean(means):.1%} balanced ({low:.0%} to {high:.0%}); los {means[0]:.0%}, nlos {means[1]:.0%}",
        flush=True,
    )


def folds(link: np.ndarray, nlos: np.ndarray, seed: int) -> list[np.ndarray]:
    rng = np.random.default_rng(seed)
    order = np.concatenate([rng.permutation(np.unique(link[nlos == condition])) for condition in (0, 1)])
    return [np.isin(link, order[fold::FOLDS]) for fold in range(FOLDS)]


def main() -> None:
    path = data_folder() / "uwb-flat.npz"
    data, recipe = np.load(path), load_recipe("uwb").with_data([str(path)])
    link, nlos, power = data["link"], data["nlos"], data["rx_dbm"]
    examples = prepare(recipe)
    simulated, real = np.split(np.arange(len(examples)), [len(examples) - len(link)])
    report("6 dB rule", (power - data["fp_dbm"] > 6) == nlos, link, nlos)

    def answers(rows: np.ndarray, seed: int) -> np.ndarray:
        network = train_network(replace(recipe, seed=seed), examples.subset(rows), ProcessGroup.join())
        with torch.no_grad():
            return (
                network(batch_of(examples, real).inputs, torch.zeros(0, network.encoder.size + 1))[1].argmax(1).numpy()
            )

    right = {name: np.zeros(len(link)) for name in ("power threshold", "simulated links alone", "the recipe")}
    for seed in range(SEEDS):
        right["simulated links alone"] += answers(simulated, seed) == nlos
        for held in folds(link, nlos, seed):
            right["the recipe"][held] += (answers(np.r_[simulated, real[~held]], seed) == nlos)[held]
            levels = np.arange(-100, -70, 0.1)
            fits = [sum(((power < level) == nlos)[~held & (nlos == c)].mean() for c in (0, 1)) for level in levels]
            right["power threshold"][held] += ((power < levels[np.argmax(fits)]) == nlos)[held]
    for name, total in right.items():
        report(name, total / SEEDS, link, nlos)


if __name__ == "__main__":
    main()
