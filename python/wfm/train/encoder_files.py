"""A pre-trained encoder on disk: an .npz of its weights, with its description as JSON in `about`."""

import dataclasses
import json
import os
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import torch

from ..core.files import check_writable, replacing
from ..core.model import BUNDLED
from ..core.types import Array, WfmError
from .encoders import Encoder
from .recipe import Recipe

FORMAT = 1
SCRATCH = "scratch"


def save_encoder(encoder: Encoder, recipe: Recipe, path: str | os.PathLike[str]) -> None:
    weights = {name: values.cpu().numpy() for name, values in encoder.state_dict().items()}
    with replacing(path) as file:
        np.savez(file, about=json.dumps({"format": FORMAT, "recipe": recipe.for_card()}), **weights)


def start_file(recipe: Recipe) -> Path | None:
    if recipe.start == SCRATCH:
        return None
    return Path(recipe.start) if recipe.start else BUNDLED / f"encoder-{recipe.network.kind}.npz"


def _read(path: Path) -> tuple[dict[str, Array], int, tuple[object, object]]:
    """The weights; the format; and the network and front end that they are for."""
    try:
        with np.load(path) as content:
            about = json.loads(str(content["about"]))
            weights = {name: content[name] for name in content if name != "about"}
        return weights, about["format"], (about["recipe"]["network"], about["recipe"]["front_end"]["kind"])
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile):
        raise WfmError(f"{path} is not an encoder from `wfm pretrain`") from None


def check_replaceable(path: str | os.PathLike[str]) -> None:
    """Datasets are .npz files too."""
    check_writable(path, ".npz")
    try:
        if Path(path).exists():
            _read(Path(path))
    except WfmError as error:
        raise WfmError(f"{error}, so it is not replaced") from None


def load_encoder(encoder: Encoder, recipe: Recipe, path: Path) -> None:
    remedy = "pre-train one with `wfm pretrain`, or give --start scratch"
    if not path.is_file():
        raise WfmError(f"there is no encoder {path}: {remedy}")
    weights, version, made_for = _read(path)
    if version > FORMAT:
        raise WfmError(f"{path} is from a newer gr-wfm")
    if made_for != (dataclasses.asdict(recipe.network), recipe.front_end.kind):
        raise WfmError(f"{path} is an encoder for another network or front end than the recipe's: {remedy}")
    encoder.load_state_dict({name: torch.from_numpy(values) for name, values in weights.items()})
