"""wfm extract"""

import argparse

from ..core.events import band_text
from ..core.model import load
from ..core.types import WfmError
from ..extracting.files import extract
from ..extracting.passband import USABLE, edges
from ..extracting.saving import FORMATS
from ..recordings import open_recording
from ..recordings.opening import naming
from . import options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a recording of a band")
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help="no file in it is replaced")
    parser.add_argument("--label", action="append", default=[], help="only this label and its kinds; may be repeated")
    parser.add_argument(
        "--id", action="append", default=[], type=int, help="only this signal, as `wfm scan` numbers it"
    )
    parser.add_argument("--rate", type=options.hertz, help="of the output (default: what suits each signal's decoder)")
    parser.add_argument("--format", type=str.lower, choices=FORMATS, default="sigmf", help="of the output")
    options.add_model(parser)
    options.add_reading(parser, prefix="input-")


def run(arguments: argparse.Namespace) -> None:
    model = load(arguments.model, arguments.provider)
    labels = [label for text in arguments.label for label in model.tree.chosen(text)]
    with naming(arguments.file):
        try:
            given = arguments.input_format, arguments.input_rate, arguments.freq, arguments.channel
            recording = open_recording(arguments.file, *given)
        except WfmError as error:
            raise WfmError(str(error).replace("--format", "--input-format")) from None
        saved = extract(recording, arguments.output, labels, arguments.id, arguments.rate, arguments.format, model)
        for event, path in saved:
            low, high = edges(event)
            cut = "wider than this rate holds" if arguments.rate and high - low > USABLE * arguments.rate else ""
            about = event.label, band_text(event), event.measurements_text(), cut
            print(f"{path}: {', '.join(filter(None, about))}", flush=True)
