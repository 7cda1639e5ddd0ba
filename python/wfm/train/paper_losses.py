"""The paper's two pre-training losses. benchmarks/literal_losses.py has them as the paper writes them."""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def half_mask(series: int, patches: int, device: torch.device) -> Tensor:
    """True for the half of each series' patches that the first view sees."""
    return torch.rand(series, patches, device=device).argsort(1) < patches // 2


def reconstruction_loss(patches: Tensor, rebuilt: Tensor, mask: Tensor) -> Tensor:
    """Each view's mean squared error over the patches that it sees, added."""
    error = torch.linalg.vector_norm(rebuilt - patches, dim=2) ** 2 / patches.shape[2]
    return (error * mask).sum() / mask.sum() + (error * ~mask).sum() / (~mask).sum()


class _AmongOthers(torch.autograd.Function):
    """For each row of a series, the log-sum-exp of its products with the others.

    It works within one matrix of products, where autograd would make five.
    """

    @staticmethod
    def forward(context: Any, z: Tensor) -> Tensor:
        products = z @ z.mT
        products.diagonal(0, 1, 2).fill_(-math.inf)
        top = products.amax(2, keepdim=True)
        total = products.sub_(top).clamp_(min=-50).exp_().sum(2, keepdim=True)  # subnormal numbers are slow
        context.save_for_backward(z, products, total)
        return (top + total.log())[..., 0]

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        z, odds, total = context.saved_tensors
        weight = gradient[..., None] / total
        return (odds @ z).mul_(weight).add_(odds.mT @ (z * weight))


def contrastive_loss(z: Tensor, blank: Tensor, mask: Tensor) -> Tensor:
    """Equations 2 and 3, over two complementary views of `z` whose masked patches are `blank`.

    At the finest level half of the 2N rows are `blank`, whatever the mask. So an N x N product and
    a count take the place of the 2N x 2N one.
    """
    count, positive = z.shape[1], z @ blank
    of_patches = torch.logaddexp(_AmongOthers.apply(z), positive + math.log(count))
    of_blanks = torch.logaddexp(positive.logsumexp(1), blank @ blank + math.log(count - 1))
    losses = [(of_patches.mean() + of_blanks.mean()) / 2 - positive.mean()]

    # As (series, view, patch, value), less `blank`, which a maximum lets through.
    views = (z - blank)[:, None] * torch.stack([mask, ~mask], 1)[..., None].to(z.dtype)
    while views.shape[2] >= 4:
        views = functional.max_pool2d(views.permute(0, 3, 1, 2), (1, 2)).permute(0, 2, 3, 1)
        level = views + blank
        losses.append(_AmongOthers.apply(level.flatten(1, 2)).mean() - torch.linalg.vecdot(*level.unbind(1)).mean())
    return torch.stack(losses).mean()
