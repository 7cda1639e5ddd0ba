"""Running an engine over a recording."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from ..core.engine import Listener
from ..core.events import Event
from ..core.types import Array, WfmError
from .recording import PIECE, Capture, Recording


def _read_ahead(capture: Capture) -> Iterator[Array]:
    """A large file is read and converted on another core."""
    pieces = capture.read()
    if (capture.count or 0) < 4 * PIECE:
        yield from pieces
        return
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(lambda: next(pieces, None))
        while (piece := coming.result()) is not None:
            coming = reader.submit(lambda: next(pieces, None))
            yield piece


def events_of(recording: Recording, engine: Listener) -> Iterator[Event]:
    """Events as they complete. A file that breaks off still gives those before the break."""
    try:
        for capture in recording.captures:
            yield from engine.restart(capture.segment)
            for piece in _read_ahead(capture):
                yield from engine.feed(piece)
    except (WfmError, OSError):
        yield from engine.flush()
        raise
    yield from engine.flush()
