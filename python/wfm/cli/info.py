"""wfm info"""

import argparse
import json
from dataclasses import replace

from ..core.model import Model, bundled_models, load
from ..core.units import with_prefix


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        nargs="?",
        default="technology",
        metavar="MODEL",
        help=f"a file, or one of {', '.join(bundled_models())}",
    )
    parser.add_argument("--json", action="store_true", help="print the whole card, with its recipe")


def describe(model: Model) -> str:
    card = model.card
    data = [
        f"{entry.get('scenes'):,} synthetic clips ({entry['kind']})"
        if entry["kind"].startswith("synth")
        else f"{entry.get('path')} ({entry['kind']})"
        for entry in card.recipe.get("data", [])
    ]
    lines = {
        "model": f"{card.name} (format {card.format})",
        "labels": ", ".join(card.labels),
        "evidence": ", ".join(label for label in model.tree.all if label not in card.labels),
        "taught": ", ".join(dict.fromkeys(taught.label for taught in card.taught)),
        "input": f"windows of {model.window} samples, through the {card.front_end.kind} front end",
        "rates": " to ".join(with_prefix(rate, "S/s") for rate in card.rates)
        if card.front_end.kind == "invariant"
        else "not used",
        "size": f"{card.parameters:,} parameters, {len(model.content) / 1024:.0f} KiB",
        "data": "; ".join(data),
    }
    for key, title in (("held_out", "held out"), ("test", "test rows"), ("background", "background")):
        if score := card.scores.get(key):
            classes = ", ".join(f"{name} {value:.0%}" for name, value in score["per_class"].items())
            groups = "synthetic scenes" if key == "background" else "recordings or links"
            lines[title] = f"{score['balanced_accuracy']:.1%} balanced, over {score['groups']:,} {groups} ({classes})"
    if not card.scores.keys() & {"held_out", "test"}:
        lines["scores"] = "none: scoring needs two or more recordings of a label"
    return "\n".join(f"{name:<10} {text}" for name, text in lines.items() if text)


def run(arguments: argparse.Namespace) -> None:
    model = load(arguments.model)
    scores = {key: value for key, value in model.card.scores.items() if key != "trained_on"}
    card = replace(model.card, landmarks={}, scores=scores)
    print(json.dumps(json.loads(card.to_json()), indent=2) if arguments.json else describe(model))
