"""wfm demo"""

import argparse
import tempfile
from itertools import chain

from gnuradio import blocks, gr

from ..blocks.event_sink import event_sink
from ..blocks.scanner import scanner
from ..core.events import Event
from ..core.model import Model, load
from ..core.types import Array
from ..scanning import picture
from ..synth.band import Box, matches
from ..synth.showcase import busy_band
from . import options

RATE, FREQUENCY, SECONDS = 20e6, 2.44e9, 0.05


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument("--seed", type=int, default=0, help="another scene")
    parser.add_argument(
        "--plot", type=options.picture, metavar="OUT.png", help="draw the spectrogram with labelled boxes"
    )


def _listen(samples: Array, model: Model) -> list[Event]:
    with tempfile.NamedTemporaryFile() as file:
        samples.tofile(file.name)
        source = blocks.file_source(gr.sizeof_gr_complex, file.name)
        listener, sink, graph = scanner(model, RATE, FREQUENCY), event_sink(), gr.top_block()
        graph.connect(source, listener)
        graph.msg_connect(listener, "events", sink, "events")
        graph.run()
    return sink.events


def _cells(box: Box | None) -> str:
    if box is None:
        return f"{'-':<38}"
    times = box.start / RATE * 1e3, (box.stop - box.start) / RATE * 1e3
    return f"{box.label:<8}{times[0]:>8.2f}{times[1]:>9.2f}{(FREQUENCY + (box.low + box.high) / 2 * RATE) / 1e6:>13.2f}"


def run(arguments: argparse.Namespace) -> None:
    band = busy_band(RATE, SECONDS, abs(arguments.seed))
    samples, truth = band.received(), band.boxes
    events = _listen(samples, load(arguments.model, arguments.provider))
    heard = [Box.of(event) for event in events]
    pairs = dict(matches(truth, heard))
    rows = chain(
        ((box.start, box, pairs.get(index)) for index, box in enumerate(truth)),
        ((box.start, None, index) for index, box in enumerate(heard) if index not in pairs.values()),
    )
    heading = f"{'':<8}{'at (ms)':>8}{'for (ms)':>9}{'around (MHz)':>13}"
    print(f"A synthesised band, 20 MHz wide for {SECONDS * 1e3:.0f} ms, through wfm.scanner in a flowgraph.\n")
    print(f"truth{heading[5:]}  | heard{heading[5:]}  confidence")
    for _, box, index in sorted(rows, key=lambda row: row[0]):
        answer = "-" if index is None else f"{_cells(heard[index])}{events[index].confidence:>12.2f}"
        print(f"{_cells(box)}  | {answer}")
    named = sum(truth[index].label == heard[partner].label for index, partner in pairs.items())
    print(f"\n{len(pairs)} of {len(truth)} signals found, and {named} named; {len(heard) - len(pairs)} other events.")
    if arguments.plot:
        levels = picture.spectrogram([samples], len(samples))
        picture.draw(
            arguments.plot, "wfm demo: a synthesised 2.4 GHz band", levels, events, range(len(samples)), RATE, FREQUENCY
        )
