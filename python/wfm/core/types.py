"""Names that every part of the package uses."""

from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]
Rng: TypeAlias = "np.random.Generator"

NOISE = "noise"
UNKNOWN = "unknown"
CARRIER = "carrier"


class WfmError(ValueError):
    """Something that the user can put right. The message says what, and how."""
