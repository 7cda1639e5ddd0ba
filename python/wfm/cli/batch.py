"""One job over many files: on every core, reported in order, and past any file that is bad."""

import argparse
import threading
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from queue import Queue

from ..core.event_log import EventLog
from ..core.events import Event
from ..core.files import files_below
from ..core.threads import CORES
from ..core.types import WfmError
from ..recordings import Recording, is_recording, main_file
from ..recordings.annotations import annotating
from . import options
from .reporting import Table, complain, print_json

Job = Callable[[Recording], Iterator[Event]]
Result = Recording | Event | Exception


def add_batch(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser)
    options.add_model(parser)
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each event")
    parser.add_argument("--annotate", action="store_true", help="write the events into each recording's SigMF metadata")
    parser.add_argument("--log", metavar="FILE", help="also append the events to a .jsonl or .csv file")


def _results(name: str, arguments: argparse.Namespace, job: Job) -> Iterator[Result]:
    """The recording, its events, and last any error that ended it."""
    try:
        recording = options.recording(name, arguments)
        yield recording
        yield from annotating(recording, job(recording)) if arguments.annotate else job(recording)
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


def _report(name: str, results: Iterator[Result], as_json: bool, log: EventLog | None) -> bool:
    table = None
    for result in results:
        if isinstance(result, Exception):
            if table:
                table.print_rows()
            if not isinstance(result, WfmError | OSError):
                raise result
            complain(result, name)
            return False
        if isinstance(result, Recording):
            table = None if as_json else Table(name, result.rate, result.count)
            continue
        if log:
            log.append({"file": name, **result.to_dict()})
        table.add(result) if table else print_json(result, file=name)
    if table:
        table.summarise()
    return True


def recordings_named(names: list[str]) -> list[str]:
    """A folder stands for the recordings below it. A shell's `*` names both files of a SigMF pair, which are one."""
    first: dict[Path, str] = {}
    for name in names:
        found = [str(path) for path in files_below(Path(name)) if is_recording(path)] if Path(name).is_dir() else [name]
        if not found:
            raise WfmError(f"{name} holds no recording that opens without --format: name its files instead")
        for one in found:
            first.setdefault(main_file(Path(one)), one)
    return list(first.values())


def run_batch(arguments: argparse.Namespace, job: Job) -> int:
    names, good = recordings_named(arguments.files), True
    log = EventLog(arguments.log) if arguments.log else None
    if len(names) == 1:
        return int(not _report(names[0], _results(names[0], arguments, job), arguments.json, log))
    running: deque[tuple[str, Iterator[Result]]] = deque()
    for count, name in enumerate(names, 1):
        running.append((name, _in_background(_results(name, arguments, job))))
        while len(running) > (CORES if count < len(names) else 0):
            good &= _report(*running.popleft(), arguments.json, log)
    return int(not good)
