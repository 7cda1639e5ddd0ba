"""Training: `load_recipe`, `pretrain`, `finetune`, `evaluate` and `load_encoder`. Only this package imports PyTorch."""

from ..core.lazy import lazy_names

_HOMES = {
    "load_recipe": "recipe",
    "pretrain": "runs",
    "finetune": "runs",
    "evaluate": "preparation",
    "load_encoder": "pretrained",
}
__getattr__ = lazy_names(__name__, _HOMES)
