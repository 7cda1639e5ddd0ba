"""Opening a radio from the command line, and running a flowgraph on it until told to stop."""

import argparse
import signal
import sys
import threading
from collections.abc import Sequence
from typing import Any

from gnuradio import blocks, gr

from ..core.types import WfmError
from ..core.units import with_prefix
from ..core.windows import checked_rate
from ..synth.showcase import SCENES
from . import drivers, options

MANUAL_GAIN = 0.4  # of the range, where there is no AGC; from 0.44 on a HackRF turns its fragile RF amplifier on


def add_radio(parser: argparse.ArgumentParser) -> Any:
    """Returns the group of options that choose the frequency, of which one must be given."""
    group = parser.add_argument_group("the radio")
    tuning = group.add_mutually_exclusive_group(required=True)
    tuning.add_argument("--freq", "--frequency", type=options.hertz, help="such as 868.3M")
    group.add_argument("--rate", type=options.hertz, required=True, help="such as 2M")
    group.add_argument("--gain", type=float, help="dB (default: Soapy's AGC, or else about the middle of the range)")
    group.add_argument("--antenna")
    group.add_argument(
        "--lo-offset", type=options.hertz, default=0.0, help="moves a USRP's DC spike away from the centre"
    )
    which = group.add_mutually_exclusive_group()
    which.add_argument("--args", default="", help="UHD's device arguments, such as type=b200")
    which.add_argument("--soapy", metavar="ARGS", help="a Soapy device instead, such as driver=rtlsdr")
    which.add_argument("--simulate", choices=SCENES, metavar="SCENE", help=f"no radio, but one of {', '.join(SCENES)}")
    return tuning


def _usrp(arguments: argparse.Namespace, frequencies: Sequence[float]) -> tuple[Any, float]:
    from gnuradio import uhd

    source = uhd.usrp_source(arguments.args, uhd.stream_args(cpu_format="fc32", channels=[0]))
    source.set_samp_rate(arguments.rate)
    source.set_center_freq(uhd.tune_request(frequencies[0], arguments.lo_offset), 0)
    if arguments.gain is None:
        source.set_normalized_gain(0.5, 0)
    else:
        source.set_gain(arguments.gain, 0)
    if arguments.antenna:
        source.set_antenna(arguments.antenna, 0)
    return source, source.get_samp_rate()


def _soapy(arguments: argparse.Namespace, frequencies: Sequence[float]) -> tuple[Any, float]:
    from gnuradio import soapy

    if arguments.lo_offset:
        raise WfmError("--lo-offset is for a USRP")
    source = soapy.source(arguments.soapy, "fc32", 1, "", "", [""], [""])
    source.set_sample_rate(0, arguments.rate)
    bands = source.get_frequency_range(0)
    for frequency in frequencies:  # out of range, some drivers stay where they were and report what was asked
        if bands and not any(band.minimum() <= frequency <= band.maximum() for band in bands):
            raise WfmError(f"it does not tune to {with_prefix(frequency, 'Hz')}")
    source.set_frequency(0, frequencies[0])
    has_agc = source.has_gain_mode(0)
    if has_agc:
        source.set_gain_mode(0, arguments.gain is None)
    if not (has_agc and arguments.gain is None):
        low, high = source.get_gain_range(0).minimum(), source.get_gain_range(0).maximum()
        gain = low + MANUAL_GAIN * (high - low) if arguments.gain is None else arguments.gain
        if not low <= gain <= high:  # gr-soapy would log it, and leave the gain as it was
            raise WfmError(f"its gain is from {low:g} to {high:g} dB, not {gain:g}")
        source.set_gain(0, gain)
    if arguments.antenna:
        source.set_antenna(0, arguments.antenna)
    return source, source.get_sample_rate(0)


def open_radio(arguments: argparse.Namespace, frequencies: Sequence[float]) -> tuple[Any, float]:
    """The source, tuned to the first of the frequencies that it will need, and the rate that it really gives."""
    if not checked_rate(arguments.rate):
        raise WfmError("--rate must be above 0")
    if arguments.simulate:
        from ..blocks.simulated_radio import simulated_radio

        return simulated_radio(arguments.rate, frequencies[0], arguments.simulate), arguments.rate
    try:
        return (_soapy if arguments.soapy else _usrp)(arguments, frequencies)
    except (RuntimeError, ValueError, KeyError) as error:
        name = drivers.soapy_driver(arguments.soapy) if arguments.soapy else drivers.USRP
        faults = drivers.faults(name) if name and not isinstance(error, WfmError) else []
        advice = "".join(f". Also, {seen}: {fix}" for seen, fix in faults)
        raise WfmError(f"the radio could not be set up: {error}{advice}") from None


def report_overflows(count: int | None) -> None:
    print("overflows:", "unknown, since the radio gave no time stamps" if count is None else count, file=sys.stderr)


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
