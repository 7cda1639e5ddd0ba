"""wfm info"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace

from ..core.card import Card
from ..core.model import Model, bundled_models, load
from ..core.units import with_prefix
from ..teaching.describing import described


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        nargs="?",
        default="technology",
        metavar="MODEL",
        help=f"a file, or one of {', '.join(bundled_models())}",
    )
    parser.add_argument("--json", action="store_true", help="print the whole card, with its recipe")


def _lessons(card: Card) -> Iterator[str]:
    yield from dict.fromkeys(f"{one.label}: known by its embedding alone (format 1)" for one in card.prototypes)
    for lesson in card.lessons:
        first, count = lesson.fingerprints[0], len(lesson.fingerprints)
        kind = first.was if first.basis == "length" else first.family
        yield f"{lesson.label}{f', a kind of {kind}' * bool(kind)}: {described(first)}" + f" ({count} examples)" * (
            count > 1
        )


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
        "evidence": ", ".join(label for label in model.tree.all if label not in model.labels),
        "taught": f"\n{'':<11}".join(_lessons(card)),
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
    card = replace(model.card, scores=scores)
    print(json.dumps(json.loads(card.to_json()), indent=2) if arguments.json else describe(model))
