"""wfm teach"""

import argparse
from functools import partial
from pathlib import Path

from ..core.files import locked
from ..core.model import Model, load
from ..core.types import WfmError
from ..recordings.opening import naming
from ..teaching.lesson import Outcome, check_teachable, forget, learn, teach
from ..teaching.storing import model_to_teach, network_digest, teach_into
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
    parser.add_argument(
        "--emitter", type=int, metavar="N", help="or its number in a survey: FILE is the report, or the survey's inputs"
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


def _teach_emitter(arguments: argparse.Namespace, model: Model) -> Outcome:
    from ..surveying import report, survey

    check_teachable(arguments.label, model)
    number, first = arguments.emitter, Path(arguments.files[0])
    if arguments.id is not None or arguments.freq_range:
        raise WfmError("--emitter goes without --id and --freq-range")
    if len(arguments.files) == 1 and first.is_file() and report.is_report(first):
        with naming(first):
            fingerprints = report.stored_fingerprints(first, number, model)
    else:  # lessons change the numbers, so only --model counts, as in `wfm survey`
        found = survey.survey(arguments.files, (), arguments.model or "technology", **options.reading(arguments))
        if not 0 < number <= len(found.emitters):
            raise WfmError(f"the survey has {len(found.emitters)} emitters, and no number {number}")
        if found.model and network_digest(found.model) != network_digest(model):
            raise WfmError(f"{arguments.output} holds another model: name it with --model, here and in the survey")
        fingerprints = report.fingerprints_of(found, found.emitters[number - 1])
    if not fingerprints:
        raise WfmError(f"there are no samples of emitter {number}, as in a log: survey a recording that holds it")
    return learn(arguments.label, model, fingerprints)


def run(arguments: argparse.Namespace) -> None:
    if arguments.forget is not None:
        return _forget(arguments)
    if not (arguments.files and arguments.output):
        raise WfmError("name the recordings to learn from, and the model to write with -o")
    base = load(arguments.model, arguments.provider) if arguments.model else None
    model_to_teach(arguments.output, base)  # to refuse a file before reading the recordings
    if arguments.emitter is not None:
        lesson = partial(_teach_emitter, arguments)
    else:
        recordings = []
        for name in recordings_named(arguments.files):
            with naming(name):
                recordings.append(options.recording(name, arguments))
        lesson = partial(teach, arguments.label, recordings, id=arguments.id, freq_range=arguments.freq_range)
    print(f"{teach_into(arguments.output, lesson, base, arguments.provider)}\nSaved {arguments.output}")
