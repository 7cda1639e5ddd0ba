"""Events as SigMF annotations. What the user wrote stays; what gr-wfm wrote before is replaced."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..core.events import Event
from ..core.files import replacing
from ..core.types import WfmError
from .sigmf_files import read_metadata, whole_number

GENERATOR = "gr-wfm"
EXTENSION = {"name": "wfm", "version": "1.0.0", "optional": True}


def annotation(event: Event) -> dict[str, Any]:
    """inspectrum and IQEngine draw a box only with both edges, so a whole band gets its own."""
    edges = event.freq_lower_edge, event.freq_upper_edge
    if event.band is None and event.sample_rate:
        edges = (event.frequency or 0) - event.sample_rate / 2, (event.frequency or 0) + event.sample_rate / 2
    fields = {
        "core:sample_start": event.sample_start,
        "core:sample_count": event.sample_count,
        "core:freq_lower_edge": edges[0],
        "core:freq_upper_edge": edges[1],
        "core:label": event.label,
        "core:comment": _comment(event.label, event.confidence),
        "core:generator": GENERATOR,
        "wfm:label": event.label,
        "wfm:confidence": event.confidence,
        "wfm:power_db": event.power_db,
        "wfm:snr_db": event.snr_db,
    }
    return {key: value for key, value in fields.items() if value is not None}


def _comment(label: object, confidence: object) -> str:
    return f"{label}, confidence {confidence}"


def is_guess(note: dict[str, Any]) -> bool:
    """Whether a model wrote this. One whose label or comment the user has changed is the user's."""
    label, comment = note.get("wfm:label"), _comment(note.get("wfm:label"), note.get("wfm:confidence"))
    return note.get("core:generator") == GENERATOR and (note.get("core:label"), note.get("core:comment")) == (
        label,
        comment,
    )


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


def annotate(path: Path, events: Iterable[Event], otherwise: dict[str, Any] | None = None) -> None:
    """Put the events in a metadata file. `otherwise` is the metadata if the file does not exist."""
    if otherwise is not None and not path.exists():
        metadata = otherwise
    else:
        with path.open("rb") as file:
            metadata = read_metadata(file)
    extensions = metadata["global"].setdefault("core:extensions", [])
    if not isinstance(extensions, list):
        raise WfmError("its core:extensions is not a list, so the wfm extension cannot be declared")
    if not any(isinstance(entry, dict) and entry.get("name") == EXTENSION["name"] for entry in extensions):
        extensions.append(EXTENSION)

    def box(note: dict[str, Any]) -> str:
        return repr([note.get(key) for key in ("core:sample_start", "core:sample_count", "core:freq_lower_edge")])

    kept = [note for note in metadata["annotations"] if not is_guess(note)]
    corrected = {box(note) for note in kept if "wfm:label" in note}
    fresh = [note for note in map(annotation, events) if box(note) not in corrected]
    metadata["annotations"] = sorted(kept + fresh, key=lambda note: whole_number(note, "core:sample_start"))
    write_metadata(path, metadata)
