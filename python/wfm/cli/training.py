"""What `wfm pretrain`, `wfm finetune` and `wfm evaluate` share."""

import argparse
from dataclasses import replace
from typing import Any

from ..train.data.sources import PUBLISHED
from ..train.preparation import WORK
from ..train.recipe import Recipe, bundled_recipes, load_recipe
from . import options


def add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", nargs="*", metavar="DATA", help="a folder with a folder for each label, annotated SigMF, or a dataset"
    )
    parser.add_argument(
        "--dataset", choices=["recordings", *PUBLISHED], help="the layout of DATA, if it is not the recipe's"
    )
    parser.add_argument(
        "--work", default=WORK, metavar="FOLDER", help="for examples and checkpoints (default: %(default)s)"
    )
    options.add_reading(parser, frequency=False)


def data_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    return {"kind": arguments.dataset, "format": arguments.format, "rate": arguments.rate, "channel": arguments.channel}


def add_training(parser: argparse.ArgumentParser, output: str) -> None:
    add_data(parser)
    parser.add_argument("-o", "--output", required=True, metavar=output)
    parser.add_argument("--recipe", default="custom", help=f"a YAML file, or one of {', '.join(bundled_recipes())}")
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--learning-rate", type=float, help="0 runs the range test")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--device", choices=["cpu", "cuda"], help="default: cuda where there is one")


def recipe_from(arguments: argparse.Namespace, stage: str) -> Recipe:
    recipe = load_recipe(arguments.recipe).with_data(arguments.data, **data_settings(arguments))

    def given(*names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}

    settings = given("epochs", "learning_rate", "strategy", "objective")
    if settings.get("learning_rate") == 0:
        settings["learning_rate"] = None
    return replace(recipe, **given("seed", "start"), **{stage: replace(getattr(recipe, stage), **settings)})
