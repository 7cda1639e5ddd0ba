"""What is known of each kind of signal apart from any model: one file a label, in `catalogue/`."""

import math
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from .schema import parse

FOLDER = Path(__file__).parents[1] / "catalogue"


@dataclass(frozen=True)
class Kind:
    """The limits are the standard's, with room for the error of a measurement."""

    is_family: bool = False  # a modulation and no standard, so it holds at any rate
    bandwidth: tuple[float, float] = (0, math.inf)  # Hz
    duration: tuple[float, float] = (0, math.inf)  # seconds, of one burst
    fewest_cycles: float = 0  # bandwidth times duration, of the shortest burst
    lowest_rate: float = 0  # S/s at which it can be told
    repeat_gap: float = 0  # seconds; like bursts this close are one transmission
    colour: str | None = None


@cache
def catalogue() -> dict[str, Kind]:
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    files = sorted(FOLDER.glob("*.yaml"))
    return {file.stem: parse(Kind, yaml.load(file.read_bytes(), loader), file.name) for file in files}


def kind_of(label: str) -> Kind:
    """A label of the user's has no limits, and repeats as a remote does."""
    return catalogue().get(label) or Kind(is_family=True, repeat_gap=catalogue()["ook"].repeat_gap)


def colour(label: str) -> str:
    palette = [kind.colour for kind in catalogue().values() if kind.colour and not kind.is_family]
    return kind_of(label).colour or palette[zlib.crc32(label.encode()) % len(palette)]
