"""gr-wfm tells what a radio is hearing.

Blocks load when first named, so the rest works where GNU Radio is not installed.
"""

from .core.lazy import lazy_names

_HOMES = {
    "Engine": "core.engine",
    "classify": "core.engine",
    "Event": "core.events",
    "Model": "core.model",
    "bundled_models": "core.model",
    "load": "core.model",
    "WfmError": "core.types",
    "teach": "teaching",
    "open_recording": "recordings",
    **{block: f"blocks.{block}" for block in ("classifier", "patch_vectorizer", "pi_mlp", "recognizer")},
}
__getattr__, __dir__ = lazy_names(__name__, _HOMES)
