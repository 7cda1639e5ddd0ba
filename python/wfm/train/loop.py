"""The training loop: seeded, resumable, on one process or on the several that torchrun starts."""

import copy
import math
import os
import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain, count
from pathlib import Path

import numpy as np
import torch
import torch.distributed as distributed
from torch import nn

from ..core.files import replacing
from ..core.types import WfmError
from .batches import Batch, batch_of
from .examples import Examples
from .progress import Progress
from .recipe import Stage

CHECKPOINT_FORMAT = 1


@dataclass(frozen=True)
class ProcessGroup:
    """This process among those that train together."""

    rank: int
    size: int
    local_rank: int
    device: torch.device

    @classmethod
    def join(cls, device: str | None = None) -> "ProcessGroup":
        rank, size, local = (
            int(os.environ.get(key, default)) for key, default in (("RANK", 0), ("WORLD_SIZE", 1), ("LOCAL_RANK", 0))
        )
        if device == "cuda" and not torch.cuda.is_available():
            raise WfmError("this PyTorch sees no CUDA device")
        cuda = device != "cpu" and torch.cuda.is_available()
        if cuda:
            torch.cuda.set_device(local)
            torch.set_float32_matmul_precision("high")
        if size > 1 and not distributed.is_initialized():
            # The others wait while the first process of each machine prepares the examples.
            distributed.init_process_group("nccl" if cuda else "gloo", timeout=timedelta(days=1))
        return cls(rank, size, local, torch.device("cuda", local) if cuda else torch.device("cpu"))

    def wait(self) -> None:
        if self.size > 1:
            distributed.barrier()

    def average(self, tensors: list[torch.Tensor]) -> None:
        if self.size > 1:
            flat = nn.utils.parameters_to_vector(tensors) / self.size
            distributed.all_reduce(flat)
            for tensor, values in zip(tensors, flat.split([tensor.numel() for tensor in tensors]), strict=True):
                tensor.copy_(values.view_as(tensor))

    def from_first(self, value: object) -> object:
        box = [value]
        if self.size > 1:
            distributed.broadcast_object_list(box)
        return box[0]


class Trainer:
    """Trains the parameters that require gradients, of a module whose call gives a batch's loss."""

    def __init__(self, loss: nn.Module, examples: Examples, stage: Stage, seed: int, processes: ProcessGroup) -> None:
        if not len(examples):
            raise WfmError("no examples are left to train on")
        self.loss, self.examples, self.stage = loss.to(processes.device), examples, stage
        self.seed, self.processes = seed, processes
        self.parameters = [parameter for parameter in loss.parameters() if parameter.requires_grad]
        self.steps = max(len(examples) // stage.batch, 1)  # in an epoch
        self._new_optimisers()

    def _new_optimisers(self) -> None:
        matrices = [p for p in self.parameters if p.ndim == 2 and self.stage.optimiser == "muon"]
        others = [p for p in self.parameters if not any(p is matrix for matrix in matrices)]
        self.optimisers: list[torch.optim.Optimizer] = [torch.optim.Adam(others, fused=True)]
        if matrices:
            self.optimisers.append(torch.optim.Muon(matrices, weight_decay=0.02, adjust_lr_fn="match_rms_adamw"))

    def _batches(self, epoch: int) -> Iterator[Batch]:
        """Each process takes its share of each batch, in whole pairs."""
        torch.manual_seed(hash((self.seed, epoch, self.processes.rank)))
        order = self.examples.shuffled(np.random.default_rng([self.seed, epoch]))
        share = 2 * max(min(self.stage.batch, len(order)) // (2 * self.processes.size), 1)
        firsts = np.arange(self.steps) * self.stage.batch + self.processes.rank * share
        for rows in order.take(firsts[:, None] + np.arange(share), mode="wrap"):
            yield batch_of(self.examples, rows, self.processes.device)

    def step(self, batch: Batch, rate: float) -> float:
        value = self.loss(batch)
        self.loss.zero_grad()
        value.backward()
        value = value.detach()
        self.processes.average([value, *(p.grad for p in self.parameters if p.grad is not None)])
        nn.utils.clip_grad_norm_(self.parameters, 2.0)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        return float(value)

    def range_test(self, steps: int = 120) -> float:
        """Smith's test: raise the rate until the loss turns, and take a tenth of where it was lowest."""
        saved, rates = copy.deepcopy(self.loss.state_dict()), np.geomspace(1e-5, 0.3, steps)
        self.loss.train()
        batches = chain.from_iterable(map(self._batches, count()))
        losses = np.nan_to_num(
            [self.step(batch, rate) for rate, batch in zip(rates.tolist(), batches, strict=False)], nan=1e9
        )
        self.loss.load_state_dict(saved)
        self._new_optimisers()
        return float(rates[4 + np.argmin(np.convolve(losses, np.ones(9), "valid"))] / 10)

    def _cycle(self, progress: float) -> float:
        """One cycle: Adam's is the usual 30% up and a cosine down; Muon does best with a straight fall."""
        if self.stage.optimiser == "muon":
            return min(0.02 + progress / 0.02, 1 - progress)
        if progress < 0.3:
            return 0.04 + 0.96 * math.sin(progress / 0.3 * math.pi / 2) ** 2
        return math.cos((progress - 0.3) / 0.7 * math.pi / 2) ** 2

    def fit(self, title: str, epochs: int, checkpoint: Path | None = None) -> list[float]:
        """Each epoch's mean loss. A checkpoint that exists is taken up where it stopped."""
        state = self.processes.from_first(_load_checkpoint(checkpoint) if self.processes.rank == 0 else None)
        history: list[float] = []
        if isinstance(state, dict):
            self.loss.load_state_dict(state["module"])
            for optimiser, saved in zip(self.optimisers, state["optimisers"], strict=True):
                optimiser.load_state_dict(saved)
            rate, history = state["rate"], state["history"]
        else:
            rate = self.stage.learning_rate or (self.range_test() if epochs else 0)
        self.loss.train()
        total = epochs * self.steps
        with Progress(title, total, len(history) * self.steps, shown=self.processes.rank == 0) as progress:
            for epoch in range(len(history), epochs):
                loss = 0.0
                for step, batch in enumerate(self._batches(epoch)):
                    value = self.step(batch, rate * self._cycle((epoch * self.steps + step) / total))
                    loss += (value - loss) / (step + 1)
                    progress.note(f"epoch {epoch + 1} of {epochs}, loss {loss:.3f}")
                    progress.advance()
                if not math.isfinite(loss):
                    raise WfmError(f"training diverged at a learning rate of {rate:.2g}: lower it")
                history.append(loss)
                if checkpoint and self.processes.rank == 0:
                    self._save(checkpoint, rate, history)
        self.loss.eval()
        return history

    def _save(self, path: Path, rate: float, history: list[float]) -> None:
        state = {"format": CHECKPOINT_FORMAT, "module": self.loss.state_dict(), "rate": rate, "history": history}
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            torch.save(state | {"optimisers": [optimiser.state_dict() for optimiser in self.optimisers]}, file)


def _load_checkpoint(path: Path | None) -> object:
    if path is None or not path.exists():
        return None
    try:
        state = torch.load(path, "cpu", weights_only=True)
    except (RuntimeError, EOFError, OSError, pickle.UnpicklingError):
        raise WfmError(f"the checkpoint {path} is damaged: delete it to start again") from None
    if state["format"] > CHECKPOINT_FORMAT:
        raise WfmError(f"the checkpoint {path} is from a newer gr-wfm")
    return state
