"""A recipe: everything that decides a training run, in one YAML file."""

import dataclasses
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import yaml

from ..core.card import Thresholds, Timing
from ..core.front_ends import FrontEndSpec
from ..core.schema import parse
from ..core.types import WfmError
from .data.sources import DataSpec

RECIPES = Path(__file__).parents[1] / "recipes"
LARGEST = 1 << 20
FORMAT = 1


@dataclass(frozen=True)
class NetworkSpec:
    kind: Literal["invariant", "paper", "filters", "cir", "transformer"] = "invariant"
    hidden: int = 64
    patch: int = 128
    stride: int = 32
    # For `filters`: how many, and the widths of the two layers after them. They follow `hidden` unless given.
    layers: tuple[int, int, int] | None = field(default=None, repr=False)  # see `Recipe.precision`
    coherent: int | None = field(default=None, repr=False)  # how many of the filters also give their phase

    @property
    def filter_layers(self) -> tuple[int, int, int]:
        return self.layers or (self.hidden * 3 // 4, self.hidden * 5 // 4, self.hidden * 5 // 8)

    def __post_init__(self) -> None:
        if not (2 <= self.hidden <= 2048 and self.patch > 0 and self.stride > 0):
            raise WfmError("hidden must be 2 to 2048, and patch and stride above 0")
        if self.layers and not (self.kind == "filters" and all(2 <= size <= 2048 for size in self.layers)):
            raise WfmError("layers are three sizes from 2 to 2048, for the filters network")
        if self.coherent is not None and not (self.kind == "filters" and 0 < self.coherent <= self.filter_layers[0]):
            raise WfmError("coherent is from 1 to the number of filters, for the filters network")


@dataclass(frozen=True)
class Stage:
    epochs: int = 10
    batch: int = 128
    learning_rate: float | None = None  # from a range test unless given
    optimiser: Literal["muon", "adam"] = "muon"

    def __post_init__(self) -> None:
        if (
            self.epochs < 0
            or not 2 <= self.batch <= 65536
            or not (self.learning_rate is None or self.learning_rate > 0)
        ):
            raise WfmError("epochs must be 0 or more, batch 2 to 65536, and learning_rate above 0")


@dataclass(frozen=True)
class Pretrain(Stage):
    objective: Literal["contrast", "paper", "masked"] = "contrast"


@dataclass(frozen=True)
class Finetune(Stage):
    strategy: Literal["lp-ft", "lp", "ft"] = "lp-ft"
    probe_epochs: int = 1
    device_weight: float = 0.0  # of the loss that tells devices apart, on which `teach` relies
    balance: bool = False  # weigh rare classes up
    # Raw samples are turned by a random phase, and shifted by up to this many cycles a sample.
    carrier_offset: float | None = field(default=None, repr=False)  # see `Recipe.precision`


@dataclass(frozen=True)
class Recipe:
    name: str = "custom"
    seed: int = 1
    data: tuple[DataSpec, ...] = (DataSpec(),)
    labels: tuple[str, ...] = ()  # all of the data's, unless given
    windows: int = 1  # of each clip, pooled in training
    held_out: float = 0.2  # the share of recordings or links kept for calibration and scores
    front_end: FrontEndSpec = FrontEndSpec()
    network: NetworkSpec = NetworkSpec()
    start: str | None = None  # an encoder: `scratch`, a file, or else the bundled one for the network
    pretrain: Pretrain = Pretrain()
    finetune: Finetune = Finetune()
    thresholds: Thresholds = Thresholds()
    parents: dict[str, str] = field(default_factory=dict)
    timing: dict[str, Timing] = field(default_factory=dict)
    # Checkpoints are named for the repr, and training is the same at either precision.
    precision: Literal["float32", "int8"] = field(default="float32", repr=False)
    open_set: bool = field(default=True, repr=False)  # with `noise` and `unknown`; the examples' key shows it
    format: int = FORMAT

    def __post_init__(self) -> None:
        if not (1 <= self.windows <= 256 and 0 <= self.held_out < 1 and self.seed >= 0):
            raise WfmError("windows must be 1 to 256, held_out from 0 to below 1, and seed 0 or more")
        reads = {"invariant": ("invariant",), "cir": ("cir",)}.get(self.network.kind, ("raw", "iq"))
        if self.front_end.kind not in reads:
            raise WfmError(
                f"the {self.network.kind} network reads the {' or '.join(reads)} front end, not {self.front_end.kind}"
            )
        if self.front_end.rates and self.network.kind != "paper":
            raise WfmError("only the paper network can be told its front end's `rates`")
        offset = self.finetune.carrier_offset
        if offset is not None and not (0 <= offset <= 0.5 and self.front_end.kind in ("raw", "iq")):
            raise WfmError("carrier_offset is 0 to 0.5 cycles a sample, for the raw or iq front end")
        if self.network.patch + self.network.stride > self.front_end.window:
            raise WfmError("the window must hold at least two patches")

    def with_data(self, paths: list[str], **settings: Any) -> "Recipe":
        """Paths fill the entries that lack one. If none does, they replace the recipe's data."""
        given = {key: value for key, value in settings.items() if value is not None}
        lacking = [spec for spec in self.data if spec.path is None and not spec.synthetic]
        if not paths:
            return self
        kept = [spec for spec in self.data if spec not in lacking] if lacking else []
        patterns = (lacking or [DataSpec()]) + (lacking or [DataSpec()])[-1:] * len(paths)
        return replace(
            self,
            data=(*kept, *(replace(spec, path=path, **given) for spec, path in zip(patterns, paths, strict=False))),
        )

    def for_card(self) -> dict[str, Any]:
        """Paths are cut to their last part, since models get passed around."""
        data = tuple(replace(spec, path=spec.path and Path(spec.path).name) for spec in self.data)
        return dataclasses.asdict(replace(self, data=data, start=self.start and Path(self.start).name))


def bundled_recipes() -> list[str]:
    return sorted(path.stem for path in RECIPES.glob("*.yaml"))


class _Loader(yaml.BaseLoader):
    """Every scalar stays text until the schema says what it is, so a label `no` or `433` is kept."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise WfmError(f"line {key.start_mark.line + 1}: the key {key.value!r} is given twice")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _read(name_or_file: str, folder: Path, depth: int = 0) -> dict[str, Any]:
    path = (
        RECIPES / f"{name_or_file}.yaml"
        if name_or_file in bundled_recipes()
        else folder / Path(name_or_file).expanduser()
    )
    if not path.is_file():
        raise WfmError(f"{name_or_file!r} is neither a recipe file nor one of {', '.join(bundled_recipes())}")
    if path.stat().st_size > LARGEST or depth > 8:
        raise WfmError(f"{path}: a recipe is at most 1 MiB, and extends at most 8 others")
    try:
        data = yaml.load(path.read_bytes(), _Loader)
    except (yaml.YAMLError, WfmError, RecursionError) as error:
        raise WfmError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(data, dict):
        raise WfmError(f"{path} must hold keys and values, such as `name: mine`")
    if str(data.get("format", FORMAT)) != str(FORMAT):
        raise WfmError(f"{path} has format {data['format']}, and this gr-wfm reads {FORMAT}: upgrade gr-wfm")
    for entry in data["data"] if isinstance(data.get("data"), list) else ():
        if isinstance(entry, dict) and isinstance(entry.get("path"), str):
            entry["path"] = str(path.parent / Path(entry["path"]).expanduser())
    if isinstance(data.get("start"), str) and data["start"].endswith(".npz"):
        data["start"] = str(path.parent / Path(data["start"]).expanduser())
    merged = _read(str(data.pop("extends")), path.parent, depth + 1) if "extends" in data else {}
    for key, value in data.items():
        both = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = {**merged[key], **value} if both else value
    return merged


def load_recipe(name_or_file: "Recipe | str | os.PathLike[str]") -> Recipe:
    if isinstance(name_or_file, Recipe):
        return name_or_file
    return parse(Recipe, _read(os.fspath(name_or_file), Path()), Path(name_or_file).name)
