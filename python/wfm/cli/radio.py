"""Opening a radio from the command line, and running a flowgraph on it until told to stop."""

import argparse
import signal
import threading
from typing import Any

from gnuradio import blocks, gr

from ..core.types import WfmError
from ..core.windows import checked_rate
from ..synth.showcase import SCENES
from . import options


def add_radio(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the radio")
    group.add_argument("--freq", "--frequency", type=options.hertz, required=True, help="such as 868.3M")
    group.add_argument("--rate", type=options.hertz, required=True, help="such as 2M")
    group.add_argument("--gain", type=float, help="dB (default: the middle of a USRP's range, or Soapy's AGC)")
    group.add_argument("--antenna")
    group.add_argument(
        "--lo-offset", type=options.hertz, default=0.0, help="moves a USRP's DC spike away from the centre"
    )
    which = group.add_mutually_exclusive_group()
    which.add_argument("--args", default="", help="UHD's device arguments, such as type=b200")
    which.add_argument("--soapy", metavar="ARGS", help="a Soapy device instead, such as driver=rtlsdr")
    which.add_argument("--simulate", choices=SCENES, metavar="SCENE", help=f"no radio, but one of {', '.join(SCENES)}")


def _usrp(arguments: argparse.Namespace) -> tuple[Any, float]:
    from gnuradio import uhd

    source = uhd.usrp_source(arguments.args, uhd.stream_args(cpu_format="fc32", channels=[0]))
    source.set_samp_rate(arguments.rate)
    source.set_center_freq(uhd.tune_request(arguments.freq, arguments.lo_offset), 0)
    if arguments.gain is None:
        source.set_normalized_gain(0.5, 0)
    else:
        source.set_gain(arguments.gain, 0)
    if arguments.antenna:
        source.set_antenna(arguments.antenna, 0)
    return source, source.get_samp_rate()


def _soapy(arguments: argparse.Namespace) -> tuple[Any, float]:
    from gnuradio import soapy

    if arguments.lo_offset:
        raise WfmError("--lo-offset is for a USRP")
    source = soapy.source(arguments.soapy, "fc32", 1, "", "", [""], [""])
    source.set_sample_rate(0, arguments.rate)
    source.set_frequency(0, arguments.freq)
    if source.has_gain_mode(0):
        source.set_gain_mode(0, arguments.gain is None)
    if arguments.gain is not None:
        source.set_gain(0, arguments.gain)
    if arguments.antenna:
        source.set_antenna(0, arguments.antenna)
    return source, source.get_sample_rate(0)


def open_radio(arguments: argparse.Namespace) -> tuple[Any, float]:
    """The source, and the rate that it really gives."""
    if not checked_rate(arguments.rate):
        raise WfmError("--rate must be above 0")
    if arguments.simulate:
        from ..blocks.simulated_radio import simulated_radio

        return simulated_radio(arguments.rate, arguments.freq, arguments.simulate), arguments.rate
    try:
        return _soapy(arguments) if arguments.soapy else _usrp(arguments)
    except (RuntimeError, ValueError) as error:
        raise WfmError(f"the radio could not be set up: {error}") from None


def run_for(
    source: Any, reader: Any, graph: gr.top_block, samples: float | None, stop: threading.Event | None = None
) -> None:
    """Until `samples` have passed, `stop` is set, or Ctrl-C or SIGTERM comes. What is under way is finished."""
    head, stop = (
        blocks.head(gr.sizeof_gr_complex, 2**63 if samples is None else max(round(samples), 1)),
        stop or threading.Event(),
    )
    head.set_min_output_buffer(0, 1 << 18)
    graph.connect(source, head, reader)
    previous = {number: signal.signal(number, lambda *_: stop.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    graph.start()
    finished = threading.Thread(target=graph.wait, daemon=True)
    finished.start()
    while finished.is_alive() and not stop.wait(0.05):
        pass
    head.set_length(0)  # which ends the stream in order, so that the last events come out
    finished.join(3)
    graph.stop()
    finished.join()
    for number, action in previous.items():
        signal.signal(number, action)
