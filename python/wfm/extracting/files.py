"""`extract`: the signals of a recording, each to a file."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ..core.events import Event, transmissions
from ..core.model import ModelLike, load
from ..core.types import WfmError
from ..core.windows import checked_rate
from ..recordings import Recording, open_recording
from ..recordings.playback import events_of
from ..scanning.scanner import Scanner
from .passband import margin, passband_of, usual_rate
from .saving import FORMATS, save_signal

RATE_RATIOS = (1e-5, 100)  # the limits of an output's rate over the input's


def checked_output_rate(rate: float, input_rate: float) -> float:
    if not RATE_RATIOS[0] <= (checked_rate(rate) or 0) / input_rate <= RATE_RATIOS[1]:
        low, high = (f"{ratio * input_rate:,.0f}" for ratio in RATE_RATIOS)
        raise WfmError(f"the output's rate must be {low} to {high} S/s, such as 250k, not {rate:g}")
    return float(rate)


def extract(
    recording: Recording | str | os.PathLike[str],
    folder: str | os.PathLike[str],
    labels: str | Iterable[str] = (),
    ids: Iterable[int] = (),
    rate: float | None = None,
    format: str = "sigmf",
    model: ModelLike = "technology",
) -> Iterator[tuple[Event, Path]]:
    """Writes each transmission that has one of these labels and ids, or every one, and gives it with its file."""
    loaded, ids = load(model), set(ids)
    wanted = loaded.tree.chosen(labels) if labels else None
    recording = recording if isinstance(recording, Recording) else open_recording(recording)
    if format not in FORMATS:
        raise WfmError(f"the format is one of {', '.join(FORMATS)}, not {format!r}")
    if not recording.count:
        raise WfmError("a pipe cannot be read twice: save it to a file first")
    if not recording.rate:
        raise WfmError("it does not say its sample rate: give --input-rate")
    rate = None if rate is None else checked_output_rate(rate, recording.rate)
    found = transmissions(events_of(recording, Scanner(loaded)))
    if missing := ids - {event.id for event in found}:
        raise WfmError(f"it has no signal with the id {min(missing)}; `wfm scan --json` gives the ids")
    chosen = [event for event in found if not ids or event.id in ids]
    chosen = [event for event in chosen if not wanted or wanted.intersection(loaded.tree.parts(event.label))]
    if not chosen:
        others = ", ".join(sorted({event.label for event in found}))
        raise WfmError(f"it holds no such signal, only {others}" if found else "it holds no signal")
    return _saved(recording, chosen, found, rate, Path(folder), format)


def _saved(
    recording: Recording, chosen: list[Event], found: list[Event], rate: float | None, folder: Path, format: str
) -> Iterator[tuple[Event, Path]]:
    starts, stops = np.array([(event.sample_start, event.sample_stop) for event in found]).T
    firsts = [capture.segment.first_sample for capture in recording.captures]
    for event in chosen:
        capture = recording.captures[int(np.searchsorted(firsts, event.sample_start, "right")) - 1]
        own_rate, first = rate or usual_rate(event), capture.segment.first_sample
        extra = round(margin(own_rate) * (event.sample_rate or own_rate))
        span = range(
            max(event.sample_start - extra, first), min(event.sample_stop + extra, first + (capture.count or 0))
        )
        others = (found[at] for at in np.flatnonzero((starts < event.sample_stop) & (stops > event.sample_start)))
        passband, pieces = passband_of(event, others, own_rate), capture.read(span.start - first, len(span))
        yield event, save_signal(event, pieces, span, passband, own_rate, folder, format)
