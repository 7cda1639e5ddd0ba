"""Adding a lesson to a model file, without losing those that are in it."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.card import Card
from ..core.files import check_writable, locked
from ..core.model import Model, load
from ..core.types import WfmError

if TYPE_CHECKING:
    from .lesson import Lesson


def _untaught(card: Card) -> Card:
    return replace(card, taught=(), timing={})


def model_to_teach(path: str | os.PathLike[str], base: Model | None, provider: str | None = None) -> Model:
    """The model in `path` with the lessons of `base` too. Without the file it is `base`, or else the default model."""
    check_writable(path, ".onnx")
    if not Path(path).exists():
        return base or load(provider=provider)
    stored = load(Path(path), provider)
    if base is None:
        return stored
    if _untaught(stored.card) != _untaught(base.card):
        raise WfmError(f"{os.fspath(path)} holds another model, which teaching would replace: choose another file")
    taught = tuple(dict.fromkeys([*stored.card.taught, *base.card.taught]))
    return stored.with_card(replace(stored.card, taught=taught, timing=base.card.timing | stored.card.timing))


def teach_into(
    path: str | os.PathLike[str], learn: Callable[[Model], "Lesson"], base: Model | None, provider: str | None = None
) -> "Lesson":
    """Lessons for one file take turns, since each must keep clear of the classes before it."""
    with locked(path):
        lesson = learn(model_to_teach(path, base, provider))
        lesson.model.save(path)
    return lesson
