"""Which build of the kernels runs."""

import os
from functools import cache

from . import _kernels
from .types import WfmError


@cache
def simd_target() -> str:
    """The widest instruction set that this processor has, or the one that WFM_SIMD names."""
    available = _kernels.targets()
    target = os.environ.get("WFM_SIMD", available[0])
    if target not in available:
        raise WfmError(f"WFM_SIMD is {target!r}, but this processor runs {', '.join(available)}")
    return target
