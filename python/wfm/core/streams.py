"""What the recognizer's engine and the scanner have in common."""

from typing import Protocol

import numpy as np
import numpy.typing as npt

from .events import Event
from .types import Array, WfmError
from .windows import Segment


def checked_samples(samples: npt.ArrayLike) -> Array:
    array = np.asarray(samples)
    if array.dtype.kind != "c" or array.ndim != 1:
        raise WfmError(f"samples must be a complex array of one dimension, not {array.dtype} of shape {array.shape}")
    return array


class Listener(Protocol):
    """What turns a stream into events: an `Engine` or a scanner."""

    def feed(self, samples: npt.ArrayLike) -> list[Event]: ...
    def flush(self) -> list[Event]: ...
    def restart(self, segment: Segment) -> list[Event]: ...

    def push(self, samples: npt.ArrayLike) -> list[Event]:
        """As `feed`, but it may return while it `is_busy` with them. Any later call gives the rest of the events."""
        return self.feed(samples)

    @property
    def is_busy(self) -> bool:
        return False

    def wait(self) -> list[Event]:
        """The events that `push` has left to come."""
        return []
