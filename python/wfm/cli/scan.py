"""wfm scan"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from ..core.events import Event
from ..core.model import load
from ..core.types import WfmError
from ..recordings import Recording
from ..recordings.playback import events_of
from ..scanning import picture
from ..scanning.scanner import Scanner
from . import options
from .batch import add_batch, recordings_named, run_batch


def configure(parser: argparse.ArgumentParser) -> None:
    add_batch(parser)
    options.add_carriers(parser)
    parser.add_argument(
        "--plot", type=options.picture, metavar="OUT.png", help="draw the spectrogram with labelled boxes"
    )


def run(arguments: argparse.Namespace) -> int:
    model = load(arguments.model, arguments.provider)
    if arguments.plot and (len(recordings_named(arguments.files)) > 1 or "-" in arguments.files):
        raise WfmError("--plot draws one file, and no pipe")

    def job(recording: Recording) -> Iterator[Event]:
        events = []
        for event in events_of(recording, Scanner(model, carriers=arguments.carriers)):
            events += [event] if arguments.plot else []
            yield event
        if arguments.plot and recording.count:
            levels = picture.spectrogram(
                (piece for capture in recording.captures for piece in capture.read()), recording.count
            )
            first, centres = (
                recording.captures[0].segment.first_sample,
                {capture.segment.frequency for capture in recording.captures},
            )
            span, centre = range(first, first + recording.count), centres.pop() if len(centres) == 1 else None
            picture.draw(arguments.plot, Path(recording.name).name, levels, events, span, recording.rate, centre)

    return run_batch(arguments, job)
