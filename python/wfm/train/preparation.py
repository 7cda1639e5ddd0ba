"""From a recipe to examples, and from a model file to its evaluation. No PyTorch."""

import base64
import os
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from ..core.card import Card
from ..core.model import ModelLike, load
from ..core.schema import parse
from ..core.types import NOISE, UNKNOWN, Array, WfmError
from .data.background import Background, ModulationBackground
from .data.recorded import Use
from .data.sources import open_source
from .data.store import Store, build
from .evaluation import Evaluation, score_examples
from .examples import Examples
from .recipe import Recipe

PathLike: TypeAlias = str | os.PathLike[str]
RecipeLike: TypeAlias = Recipe | PathLike
WORK = "runs"
RESPONSES = {"synth-uwb", "fontaine-uwb", "cir"}  # kinds of data
FRAMES = {"synth-modulation", "radioml-2016", "radioml-2018"}
BACKGROUND_SHARE, MOST_BACKGROUND = 0.6, 30_000  # clips, against the data's own
UNSEEN_SEED = 1 << 32  # added to a synthetic source's seed, for scenes that no training has met


def _is_open_set(recipe: Recipe) -> bool:
    """An impulse response comes from a packet that was received, so it is neither noise nor a stranger."""
    return recipe.open_set and recipe.front_end.kind != "cir" and not RESPONSES & {spec.kind for spec in recipe.data}


def _background_type(recipe: Recipe) -> type[Background] | None:
    has_own = any(
        spec.kind in ("synth", "synth-paper") and (UNKNOWN in spec.shares or not spec.shares) for spec in recipe.data
    )
    if has_own or not _is_open_set(recipe):
        return None
    frames = recipe.front_end.kind == "iq" or FRAMES & {spec.kind for spec in recipe.data}
    return ModulationBackground if frames else Background


def _background(kind: type[Background], data: Store) -> Background:
    rates, lengths = (data.rows[name][~data.rows["copy"]] for name in ("rate", "length"))
    some = np.linspace(0, len(rates) - 1, 64).astype(int)
    shapes = sorted(zip(rates[some].tolist(), lengths[some].tolist(), strict=True))
    count = int(np.clip(BACKGROUND_SHARE * len(data.rows), 16, MOST_BACKGROUND))
    return kind(count, tuple((rate or None, length) for rate, length in shapes), data.labels)


def _examples(
    recipe: Recipe, work: PathLike, use: Use, background: type[Background] | None = None, keep: bool = True
) -> Examples:
    """The background, if there is one, is the last source."""
    if not 1 <= len(recipe.data) <= 15:
        raise WfmError("name 1 to 15 sources of data")
    sources, labelled = [open_source(spec, use) for spec in recipe.data], use != Use.UNLABELLED
    found = tuple(dict.fromkeys(label for source in sources for label in source.labels))
    labels = recipe.labels if labelled and recipe.labels else found
    if missing := set(labels) - {*found, NOISE, UNKNOWN}:
        raise WfmError(f"the data has no {min(missing)!r}; it has {', '.join(found)}")
    where = recipe.front_end, recipe.windows, Path(work) / "examples"
    shards = [
        build(source, *where, spec.fitting, keep or spec.synthetic)
        for source, spec in zip(sources, recipe.data, strict=True)
    ]
    if background:
        shards.append(build(_background(background, Store(shards, recipe.front_end)), *where, None, keep))
    if labelled and _is_open_set(recipe):
        labels = tuple(dict.fromkeys([*labels, NOISE, UNKNOWN]))
    return Examples(Store(shards, recipe.front_end), tuple(sorted(labels, key=lambda label: label == UNKNOWN)))


def prepare(recipe: Recipe, work: PathLike = WORK, labelled: bool = True, keep: bool = True) -> Examples:
    """The examples to train on.

    Without `keep`, those that come from files stay in memory if they fit. With their impaired
    copies, they are many times the size of a few recordings.
    """
    if not labelled:
        return _examples(recipe, work, Use.UNLABELLED, None, keep)
    background = _background_type(recipe)
    # A modulation at another speed is still that modulation.
    devices = _is_open_set(recipe) and background is not ModulationBackground
    return _examples(recipe, work, Use.OPEN_SET if devices else Use.CLOSED_SET, background, keep)


def _real(recipe: Recipe, examples: Examples) -> Array:
    """Which of the examples are neither synthetic nor impaired copies."""
    real = np.array([not spec.synthetic for spec in recipe.data] + [False])
    return real[examples.column("source")] & ~examples.column("copy")


def checksums(recipe: Recipe, training: Examples) -> str:
    """The clips' checksums, for the card.

    By them a clip is known again under any name, in any folder and beside any other data.
    """
    values = np.unique(training.column("checksum")[_real(recipe, training)])
    return base64.b64encode(values.astype("<u4").tobytes()).decode()


def _sharing(recipe: Recipe, examples: Examples, known: Array) -> Array:
    """Which of the examples are of a recording or link that holds a clip with one of these checksums."""
    group = examples.column("group")
    return np.isin(group, group[np.isin(examples.column("checksum"), known) & _real(recipe, examples)])


def split(recipe: Recipe, examples: Examples) -> tuple[Examples, Examples, Examples]:
    """Training, held-out and test rows. A second copy of a training file is not held out."""
    training, held, test = examples.split(recipe.held_out, recipe.seed)
    return training, held.subset(~_sharing(recipe, held, training.column("checksum"))), test


def _trained_on(card: Card, recipe: Recipe, examples: Examples) -> Array:
    if "trained_on" not in card.scores:
        names = {spec.get("path") for spec in card.recipe.get("data", [])} - {None}
        if any(names & set(Path(spec.path).resolve().parts[-2:]) for spec in recipe.data if spec.path):
            raise WfmError(
                f"the model was trained on {', '.join(sorted(names))}, and is too old to say on which part: "
                "see its held-out scores with `wfm info`, or fine-tune it again"
            )
    try:
        known = np.frombuffer(base64.b64decode(card.scores.get("trained_on", "")), "<u4")
    except (ValueError, TypeError):
        raise WfmError("the model's record of its training data is damaged") from None
    return _sharing(recipe, examples, known)


def evaluate(
    model: ModelLike, data: list[str] | None = None, work: PathLike = WORK, **settings: object
) -> tuple[Evaluation, str]:
    """A model on `data`, or on its recipe's; and which rows those were.

    No recording or link that the model was trained on is scored, and synthetic scenes are new ones.
    """
    loaded = load(model)
    recipe = parse(Recipe, loaded.card.recipe, "the model's recipe")
    if data:
        real = tuple(replace(spec, path=None) for spec in recipe.data if not spec.synthetic)
        recipe = replace(recipe, data=real).with_data(data, **settings)
    share = recipe.held_out or Recipe.held_out
    unseen = tuple(
        replace(spec, seed=spec.seed + UNSEEN_SEED, scenes=max(round(share * spec.scenes), 2)) for spec in recipe.data
    )
    examples = _examples(replace(recipe, data=unseen, labels=()), work, Use.SCORING, keep=False)
    if (test := examples.column("test")).any():
        return score_examples(loaded, examples.subset(test)), "the dataset's test rows"
    seen = _trained_on(loaded.card, recipe, examples)
    if seen.all():
        raise WfmError("the model was trained on all of this data: evaluate it on other recordings")
    rows = "the recordings or links that training left out" if seen.any() else "all of the data"
    return score_examples(loaded, examples.subset(~seen)), rows
