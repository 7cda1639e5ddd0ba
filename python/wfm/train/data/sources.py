"""From a recipe's `data` entries to one source."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
import scipy.signal

from ...core.types import WfmError
from . import published, synthetic
from .clips import Clip, Source
from .recorded import Reading, Recorded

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
        "recordings", "synth", "synth-modulation", "synth-uwb",
        "ghent", "girmay", "sub-ghz", "fontaine-uwb", "cir", "radioml-2016", "radioml-2018",
    ] = "recordings"  # fmt: skip
    path: str | None = None
    format: str | None = None
    rate: float | None = None
    channel: int | None = None
    shares: dict[str, float] = field(default_factory=dict)
    scenes: int = 10000
    windows: int | None = None
    seed: int = 1
    stretch: bool = False  # upsample a short frame to fill the window, as the paper does

    def __post_init__(self) -> None:
        if not 2 <= self.scenes <= 10**8 or not 1 <= (self.windows or 1) <= 1024 or self.seed < 0:
            raise WfmError("scenes must be 2 to 10^8, windows 1 to 1024, and seed 0 or more")
        if self.kind == "synth" and not min(self.shares.values(), default=0) > 0:
            raise WfmError("synth needs `shares`: a weight above 0 for each label")


def _open(spec: DataSpec, labelled: bool) -> Source:
    if spec.kind == "synth":
        return synthetic.Synthetic(spec.shares, spec.scenes, spec.seed, spec.windows)
    if spec.kind == "synth-modulation":
        return synthetic.Modulations(spec.scenes, spec.seed, spec.windows)
    if spec.kind == "synth-uwb":
        return synthetic.SimulatedLinks(spec.scenes, spec.seed)
    if spec.path is None:
        raise WfmError(f"this needs {spec.kind} data: give its path after the command, or as `path` in the recipe")
    path = Path(spec.path).expanduser()
    if not path.exists():
        raise WfmError(f"{path} does not exist: give the path of the {spec.kind} data after the command")
    if spec.kind == "recordings":
        return Recorded(path, Reading(spec.format, spec.rate, spec.channel), labelled)
    return PUBLISHED[spec.kind](path)


class Joined(Source):
    """Several sources as one. The top bits of a group number tell them apart."""

    def __init__(self, specs: tuple[DataSpec, ...], labelled: bool = True) -> None:
        if not 1 <= len(specs) <= 15:
            raise WfmError("name 1 to 15 sources of data")
        self._specs, self._sources = specs, [_open(spec, labelled) for spec in specs]
        self._starts = np.cumsum([0, *map(len, self._sources)])
        self.labels = tuple(dict.fromkeys(label for source in self._sources for label in source.labels))
        self.paired = all(source.paired for source in self._sources)

    def __len__(self) -> int:
        return int(self._starts[-1])

    def identity(self) -> str:
        return "+".join(
            source.identity() + "~" * spec.stretch for source, spec in zip(self._sources, self._specs, strict=True)
        )

    def clips(self, index: int, window: int) -> list[Clip]:
        which = int(np.searchsorted(self._starts, index, side="right")) - 1
        source = self._sources[which]
        table = np.array([*map(self.labels.index, source.labels), -1])
        return [
            replace(
                clip,
                samples=scipy.signal.resample(clip.samples, window) if self._specs[which].stretch else clip.samples,
                label=int(table[clip.label]),
                truth=None if clip.truth is None else table[clip.truth],
                group=clip.group + (which << 27),
            )
            for clip in source.clips(index - int(self._starts[which]), window)
        ]
