"""One job over many files: on every core, reported in order, and past any file that is bad."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..core.event_log import EventLog
from ..core.events import Event
from ..core.files import files_below
from ..core.processes import in_processes
from ..core.threads import ALL_CORES
from ..core.types import WfmError
from ..recordings import Recording, is_recording, main_file
from ..recordings.annotations import annotating
from ..recordings.sigmf_files import DATA, META
from . import options
from .reporting import Table, complain, print_json

Job = Callable[[Recording], Iterator[Event]]
SMALL = 1 << 26  # bytes. Such files share the cores among them, and a larger one has them all


class Opened(NamedTuple):
    rate: float | None
    samples: int


Result = Opened | Event | Exception


def add_batch(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser)
    options.add_model(parser)
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each event")
    parser.add_argument("--annotate", action="store_true", help="write the events into each recording's SigMF metadata")
    parser.add_argument("--log", metavar="FILE", help="also append the events to a .jsonl or .csv file")


def _results(name: str, arguments: argparse.Namespace, job: Job) -> Iterator[Result]:
    """What was opened, its events, and last any error that ended it."""
    try:
        recording = options.recording(name, arguments)
        yield Opened(recording.rate, recording.count)
        yield from annotating(recording, job(recording)) if arguments.annotate else job(recording)
    except Exception as error:
        yield error


def _is_small(name: str) -> bool:
    files = [file for file in (Path(name), Path(name.removesuffix(META) + DATA)) if file.is_file()]
    return bool(files) and max(file.stat().st_size for file in files) <= SMALL


def _report(name: str, results: Iterable[Result], as_json: bool, log: EventLog | None) -> bool:
    table = None
    for result in results:
        if isinstance(result, Exception):
            if table:
                table.print_rows()
            if not isinstance(result, WfmError | OSError):
                raise result
            complain(result, name)
            return False
        if isinstance(result, Opened):
            table = None if as_json else Table(name, *result)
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
    # A forked process cannot use its parent's GPU.
    small = list(filter(_is_small, names)) if len(names) > 1 and not arguments.provider else []
    cores, is_shared = max(min(ALL_CORES, len(small)), 1), set(small).__contains__
    with in_processes(lambda name: list(_results(name, arguments, job)), small, cores) as finished:
        for name in names:
            results = next(finished) if is_shared(name) else _results(name, arguments, job)
            good &= _report(name, results, arguments.json, log)
    return int(not good)
