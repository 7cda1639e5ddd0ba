"""gr-wfm tells what a radio is hearing.

Blocks load when first named, so the rest works where GNU Radio is not installed.
"""

from .core.lazy import lazy_names

BLOCKS = (
    "channel", "classifier", "display", "event_log", "event_sink", "gate", "patch_vectorizer", "pdu_classifier",
    "pi_mlp", "recognizer", "scanner", "sigmf_annotator", "simulated_radio", "sweep",
)  # fmt: skip
_HOMES = {
    "Engine": "recognition.engine",
    "classify": "recognition.engine",
    "Event": "core.events",
    "Model": "core.model",
    "bundled_models": "core.model",
    "has_labels": "core.model",
    "load": "core.model",
    "WfmError": "core.types",
    "Scanner": "scanning.scanner",
    "scan": "scanning.scanner",
    "extract": "extracting.files",
    "survey": "surveying.survey",
    "write_report": "surveying.report",
    "forget": "teaching.lesson",
    "teach": "teaching.lesson",
    "open_recording": "recordings",
    **{block: f"blocks.{block}" for block in BLOCKS},
}
__getattr__ = lazy_names(__name__, _HOMES)
