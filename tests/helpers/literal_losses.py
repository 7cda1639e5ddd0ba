"""The paper's two losses as it writes them: both views are built and encoded in full.

`by_loops` follows the equations term by term, and `by_tensors` is the same in whole tensors, as
one would train with it. Each takes (series, patches, values) and gives reconstruction and contrast.
"""

import torch
from torch.nn import functional


def _views(patches, mask, first, second, decoder):
    z1 = [first(patches * seen[..., None]).relu() for seen in (mask, ~mask)]
    return z1, [decoder(second(z)) for z in z1]


def _levels(z1):
    while z1[0].shape[1] > 1:
        yield torch.cat(z1, dim=1)
        z1 = [functional.max_pool1d(z.transpose(1, 2), 2).transpose(1, 2) for z in z1]


def by_loops(patches, mask, *layers):
    z1, rebuilt = _views(patches, mask, *layers)
    reconstruction = 0
    for view, seen in zip(rebuilt, (mask, ~mask), strict=True):
        errors = [((patches[i, n] - view[i, n]) ** 2).sum() for i, n in seen.nonzero()]  # equation 1
        reconstruction += sum(errors) / (len(errors) * patches.shape[2])
    levels = []
    for z in _levels(z1):
        count, terms = z.shape[1] // 2, []
        for i in range(len(z)):
            for n in range(2 * count):
                others = sum(torch.exp(z[i, n] @ z[i, s]) for s in range(2 * count) if s != n)
                terms.append(-torch.log(torch.exp(z[i, n] @ z[i, (n + count) % (2 * count)]) / others))  # equation 2
        levels.append(sum(terms) / len(terms))  # equation 3
    return reconstruction, sum(levels) / len(levels)


def by_tensors(patches, mask, *layers):
    z1, rebuilt = _views(patches, mask, *layers)
    reconstruction = sum(
        ((patches - view) ** 2)[seen].mean() for view, seen in zip(rebuilt, (mask, ~mask), strict=True)
    )
    levels = []
    for z in _levels(z1):
        rows = torch.arange(z.shape[1])
        similarity = (z @ z.transpose(1, 2)).masked_fill(rows[:, None] == rows, -torch.inf)
        levels.append(-similarity.log_softmax(2)[:, rows, rows.roll(len(rows) // 2)].mean())
    return reconstruction, sum(levels) / len(levels)
