"""A network: an encoder from windows to embeddings, and a head that decides from their mean."""

import torch
from torch import Tensor, nn

from ..core.front_ends import FrontEndSpec
from .encoders import ENCODERS, Encoder, Inputs
from .recipe import NetworkSpec


class Head(nn.Module):
    """A pooled embedding, with the log of its window count last, to logits and a signature."""

    def __init__(self, size: int, classes: int) -> None:
        super().__init__()
        width = 48 if classes <= 16 else 128
        self.hidden = nn.Linear(size + 1, width)
        self.classify = nn.Linear(width, classes)
        self.sign = nn.Linear(width, 24, bias=False)

    def forward(self, pooled: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.hidden(pooled).relu()
        return self.classify(hidden), self.sign(hidden)


class LinearHead(nn.Module):
    """The paper's: dropout and one linear layer. The embedding is its own signature."""

    def __init__(self, size: int, classes: int) -> None:
        super().__init__()
        self.dropout, self.classify = nn.Dropout(0.2), nn.Linear(size, classes)

    def forward(self, pooled: Tensor) -> tuple[Tensor, Tensor]:
        return self.classify(self.dropout(pooled[:, :-1])), pooled[:, :-1]


class Network(nn.Module):
    def __init__(self, spec: NetworkSpec, front_end: FrontEndSpec, classes: int) -> None:
        super().__init__()
        self.encoder: Encoder = ENCODERS[spec.kind](spec, front_end)
        self.head = (LinearHead if spec.kind in ("paper", "transformer") else Head)(self.encoder.size, classes)

    def forward(self, inputs: Inputs, pooled: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The windows' embeddings; then logits and signatures, of each window and each pooled row."""
        embeddings = self.encoder(inputs)
        logits, signatures = self.head(torch.cat([nn.functional.pad(embeddings, (0, 1)), pooled]))
        return embeddings, logits, signatures


def parameter_count(module: nn.Module) -> int:
    return sum(parameter.numel() for parameter in module.parameters())
