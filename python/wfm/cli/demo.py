"""wfm demo"""

import argparse
import tempfile

from gnuradio import blocks, gr

from ..blocks.event_sink import event_sink
from ..blocks.scanner import scanner
from ..core.events import Event, transmissions
from ..core.model import Model, load
from ..core.types import Array
from ..core.units import seconds_text, with_prefix
from ..scanning import picture
from ..synth.band import Box
from ..synth.demo_bands import PLANS, Plan, demo_band
from . import options


def _band(text: str) -> str:
    """`VHF`, `433MHz` and `2.4G` will do too."""
    name = text.lower().replace(" ", "").removesuffix("hz")
    return {"2.4": "2400", "2.4g": "2400"}.get(name, name.removesuffix("m"))


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument("--band", type=_band, choices=PLANS, default="868", help="VHF, or MHz (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="other devices")
    parser.add_argument(
        "--plot", type=options.picture, metavar="OUT.png", help="draw the spectrogram with labelled boxes"
    )


def _listen(samples: Array, model: Model, plan: Plan) -> list[Event]:
    with tempfile.NamedTemporaryFile() as file:
        samples.tofile(file.name)
        source = blocks.file_source(gr.sizeof_gr_complex, file.name)
        listener, sink, graph = scanner(model, plan.rate, plan.frequency), event_sink(), gr.top_block()
        graph.connect(source, listener)
        graph.msg_connect(listener, "events", sink, "events")
        graph.run()
    return sink.events


def run(arguments: argparse.Namespace) -> None:
    plan = PLANS[arguments.band]
    band, emitters = demo_band(plan, abs(arguments.seed))
    samples = band.received()
    events = transmissions(_listen(samples, load(arguments.model, arguments.provider), plan))
    title = f"synthesised band at {with_prefix(plan.frequency, 'Hz')}"
    size = f"{with_prefix(plan.rate, 'Hz')} wide for {seconds_text(plan.seconds)}"
    print(f"A {title}, {size}, through wfm.scanner in a flowgraph.\n")
    print(f"{'truth':<10}{'MHz':>10}{'bursts':>8}  | {'heard':<10}{'confidence':>10}  measured")
    others, found, named = {event.id for event in events}, 0, 0
    for boxes in emitters:
        truth, megahertz = boxes[0].label, (plan.frequency + (boxes[0].low + boxes[0].high) / 2 * plan.rate) / 1e6
        own = [event for event in events if any(Box.of(event).shared(box) for box in boxes)]
        others -= {event.id for event in own}
        answer = "-"
        if longest := max(own, key=lambda event: Box.of(event).area, default=None):
            found, named = found + 1, named + (longest.label == truth)
            answer = f"{longest.label:<10}{longest.confidence:>10.2f}  {longest.measurements_text()}"
        print(f"{truth:<10}{megahertz:>10.3f}{len(boxes):>8}  | {answer}".rstrip())
    print(f"\n{found} of {len(emitters)} emitters found, and {named} named; {len(others)} other transmissions.")
    if arguments.plot:
        levels = picture.spectrogram([samples], len(samples))
        picture.draw(arguments.plot, f"A {title}", levels, events, range(len(samples)), plan.rate, plan.frequency)
