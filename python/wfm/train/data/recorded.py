"""Clips from a user's recordings: in a folder for each label, annotated, or with no labels at all."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...core.card import checked_label
from ...core.engine import Engine
from ...core.model import load
from ...core.types import NOISE, UNKNOWN, Array, WfmError
from ...recordings import Recording, open_recording
from ...recordings.annotations import is_guess
from ...recordings.opening import is_recording, naming
from ...recordings.playback import events_of
from ...recordings.sigmf_files import whole_number
from ...synth.augment import reheard
from .clips import Clip, Source, files_identity

CLIP = 24 * 4096
ENOUGH = 600  # clips of each label; fewer are made up with impaired copies
Span = tuple[int, int, str]  # start, stop, label


@dataclass(frozen=True)
class Reading:
    """What the files do not say themselves."""

    format: str | None = None
    rate: float | None = None
    channel: int | None = None

    def open(self, path: Path) -> Recording:
        return open_recording(path, self.format, self.rate, None, self.channel)


@dataclass(frozen=True)
class _Part:
    file: int
    capture: int
    start: int
    stop: int
    label: str
    spans: tuple[Span, ...]
    copy: int = 0


def recordings_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    ambiguous = (".bin", ".dat", ".iq", ".raw")  # taken too, so that their lack of a type is an error and no silent gap
    return sorted(
        file for file in path.rglob("*") if file.is_file() and (is_recording(file) or file.suffix.lower() in ambiguous)
    )


def _annotated(recording: Recording) -> list[Span]:
    """Annotations that a model wrote are its guesses, and not labels."""
    spans = []
    for note in recording.annotations:
        if isinstance(note.get("core:label"), str) and not is_guess(note):
            start = whole_number(note, "core:sample_start")
            spans.append(
                (start, start + whole_number(note, "core:sample_count", recording.count), note["core:label"].strip())
            )
    return spans


class Recorded(Source):
    """A label comes from a recording's annotations, or else from its folder.

    In a folder's recording the default model finds the bursts, and the rest is noise. If it finds
    none, the whole recording is taken for the signal.
    """

    paired = True

    def __init__(self, path: Path, reading: Reading, labelled: bool = True) -> None:
        self._reading, self._files = reading, recordings_in(path)
        if not self._files:
            raise WfmError(f"{path} holds no recordings")
        self._labelled, detector = labelled, load()
        parts: dict[str, list[_Part]] = {}
        for index, file in enumerate(self._files):
            with naming(file):
                recording = reading.open(file)
                folder = file.relative_to(path).parts[:-1] if path.is_dir() else ()
                spans = _annotated(recording) if labelled else []
                if labelled and not spans and not folder:
                    raise WfmError("it has no labelled annotations, and is not in a folder named for its label")
                if not spans:
                    label = folder[0] if labelled else UNKNOWN
                    found = [] if label == NOISE else list(events_of(recording, Engine(detector)))
                    spans = [(e.sample_start, e.sample_start + e.sample_count, label) for e in found] or [
                        (0, 2**62, label)
                    ]
                for part in self._cut(index, recording, spans):
                    parts.setdefault(checked_label(part.label), []).append(part)
        self.labels = (*sorted(parts.keys() - {NOISE}), NOISE)
        self._parts = [
            replace(part, copy=copy)
            for same in parts.values()
            for copy in range(-(-ENOUGH // len(same)))
            for part in same
        ]

    @staticmethod
    def _cut(file: int, recording: Recording, spans: list[Span]) -> Iterable[_Part]:
        """A part for each label in each stretch of CLIP samples."""
        for number, capture in enumerate(recording.captures):
            first, count = capture.segment.first_sample, capture.count or 0
            stretches: dict[int, list[Span]] = {}
            for start, stop, label in spans:
                for stretch in range(max(start - first, 0) // CLIP, -(-min(stop - first, count) // CLIP)):
                    origin = first + stretch * CLIP
                    stretches.setdefault(stretch, []).append((max(start - origin, 0), min(stop - origin, CLIP), label))
            for stretch, inside in stretches.items():
                start, stop = stretch * CLIP, min((stretch + 1) * CLIP, count)
                for label in dict.fromkeys(span[2] for span in inside) if stop - start >= 64 else ():
                    yield _Part(file, number, start, stop, label, tuple(inside))

    def __len__(self) -> int:
        return len(self._parts)

    def identity(self) -> str:
        return repr((files_identity(self._files), self._reading, self._labelled))

    def clips(self, index: int, window: int) -> list[Clip]:
        part, rng = self._parts[index], np.random.default_rng(index)
        with naming(self._files[part.file]):
            capture = self._reading.open(self._files[part.file]).captures[part.capture]
            samples: Array = np.nan_to_num(
                np.concatenate(list(capture.read(part.start, part.stop - part.start))), posinf=0, neginf=0
            )
        truth = np.full(-(-len(samples) // window), self.labels.index(NOISE))
        for start, stop, label in sorted(part.spans, key=lambda span: span[2] == part.label):
            truth[start // window : -(-stop // window)] = self.labels.index(label)
        rate, subject = capture.segment.rate, self.labels.index(part.label)
        views = [
            reheard(rng, samples, rate)[: len(samples)] if part.copy or second else samples for second in (False, True)
        ]
        return [Clip(view, rate, subject, part.file, truth=truth, copy=view is not samples) for view in views]
