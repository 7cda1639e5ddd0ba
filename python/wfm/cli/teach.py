"""wfm teach"""

import argparse
from functools import partial

from ..core.model import load
from ..recordings.opening import naming
from ..teaching.lesson import teach
from ..teaching.storing import model_to_teach, teach_into
from . import options
from .batch import recordings_named


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--label", required=True, metavar="NAME", help="a new class, or one to adapt")
    options.add_files(parser)
    options.add_model(parser, None, "the model in OUT.onnx if there is one, else technology")
    parser.add_argument(
        "-o", "--output", required=True, metavar="OUT.onnx", help="a model that is there keeps its lessons"
    )


def run(arguments: argparse.Namespace) -> None:
    base = load(arguments.model, arguments.provider) if arguments.model else None
    model_to_teach(arguments.output, base)  # to refuse a file before reading the recordings
    recordings = []
    for name in recordings_named(arguments.files):
        with naming(name):
            recordings.append(options.recording(name, arguments))
    lesson = teach_into(arguments.output, partial(teach, arguments.label, recordings), base, arguments.provider)
    print(f"{lesson}\nSaved {arguments.output}")
