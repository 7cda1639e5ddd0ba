"""Encoders: a window's patches, each through the same two layers, pooled to its evidence."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..core.front_ends import FrontEndSpec
from .recipe import NetworkSpec

Inputs = dict[str, Tensor]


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
    size: int  # of the evidence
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
    """The paper's PI-MLP: shared by all patches and both channels, then the maximum over patches."""

    def __init__(self, spec: NetworkSpec, front_end: FrontEndSpec) -> None:
        super().__init__()
        self.size, self.spec = 2 * spec.hidden, spec
        self.first, self.second = nn.Linear(spec.patch, spec.hidden), nn.Linear(spec.hidden, spec.hidden)

    def patches(self, inputs: Inputs) -> Tensor:
        return inputs["channels"].flatten(0, 1).unfold(1, self.spec.patch, self.spec.stride)

    def forward(self, inputs: Inputs) -> Tensor:
        # A linear layer over overlapping patches is a strided convolution, which gathers nothing.
        series = inputs["channels"].flatten(0, 1)[:, None]
        z = functional.conv1d(series, self.first.weight[:, None], self.first.bias, self.spec.stride).relu()
        return (functional.conv1d(z, self.second.weight[..., None]).amax(2) + self.second.bias).reshape(-1, self.size)


class FilterEncoder(Encoder):
    """Learned complex filters, whose magnitudes no carrier phase can change. For modulations."""

    def __init__(self, spec: NetworkSpec, front_end: FrontEndSpec) -> None:
        super().__init__()
        self.size, self.spec, count = spec.hidden, spec, spec.hidden * 3 // 4
        self.filters = nn.Parameter(torch.randn(count, 2 * spec.patch) / math.sqrt(2 * spec.patch))
        self.first, self.second = (
            nn.Linear(count, spec.hidden * 5 // 4),
            nn.Linear(spec.hidden * 5 // 4, spec.hidden * 5 // 8),
        )
        self.join = nn.Linear(2 * self.second.out_features, self.size)

    def patches(self, inputs: Inputs) -> Tensor:
        real, imaginary = self.filters.chunk(2, 1)
        bank = torch.cat([torch.stack([real, -imaginary], 1), torch.stack([imaginary, real], 1)])
        i, q = functional.conv1d(inputs["channels"], bank, stride=self.spec.stride).chunk(2, 1)
        return torch.sqrt(i * i + q * q + 1e-4).transpose(1, 2) - 0.7

    def augment(self, inputs: Inputs) -> Inputs:
        """Crop; swap I and Q, or turn time around. These mirror the spectrum and keep the modulation."""
        start = int(torch.randint(2 * self.spec.stride + 1, ()))
        channels = inputs["channels"].narrow(2, start, inputs["channels"].shape[2] - 2 * self.spec.stride)
        for axis in (1, 2):
            channels = torch.where(
                torch.rand(len(channels), 1, 1, device=channels.device) < 0.5, channels.flip(axis), channels
            )
        return {"channels": channels}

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
