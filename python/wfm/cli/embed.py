"""wfm embed"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from ..core.events import Event
from ..core.files import check_writable, replacing
from ..core.model import Model, load
from ..core.types import Array, WfmError
from ..recognition.engine import Engine
from ..recordings.playback import events_of
from . import options
from .batch import recordings_named
from .reporting import complain

FORMAT = 1
FIELDS = {"label": str, "confidence": np.float32, "id": np.int64, "sample_start": np.int64, "sample_count": np.int64}
OPTIONAL_FIELDS = ("sample_rate", "frequency", "freq_lower_edge", "freq_upper_edge")  # NaN where unknown


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser)
    options.add_model(parser)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE.npz")
    parser.add_argument("--scan", action="store_true", help="take the events of `wfm scan`, not of `wfm classify`")
    parser.add_argument(
        "--plot",
        nargs="?",
        const=True,
        type=options.picture,
        metavar="MAP.png",
        help="draw the embeddings, coloured by label (default: beside the output)",
    )


def _check_replaceable(path: Path) -> None:
    """Datasets and encoders are .npz files too."""
    check_writable(path, ".npz")
    if path.exists():
        try:
            with np.load(path) as content:
                is_ours = {"format", "embeddings", *FIELDS} <= set(content)
        except Exception:  # numpy has many ways to refuse a file
            is_ours = False
        if not is_ours:
            raise WfmError(f"{path} is not from `wfm embed`, so it is not replaced")


def _events(name: str, model: Model, arguments: argparse.Namespace) -> list[Event]:
    """A bare carrier has no embedding, since the network never sees it."""
    if arguments.scan:
        from ..scanning.scanner import Scanner
    events = events_of(options.recording(name, arguments), Scanner(model) if arguments.scan else Engine(model))
    return [event for event in events if event.embedding is not None]


def _responses(name: str, model: Model) -> list[Event]:
    """Each row is an impulse response. Its samples count as if the rows followed one another."""
    from ..recordings.responses import read_responses

    taps = read_responses(Path(name)).taps
    rows, length = enumerate(zip(model.identify(taps), model.embed(taps), strict=True)), taps.shape[1]
    return [Event(row * length, length, *answer, 0.0, id=row + 1, embedding=values) for row, (answer, values) in rows]


def _columns(found: list[tuple[str, Event]], model: Model) -> dict[str, Array]:
    columns = {
        "format": np.array(FORMAT),
        "model": np.array(model.card.name),
        "embeddings": np.array([event.embedding for _, event in found], np.float32).reshape(-1, model.embedding_size),
        "recording": np.array([name for name, _ in found], str),
    }
    for field, kind in (FIELDS | dict.fromkeys(OPTIONAL_FIELDS, float)).items():
        columns[field] = np.array([getattr(event, field) for _, event in found], kind)
    return columns


def run(arguments: argparse.Namespace) -> int:
    model, found, failed = load(arguments.model, arguments.provider), list[tuple[str, Event]](), 0
    _check_replaceable(arguments.output)
    are_responses = model.card.front_end.kind == "cir"
    names = arguments.files if are_responses else recordings_named(arguments.files)
    for name in names:
        try:
            events = _responses(name, model) if are_responses else _events(name, model, arguments)
            found += [(name, event) for event in events]
        except (WfmError, OSError) as error:
            complain(error, name)
            failed += 1
    if failed == len(names):
        return 1
    columns = _columns(found, model)
    with replacing(arguments.output) as file:
        np.savez(file, **columns)  # type: ignore[arg-type, unused-ignore]
    counts = ", ".join(f"{label} {count:,}" for label, count in Counter(columns["label"].tolist()).most_common())
    print(f"Wrote {len(found):,} x {model.embedding_size} embeddings to {arguments.output}: {counts or 'no events'}")
    if arguments.plot:
        from .embedding_map import plot_embeddings

        picture = arguments.output.with_suffix(".png") if arguments.plot is True else arguments.plot
        plot_embeddings(columns["embeddings"], columns["label"], model.card.name, picture)
        print(f"Wrote their map to {picture}")
    return int(failed > 0)
