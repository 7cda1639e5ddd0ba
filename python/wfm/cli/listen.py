"""wfm listen"""

import argparse
import sys
import threading

from gnuradio import gr

from ..blocks.event_log import event_log
from ..blocks.event_sink import event_sink
from ..blocks.recognizer import recognizer
from ..blocks.scanner import scanner
from ..core.events import Event
from ..core.model import load
from ..core.types import WfmError
from ..core.units import with_prefix
from . import options, radio
from .reporting import Table, print_json


def configure(parser: argparse.ArgumentParser) -> None:
    radio.add_radio(parser)
    options.add_model(parser)
    parser.add_argument("--scan", action="store_true", help="find several signals at once, as `wfm scan` does")
    parser.add_argument("--seconds", type=options.seconds, help="default: until Ctrl-C")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each event")
    parser.add_argument("--log", metavar="FILE", help="also append events to a .jsonl or .csv file")
    parser.add_argument(
        "--publish", metavar="ADDRESS", help="also publish events over ZeroMQ, such as tcp://127.0.0.1:50555"
    )
    parser.add_argument("--sensor", metavar="NAME", help="a name for logged and published events")


def _publisher(address: str) -> gr.basic_block:
    from gnuradio import zeromq

    try:
        return zeromq.pub_msg_sink(address, 100, True)
    except RuntimeError as error:
        raise WfmError(f"cannot publish at {address}: {error}") from None


def run(arguments: argparse.Namespace) -> None:
    model, graph = load(arguments.model, arguments.provider), gr.top_block()
    sinks = [(event_log(arguments.log), "events")] if arguments.log else []
    sinks += [(_publisher(arguments.publish), "in")] if arguments.publish else []
    source, rate = radio.open_radio(arguments)
    listener = (scanner if arguments.scan else recognizer)(model, rate, arguments.freq, sensor=arguments.sensor)
    table = None if arguments.json else Table(with_prefix(arguments.freq, "Hz"), rate)
    stop, failures = threading.Event(), []

    def show(event: Event) -> None:
        try:
            table.add(event) if table else print_json(event)
        except OSError as error:
            failures.append(error)
            stop.set()

    sinks.append((event_sink(show), "events"))
    for sink, port in sinks:
        graph.msg_connect(listener, "events", sink, port)
    radio.run_for(source, listener, graph, arguments.seconds and arguments.seconds * rate, stop)
    if failures:
        raise failures[0]
    if table:
        table.summarise()
    print("overflows:", "Soapy does not report them" if arguments.soapy else listener.overflows, file=sys.stderr)
