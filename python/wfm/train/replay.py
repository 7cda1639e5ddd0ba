"""Training steps as a CUDA graph. A step of so small a network is otherwise spent launching kernels."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from ..core.types import Array
from .batches import Batch, batch_of
from .examples import Examples

WARM_UP = 3  # steps that run as usual, so that every buffer exists before the recording
CHUNK = 2048  # examples that are copied to the device at a time


def fits_device(examples: Examples, device: torch.device) -> bool:
    if device.type != "cuda":
        return False
    return len(examples) * examples.store.rows[examples.indices[:1]].nbytes < torch.cuda.mem_get_info(device)[0] / 3


class Replay:
    """Holds the examples on the device. `update` must be one step of `adam`, with shapes that never change."""

    def __init__(
        self, update: Callable[[Batch], Tensor], adam: torch.optim.Optimizer, examples: Examples, device: torch.device
    ) -> None:
        self._update, self._settings, self._device = update, adam.param_groups[0], device
        parts = []
        for rows in np.array_split(np.arange(len(examples)), len(examples) // CHUNK + 1):
            batch = batch_of(examples, rows, device, torch.float16)
            inputs = [values.unflatten(0, (len(rows), -1)) for values in batch.inputs.values()]
            parts.append([batch.truth, batch.label, batch.group, batch.pair, *inputs])
        self._names, self._columns = list(batch.inputs), [torch.cat(column) for column in zip(*parts, strict=True)]
        self._rate, self._rows = torch.zeros((), device=device), torch.zeros(0)
        self._graph, self._steps, self._stream = torch.cuda.CUDAGraph(), 0, torch.cuda.Stream(device)

    def _step(self) -> Tensor:
        truth, label, group, pair, *inputs = (column[self._rows] for column in self._columns)
        named = {name: values.flatten(0, 1).float() for name, values in zip(self._names, inputs, strict=True)}
        usual = dict(self._settings)  # a checkpoint must not hold these two, or no CPU could resume from it
        self._settings.update(lr=self._rate, capturable=self._steps == WARM_UP)
        try:
            return self._update(Batch(named, truth, label, group, pair))
        finally:
            self._settings.update(usual)

    def epoch(self, order: Array, rates: list[float]) -> float:
        """A step for each row of `order`, and their mean loss."""
        torch.cuda.synchronize(self._device)
        with torch.cuda.stream(self._stream):
            total = torch.zeros((), device=self._device)
            for rows, rate in zip(torch.from_numpy(order).to(self._device), rates, strict=True):
                self._rows = self._rows.copy_(rows) if self._steps else rows.clone()
                self._rate.fill_(rate)
                if self._steps == WARM_UP:
                    with torch.cuda.graph(self._graph, stream=self._stream):
                        self._loss = self._step()
                if self._steps >= WARM_UP:
                    self._graph.replay()
                total += self._loss if self._steps >= WARM_UP else self._step()
                self._steps += 1
            return float(total) / len(order)
