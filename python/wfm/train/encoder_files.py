"""A pre-trained encoder on disk: an .npz of its weights, with its description as JSON in `about`."""

import dataclasses
import json
import os
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import torch

from ..core.files import replacing
from ..core.model import BUNDLED
from ..core.types import WfmError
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


def load_encoder(encoder: Encoder, recipe: Recipe, path: Path) -> None:
    remedy = "pre-train one with `wfm pretrain`, or give --start scratch"
    if not path.is_file():
        raise WfmError(f"there is no encoder {path}: {remedy}")
    try:
        weights = dict(np.load(path))
        about = json.loads(str(weights.pop("about")))
        version, made_for = about["format"], (about["recipe"]["network"], about["recipe"]["front_end"]["kind"])
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile):
        raise WfmError(f"{path} is not an encoder from `wfm pretrain`") from None
    if version > FORMAT:
        raise WfmError(f"{path} is from a newer gr-wfm")
    if made_for != (dataclasses.asdict(recipe.network), recipe.front_end.kind):
        raise WfmError(f"{path} is an encoder for another network or front end than the recipe's: {remedy}")
    encoder.load_state_dict({name: torch.from_numpy(values) for name, values in weights.items()})
