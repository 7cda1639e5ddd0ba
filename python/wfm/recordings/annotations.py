"""Events as SigMF annotations. What the user wrote or changed stays; what gr-wfm wrote before is replaced."""

import json
import math
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count
from pathlib import Path
from typing import Any

import numpy as np

from ..core.events import Event, transmissions
from ..core.files import check_writable, locked, replacing
from ..core.types import Array, WfmError
from ..core.windows import Segment
from .recording import Recording
from .sidecars import new_sidecar, sidecar_layout
from .sigmf_files import GENERATOR, number, read_metadata, whole_number

Note = dict[str, Any]
EXTENSION = {"name": "wfm", "version": "1.2.0", "optional": True}
START, COUNT, CENTRE, RATE = "core:sample_start", "core:sample_count", "core:frequency", "core:sample_rate"
EDGES = ("core:freq_lower_edge", "core:freq_upper_edge")
CHECKSUM = "wfm:checksum"
_CORE_KEYS = {START, COUNT, *EDGES, "core:label", "core:comment", "core:generator"}


class _Frame:
    """The rate and the centres that metadata gives. Viewers place a box by these, whatever a run was told."""

    def __init__(self, metadata: dict[str, Any]) -> None:
        self.rate = number(metadata["global"], RATE)
        captures = sorted((whole_number(entry, START), number(entry, CENTRE) or 0) for entry in metadata["captures"])
        self._starts, self._centres = zip(*captures or [(0, 0)], strict=True)

    def centre(self, sample: int) -> float:
        return float(self._centres[max(bisect_right(self._starts, sample) - 1, 0)])

    def edges(self, sample: int, band: Iterable[float]) -> dict[str, float]:
        """A band in cycles a sample, as edges in Hz."""
        if not self.rate:
            return {}
        return {key: round(self.centre(sample) + edge * self.rate, 1) for key, edge in zip(EDGES, band, strict=True)}

    def band(self, note: Note) -> list[float] | None:
        """The reverse, for a box that reaches into the recorded band."""
        low, high = (number(note, key) for key in EDGES)
        if low is None or high is None or not self.rate:
            return None
        band = [(edge - self.centre(whole_number(note, START))) / self.rate for edge in (low, high)]
        return band if band[0] <= 0.5 and band[1] >= -0.5 else None


def _comment(label: object, confidence: object) -> str:
    return f"{label}, confidence {confidence}"


def _checksum(note: Note) -> str:
    """An annotation's checksum.

    It stays the same after an editor has changed the order of the keys, or written 1.0 as 1.
    """
    fields = {key: value for key, value in note.items() if key != CHECKSUM}
    return f"{zlib.crc32(repr(json.loads(json.dumps(fields, sort_keys=True), parse_int=float)).encode()):08x}"


def _sealed(note: Note) -> Note:
    return note | {CHECKSUM: _checksum(note)}


def _annotation(event: Event, frame: _Frame) -> Note:
    """inspectrum and IQEngine draw a box only with both edges, so a whole band gets its own."""
    fields = {
        START: event.sample_start,
        COUNT: event.sample_count,
        **frame.edges(event.sample_start, event.band or (-0.5, 0.5)),
        "core:label": event.label,
        "core:comment": _comment(event.label, event.confidence),
        "core:generator": GENERATOR,
        "wfm:label": event.label,
        "wfm:confidence": event.confidence,
        "wfm:power_db": event.power_db,
        "wfm:snr_db": event.snr_db,
        "wfm:family": event.family,
        **{f"wfm:{name}": value for name, value in event.measured().items()},
    }
    return _sealed({key: value for key, value in fields.items() if value is not None})


def is_guess(note: Note) -> bool:
    """Whether the label is a model's. One whose label or comment the user has changed is the user's."""
    written = GENERATOR, note.get("wfm:label"), _comment(note.get("wfm:label"), note.get("wfm:confidence"))
    return (note.get("core:generator"), note.get("core:label"), note.get("core:comment")) == written


def _is_untouched(note: Note) -> bool:
    """Version 1.0.0 has no checksum, so there a resized box cannot be told."""
    if CHECKSUM in note:
        return bool(note[CHECKSUM] == _checksum(note))
    return is_guess(note) and all(key in _CORE_KEYS or key.startswith("wfm:") for key in note)


def new_metadata(datatype: str, rate: float | None, frequency: float | None) -> dict[str, Any]:
    about = {"core:datatype": datatype, "core:version": "1.2.0", "core:recorder": GENERATOR}
    capture = {"core:sample_start": 0, **({"core:frequency": frequency} if frequency else {})}
    return {
        "global": {**about, **({"core:sample_rate": rate} if rate else {})},
        "captures": [capture],
        "annotations": [],
    }


