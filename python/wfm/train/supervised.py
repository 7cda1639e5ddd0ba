"""The supervised loss: for each window, for windows pooled as the engine pools them, and for
telling one device from another."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..core.card import Thresholds
from ..core.decisions import POOLED_MOST
from ..core.types import NOISE, UNKNOWN
from .batches import Batch
from .data.clips import IGNORED
from .examples import Examples
from .networks import Network
from .recipe import Finetune

NOISE_WEIGHT = 2.5  # the air holds far more noise than the examples do
_NO_CLASS = -3


def pool(embeddings: Tensor, chosen: Tensor) -> Tensor:
    """The mean of the chosen windows of each example, and the count feature."""
    count = chosen.sum(1, keepdim=True).clamp(min=1)
    return torch.cat([(embeddings * chosen[..., None]).sum(1) / count, count.clamp(max=POOLED_MOST).log()], 1)


def contrast(signatures: Tensor, group: Tensor, temperature: float = 0.1) -> Tensor:
    """Each row should pick the others of its group from the batch."""
    unit = functional.normalize(signatures, dim=1)
    itself = torch.eye(len(unit), dtype=torch.bool, device=unit.device)
    log_odds = (unit @ unit.T / temperature).masked_fill(itself, -1e4).log_softmax(1)
    same = (group[:, None] == group) & ~itself
    return -(log_odds * same).sum() / same.sum().clamp(min=1)


def detuned(channels: Tensor, windows: int, offset: float) -> Tensor:
    """(N, 2, length) I and Q at a random carrier phase, and with each example's `windows` at one random offset."""
    count, _, length = channels.shape
    cycles = (2 * torch.rand(count // windows, 1, 1, device=channels.device) - 1) * offset
    turns = cycles * torch.arange(length, device=channels.device) + torch.rand_like(cycles)
    cos, sin = (2 * math.pi * turns).cos(), (2 * math.pi * turns).sin()
    i, q = channels.view(-1, windows, 2, length).unbind(2)
    return torch.stack([i * cos - q * sin, i * sin + q * cos], 2).view_as(channels)


class SupervisedLoss(nn.Module):
    def __init__(self, network: Network, examples: Examples, settings: Finetune) -> None:
        super().__init__()
        self.network, self.device_weight = network, settings.device_weight
        self.carrier_offset = settings.carrier_offset
        self.noise = examples.classes.index(NOISE) if NOISE in examples.classes else _NO_CLASS
        counts = torch.from_numpy(examples.column("label")).bincount(minlength=len(examples.classes))
        # `unknown` stands for all other signals, and is not weighed down to the share of one.
        named = torch.tensor([name not in (NOISE, UNKNOWN) for name in examples.classes]) & (counts > 0)
        weights = torch.where(named & settings.balance, counts[named].float().mean() / counts, 1)
        weights[torch.arange(len(counts)) == self.noise] = NOISE_WEIGHT
        self.weights = nn.Buffer(weights)

    def _cross_entropy(self, logits: Tensor, target: Tensor) -> Tensor:
        """Rows with a negative target do not count."""
        weight = (target >= 0) * self.weights[target.clamp(min=0)]
        return (
            functional.cross_entropy(logits, target.clamp(min=0), reduction="none") * weight
        ).sum() / weight.sum().clamp(min=1e-6)

    def _active(self, logits: Tensor, batch: Batch) -> Tensor:
        """The windows that the engine would pool, leaving out those of a second emitter."""
        eligible = (batch.truth == batch.label[:, None]) | (batch.truth == IGNORED) | (batch.truth == self.noise)
        if self.noise == _NO_CLASS:
            return eligible
        doubt = logits.softmax(-1)[..., self.noise].masked_fill(~eligible, 2)
        return eligible & ((doubt < Thresholds.window_noise) | (doubt == doubt.amin(1, keepdim=True)))

    def forward(self, batch: Batch) -> Tensor:
        encoder, head, (examples, windows) = self.network.encoder, self.network.head, batch.truth.shape
        inputs = batch.inputs
        if self.carrier_offset is not None:
            inputs = inputs | {"channels": detuned(inputs["channels"], windows, self.carrier_offset)}
        embeddings = encoder(encoder.augment(inputs))
        logits, _ = head(functional.pad(embeddings, (0, 1)))
        loss = self._cross_entropy(logits, batch.truth.flatten())
        if windows == 1:
            return loss

        active = self._active(logits.detach().view(examples, windows, -1), batch)
        # Each example is pooled twice: whole, and over a short run of windows, as a brief burst gives.
        rank = active.cumsum(1) - (torch.rand(examples, 1, device=active.device) * active.sum(1, keepdim=True)).floor()
        chosen = torch.cat([active, active & (rank > 0) & (rank <= torch.randint_like(rank[:, :1], 2, 5))])
        logits, signatures = head(pool(embeddings.view(examples, windows, -1).repeat(2, 1, 1), chosen.float()))
        truth, label = batch.truth.repeat(2, 1), batch.label.repeat(2)
        holds_subject = (chosen & (truth == label[:, None])).any(1)
        unsure = (chosen & (truth == IGNORED)).any(1) | ~chosen.any(1)
        loss = loss + self._cross_entropy(
            logits, torch.where(holds_subject, label, torch.where(unsure, IGNORED, self.noise))
        )

        if self.device_weight:
            rows = torch.arange(examples, device=active.device) + examples * (
                torch.rand(examples, device=active.device) < 0.3
            )
            rows = rows[holds_subject[rows] & (label[rows] != self.noise)]
            loss = loss + self.device_weight * contrast(signatures[rows], batch.group.repeat(2)[rows])
        return loss
