"""Examples as tensors."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..core.types import Array
from .data.store import ABSENT
from .encoders import Encoder, Inputs
from .examples import Examples


@dataclass(frozen=True)
class Batch:
    inputs: Inputs  # each (examples x windows, ...)
    truth: Tensor  # (examples, windows): a class, IGNORED or ABSENT
    label: Tensor
    group: Tensor
    pair: Tensor  # the same for two views of one clip or device


def batch_of(examples: Examples, chosen: Array, device: torch.device | str = "cpu") -> Batch:
    indices = examples.indices[chosen]
    rows = examples.store.rows[indices]

    def tensor(values: Array) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(values)).to(device)

    inputs = {name: tensor(rows[name]).flatten(0, 1).float() for name in examples.store.front_end.shapes}
    truth, label = (tensor(examples.table[rows[name]]) for name in ("truth", "label"))
    return Batch(inputs, truth, label, tensor(rows["group"]), tensor(indices // 2))


def fit_inputs(encoder: Encoder, examples: Examples) -> None:
    batch = batch_of(examples, np.random.default_rng(0).permutation(len(examples))[:1000])
    encoder.fit_inputs({name: values[batch.truth.flatten() != ABSENT] for name, values in batch.inputs.items()})
