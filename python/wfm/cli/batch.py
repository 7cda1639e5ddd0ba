"""One job over many files: on every core, reported in order, and past any file that is bad."""

import argparse
import threading
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from queue import Queue

from ..core.events import Event
from ..core.threads import CORES
from ..core.types import WfmError
from ..recordings import Recording, sigmf_files
from ..recordings.annotations import annotate
from . import options
from .reporting import Table, complain, print_json

Job = Callable[[Recording], Iterator[Event]]
Result = Recording | Event | Exception


def add_batch(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser)
    options.add_model(parser)
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each event")
    parser.add_argument("--annotate", action="store_true", help="write the events into each recording's SigMF metadata")


def _results(name: str, arguments: argparse.Namespace, job: Job) -> Iterator[Result]:
    """The recording, its events, and last any error that ended it."""
    try:
        recording, meta, events = options.recording(name, arguments), sigmf_files.meta_path(Path(name)), []
        if arguments.annotate and not meta:
            raise WfmError("--annotate needs a pair of SigMF files, whose metadata it adds to")
        yield recording
        for event in job(recording):
            events += [event] if arguments.annotate else []
            yield event
        if arguments.annotate and meta:
            annotate(meta, events)
    except Exception as error:
        yield error


def _in_background(results: Iterator[Result]) -> Iterator[Result]:
    """Start now. A daemon thread lets Ctrl-C end the command at once."""
    queue: Queue[Result | None] = Queue(10_000)

    def work() -> None:
        for result in results:
            queue.put(result)
        queue.put(None)

    threading.Thread(target=work, daemon=True).start()
    return iter(queue.get, None)


def _report(name: str, results: Iterator[Result], as_json: bool) -> bool:
    table = None
    for result in results:
        if isinstance(result, WfmError | OSError):
            complain(result, name)
            return False
        if isinstance(result, Exception):
            raise result
        if isinstance(result, Recording):
            table = None if as_json else Table(name, result.rate, result.count)
        elif table:
            table.add(result)
        else:
            print_json(result, file=name)
    if table:
        table.summarise()
    return True


def distinct(names: list[str]) -> list[str]:
    """A shell's `*` names both files of a SigMF pair, which are one recording."""
    first: dict[Path, str] = {}
    for name in names:
        first.setdefault(sigmf_files.meta_path(Path(name)) or Path(name), name)
    return list(first.values())


def run_batch(arguments: argparse.Namespace, job: Job) -> int:
    names, good = distinct(arguments.files), True
    if len(names) == 1:
        return int(not _report(names[0], _results(names[0], arguments, job), arguments.json))
    running: deque[tuple[str, Iterator[Result]]] = deque()
    for count, name in enumerate(names, 1):
        running.append((name, _in_background(_results(name, arguments, job))))
        while len(running) > (CORES if count < len(names) else 0):
            good &= _report(*running.popleft(), arguments.json)
    return int(not good)
