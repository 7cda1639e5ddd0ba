"""wfm teach"""

import argparse

from ..core.files import check_writable
from ..core.model import load
from ..recordings.opening import naming
from ..teaching.lesson import teach
from . import options
from .batch import distinct


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--label", required=True, metavar="NAME", help="a new class, or one to adapt")
    options.add_files(parser)
    options.add_model(parser)
    parser.add_argument("-o", "--output", required=True, metavar="OUT.onnx", help="may be the base model's own file")


def run(arguments: argparse.Namespace) -> None:
    check_writable(arguments.output, ".onnx")
    recordings = []
    for name in distinct(arguments.files):
        with naming(name):
            recordings.append(options.recording(name, arguments))
    lesson = teach(arguments.label, recordings, load(arguments.model, arguments.provider))
    lesson.model.save(arguments.output)
    print(f"{lesson}\nSaved {arguments.output}")
