"""Clips from a user's recordings: in a folder for each label, annotated, or with no labels at all."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path

import numpy as np
import scipy.signal

from ...core.card import checked_label
from ...core.files import files_below
from ...core.model import Model, load
from ...core.types import NOISE, UNKNOWN, Array, Rng, WfmError
from ...core.windows import as_windows
from ...recognition.engine import Engine
from ...recordings import Recording, is_recording, main_file, open_recording
from ...recordings.annotations import is_guess
from ...recordings.names import UNTYPED
from ...recordings.opening import naming
from ...recordings.playback import events_of
from ...recordings.sigmf_files import whole_number
from ...synth.augment import augmented, time_stretched
from ...synth.draw import chance, log_uniform, pick
from ...synth.waveforms import WAVEFORMS
from .clips import IGNORED, Clip, Source, files_identity
from .extracted import EXTRACTED_SHARE, as_extracted

CLIP = 24 * 4096
ENOUGH = 600  # clips of each label; fewer are made up with impaired copies
LOOKALIKES = 3  # clips of a label for each time-stretched one, which is trained as `unknown`
OTHER_SPEED = 1.25, 3.0  # the range of the factor by which that is slower or faster
Span = tuple[int, int, str | None]  # start, stop, and the label if one is known


class Use(Enum):
    UNLABELLED = auto()
    SCORING = auto()  # without impaired copies
    CLOSED_SET = auto()
    OPEN_SET = auto()  # with lookalikes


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
    copy: bool = False
    lookalike: bool = False


def recordings_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    # A file of no stated type is taken too, so that it gives an error and no silent gap.
    return [
        file
        for file in files_below(path)
        if is_recording(file) or (file.suffix.lower() in UNTYPED and main_file(file) == file) or not file.exists()
    ]


def _annotated(recording: Recording) -> list[Span]:
    """A model's guess marks a signal, but gives no label. Without a count, SigMF runs to the end of the capture."""
    starts, spans = [capture.segment.first_sample for capture in recording.captures], list[Span]()
    for note in recording.annotations:
        if isinstance(note.get("core:label"), str):
            start = whole_number(note, "core:sample_start")
            capture = recording.captures[max(bisect_right(starts, start) - 1, 0)]
            rest = capture.segment.first_sample + (capture.count or 0) - start
            label = None if is_guess(note) else note["core:label"].strip()
            spans.append((start, start + whole_number(note, "core:sample_count", rest), label))
    return spans


def _spans(recording: Recording, folder: str | None, detector: Model, labelled: bool) -> list[Span]:
    spans = _annotated(recording) if labelled else []
    if any(label is not None for *_, label in spans):
        return spans
    if labelled and folder is None:
        raise WfmError("it has no labelled annotations, and is not in a folder named for its label")
    label = folder if labelled else UNKNOWN
    found = [] if label == NOISE else events_of(recording, Engine(detector))
    return [(event.sample_start, event.sample_stop, label) for event in found] or [(0, 2**62, label)]


def bandwidth(samples: Array) -> float:
    """The width, in cycles a sample, that holds nine tenths of the power above the noise floor."""
    density = np.fft.fftshift(scipy.signal.welch(samples, nperseg=min(len(samples), 256), return_onesided=False)[1])
    power = np.cumsum(np.maximum(density - 2 * np.percentile(density, 20), 0))
    if not power[-1] > density.sum() / 4:  # it is too faint to measure, or fills the band
        return 1
    low, high = np.searchsorted(power, [0.05 * power[-1], 0.95 * power[-1]])
    return float(high + 1 - low) / len(power)


