"""Adding a lesson to a model file, without losing those that are in it."""

import os
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.card import Card
from ..core.files import check_writable, locked
from ..core.model import Model, load
from ..core.types import WfmError

if TYPE_CHECKING:
    from .lesson import Outcome


def _untaught(card: Card) -> Card:
    return replace(card, lessons=(), prototypes=(), timing={})


def network_digest(model: Model) -> str:
    """A digest that is the same for a model and for all that were taught from it."""
    return f"{zlib.crc32(_untaught(model.card).to_json().encode()):08x}"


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
    prototypes = tuple(dict.fromkeys([*stored.card.prototypes, *base.card.prototypes]))
    card = replace(stored.card, prototypes=prototypes, timing=base.card.timing | stored.card.timing)
    return stored.with_card(card.with_lessons(base.card.lessons))


def teach_into(
    path: str | os.PathLike[str], learn: Callable[[Model], "Outcome"], base: Model | None, provider: str | None = None
) -> "Outcome":
    """Lessons for one file take turns, so that none is lost."""
    with locked(path):
        lesson = learn(model_to_teach(path, base, provider))
        lesson.model.save(path)
    return lesson
