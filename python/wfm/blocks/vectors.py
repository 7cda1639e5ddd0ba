"""The two forms in which a window travels from `patch_vectorizer` to `pi_mlp`."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..core.model import Model
from ..core.types import Array, WfmError


class VectorForm:
    """A vector is a window; or with `patches`, all of that window's patches, one after another."""

    def __init__(self, model: Model, patches: bool) -> None:
        self.window, (self.patch, self.stride) = model.card.front_end.window, model.card.patching
        self.count = (self.window - self.patch) // self.stride + 1  # of the patches in a window
        if patches and (self.stride > self.patch or (self.window - self.patch) % self.stride):
            raise WfmError(f"the patches of {model.card.name!r} do not cover its window, so it takes only windows")
        self.length = self.count * self.patch if patches else self.window

    def write(self, windows: Array, out: Array) -> None:
        if self.length == self.window:
            out[:] = windows
        else:
            patches = sliding_window_view(windows, self.patch, axis=1)[:, :: self.stride]
            out.reshape(patches.shape)[:] = patches

    def windows(self, vectors: Array) -> Array:
        if self.length == self.window:
            return vectors
        patches = vectors.reshape(len(vectors), self.count, self.patch)
        starts = patches[:, :-1, : self.stride].reshape(len(vectors), self.window - self.patch)
        return np.concatenate([starts, patches[:, -1]], axis=1)
