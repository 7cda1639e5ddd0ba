"""From an entry of a recipe's `data` to its source."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ...core.types import NOISE, UNKNOWN, WfmError
from ...synth.campaigns import CAPTURES
from ...synth.classes import default_shares
from . import published, stand_ins, synthetic
from .clips import Source
from .fitting import Fit
from .recorded import Reading, Recorded, Use

PUBLISHED: dict[str, type[published.Published]] = {
    "ghent": published.Ghent,
    "girmay": published.Girmay,
    "sub-ghz": published.SubGigahertz,
    "fontaine-uwb": published.Fontaine,
    "cir": published.Links,
    "radioml-2016": published.RadioMl2016,
    "radioml-2018": published.RadioMl2018,
}


@dataclass(frozen=True)
class DataSpec:
    kind: Literal[
        "recordings", "synth", "synth-modulation", "synth-uwb", "synth-short-range", "synth-long-range", "synth-paper",
        "ghent", "girmay", "sub-ghz", "fontaine-uwb", "cir", "radioml-2016", "radioml-2018",
    ] = "recordings"  # fmt: skip
    path: str | None = None
    format: str | None = None
    rate: float | None = None
    channel: int | None = None
    shares: dict[str, float] = field(default_factory=dict)  # for `synth`; every kind that it has, unless given
    scenes: int = 10000
    windows: int | None = None
    seed: int = 1
    stretch: bool = False  # the same as `fit: fourier`
    # How a short frame or response fills the window. Checkpoints are named for the repr, and the store's key has it.
    fit: Fit | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not 2 <= self.scenes <= 10**8 or not 1 <= (self.windows or 1) <= 1024 or self.seed < 0:
            raise WfmError("scenes must be 2 to 10^8, windows 1 to 1024, and seed 0 or more")
        if not min(self.shares.values(), default=1) > 0:
            raise WfmError("each weight in `shares` must be above 0")

    @property
    def fitting(self) -> Fit | None:
        return self.fit or ("fourier" if self.stretch else None)

    @property
    def synthetic(self) -> bool:
        return self.kind.startswith("synth")


def open_source(spec: DataSpec, use: Use = Use.CLOSED_SET) -> Source:
    if spec.kind == "synth":
        return synthetic.Synthetic(spec.shares or default_shares(), spec.scenes, spec.seed, spec.windows)
    if spec.kind == "synth-modulation":
        return synthetic.Modulations(spec.scenes, spec.seed, spec.windows)
    if spec.kind == "synth-uwb":
        return synthetic.SimulatedLinks(spec.scenes, spec.seed)
    if spec.kind == "synth-paper":
        shares = spec.shares or dict.fromkeys([*(one.label for one in CAPTURES), NOISE, UNKNOWN], 1.0)
        return stand_ins.PaperScenes(shares, spec.scenes, spec.seed, spec.windows or 12)
    if spec.synthetic:
        return stand_ins.Campaign(spec.kind.removeprefix("synth-"), spec.scenes, spec.seed)
    if spec.path is None:
        raise WfmError(f"this needs {spec.kind} data: give its path after the command, or as `path` in the recipe")
    path = Path(spec.path).expanduser()
    if not path.exists():
        raise WfmError(f"{path} does not exist: give the path of the {spec.kind} data after the command")
    if spec.kind == "recordings":
        return Recorded(path, Reading(spec.format, spec.rate, spec.channel), use)
    return PUBLISHED[spec.kind](path)
