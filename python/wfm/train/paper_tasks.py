"""The paper's four tasks as examples: its datasets where they are given, else stand-ins. No PyTorch."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.front_ends import FrontEndSpec
from ..core.types import NOISE, WfmError
from .data.fitting import Fit
from .data.sources import DataSpec
from .examples import Examples
from .preparation import prepare
from .recipe import NetworkSpec, Recipe

TASKS = ("long-range", "short-range", "uwb", "modulation")
# What the paper leaves open. The tables use the first, which is the closest to its text and its data.
FITS: dict[str, tuple[Fit, ...]] = {
    "uwb": ("cut-magnitude", "cut", "magnitude", "pad"),
    "modulation": ("fourier", "linear", "hold", "tile", "pad"),
}
HELD_OUT = 0.2  # of the recordings or links; and then of the windows of the others


def task_data(given: dict[str, Path], scenes: int) -> dict[str, tuple[DataSpec, ...]]:
    def data(task: str, stand_in: Any, *choices: tuple[Any, ...]) -> tuple[DataSpec, ...]:
        fit = FITS[task][0] if task in FITS else None
        found = [[DataSpec(kind, str(given[kind]), fit=fit) for kind in kinds if kind in given] for kinds in choices]
        return tuple(next(filter(None, found), [DataSpec(stand_in, scenes=scenes, seed=3, fit=fit)]))

    return {
        "long-range": data("long-range", "synth-long-range", ("sub-ghz",)),
        "short-range": data("short-range", "synth-short-range", ("ghent", "girmay")),
        "uwb": data("uwb", "synth-uwb", ("fontaine-uwb",), ("cir",)),
        "modulation": data("modulation", "synth-modulation", ("radioml-2016",)),
    }


def examples_of(data: tuple[DataSpec, ...], folder: Path, keep: bool = True) -> Examples:
    recipe = Recipe(data=data, front_end=FrontEndSpec("raw"), network=NetworkSpec("paper"), open_set=False)
    return prepare(recipe, folder, keep=keep)


@dataclass(frozen=True)
class Task:
    """No example is in two parts, and no recording or link of `by_recording` is in another part."""

    unlabelled: Examples
    labelled: Examples
    by_window: Examples  # other windows of the recordings that training met
    by_recording: Examples  # or the dataset's own test rows

    @classmethod
    def of(cls, rows: Examples, name: str) -> "Task":
        present = np.array(rows.classes)[np.unique(rows.column("label"))].tolist()
        examples = Examples(rows.store, tuple(sorted(set(present) - {NOISE})), rows.indices)
        rest, held, test = examples.split(0 if rows.column("test").any() else HELD_OUT, 0)
        order = np.random.default_rng(0).permutation(len(rest))
        by_window, others = np.split(order, [round(HELD_OUT * len(order))])
        parts = [*map(rest.subset, [*np.array_split(others, 2), by_window]), test if len(test) else held]
        if len(examples.classes) < 2 or not all(map(len, parts)):
            raise WfmError(f"the {name} task needs two classes, and two recordings or links of one of them")
        return cls(*parts)


def all_tasks(data: dict[str, tuple[DataSpec, ...]], folder: Path) -> tuple[dict[str, Task], Examples]:
    """The tasks, and the unlabelled examples of them all."""
    everything = examples_of(tuple(spec for task in TASKS for spec in data[task]), folder)
    origin = np.array([task for task in TASKS for _ in data[task]])[everything.column("source")]
    tasks = {task: Task.of(everything.subset(origin == task), task) for task in TASKS}
    unlabelled = np.concatenate([task.unlabelled.indices for task in tasks.values()])
    return tasks, Examples(everything.store, everything.classes, np.random.default_rng(0).permutation(unlabelled))


def refitted(data: tuple[DataSpec, ...], fit: Fit, name: str, folder: Path) -> Task:
    """The same rows in the same parts, fitted to the window in another way."""
    return Task.of(examples_of(tuple(replace(spec, fit=fit) for spec in data), folder, keep=False), name)
