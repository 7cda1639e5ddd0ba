"""Running an engine over a recording."""

from collections.abc import Iterator

from ..core.events import Event
from ..core.streams import Listener
from ..core.threads import ahead
from ..core.types import WfmError
from .recording import PIECE, Recording


def events_of(recording: Recording, engine: Listener) -> Iterator[Event]:
    """Events as they complete. A file that breaks off still gives those before the break."""
    try:
        for capture in recording.captures:
            yield from engine.restart(capture.segment)
            large = (capture.count or 0) > 2 * PIECE  # then another core reads and converts
            for piece in ahead(capture.read()) if large else capture.read():
                yield from engine.push(piece)
    except (WfmError, OSError):
        yield from engine.flush()
        raise
    yield from engine.flush()
