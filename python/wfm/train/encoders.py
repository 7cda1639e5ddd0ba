"""Encoders: a window's patches, each through the same two layers, pooled to its embedding."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..core.front_ends import FrontEndSpec
from .recipe import NetworkSpec

Inputs = dict[str, Tensor]
SHORT_PATCH = 32  # samples; up to this, one product over gathered patches is faster than a convolution


class StandardisedLinear(nn.Linear):
    """A linear layer over standardised inputs, computed as one product with folded weights."""

    mean: Tensor
    scale: Tensor

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("scale", torch.ones(inputs))

    def fit(self, values: Tensor) -> None:
        values = values.reshape(-1, self.in_features)
        self.mean, self.scale = values.mean(0), 1 / (values.std(0) + 0.02)

    def forward(self, input: Tensor) -> Tensor:
        weight = self.weight * self.scale
        return functional.linear(input, weight, self.bias - weight @ self.mean)


def mean_and_max(z: Tensor, patches: int) -> Tensor:
    z = z.view(-1, patches, z.shape[-1])
    return torch.cat([z.mean(1), z.amax(1)], 1)


class Encoder(nn.Module):
    size: int  # of the embedding
    first: nn.Linear
    second: nn.Linear

    def patches(self, inputs: Inputs) -> Tensor:
        """(series, patches, values), as `first` weighs them: what pre-training reconstructs."""
        raise NotImplementedError

    def fit_inputs(self, inputs: Inputs) -> None:
        """Take the statistics that need no gradient from a sample of inputs."""

    def augment(self, inputs: Inputs) -> Inputs:
        """A random change that keeps the label."""
        return inputs


class FeatureEncoder(Encoder):
    """For the front ends that describe each patch by features."""

    first: StandardisedLinear

    def __init__(self, spec: NetworkSpec, front_end: FrontEndSpec) -> None:
        super().__init__()
        self.size = spec.hidden
        self.first = StandardisedLinear(front_end.shapes["patches"][1], spec.hidden * 3 // 4)
        self.second = nn.Linear(self.first.out_features, spec.hidden * 5 // 8)
        self.join = nn.Linear(2 * self.second.out_features, self.size, bias=False)
        self.context = (
            StandardisedLinear(front_end.shapes["context"][0], self.size) if "context" in front_end.shapes else None
        )

    def patches(self, inputs: Inputs) -> Tensor:
        return (inputs["patches"] - self.first.mean) * self.first.scale

    def fit_inputs(self, inputs: Inputs) -> None:
        self.first.fit(inputs["patches"])
        if self.context:
            self.context.fit(inputs["context"])

    def forward(self, inputs: Inputs) -> Tensor:
        z = self.second(self.first(inputs["patches"].flatten(0, 1)).relu()).relu()
        joined = self.join(mean_and_max(z, inputs["patches"].shape[1]))
        return torch.relu(joined + self.context(inputs["context"]) if self.context else joined)


class PaperEncoder(Encoder):
    """The paper's PI-MLP: shared by all patches and both channels, then the maximum over patches.

    The paper has a head for each task. Where the front end has `rates`, one head serves them all,
    and each rate has a gain and a bias for the pooled values.
    """

    def __init__(self, spec: NetworkSpec, front_end: FrontEndSpec) -> None:
        super().__init__()
        self.size, self.spec = 2 * spec.hidden, spec
        self.first, self.second = nn.Linear(spec.patch, spec.hidden), nn.Linear(spec.hidden, spec.hidden)
        self.by_rate = nn.Parameter(torch.zeros(len(front_end.rates), 2 * self.size)) if front_end.rates else None

    def patches(self, inputs: Inputs) -> Tensor:
        return inputs["channels"].flatten(0, 1).unfold(1, self.spec.patch, self.spec.stride)

    def _largest(self, series: Tensor) -> Tensor:
        """A linear layer over overlapping patches is a strided convolution, which gathers nothing."""
        first, stride = self.first, self.spec.stride
        if not self.training or self.spec.patch % stride or series.shape[1] % stride:
            z = functional.conv1d(series[:, None], first.weight[:, None], first.bias, stride).relu()
            return functional.conv1d(z, self.second.weight[..., None]).amax(2)
        # PyTorch trains it faster with a stride's samples as channels, which come last in memory.
        blocks, weight = (values.unflatten(1, (1, -1, stride)).permute(0, 3, 1, 2) for values in (series, first.weight))
        z, count = (
            functional.conv2d(blocks, weight, first.bias).relu_(),
            (series.shape[1] - self.spec.patch) // stride + 1,
        )
        is_sparse = self.spec.hidden < count and z.requires_grad
        with torch.set_grad_enabled(torch.is_grad_enabled() and not is_sparse):
            second = functional.conv2d(z, self.second.weight[..., None, None])
            largest, winners = functional.max_pool2d(second, (1, count), return_indices=True)
        if not is_sparse:
            return largest.flatten(1)
        # Only the patch that gives a maximum gets its gradient, so each value is computed again from that one.
        rows = winners.flatten(1) + count * torch.arange(len(z), device=z.device)[:, None]
        chosen = z.permute(0, 2, 3, 1).flatten(0, 2).index_select(0, rows.flatten())
        return (chosen.unflatten(0, rows.shape) * self.second.weight).sum(2)

    def forward(self, inputs: Inputs) -> Tensor:
        z = (self._largest(inputs["channels"].flatten(0, 1)) + self.second.bias).reshape(-1, self.size)
        if self.by_rate is None:
            return z
        gain, bias = (inputs["nearest_rate"] @ self.by_rate).chunk(2, 1)
        return z * (1 + gain) + bias


class FilterEncoder(Encoder):
    """Learned complex filters, whose magnitudes no carrier phase can change. For modulations.

    The `coherent` ones also give their I and Q, for data whose carrier phase is fixed.
    """

    def __init__(self, spec: NetworkSpec, front_end: FrontEndSpec) -> None:
        super().__init__()
        self.size, self.spec = spec.hidden, spec
        count, first, second = spec.filter_layers
        self.filters = nn.Parameter(torch.randn(count, 2 * spec.patch) / math.sqrt(2 * spec.patch))
        self.first, self.second = nn.Linear(count + 2 * (spec.coherent or 0), first), nn.Linear(first, second)
        self.join = nn.Linear(2 * self.second.out_features, self.size)

    def _filtered(self, channels: Tensor) -> list[Tensor]:
        """I and Q of each filter's output, as (windows x patches, filters)."""
        (real, imaginary), (patch, stride) = self.filters.chunk(2, 1), (self.spec.patch, self.spec.stride)
        weights = (real, -imaginary), (imaginary, real)
        if patch <= SHORT_PATCH and not (patch % stride or channels.shape[2] % stride):
            blocks, steps = channels.unflatten(2, (-1, stride)), patch // stride
            count = blocks.shape[2] - steps + 1
            rows = torch.cat([part[:, step : step + count] for part in blocks.unbind(1) for step in range(steps)], 2)
            return [rows.flatten(0, 1) @ torch.cat(halves, 1).T for halves in weights]
        bank = torch.cat([torch.stack(halves, 1) for halves in weights])
        return list(functional.conv1d(channels, bank, stride=stride).transpose(1, 2).flatten(0, 1).chunk(2, 1))

    def patches(self, inputs: Inputs) -> Tensor:
        channels, coherent = inputs["channels"], self.spec.coherent
        i, q = self._filtered(channels)
        values = torch.sqrt(i * i + q * q + 1e-4) - 0.7
        values = torch.cat([values, i[:, :coherent], q[:, :coherent]], 1) if coherent else values
        return values.view(-1, (channels.shape[2] - self.spec.patch) // self.spec.stride + 1, values.shape[1])

    def augment(self, inputs: Inputs) -> Inputs:
        """Crop; conjugate, or turn time around. These mirror the spectrum and keep the modulation."""
        start = int(torch.randint(2 * self.spec.stride + 1, ()))
        channels = inputs["channels"].narrow(2, start, inputs["channels"].shape[2] - 2 * self.spec.stride)
        conjugated, turned = torch.rand(2, len(channels), 1, 1, device=channels.device) < 0.5
        channels = torch.where(conjugated, torch.stack([channels[:, 0], -channels[:, 1]], 1), channels)
        return {"channels": torch.where(turned, channels.flip(2), channels)}

    def forward(self, inputs: Inputs) -> Tensor:
        patches = self.patches(inputs)
        z = self.second(self.first(patches.flatten(0, 1)).relu()).relu()
        return torch.relu(self.join(mean_and_max(z, patches.shape[1])))


class TransformerEncoder(PaperEncoder):
    """The paper's baseline, in which the patches attend to each other."""

    def __init__(self, spec: NetworkSpec, front_end: FrontEndSpec) -> None:
        super().__init__(spec, front_end)
        layer = nn.TransformerEncoderLayer(spec.hidden, 4, spec.hidden * 9 // 2, 0.0, batch_first=True, norm_first=True)
        self.layers = nn.TransformerEncoder(layer, 3, nn.LayerNorm(spec.hidden), enable_nested_tensor=False)
        self.position = nn.Parameter(
            0.02 * torch.randn((front_end.window - spec.patch) // spec.stride + 1, spec.hidden)
        )

    def embed(self, patches: Tensor) -> Tensor:
        return self.second(self.layers(self.first(patches) + self.position))

    def forward(self, inputs: Inputs) -> Tensor:
        return self.embed(self.patches(inputs)).amax(1).reshape(-1, self.size)


ENCODERS = {
    "invariant": FeatureEncoder,
    "cir": FeatureEncoder,
    "paper": PaperEncoder,
    "filters": FilterEncoder,
    "transformer": TransformerEncoder,
}
