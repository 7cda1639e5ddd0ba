"""Whether bytes can be samples of the type that a name, an option or metadata claims.

Each test looks for a pattern that a wrong type gives and that a receiver does not.
"""

from typing import Any

import numpy as np

from ..core.types import Array, WfmError

BLOCK, MOST_BLOCKS = 4096, 64  # bytes that are judged together, and how many such


def _are_wrapped(blocks: Array, component: np.dtype[Any]) -> bool:
    """With the wrong sign, noise lies at both ends of the range, densest at the very ends.

    Clipping differs: it is symmetrical, and leaves as many values in the middle as just short of the ends.
    """
    step = 2.0 ** (1 - 8 * component.itemsize)
    values = blocks.view(component) * step - (component.kind == "u")
    lanes = np.stack([values[:, 0::2], values[:, 1::2]])  # (I and Q, blocks, samples)
    low, high, sizes = lanes.min(axis=2, keepdims=True), lanes.max(axis=2, keepdims=True), np.abs(lanes)
    middle = np.mean(sizes < 0.25, axis=2)
    short_of_ends = np.mean((sizes > 0.75) & (low < lanes) & (lanes < high), axis=2) > 0.01 + 8 * middle
    nearest, median = np.percentile(1 - sizes, [10, 50], axis=2)
    spans_range = ((low < -0.97) & (high > 0.97) & (low != -high))[..., 0]
    wrapped = spans_range & short_of_ends & (nearest <= 0.3 * median + step / 2)
    return bool(wrapped.all(axis=0).mean() > 0.05 and middle.max() < 0.9)


def _are_floats(blocks: Array) -> bool:
    """A float's upper half holds its sign and a middling exponent, while its lower half may be anything."""
    values = blocks.view("<f4").ravel()
    values = values[values != 0]
    lower_halves = values.view("<i2")[::2].astype(int)
    return bool(
        np.mean((np.abs(values) > 1e-9) & (np.abs(values) < 1e6)) > 0.99
        and 0.2 < np.mean(values < 0) < 0.8
        and np.mean(np.abs(lower_halves) < 8192) > 0.15
    )


def _are_words(blocks: Array) -> bool:
    """Of 16-bit noise, the upper bytes are small. The lower are uniform or unused, or the upper hold just the sign."""
    lower, upper = (blocks.view("i1")[:, lane::2].astype(np.float32) for lane in (0, 1))
    small = (np.abs(np.mean(upper < 0, axis=1) - 0.5) < 0.35) & (upper.std(axis=1) < 40)
    spread, step = np.abs(lower).mean(axis=1), np.abs(np.diff(lower)).mean(axis=1)
    uniform = (np.abs(spread - 64) < 8) & (np.abs(step - 85) < 12)
    unused = (spread == 0) & (upper.std(axis=1) > 2)
    signs = (np.mean(upper == -1.0 * (lower < 0), axis=1) > 0.8) & (np.median(np.abs(lower), axis=1) > 4)
    return bool(np.mean(small & (uniform | signs | unused)) > 0.1)


def _likelier_type(blocks: Array, component: np.dtype[Any]) -> str | None:
    if component.kind == "f":  # integers read as floats are often huge, or not numbers
        wild = np.median(np.mean(~(np.abs(blocks.view(component)) < 1e18), axis=1))
        return "integers (cs16, cs8 or cu8)" if 0.1 < wild < 0.9 else None
    if component.itemsize > 2:
        return None
    if _are_floats(blocks):
        return "cf32"
    if component.itemsize == 1 and _are_words(blocks):
        return "cs16"
    if component == "<i2" and _are_wrapped(blocks, np.dtype("i1")):
        return "cu8"
    if _are_wrapped(blocks, component):
        return f"c{'u' if component.kind == 'i' else 's'}{8 * component.itemsize}"
    return None


def check_sample_type(data: Array, component: np.dtype[Any], remedy: str) -> None:
    """`data` is a recording's first bytes."""
    blocks = data[: len(data) // BLOCK * BLOCK].reshape(-1, BLOCK)
    blocks = np.ascontiguousarray(blocks[:: len(blocks) // MOST_BLOCKS + 1])
    blocks = blocks[np.any(blocks.view("u4") << 1, axis=1)]  # digital silence tells nothing
    with np.errstate(invalid="ignore"):
        likelier = _likelier_type(blocks, component) if len(blocks) else None
    if likelier:
        claimed = f"c{component.kind.replace('i', 's')}{8 * component.itemsize}"
        raise WfmError(f"its samples are not {claimed}, and look like {likelier}: {remedy}")
