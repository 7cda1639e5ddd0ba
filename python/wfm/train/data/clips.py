"""What every source of training data gives: clips, a recording or link at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ...core.types import Array

IGNORED = -1  # too faint to count as signal or as noise


@dataclass(frozen=True)
class Clip:
    samples: Array
    rate: float | None
    label: int  # into the source's labels
    group: int  # clips of one recording, link or device, which no split may separate
    snr: float = float("nan")
    truth: Array | None = None  # a label for each window, where they differ
    alone: bool = False  # each window is met without the ones before it
    test: bool = False  # the dataset itself sets this clip aside for testing
    copy: bool = False  # an impaired copy of a recording, for training only


def files_identity(files: Iterable[Path]) -> list[tuple[object, ...]]:
    """The name counts beside the place, since a link's name may give the label."""
    stats = {file: file.stat() for file in files}
    return [
        (file.name, str(file.resolve()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        for file, stat in stats.items()
    ]


class Source(ABC):
    labels: tuple[str, ...]
    paired = False  # whether clips come as two views of one thing, one after the other

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def clips(self, index: int, window: int) -> list[Clip]:
        """The clips of one part. Parts are read in parallel, and each must fit in memory."""

    @abstractmethod
    def identity(self) -> str:
        """Changes when the data or the settings do. The store adds the labels and the code."""
