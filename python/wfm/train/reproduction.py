"""The paper's Tables II to V and Figure 4, for its PI-MLP and its Transformer baseline."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ..core.files import replacing
from ..core.front_ends import FrontEndSpec
from ..core.types import WfmError
from ..timing import call_times
from .batches import batch_of
from .data.sources import DataSpec
from .encoder_files import save_encoder
from .examples import Examples
from .loop import Team
from .networks import Network, parameter_count
from .objectives import objective
from .preparation import prepare
from .recipe import NetworkSpec, Recipe, load_recipe
from .runs import train_encoder, train_network

TASKS = ("long-range", "short-range", "uwb", "modulation")
NETWORKS = {"PI-MLP": NetworkSpec("paper"), "Transformer": NetworkSpec("transformer", hidden=128)}
LEFT_OUT = {"lte": "short-range", "wisun": "long-range"}


@dataclass(frozen=True)
class Size:
    examples: int | None  # of each task; all of them if None
    pretrain_epochs: int
    probe_epochs: int
    epochs: int
    hidden: tuple[int, ...]
    transformer_epochs: float = 1  # as a share of the PI-MLP's
    rate_factor: float = 1  # the paper's rates assume its hundreds of epochs


SIZES = {
    "tiny": Size(48, 1, 1, 1, (8,)),
    "small": Size(1500, 2, 2, 12, (4, 16, 32, 128), transformer_epochs=0.2, rate_factor=4),
    "full": Size(None, 100, 10, 200, (2, 4, 8, 16, 32, 128, 256, 512)),
}


def task_data(given: dict[str, Path], scenes: int) -> dict[str, tuple[DataSpec, ...]]:
    """The paper's datasets where they are given, else stand-ins."""

    def published(*kinds: Any, **more: Any) -> tuple[DataSpec, ...]:
        return tuple(DataSpec(kind, str(given[kind]), **more) for kind in kinds if kind in given)

    def synthetic(*labels: str) -> tuple[DataSpec, ...]:
        return (DataSpec("synth", shares=dict.fromkeys(labels, 1.0), scenes=2 * scenes, windows=1, seed=3),)

    return {
        "long-range": published("sub-ghz") or synthetic("sigfox", "lora", "wisun", "halow"),
        "short-range": published("ghent", "girmay") or synthetic("wifi", "lte", "nr", "dvbt"),
        "uwb": published("fontaine-uwb") or published("cir") or (DataSpec("synth-uwb", scenes=scenes),),
        "modulation": published("radioml-2016", stretch=True)
        or (DataSpec("synth-modulation", scenes=scenes, stretch=True),),
    }