def _missed(part: _Part, samples: Array) -> list[Span]:
    """Stretches that are marked as nothing, yet about as loud as the signal, are not to be trained as noise."""
    power = np.var(as_windows(samples, 4096)[0], axis=1)
    marked = [power[start // 4096 : -(-stop // 4096)] for start, stop, label in part.spans if label == part.label]
    loud = np.flatnonzero(power > 0.5 * np.median(np.concatenate(marked))).tolist() if part.label != NOISE else []
    return [(4096 * index, 4096 * (index + 1), None) for index in loud]


class Recorded(Source):
    """A label comes from a recording's annotations, or else from its folder.

    In a folder's recording the default model finds the bursts, and what is much quieter is noise.
    If it finds none, the whole recording is taken for the signal.
    """

    paired = True

    def __init__(self, path: Path, reading: Reading, use: Use) -> None:
        self._reading, self._files, self._use = reading, recordings_in(path), use
        if not self._files:
            raise WfmError(f"{path} holds no recordings")
        self._open = lru_cache(1)(reading.open)  # parts come a file at a time, and an archive is slow to open
        self._read_files: list[Path] = []
        parts: dict[str, list[_Part]] = {}
        detector, first_names = load(), dict[Path, Path]()
        for index, file in enumerate(self._files):
            with naming(file):
                if (twin := first_names.setdefault(file.resolve(), file)) != file:
                    raise WfmError(f"it is the same file as {twin}: remove one of the two")
                recording = reading.open(file)
                self._read_files += recording.files
                folders = file.relative_to(path).parts[:-1]
                spans = _spans(recording, folders[0] if folders else None, detector, use != Use.UNLABELLED)
                for part in self._cut(index, recording, spans):
                    parts.setdefault(checked_label(part.label), []).append(part)
        self._parts: list[_Part] = []
        for same in parts.values():
            copies = 0 if use == Use.SCORING else (ENOUGH - 1) // len(same)
            self._parts += same + [replace(part, copy=True) for part in same] * copies
        if use == Use.OPEN_SET:
            # A label such as `ook` names a family, of which another speed is still a member.
            devices = [part for part in self._parts if part.label.lower() not in WAVEFORMS]
            chosen = np.sort(np.random.default_rng(0).permutation(len(devices))[::LOOKALIKES])
            self._parts += [replace(devices[index], copy=True, lookalike=True) for index in chosen]
        unknown = [UNKNOWN] if use == Use.OPEN_SET else []
        self.labels = tuple(dict.fromkeys([*sorted(parts.keys() - {NOISE}), NOISE, *unknown]))

    @staticmethod
    def _cut(file: int, recording: Recording, spans: list[Span]) -> Iterable[_Part]:
        """A part for each label in each stretch of CLIP samples."""
        for number, capture in enumerate(recording.captures):
            first, count = capture.segment.first_sample, capture.count or 0
            stretches: dict[int, list[Span]] = {}
            for start, stop, label in spans:
                if min(stop, first + count) <= max(start, first):
                    continue
                for stretch in range(max(start - first, 0) // CLIP, -(-min(stop - first, count) // CLIP)):
                    origin = first + stretch * CLIP
                    stretches.setdefault(stretch, []).append((max(start - origin, 0), min(stop - origin, CLIP), label))
            for stretch, inside in stretches.items():
                start, stop = stretch * CLIP, min((stretch + 1) * CLIP, count)
                for label in dict.fromkeys(span[2] for span in inside) if stop - start >= 64 else ():
                    if label is not None:
                        yield _Part(file, number, start, stop, label, tuple(inside))

    def __len__(self) -> int:
        return len(self._parts)

    def identity(self) -> str:
        originals = [part for part in self._parts if not part.copy]
        return repr((files_identity(self._read_files), self._reading, self._use, len(self), originals))

    def clips(self, index: int, window: int) -> list[Clip]:
        part, rng = self._parts[index], np.random.default_rng(index)
        with naming(self._files[part.file]):
            capture = self._open(self._files[part.file]).captures[part.capture]
            samples: Array = np.nan_to_num(
                np.concatenate(list(capture.read(part.start, part.stop - part.start))), posinf=0, neginf=0
            )
        part, rate = replace(part, spans=(*_missed(part, samples), *part.spans)), capture.segment.rate
        originals = [] if part.copy else [self._clip(part, samples, rate, 1, window)]
        copies = 0 if self._use == Use.SCORING else 2 - len(originals)
        return originals + [self._copy(rng, part, samples, rate, window) for _ in range(copies)]

    def _copy(self, rng: Rng, part: _Part, samples: Array, rate: float | None, window: int) -> Clip:
        """An impaired copy, as another receiver might have heard it.

        Some are at another rate, or as the scanner extracts them.
        """
        length, new_rate = len(samples), rate
        if part.lookalike:
            samples = time_stretched(rng, samples, round(log_uniform(rng, *OTHER_SPEED) ** pick(rng, [-1, 1]), 2))
        scale = len(samples) / length
        if rate and chance(rng, 0.35):
            new_rate = float(f"{rate * log_uniform(rng, min(max(2 * bandwidth(samples), 0.03), 1), 1.5):.2g}")
            scale *= new_rate / rate
        heard = augmented(rng, samples, rate, new_rate)[: max(int(length * scale), 64)]
        clip = replace(self._clip(part, heard, new_rate, scale, window), copy=True)
        return as_extracted(clip, window) if part.label != NOISE and chance(rng, EXTRACTED_SHARE) else clip

    def _clip(self, part: _Part, samples: Array, rate: float | None, scale: float, window: int) -> Clip:
        """`scale` is how many of these samples there are to one of the recording's."""
        subject = self.labels.index(UNKNOWN if part.lookalike else part.label)
        truth = np.full(-(-len(samples) // window), self.labels.index(NOISE))
        for start, stop, label in sorted(part.spans, key=lambda span: span[2] == part.label):
            other = IGNORED if label is None or part.lookalike else self.labels.index(label)
            truth[int(start * scale) // window : -(-int(stop * scale) // window)] = (
                subject if label == part.label else other
            )
        return Clip(samples, rate, subject, part.file, truth=truth)
