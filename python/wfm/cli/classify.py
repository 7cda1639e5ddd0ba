"""wfm classify"""

import argparse

from ..core.engine import Engine
from ..core.model import load
from ..recordings.playback import events_of
from . import options
from .batch import run_batch


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser)
    options.add_model(parser)
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each event")


def run(arguments: argparse.Namespace) -> int:
    model = load(arguments.model, arguments.provider)
    return run_batch(arguments, lambda recording: events_of(recording, Engine(model)))
