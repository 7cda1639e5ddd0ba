"""The runs behind the paper's Tables II to V and Figure 4, for its PI-MLP and its Transformer baseline."""

import json
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch

from ..core.files import replacing
from ..core.front_ends import FrontEndSpec
from ..core.processes import in_processes
from ..core.threads import ALL_CORES
from ..core.types import WfmError
from ..timing import call_times
from .batches import batch_of
from .data.fitting import Fit
from .encoder_files import SCRATCH, save_encoder
from .examples import Examples
from .loop import ProcessGroup
from .networks import Network, parameter_count
from .objectives import objective
from .paper_tasks import TASKS, all_tasks, refitted, task_data
from .progress import announce, hidden
from .recipe import NetworkSpec, Recipe, load_recipe
from .runs import train_encoder, train_network

MLP, TRANSFORMER = NetworkSpec("paper"), NetworkSpec("transformer", hidden=128)
TRANSFORMER_COST = 64  # its multiply-adds for one window, over the PI-MLP's
TRANSFORMER_BATCH = 8  # on a budget, at which the paper's 64 would leave it a hundred steps
TIMED_CALLS = 500


@dataclass(frozen=True)
class Size:
    """A budget counts the windows that a PI-MLP's run goes through. The Transformer gets as many multiply-adds.

    Without one, both networks have the paper's epochs.
    """

    scenes: int  # of each synthetic stand-in
    hidden: tuple[int, ...]
    pretraining: int | None = None
    finetuning: int | None = None
    rate_factor: float = 1  # the paper's rates assume its hundreds of epochs


SIZES = {
    "tiny": Size(48, (8,), 64, 64),
    "small": Size(20_000, (4, 16, 128), 48_000, 192_000, rate_factor=8),
    "full": Size(20_000, (2, 4, 8, 16, 32, 128, 256, 512)),
}


@dataclass(frozen=True)
class Pretraining:
    network: NetworkSpec = MLP
    without: str | None = None  # a class that is left out

    def __str__(self) -> str:
        return f"{self.network.kind}-{self.network.hidden}{f'-without-{self.without}' * bool(self.without)}"


@dataclass(frozen=True)
class Finetuning:
    task: str
    start: Pretraining | None = Pretraining()  # None is the PI-MLP from scratch
    strategy: Literal["lp-ft", "lp", "ft"] = "lp-ft"
    fit: Fit | None = None  # if it is not the task's usual one

    def __str__(self) -> str:
        return f"{self.task}{f' ({self.fit})' * bool(self.fit)}, {self.strategy} from {self.start or SCRATCH}"


Job = Pretraining | Finetuning


