"""wfm teach"""

import argparse
from functools import partial
from pathlib import Path

from ..core.files import locked
from ..core.model import load
from ..core.types import WfmError
from ..recordings.opening import naming
from ..teaching.lesson import forget, teach
from ..teaching.storing import model_to_teach, teach_into
from . import options
from .batch import recordings_named


def configure(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--label", metavar="NAME", help="a new class, or one to widen")
    which.add_argument("--forget", metavar="LABEL", help="remove a class that was taught")
    options.add_files(parser, required=False)
    parser.add_argument("--id", type=int, help="which signal is meant, as `wfm scan` numbers them")
    parser.add_argument(
        "--freq-range", type=options.hertz_range, metavar="LOW:HIGH", help="or where it is, such as 433.9M:434M"
    )
    options.add_model(parser, None, "the model in OUT.onnx if there is one, else technology")
    parser.add_argument("-o", "--output", metavar="OUT.onnx", help="a model that is there keeps its lessons")


def _forget(arguments: argparse.Namespace) -> None:
    """The model may be given as the file, with --model or with -o."""
    source = arguments.model or next(iter(arguments.files), None) or arguments.output
    if not source or len(arguments.files) > (not arguments.model):
        raise WfmError("name the one model that should forget, as in: wfm teach --forget LABEL -o mine.onnx")
    output = arguments.output or source
    with locked(output):
        model = load(Path(source))
        forget(arguments.forget, model_to_teach(output, model)).save(output)
    print(f"Forgot {arguments.forget!r}\nSaved {output}")


def run(arguments: argparse.Namespace) -> None:
    if arguments.forget is not None:
        return _forget(arguments)
    if not (arguments.files and arguments.output):
        raise WfmError("name the recordings to learn from, and the model to write with -o")
    base = load(arguments.model, arguments.provider) if arguments.model else None
    model_to_teach(arguments.output, base)  # to refuse a file before reading the recordings
    recordings = []
    for name in recordings_named(arguments.files):
        with naming(name):
            recordings.append(options.recording(name, arguments))
    learn = partial(teach, arguments.label, recordings, id=arguments.id, freq_range=arguments.freq_range)
    print(f"{teach_into(arguments.output, learn, base, arguments.provider)}\nSaved {arguments.output}")