def write_metadata(path: Path, metadata: dict[str, Any]) -> None:
    with replacing(path) as file:
        file.write(json.dumps(metadata, indent=2, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")


def _declare_extension(about: dict[str, Any]) -> None:
    extensions = about.setdefault("core:extensions", [])
    if not isinstance(extensions, list):
        raise WfmError("its core:extensions is not a list, so the wfm extension cannot be declared")
    ours = [entry for entry in extensions if isinstance(entry, dict) and entry.get("name") == EXTENSION["name"]]
    if not ours:
        extensions.append(EXTENSION)
    elif ours[0].get("version") in ("1.0.0", "1.1.0"):
        ours[0].update(EXTENSION)


def _tune(metadata: dict[str, Any], segments: Sequence[Segment]) -> None:
    """Add the rate and the centres that are lacking. Those that only an earlier run had put there are replaced."""
    about, captures = metadata["global"], {whole_number(entry, START): entry for entry in metadata["captures"]}
    recorded = any("core:datetime" in entry for entry in captures.values()) and "core:dataset" not in about
    ours = about.get("core:recorder") == GENERATOR and not recorded
    if segments[0].rate and (ours or not about.get(RATE)):
        about[RATE] = segments[0].rate
    known = {segment.first_sample: segment.frequency for segment in segments if segment.frequency}
    if known and (ours or not any(entry.get(CENTRE) for entry in captures.values())):
        starts = sorted(known)
        captures = {start: entry for start, entry in captures.items() if not (ours and entry.keys() <= {START, CENTRE})}
        for start in {*captures, *known}:
            entry = captures.setdefault(start, {START: start})
            entry[CENTRE] = known[starts[max(bisect_right(starts, start) - 1, 0)]]
        metadata["captures"] = [captures[start] for start in sorted(captures)]


def _box(note: Note) -> tuple[float, float, float, float]:
    start, (low, high) = whole_number(note, START), (number(note, key) for key in EDGES)
    return start, start + whole_number(note, COUNT), -1e30 if low is None else low, 1e30 if high is None else high


def labelled_boxes(recording: Recording, label: str) -> list[tuple[float, float, float, float]]:
    """The samples and the frequencies of each annotation to which the user has given that label."""
    notes = (note for note in recording.annotations if note.get("core:label") == label and not is_guess(note))
    return [(start, stop if stop > start else math.inf, low, high) for start, stop, low, high in map(_box, notes)]


def _middles_within(boxes: Array, others: Array) -> Iterator[Array]:
    """For each box, which of the others have their middle in it. Boxes are (N, time and frequency, from and to)."""
    middles = others.mean(axis=2)
    order = np.argsort(middles[:, 0])
    times = middles[order, 0]
    for (start, stop), (low, high) in boxes:
        during = order[np.searchsorted(times, start) : np.searchsorted(times, stop, "right")]
        yield during[(low <= middles[during, 1]) & (middles[during, 1] <= high)]


def _apart_from(notes: list[Note], taken: list[Note]) -> list[Note]:
    """Two boxes mark the same signal if either holds the middle of the other."""
    if not taken:
        return notes
    new, old = (np.array(list(map(_box, some)), float).reshape(-1, 2, 2) for some in (notes, taken))
    free = np.array([not len(found) for found in _middles_within(new, old)], bool)
    for found in _middles_within(old, new):
        free[found] = False
    return list(compress(notes, free))


def _back_up(path: Path) -> None:
    names = (Path(f"{path}.bak{serial or ''}") for serial in count())
    with replacing(next(name for name in names if not name.exists())) as file:
        file.write(path.read_bytes())


def _merged(metadata: dict[str, Any], events: Iterable[Event], before: _Frame, reached: float) -> list[Note]:
    frame, kept, taken = _Frame(metadata), [], []
    for note in metadata["annotations"]:
        untouched = _is_untouched(note)
        # An earlier guess stays if the run ended before it did, give or take a tenth of its length.
        if untouched and whole_number(note, START) + 0.9 * whole_number(note, COUNT) <= reached:
            continue
        start = whole_number(note, START)
        if (frame.rate, frame.centre(start)) != (before.rate, before.centre(start)) and (band := before.band(note)):
            note = note | frame.edges(start, band)
        kept.append(_sealed(note) if untouched and CHECKSUM in note else note)
        taken += [note] if "wfm:label" in note and start < reached else []
    fresh = _apart_from([_annotation(event, frame) for event in transmissions(events)], taken)
    return sorted(kept + fresh, key=lambda note: whole_number(note, START))


def annotate(
    path: Path,
    events: Iterable[Event],
    segments: Sequence[Segment] = (Segment(),),
    layout: dict[str, Any] | None = None,
    reached: float = math.inf,
) -> None:
    """Put the events of a run in a metadata file. A new one describes what File Sink writes, or a sidecar's `layout`.

    `segments` are the run's rate and centres. Earlier guesses are replaced up to the sample that it `reached`.
    """
    with locked(path):
        metadata = new_metadata("cf32_le", None, None)
        if path.exists():
            with path.open("rb") as file:
                metadata = read_metadata(file)
        before, old = _Frame(metadata), metadata["annotations"]
        _declare_extension(metadata["global"])
        if layout:
            _describe(metadata, layout)
        _tune(metadata, segments)
        metadata["annotations"] = _merged(metadata, events, before, reached)
        doubtful = {_box(note) for note in old if CHECKSUM not in note and _is_untouched(note)}
        if doubtful and doubtful - set(map(_box, metadata["annotations"])):
            _back_up(path)
        write_metadata(path, metadata)


def _describe(metadata: dict[str, Any], layout: dict[str, Any]) -> None:
    """The file beside a sidecar may have been recorded again, or given another format."""
    if "core:trailing_bytes" not in layout["global"]:
        metadata["global"].pop("core:trailing_bytes", None)
    metadata["global"].update(layout["global"])
    old = {whole_number(entry, START): entry for entry in metadata["captures"]}
    metadata["captures"] = [old.get(entry[START], {}) | entry for entry in layout["captures"]]


def annotating(recording: Recording, events: Iterable[Event]) -> Iterator[Event]:
    """Pass a recording's events on, and after the last write them into its SigMF metadata.

    A file that is not SigMF gets metadata beside it. A recording that can have none is refused before any event.
    """
    is_pair = bool(recording.files) and recording.files[0] == recording.metadata
    layout = None if is_pair else sidecar_layout(recording)
    path, found = recording.metadata or new_sidecar(recording.files[0]), []
    check_writable(path)
    for event in events:
        found.append(event)
        yield event
    annotate(path, found, [capture.segment for capture in recording.captures], layout)
