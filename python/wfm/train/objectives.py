"""Self-supervised objectives. Each wraps an encoder, and gives a batch's loss."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..core.types import WfmError
from .batches import Batch
from .data.store import ABSENT
from .encoders import Encoder, FilterEncoder, TransformerEncoder
from .networks import Head
from .supervised import contrast, pool


def half_mask(series: int, patches: int, device: torch.device) -> Tensor:
    """True for the half of each series' patches that the first view sees."""
    return torch.rand(series, patches, device=device).argsort(1) < patches // 2


def reconstruction_loss(patches: Tensor, rebuilt: Tensor, mask: Tensor) -> Tensor:
    """Each view's mean squared error over the patches that it sees, added."""
    error = functional.mse_loss(rebuilt, patches, reduction="none").mean(2)
    return (error * mask).sum() / mask.sum() + (error * ~mask).sum() / (~mask).sum()


def _pair_loss(first: Tensor, second: Tensor) -> Tensor:
    """The paper's equations 2 and 3 at one level."""
    both = torch.cat([first, second], 1)
    others = torch.baddbmm(_without_self(both), both, both.transpose(1, 2)).log_softmax(2)
    count = first.shape[1]
    return -(others.diagonal(count, 1, 2).mean() + others.diagonal(-count, 1, 2).mean()) / 2


def _without_self(z: Tensor) -> Tensor:
    return torch.eye(z.shape[1], dtype=z.dtype, device=z.device) * -1e9


def contrastive_loss(z: Tensor, blank: Tensor, mask: Tensor) -> Tensor:
    """The hierarchical loss over two complementary views of `z`, whose masked patches are `blank`.

    At the finest level half of the 2N rows are `blank`, whatever the mask. So an N x N product and
    a count take the place of the 2N x 2N one.
    """
    count = z.shape[1]
    positive = z @ blank
    among = torch.baddbmm(_without_self(z), z, z.transpose(1, 2)).logsumexp(2)
    of_patches = torch.logaddexp(among, positive + math.log(count))
    of_blanks = torch.logaddexp(positive.logsumexp(1), blank @ blank + math.log(count - 1))
    losses = [(of_patches.mean() + of_blanks.mean()) / 2 - positive.mean()]

    views = torch.where(torch.stack([mask, ~mask])[..., None], z, blank).flatten(0, 1)
    views = views[:, None].permute(0, 3, 1, 2)  # channels last, which pools fastest
    while views.shape[3] >= 4:
        views = functional.max_pool2d(views, (1, 2))
        losses.append(_pair_loss(*views[:, :, 0].transpose(1, 2).chunk(2)))
    return torch.stack(losses).mean()


class Reconstructing(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.decoder = nn.Sequential(nn.Dropout(0.2), nn.Linear(encoder.second.out_features, encoder.first.in_features))

    def patches(self, batch: Batch) -> Tensor:
        present = batch.truth.flatten() != ABSENT
        return self.encoder.patches({name: values[present] for name, values in batch.inputs.items()}).contiguous()


class PaperObjective(Reconstructing):
    """Patch reconstruction and complementary contrast. A patch is seen in exactly one view, and
    encoded alone, so one pass serves both views."""

    def forward(self, batch: Batch) -> Tensor:
        patches, first = self.patches(batch), self.encoder.first
        mask = half_mask(len(patches), patches.shape[1], patches.device)
        z = functional.linear(patches, first.weight, first.bias).relu()
        rebuilt = self.decoder(self.encoder.second(z))
        return reconstruction_loss(patches, rebuilt, mask) + contrastive_loss(z, first.bias.relu(), mask)


class MaskedObjective(Reconstructing):
    """The Transformer's: predict the hidden patches from the others."""

    encoder: TransformerEncoder

    def forward(self, batch: Batch) -> Tensor:
        patches = self.patches(batch)
        mask = half_mask(len(patches), patches.shape[1], patches.device)
        return functional.mse_loss(self.decoder(self.encoder.embed(patches * mask[..., None]))[~mask], patches[~mask])


class ContrastObjective(nn.Module):
    """Two receptions of one thing should find each other in the batch. No label is read."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder, self.projector = encoder, Head(encoder.size, 1)

    def forward(self, batch: Batch) -> Tensor:
        evidence = self.encoder(self.encoder.augment(batch.inputs)).view(*batch.truth.shape, -1)
        _, signatures = self.projector(pool(evidence, (batch.truth != ABSENT).float()))
        return contrast(signatures, batch.pair)


def objective(name: str, encoder: Encoder, paired: bool) -> nn.Module:
    if name == "contrast":
        if not paired:
            raise WfmError(
                "the contrast objective needs two views of each clip, which published datasets lack: use `paper`"
            )
        return ContrastObjective(encoder)
    if (name == "masked") != isinstance(encoder, TransformerEncoder) or isinstance(encoder, FilterEncoder):
        raise WfmError("`masked` is for the transformer network alone, and `paper` for all but it and `filters`")
    return MaskedObjective(encoder) if name == "masked" else PaperObjective(encoder)