class Reproduction:
    """Results are saved as they come, so that a second call goes on where the first stopped."""

    def __init__(self, given: dict[str, Path], size: Size, folder: Path, team: Team) -> None:
        self._size, self._folder, self._team = size, folder, team
        self.data = task_data(given, size.examples or 40_000)
        folder.mkdir(parents=True, exist_ok=True)
        self._file, settings = folder / "results.json", repr((self.data, size))
        try:
            self.results: dict[str, Any] = json.loads(self._file.read_bytes())
        except FileNotFoundError:
            self.results = {"settings": settings}
        except ValueError:
            self.results = {}
        if not isinstance(self.results, dict) or self.results.get("settings") != settings:
            raise WfmError(f"{self._file} is not from this size and data, so it is not replaced: choose another folder")
        self._prepare()

    def _prepare(self) -> None:
        """One store holds every task. Pre-training and fine-tuning share no example, and the test no link."""
        specs = [(task, spec) for task in TASKS for spec in self.data[task]]
        recipe = Recipe(
            data=tuple(spec for _, spec in specs),
            front_end=FrontEndSpec("raw"),
            network=NETWORKS["PI-MLP"],
            open_set=False,
        )
        everything = prepare(recipe, self._folder)
        origin, rng = np.array([task for task, _ in specs])[everything.column("source")], np.random.default_rng(0)
        self._tasks, unlabelled = {}, []
        for task in TASKS:
            rows = everything.subset(origin == task)
            classes = tuple(
                name for index, name in enumerate(rows.classes) if name != "noise" and index in rows.column("label")
            )
            training, held, test = Examples(rows.store, classes, rows.indices).split(0.2, 0)
            halves = np.array_split(rng.permutation(len(training)), 2)
            unlabelled.append(training.indices[halves[0][: self._size.examples]])
            test = test if len(test) else held
            self._tasks[task] = (
                training.subset(halves[1][: self._size.examples]),
                test.subset(rng.permutation(len(test))[: self._size.examples]),
            )
        self._unlabelled = Examples(everything.store, everything.classes, np.concatenate(unlabelled))

    def _once(self, key: str, measure: Callable[[], Any]) -> Any:
        if key not in self.results:
            self.results[key] = measure()
            with replacing(self._file) as file:
                file.write(json.dumps(self.results, indent=1).encode())
        return self.results[key]

    def _recipe(self, task: str, network: NetworkSpec) -> Recipe:
        recipe, size = load_recipe(f"paper-{task}"), self._size
        share = size.transformer_epochs if network.kind == "transformer" else 1
        epochs = [max(round(count * share), 1) for count in (size.pretrain_epochs, size.probe_epochs, size.epochs)]
        rate = (recipe.finetune.learning_rate or 0) * (1 if network.kind == "transformer" else size.rate_factor)
        return replace(
            recipe,
            network=network,
            pretrain=replace(
                recipe.pretrain, epochs=epochs[0], objective="masked" if network.kind == "transformer" else "paper"
            ),
            finetune=replace(recipe.finetune, probe_epochs=epochs[1], epochs=epochs[2], learning_rate=rate),
        )

    def pretrained(self, network: NetworkSpec, without: str | None = None) -> dict[str, Any]:
        """The encoder's file, its parameters with the decoder, and the seconds of an epoch."""
        name = f"{network.kind}-{network.hidden}-without-{without}"

        def train() -> dict[str, Any]:
            recipe, rows, began = self._recipe(TASKS[0], network), self._unlabelled, time.perf_counter()
            encoder = train_encoder(
                recipe, rows.subset(np.array(rows.classes)[rows.column("label")] != without), self._team
            )
            save_encoder(encoder, recipe, self._folder / f"{name}.npz")
            parameters = parameter_count(objective(recipe.pretrain.objective, encoder, False))
            return {
                "file": f"{name}.npz",
                "parameters": parameters,
                "seconds": (time.perf_counter() - began) / recipe.pretrain.epochs,
            }

        return dict(self._once(name, train))

    def accuracy(self, network: NetworkSpec, task: str, strategy: Any = "lp-ft", without: str | None = None) -> float:
        """Balanced over the classes."""

        def train() -> float:
            recipe, (training, test) = self._recipe(task, network), self._tasks[task]
            start = str(self._folder / self.pretrained(network, without)["file"])
            trained = train_network(
                replace(recipe, start=start, finetune=replace(recipe.finetune, strategy=strategy)), training, self._team
            )
            right = np.concatenate(
                [
                    self._right(trained, test, rows)
                    for rows in np.array_split(np.arange(len(test)), len(test) // 128 + 1)
                ]
            )
            labels = test.column("label")
            return float(np.mean([right[labels == label].mean() for label in np.unique(labels)]))

        return float(self._once(f"{network.kind}-{network.hidden} {task} {strategy} without-{without}", train))

    @torch.no_grad()
    def _right(self, network: Network, examples: Examples, rows: np.ndarray) -> np.ndarray:
        batch = batch_of(examples, rows, self._team.device)
        _, logits, _ = network(batch.inputs, torch.zeros(0, network.encoder.size + 1, device=self._team.device))
        return np.asarray((logits.argmax(1) == batch.label).cpu())

    @torch.no_grad()
    def inference_seconds(self, spec: NetworkSpec) -> float:
        """One window through PyTorch on the CPU, for both networks alike."""
        network = Network(spec, FrontEndSpec("raw"), 4).eval()
        inputs, none = {"channels": torch.randn(1, 2, 4096)}, torch.zeros(0, network.encoder.size + 1)
        return float(
            self._once(
                f"{spec.kind} inference",
                lambda: call_times(lambda: network(inputs, none), self._size.examples or 5000)[0],
            )
        )