class Reproduction:
    """Results are saved as they come, so that a second call goes on where the first stopped."""

    def __init__(self, given: dict[str, Path], size: Size, folder: Path, processes: ProcessGroup) -> None:
        self._size, self._folder, self._processes = size, folder, processes
        self.data = task_data(given, size.scenes)
        folder.mkdir(parents=True, exist_ok=True)
        fits = [spec.fit for specs in self.data.values() for spec in specs]
        self._file, settings = folder / "results.json", repr((self.data, fits, size))
        try:
            self.results: dict[str, Any] = json.loads(self._file.read_bytes())
        except FileNotFoundError:
            self.results = {"settings": settings}
        except ValueError:
            self.results = {}
        if not isinstance(self.results, dict) or self.results.get("settings") != settings:
            raise WfmError(f"{self._file} is not from this size and data, so it is not replaced: choose another folder")

    def run(self, wanted: Iterable[Job], processes: int | None = None) -> Iterable[Job]:
        """Gives each job when it is done. On a CPU each has one core, which so small a network uses best."""
        needed = (job for one in wanted for job in (getattr(one, "start", None), one) if job)
        jobs = [job for job in dict.fromkeys(needed) if str(job) not in self.results]
        if jobs:
            self._tasks, self._unlabelled = all_tasks(self.data, self._folder)
        count = 1 if self._processes.device.type == "cuda" else processes or ALL_CORES
        first = [job for job in jobs if not getattr(job, "start", None)]
        left = len(jobs)
        for stage in [jobs] if count == 1 else [first, [job for job in jobs if job not in first]]:
            with in_processes(lambda job: self._do(job, count > 1), stage, count, ordered=False) as results:
                for job, result in results:
                    self.results[str(job)], left = result, left - 1
                    with replacing(self._file) as file:
                        file.write(json.dumps(self.results, indent=1).encode())
                    announce(f"{job}: {result['seconds']:.0f} s, loss {result['losses'][-1]:.3f}; {left} runs left")
                    yield job

    def _do(self, job: Job, in_worker: bool) -> tuple[Job, dict[str, Any]]:
        if in_worker:
            torch.set_num_threads(1)
        clock = time.perf_counter if self._processes.device.type == "cuda" else time.process_time
        began = clock()
        with hidden():
            result = self._pretrain(job) if isinstance(job, Pretraining) else self._finetune(job)
        return job, result | {"seconds": clock() - began}

    def _budgeted(self, recipe: Recipe, stage: str, examples: Examples, budget: int | None) -> tuple[Recipe, Examples]:
        """Less than an epoch is an epoch of fewer examples."""
        if budget is None:
            return recipe, examples
        settings, is_mlp = getattr(recipe, stage), recipe.network.kind == "paper"
        budget = budget if is_mlp else max(budget // TRANSFORMER_COST, TRANSFORMER_BATCH)
        examples = examples.subset(np.arange(min(budget, len(examples))))
        changes: dict[str, Any] = {"epochs": round(budget / len(examples))}
        if stage == "finetune":
            changes["probe_epochs"] = round(changes["epochs"] * settings.probe_epochs / settings.epochs)
            changes["learning_rate"] = settings.learning_rate * (self._size.rate_factor if is_mlp else 1)
        changes["batch"] = settings.batch if is_mlp else TRANSFORMER_BATCH
        return replace(recipe, **{stage: replace(settings, **changes)}), examples

    def _pretrain(self, job: Pretraining) -> dict[str, Any]:
        recipe, rows, losses = load_recipe(f"paper-{TASKS[0]}"), self._unlabelled, list[float]()
        name: Any = "paper" if job.network.kind == "paper" else "masked"
        recipe = replace(recipe, network=job.network, pretrain=replace(recipe.pretrain, objective=name))
        rows = rows.subset(np.array(rows.classes)[rows.column("label")] != job.without)
        recipe, used = self._budgeted(recipe, "pretrain", rows, self._size.pretraining)
        encoder = train_encoder(recipe, used, self._processes, losses=losses)
        save_encoder(encoder, recipe, self._folder / f"{job}.npz", losses)
        return {
            "parameters": parameter_count(objective(name, encoder, False)),
            "epochs": recipe.pretrain.epochs * len(used) / len(rows),
            "inference": _inference_seconds(job.network, min(self._size.scenes, TIMED_CALLS)),
            "losses": [round(loss, 4) for loss in losses],
        }

    def _finetune(self, job: Finetuning) -> dict[str, Any]:
        task = refitted(self.data[job.task], job.fit, job.task, self._folder) if job.fit else self._tasks[job.task]
        recipe, losses = load_recipe(f"paper-{job.task}"), list[float]()
        recipe = replace(
            recipe,
            network=job.start.network if job.start else MLP,
            start=str(self._folder / f"{job.start}.npz") if job.start else SCRATCH,
            finetune=replace(recipe.finetune, strategy=job.strategy, balance=True),
        )
        recipe, used = self._budgeted(recipe, "finetune", task.labelled, self._size.finetuning)
        network = train_network(recipe, used, self._processes, losses=losses)
        return {
            "window": balanced_accuracy(network, task.by_window),
            "recording": balanced_accuracy(network, task.by_recording),
            "training": balanced_accuracy(network, used.subset(np.arange(min(len(used), 1000)))),
            "examples": len(used),
            "losses": [round(loss, 4) for loss in losses],
        }


@torch.no_grad()
def balanced_accuracy(network: Network, examples: Examples) -> float:
    """Of examples of one window."""
    device, labels = network.encoder.first.weight.device, examples.column("label")
    none = torch.zeros(0, network.encoder.size + 1, device=device)
    pieces = np.array_split(np.arange(len(examples)), len(examples) // 64 + 1)
    said = torch.cat([network(batch_of(examples, rows, device).inputs, none)[1].argmax(1) for rows in pieces])
    right = said.cpu().numpy() == labels
    return float(np.mean([right[labels == label].mean() for label in np.unique(labels)]))


@torch.no_grad()
def _inference_seconds(spec: NetworkSpec, runs: int) -> float:
    """One window through PyTorch on the CPU, for both networks alike."""
    network = Network(spec, FrontEndSpec("raw"), 4).eval()
    inputs, none = {"channels": torch.randn(1, 2, 4096)}, torch.zeros(0, network.encoder.size + 1)
    return call_times(lambda: network(inputs, none), runs)[0]
