"""wfm classify"""

import argparse
import json
from collections import Counter
from pathlib import Path

from ..core.model import Model, load
from ..core.types import WfmError
from ..recognition.engine import Engine
from ..recordings.playback import events_of
from .batch import add_batch, run_batch
from .reporting import complain


def configure(parser: argparse.ArgumentParser) -> None:
    add_batch(parser)


def _classify_responses(model: Model, name: str, as_json: bool) -> bool:
    """Each row is an impulse response. Its samples count as if the rows followed one another."""
    from ..recordings.responses import read_responses

    try:
        taps = read_responses(Path(name)).taps
        answers = model.identify(taps)
    except (WfmError, OSError) as error:
        complain(error, name)
        return False
    if not as_json:
        print(f"{name}: {len(taps):,} responses of {taps.shape[1]} taps\n{'row':>8}  {'label':<10}confidence")
    for row, (label, confidence) in enumerate(answers):
        fields = {"file": name, "row": row, "label": label, "confidence": round(confidence, 4)}
        place = {"sample_start": row * taps.shape[1], "sample_count": taps.shape[1]}
        print(json.dumps(fields | place) if as_json else f"{row:>8}  {label:<10}{confidence:>10.2f}")
    for label, count in [] if as_json else Counter(label for label, _ in answers).most_common():
        print(f"  {label}: {count:,} ({count / len(answers):.1%})")
    return True


def run(arguments: argparse.Namespace) -> int:
    model = load(arguments.model, arguments.provider)
    if model.card.front_end.kind != "cir":
        return run_batch(arguments, lambda recording: events_of(recording, Engine(model)))
    if arguments.annotate or arguments.log:
        raise WfmError("--annotate and --log are for recordings, not for impulse responses")
    return [_classify_responses(model, name, arguments.json) for name in arguments.files].count(False) and 1
