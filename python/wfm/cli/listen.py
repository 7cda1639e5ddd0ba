"""wfm listen"""

import argparse
import math
import threading
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

import pmt
from gnuradio import blocks, gr

from ..blocks.listener import ListeningBlock, ListeningWorker
from ..blocks.messages import fields_of, handler, listen
from ..blocks.recognizer import recognizer
from ..blocks.retuning import SOAPY_PORT, UHD_PORT
from ..blocks.scanner import scanner
from ..blocks.sweep import sweep
from ..core.event_log import EventLog
from ..core.events import Event
from ..core.model import Model, load
from ..core.types import WfmError
from ..core.units import with_prefix
from . import options, radio
from .reporting import Table, complain, print_json

USABLE = 0.8  # the share of the sample rate that a radio's filter passes well
TICK_MS = 10


def _span(text: str) -> tuple[float, float]:
    first, last = options.hertz_range(text)
    if first <= 0:
        raise argparse.ArgumentTypeError("a radio's frequencies are above 0, such as 863M:870M")
    return first, last


def configure(parser: argparse.ArgumentParser) -> None:
    tuning = radio.add_radio(parser)
    tuning.add_argument("--sweep", type=_span, metavar="FIRST:LAST", help="scan at centres from FIRST to LAST in turn")
    parser.add_argument(
        "--dwell", type=options.seconds, default=0.25, help="seconds at each step of a sweep (default: %(default)s)"
    )
    options.add_model(parser)
    parser.add_argument("--scan", action="store_true", help="find several signals at once, as `wfm scan` does")
    options.add_carriers(parser)
    parser.add_argument("--seconds", type=options.seconds, help="default: until Ctrl-C")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each event")
    parser.add_argument("--log", metavar="FILE", help="also append events to a .jsonl or .csv file")
    parser.add_argument("--report", metavar="FILE", help="scan, and keep a survey's page up to date")
    parser.add_argument(
        "--publish", metavar="ADDRESS", help="also publish events over ZeroMQ, such as tcp://127.0.0.1:50555"
    )
    parser.add_argument("--sensor", metavar="NAME", help="a name for logged and published events")


class _Output(gr.basic_block):
    """Logs and prints each event. If either fails, listening ends, and the other gets the events under way."""

    def __init__(self, log: EventLog | None, table: Table | None) -> None:
        gr.basic_block.__init__(self, "wfm_listen", None, None)
        self._table, self._writers = table, [*([log.append] if log else []), self._show]
        self.failure: Exception | None = None
        self.gave_up = threading.Event()
        listen(self, "events", self.on_event)

    def _show(self, fields: Any) -> None:
        event = Event.from_dict(fields)
        if self._table:
            self._table.add(event)
        else:
            print_json(event)

    @handler
    def on_event(self, message: Any) -> None:
        fields = fields_of(message)
        for write in list(self._writers):
            try:
                write(fields)
            except (OSError, WfmError) as error:
                self._writers.remove(write)
                self.failure = self.failure or error
                self.gave_up.set()


def _publisher(address: str) -> gr.basic_block:
    from gnuradio import zeromq

    try:
        return zeromq.pub_msg_sink(address, 100, True)
    except RuntimeError as error:
        raise WfmError(f"cannot publish at {address}: {error}") from None


def _add_sweep(graph: gr.top_block, source: Any, listener: Any, rate: float, arguments: argparse.Namespace) -> None:
    first, last = arguments.sweep
    step = (last - first) / math.ceil((last - first) / (USABLE * rate))
    steps = sweep(first, last, step, arguments.dwell, arguments.lo_offset)
    strobe = blocks.message_strobe(pmt.PMT_T, TICK_MS)
    graph.msg_connect(strobe, "strobe", steps, "tick")
    graph.msg_connect(steps, "command", source, SOAPY_PORT if arguments.soapy else UHD_PORT)
    graph.msg_connect(steps, "command", listener, "command")
    graph.msg_connect(listener, "status", strobe, "set_msg")  # a strobe ends only when a block that feeds it does


def _listener(
    model: Model, rate: float, frequency: float, arguments: argparse.Namespace
) -> tuple[ListeningBlock, AbstractContextManager[None]]:
    """The block, and what writes the report while it runs."""
    if not arguments.report:
        scans = arguments.scan or arguments.sweep or arguments.carriers
        kind = partial(scanner, carriers=arguments.carriers) if scans else recognizer
        return kind(model, rate, frequency, sensor=arguments.sensor), nullcontext()
    from ..surveying import live, report, sightings, survey, surveyor

    report.check_replaceable(arguments.report)
    seen = sightings.Sightings()
    watcher = surveyor.Surveyor(model, seen, is_live=True, carriers=arguments.carriers)
    watcher.begin(arguments.sensor or "the radio")
    tuning = {"samp_rate": rate, "center_freq": frequency, "settling": None}
    block = ListeningBlock(
        "scanner", ListeningWorker("wfm_scanner", model, lambda _: watcher, arguments.sensor, **tuning)
    )
    so_far = partial(survey.Survey, seen, watcher.waterfalls.values(), model)
    return block, live.kept_up_to_date(arguments.report, so_far, complain)


def run(arguments: argparse.Namespace) -> None:
    model, graph = load(arguments.model, arguments.provider), gr.top_block()
    log = EventLog(arguments.log) if arguments.log else None
    publisher = _publisher(arguments.publish) if arguments.publish else None
    frequencies = arguments.sweep or [arguments.freq]
    source, rate = radio.open_radio(arguments, frequencies)
    listener, reporting = _listener(model, rate, frequencies[0], arguments)
    table = None if arguments.json else Table(" to ".join(with_prefix(hertz, "Hz") for hertz in frequencies), rate)
    output = _Output(log, table)
    graph.msg_connect(listener, "events", output, "events")
    if publisher:
        graph.msg_connect(listener, "events", publisher, "in")
    if arguments.sweep:
        _add_sweep(graph, source, listener, rate, arguments)
    with reporting:
        radio.run_for(source, listener, graph, arguments.seconds and arguments.seconds * rate, output.gave_up)
    if output.failure:
        raise output.failure
    if table:
        table.summarise()
    radio.report_overflows(listener.overflows)
