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


def unpack(text: str, size: int) -> Array:
    return unit(np.frombuffer(base64.b64decode(text), np.int8).reshape(-1, size).astype(np.float32))


def tempo_of(evidence: Array, gauge: Array) -> Array:
    """The log of how much slower than a taught signal each row is. A gauge is weights, then a bias."""
    return evidence @ gauge[:-1] + gauge[-1] if len(gauge) else np.zeros(len(evidence), np.float32)
