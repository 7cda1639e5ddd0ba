"""What the measurements share: the real recordings, and running on every core.

Importing it also makes the tests' helpers importable, whose trials the benchmarks run at length.
"""

import multiprocessing
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

sys.path.append(str(Path(__file__).parents[1] / "tests/helpers"))
from trials.data import data_folder, energy, event_time, recordings, strongest_label

__all__ = ["data_folder", "energy", "event_time", "on_all_cores", "recordings", "strongest_label"]
T = TypeVar("T")


def on_all_cores(work: Callable[[Any], T], items: Iterable[Any], at_once: int = 4) -> list[T]:
    with multiprocessing.get_context("fork").Pool() as pool:
        return pool.map(work, list(items), at_once)
