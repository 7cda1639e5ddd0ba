"""Training: `load_recipe`, `pretrain`, `finetune` and `evaluate`. Only this package imports PyTorch."""

from ..core.lazy import lazy_names

__getattr__ = lazy_names(
    __name__, {"load_recipe": "recipe", "pretrain": "runs", "finetune": "runs", "evaluate": "preparation"}
)
