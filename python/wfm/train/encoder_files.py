"""A pre-trained encoder on disk: an .npz of its weights, with its description as JSON in `about`. No PyTorch."""

import json
import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile

import numpy as np

from ..core.files import check_writable, replacing
from ..core.model import BUNDLED
from ..core.schema import parse
from ..core.types import Array, WfmError
from .recipe import Recipe

if TYPE_CHECKING:
    from .encoders import Encoder

FORMAT = 1
SCRATCH = "scratch"
STATISTICS = (".mean", ".scale")  # arrays that standardise the inputs, and are no parameters


@dataclass(frozen=True)
class EncoderFile:
    weights: dict[str, Array]
    about: dict[str, Any]
    recipe: Recipe

    @property
    def parameters(self) -> int:
        return sum(values.size for name, values in self.weights.items() if not name.endswith(STATISTICS))


def bundled_encoders() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.npz"))


def encoder_path(name_or_file: str | os.PathLike[str]) -> Path:
    return BUNDLED / f"{name_or_file}.npz" if name_or_file in bundled_encoders() else Path(name_or_file).expanduser()


def save_encoder(
    encoder: "Encoder", recipe: Recipe, path: str | os.PathLike[str], losses: Sequence[float] = ()
) -> None:
    """`losses` are those of each epoch."""
    weights = {name: values.cpu().numpy() for name, values in encoder.state_dict().items()}
    about = {"format": FORMAT, "recipe": recipe.for_card(), "losses": [round(loss, 4) for loss in losses]}
    with replacing(path) as file:
        np.savez(file, about=json.dumps(about), **weights)


def start_file(recipe: Recipe) -> Path | None:
    if recipe.start == SCRATCH:
        return None
    return encoder_path(recipe.start or f"encoder-{recipe.network.kind}")


def read_encoder(name_or_file: str | os.PathLike[str]) -> EncoderFile:
    path = encoder_path(name_or_file)
    if not path.is_file():
        raise WfmError(f"{str(name_or_file)!r} is neither an encoder file nor one of {', '.join(bundled_encoders())}")
    try:
        with np.load(path) as content:
            about = json.loads(str(content["about"]))
            weights = {name: content[name] for name in content if name != "about"}
        is_newer, recipe = about["format"] > FORMAT, about["recipe"]
        about["losses"] = [float(loss) for loss in about.get("losses", ())]
    except (ValueError, KeyError, TypeError, AttributeError, EOFError, BadZipFile, zlib.error):
        raise WfmError(f"{path} is not an encoder from `wfm pretrain`") from None
    if is_newer:
        raise WfmError(f"{path} is from a newer gr-wfm")
    return EncoderFile(weights, about, parse(Recipe, recipe, f"{path}: its recipe"))


def check_replaceable(path: str | os.PathLike[str]) -> None:
    """Datasets are .npz files too."""
    check_writable(path, ".npz")
    try:
        if Path(path).exists():
            read_encoder(Path(path))
    except WfmError as error:
        raise WfmError(f"{error}, so it is not replaced") from None
