"""An encoder file as PyTorch: the start of a fine-tuning, or a part of someone's own network."""

import os
from pathlib import Path

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor, nn

from ..core.front_ends import FrontEnd, FrontEndSpec
from ..core.model import checked_rows
from ..core.types import WfmError
from ..core.windows import as_windows, checked_rate
from .encoder_files import EncoderFile, read_encoder
from .encoders import ENCODERS, Encoder
from .recipe import Recipe


def _take_weights(encoder: Encoder, file: EncoderFile, name: object) -> None:
    """Pre-training never meets the weights for each rate, so those stay as they begin."""
    own = encoder.state_dict()
    try:
        weights = {key: torch.from_numpy(values) for key, values in file.weights.items() if key != "by_rate"}
        encoder.load_state_dict(weights | {key: own[key] for key in own.keys() & {"by_rate"}})
    except (RuntimeError, TypeError):
        raise WfmError(f"{name} is damaged: its weights do not fit the network that it names") from None


def start_from(encoder: Encoder, recipe: Recipe, path: Path) -> None:
    remedy = "pre-train one with `wfm pretrain`, or give --start scratch"
    if not path.is_file():
        raise WfmError(f"there is no encoder {path}: {remedy}")
    file = read_encoder(path)
    if (file.recipe.network, file.recipe.front_end.kind) != (recipe.network, recipe.front_end.kind):
        raise WfmError(f"{path} is an encoder for another network or front end than the recipe's: {remedy}")
    _take_weights(encoder, file, path)


class PretrainedEncoder(nn.Module):
    """Complex (N, length) samples to (N, size) embeddings: the mean over each row's windows.

    Gradients reach the weights, which are those of `network`. They do not reach the samples, since
    the front end is not PyTorch.
    """

    def __init__(self, network: Encoder, front_end: FrontEndSpec) -> None:
        super().__init__()
        self.network, self.front_end, self.size = network, front_end, network.size

    def forward(self, windows: Tensor | npt.ArrayLike, sample_rate: float | None = None) -> Tensor:
        rate, like = checked_rate(sample_rate), self.network.first.weight
        rows = checked_rows(windows.numpy(force=True) if isinstance(windows, Tensor) else windows, self.front_end, rate)
        if not len(rows):
            return like.new_zeros(0, self.size)
        samples, valid = as_windows(rows, self.front_end.span(rate))
        inputs, power, _ = FrontEnd(self.front_end, rate).describe(samples, valid, len(samples) // len(rows))
        embeddings = self.network({name: torch.from_numpy(values).to(like) for name, values in inputs.items()})
        usable = torch.from_numpy(np.sign(power)).to(like).view(len(rows), -1, 1)
        return (embeddings.view(len(rows), -1, self.size) * usable).sum(1) / usable.sum(1).clamp(min=1)


def load_encoder(name_or_file: str | os.PathLike[str] = "encoder-invariant") -> PretrainedEncoder:
    """A bundled encoder by name, or a file from `wfm pretrain`."""
    file = read_encoder(name_or_file)
    network = ENCODERS[file.recipe.network.kind](file.recipe.network, file.recipe.front_end)
    _take_weights(network, file, name_or_file)
    return PretrainedEncoder(network, file.recipe.front_end).eval()
