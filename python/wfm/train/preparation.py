"""From a recipe to examples, and from a model file to its evaluation. No PyTorch."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from ..core.model import ModelLike, load
from ..core.schema import parse
from ..core.types import UNKNOWN, WfmError
from .data import store
from .data.sources import Joined
from .evaluation import Evaluation, judge
from .examples import Examples
from .recipe import Recipe

PathLike: TypeAlias = str | os.PathLike[str]
RecipeLike: TypeAlias = Recipe | PathLike
WORK = "runs"


def prepare(recipe: Recipe, work: PathLike = WORK, labelled: bool = True) -> Examples:
    source = Joined(recipe.data, labelled)
    for label in recipe.labels if labelled else ():
        if label not in (*source.labels, UNKNOWN):
            raise WfmError(f"the data has no {label!r}; it has {', '.join(source.labels)}")
    labels = recipe.labels if labelled and recipe.labels else source.labels
    classes = tuple(sorted(labels, key=lambda label: label == UNKNOWN))
    return Examples(store.build(source, recipe.front_end, recipe.windows, Path(work) / "examples"), classes)


def data_digest(examples: Examples) -> str:
    """The same for the same data wherever it lies, so that a model can know what it was trained on."""
    rows = examples.store.rows
    probes = rows[:: max(len(rows) // 16, 1)]["truth"].tobytes()
    return hashlib.sha256(
        repr(examples.store.labels).encode() + rows["label"].tobytes() + rows["group"].tobytes() + probes
    ).hexdigest()[:16]


def evaluate(
    model: ModelLike, data: list[str] | None = None, work: PathLike = WORK, **settings: object
) -> tuple[Evaluation, str]:
    """A model on `data`, or on its recipe's; and which rows those were.

    Data that the model was trained on gives only the recordings or links that training left out.
    """
    loaded = load(model)
    recipe = parse(Recipe, loaded.card.recipe, "the model's recipe")
    if data:
        real = tuple(replace(spec, path=None) for spec in recipe.data if not spec.kind.startswith("synth"))
        recipe = replace(recipe, data=real).with_data(data, **settings)
    examples = prepare(replace(recipe, labels=()), work)
    trained_on = data_digest(examples) in loaded.card.scores.get("digests", ())
    if trained_on:
        examples = Examples(examples.store, loaded.card.classes)
    _, held, test = examples.split(recipe.held_out, recipe.seed)
    if len(test):
        return judge(loaded, test), "the dataset's test rows"
    if trained_on and not len(held):
        raise WfmError("the model was trained on all of this data: evaluate it on other recordings")
    if trained_on:
        return judge(loaded, held), "the recordings or links that training left out"
    return judge(loaded, examples.subset(~examples.column("copy"))), "all of the data"
