"""wfm info"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from zipfile import is_zipfile

from ..core.card import Card
from ..core.front_ends import FrontEndSpec
from ..core.model import Model, bundled_models, load
from ..core.units import with_prefix
from ..teaching.describing import described
from ..train.encoder_files import EncoderFile, bundled_encoders, encoder_path, read_encoder


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        nargs="?",
        default="technology",
        metavar="MODEL",
        help=f"a model or encoder file, or one of {', '.join(bundled_models() + bundled_encoders())}",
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


def _data(recipe: dict[str, Any]) -> str:
    return "; ".join(
        f"{entry.get('scenes', 0):,} synthetic clips ({entry['kind']})"
        if entry.get("kind", "").startswith("synth")
        else f"{entry.get('path')} ({entry.get('kind')})"
        for entry in recipe.get("data", [])
    )


def _input(spec: FrontEndSpec) -> str:
    return f"windows of {spec.window} samples, through the {spec.kind} front end"


def _rates(card: Card) -> str:
    if rates := card.front_end.rates:
        return f"{', '.join(with_prefix(rate, 'S/s') for rate in rates)}; others are resampled to the nearest"
    is_used = card.front_end.kind == "invariant"
    return " to ".join(with_prefix(rate, "S/s") for rate in card.rates) if is_used else "not used"


def _aligned(lines: dict[str, str]) -> str:
    return "\n".join(f"{name:<10} {text}" for name, text in lines.items() if text)


def describe_encoder(file: EncoderFile) -> str:
    recipe, losses = file.recipe, file.about["losses"]
    return _aligned(
        {
            "encoder": f"{recipe.name} (format {file.about['format']})",
            "network": f"{recipe.network.kind}, hidden size {recipe.network.hidden}",
            "input": _input(recipe.front_end),
            "size": f"{file.parameters:,} parameters",
            "objective": f"{recipe.pretrain.objective}, for {recipe.pretrain.epochs} epochs",
            "loss": f"{losses[0]:.3f} in the first epoch, {losses[-1]:.3f} in the last" if losses else "",
            "data": _data(recipe.for_card()),
        }
    )


def describe(model: Model) -> str:
    card = model.card
    lines = {
        "model": f"{card.name} (format {card.format})",
        "labels": ", ".join(card.labels),
        "evidence": ", ".join(label for label in model.tree.all if label not in model.labels),
        "taught": f"\n{'':<11}".join(_lessons(card)),
        "input": _input(card.front_end),
        "patches": "{} samples, every {}".format(*card.patching) if card.front_end.kind != "cir" else "",
        "embedding": f"{model.embedding_size} values",
        "rates": _rates(card),
        "size": f"{card.parameters:,} parameters, {len(model.content) / 1024:.0f} KiB",
        "data": _data(card.recipe),
    }
    for key, title in (("held_out", "held out"), ("test", "test rows"), ("background", "background")):
        if score := card.scores.get(key):
            classes = ", ".join(f"{name} {value:.0%}" for name, value in score["per_class"].items())
            groups = "synthetic scenes" if key == "background" else "recordings or links"
            lines[title] = f"{score['balanced_accuracy']:.1%} balanced, over {score['groups']:,} {groups} ({classes})"
    if not card.scores.keys() & {"held_out", "test"}:
        lines["scores"] = "none: scoring needs two or more recordings of a label"
    return _aligned(lines)


def run(arguments: argparse.Namespace) -> None:
    path = encoder_path(arguments.model)
    if arguments.model not in bundled_models() and path.is_file() and (path.suffix == ".npz" or is_zipfile(path)):
        file = read_encoder(path)
        return print(json.dumps(file.about, indent=2) if arguments.json else describe_encoder(file))
    model = load(arguments.model)
    scores = {key: value for key, value in model.card.scores.items() if key != "trained_on"}
    card = replace(model.card, scores=scores)
    print(json.dumps(json.loads(card.to_json()), indent=2) if arguments.json else describe(model))
