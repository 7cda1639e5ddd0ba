"""Self-supervised objectives. Each wraps an encoder, and gives a batch's loss."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..core.types import WfmError
from .batches import Batch
from .data.store import ABSENT
from .encoders import Encoder, FilterEncoder, TransformerEncoder
from .networks import Head
from .paper_losses import contrastive_loss, half_mask, reconstruction_loss
from .supervised import contrast, pool


class _Dropout(nn.Dropout):
    """On a CPU, uniform numbers are drawn twice as fast as the Bernoulli ones of `nn.Dropout`."""

    def forward(self, input: Tensor) -> Tensor:
        return input * torch.rand_like(input).ge_(self.p).div_(1 - self.p) if self.training else input


class Reconstructing(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.decoder = nn.Sequential(_Dropout(0.2), nn.Linear(encoder.second.out_features, encoder.first.in_features))

    def patches(self, batch: Batch) -> Tensor:
        present = batch.truth.flatten() != ABSENT if batch.truth.shape[1] > 1 else slice(None)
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
        errors = (self.decoder(self.encoder.embed(patches * mask[..., None])) - patches).square().mean(2)
        return (errors * ~mask).sum() / (~mask).sum()


class ContrastObjective(nn.Module):
    """Two receptions of one thing should find each other in the batch. No label is read."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder, self.projector = encoder, Head(encoder.size, 1)

    def forward(self, batch: Batch) -> Tensor:
        embeddings = self.encoder(self.encoder.augment(batch.inputs)).view(*batch.truth.shape, -1)
        _, signatures = self.projector(pool(embeddings, (batch.truth != ABSENT).float()))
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
