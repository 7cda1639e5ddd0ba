from collections.abc import Sequence

from .types import Array

WINDOW: int
PATCHES: int
PATCH_FEATURES: int
CONTEXT_FEATURES: int
MEMORY: int
DELAYS: int
LONGEST_LAG: int

def targets() -> list[str]: ...
def softmax(logits: Array, temperature: float = 1.0) -> Array: ...
def standardise(windows: Array, valid: int, run: int, jointly: bool, target: str) -> tuple[Array, Array, Array]: ...

class Invariant:
    def __init__(self, lags: Sequence[int], rate_hint: float, target: str) -> None: ...
    def describe(
        self, windows: Array, valid: int, run: int, independent: bool
    ) -> tuple[Array, Array, Array, Array]: ...
