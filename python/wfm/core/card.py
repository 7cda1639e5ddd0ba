"""The model card: all that a model file says about itself, as JSON under the ONNX key `wfm`."""

import dataclasses
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from .fingerprint import Fingerprint
from .front_ends import RATES, SLICES, FrontEndSpec
from .schema import parse
from .types import UNKNOWN, WfmError

FORMAT = 2
CARD_KEY = "wfm"
MOST_LABELS, MOST_LESSONS = 100, 1000
LONGEST_LABEL = 64


def checked_label(label: str) -> str:
    if not (0 < len(label) <= LONGEST_LABEL and label.isprintable() and label == label.strip()):
        raise WfmError(
            f"a label is 1 to {LONGEST_LABEL} printable characters with no space at either end, not {label!r:.80}"
        )
    return label


@dataclass(frozen=True)
class Thresholds:
    temperature: float = 1.0  # divides the logits
    window_noise: float = 0.3  # a window counts as evidence if it is less likely noise than this
    event_noise: float = 0.05  # and pooled windows are an event if less likely than this
    known: float = 0.6  # the least probability at which a label is given

    def __post_init__(self) -> None:
        if not self.temperature > 0:
            raise WfmError("temperature must be above 0")


@dataclass(frozen=True)
class Timing:
    """How a class uses the air, in seconds. The names are those of the stored files."""

    hold: float = 1e-3  # the hangover: a longer pause ends the event
    update: float = 0.1  # the report interval: a longer signal is reported in parts
    fills_band: bool = False  # it may cover a whole band for long enough to pass for the noise floor


@dataclass(frozen=True)
class Lesson:
    """A class that `teach` added."""

    label: str
    fingerprints: tuple[Fingerprint, ...]

    def __post_init__(self) -> None:
        if not (checked_label(self.label) and self.fingerprints):
            raise WfmError("a lesson needs a fingerprint")


@dataclass(frozen=True)
class Prototypes:
    """A class that was taught in format 1, which stored no timing: signatures, and how near counts as there."""

    label: str
    prototypes: str  # see `signatures.pack`
    limits: tuple[float, ...]  # the least similarity, for each prototype
    tempo: tuple[float, ...] = ()  # weights and a bias, from an embedding to the log of how much slower it is

    def __post_init__(self) -> None:
        checked_label(self.label)


@dataclass(frozen=True)
class Card:
    name: str
    classes: tuple[str, ...]  # the network's outputs, in order; `unknown` may be the last
    front_end: FrontEndSpec
    parameters: int
    rates: tuple[float, float] = RATES
    thresholds: Thresholds = Thresholds()
    parents: dict[str, str] = field(default_factory=dict)  # the more general label, where there is one
    timing: dict[str, Timing] = field(default_factory=dict)
    lessons: tuple[Lesson, ...] = ()  # in the order of their labels
    prototypes: tuple[Prototypes, ...] = ()
    recipe: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Any] = field(default_factory=dict)
    format: int = FORMAT

    def __post_init__(self) -> None:
        for label in self.classes:
            checked_label(label)
        if len(set(self.classes)) < max(2, len(self.classes)) or UNKNOWN in self.classes[:-1]:
            raise WfmError("a model needs two or more different classes, with `unknown` last")
        if len(self.labels) > MOST_LABELS or len(self.lessons) > MOST_LESSONS:
            raise WfmError(f"a model holds at most {MOST_LABELS} labels and {MOST_LESSONS:,} lessons")
        if not {*self.parents, *self.parents.values()} <= set(self.classes):
            raise WfmError("`parents` names a label that the model lacks")

    @property
    def labels(self) -> tuple[str, ...]:
        """What the network can name: its classes without `unknown`, then those that have prototypes."""
        names = (*self.classes, *(one.label for one in self.prototypes))
        return tuple(name for name in dict.fromkeys(names) if name != UNKNOWN)

    @property
    def patching(self) -> tuple[int, int]:
        """The samples in a patch, and from one patch to the next."""
        window, network = self.front_end.window, self.recipe.get("network")
        if self.front_end.kind in ("raw", "iq") and isinstance(network, dict):
            patch, stride = network.get("patch"), network.get("stride")
            if isinstance(patch, int) and isinstance(stride, int) and 0 < patch <= window and stride > 0:
                return patch, stride
        return window // SLICES, window // SLICES

    @property
    def taught(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*(one.label for one in self.prototypes), *(one.label for one in self.lessons)]))

    def with_lessons(self, lessons: Iterable[Lesson]) -> "Card":
        """The same, whatever order they come in."""
        known: dict[str, set[Fingerprint]] = {}
        for lesson in (*self.lessons, *lessons):
            known.setdefault(lesson.label, set()).update(lesson.fingerprints)
        merged = (Lesson(label, tuple(sorted(known[label], key=repr))) for label in sorted(known))
        return dataclasses.replace(self, lessons=tuple(merged))

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Card":
        data = json.loads(text)
        version = data.get("format") if isinstance(data, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise WfmError(f"it has format {version}, and this gr-wfm reads up to {FORMAT}: upgrade gr-wfm")
        if version == 1:
            data.pop("landmarks", None)
            data |= {"prototypes": data.pop("taught", []), "format": FORMAT}
        return parse(cls, data, "its card")
