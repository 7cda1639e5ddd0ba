"""Signatures: unit vectors that lie close together for one device, however it is received."""

import base64

import numpy as np

from .types import Array


def unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-12))


def pack(signatures: Array) -> str:
    """Rows as base64 of signed bytes."""
    scaled = signatures * (127 / np.abs(signatures).max(axis=1, keepdims=True).clip(1e-12))
    return base64.b64encode(np.rint(scaled).astype(np.int8).tobytes()).decode()


def unpack(text: str, size: int | None = None) -> Array:
    """One row, unless a row's `size` is given."""
    values = np.frombuffer(base64.b64decode(text), np.int8)
    return unit(values.reshape(-1, size or len(values)).astype(np.float32))
