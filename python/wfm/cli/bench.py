"""wfm bench"""

import argparse
import importlib.util
import resource

import numpy as np

from .. import timing
from ..core.model import load
from ..core.simd import simd_target
from ..core.threads import CORES
from ..core.types import WfmError
from ..core.units import with_prefix
from ..recognition.engine import Engine
from ..scanning.scanner import Scanner
from ..synth.scene import USUAL_RATES
from ..synth.showcase import tenth_occupied
from . import options

HEADROOM = 0.6  # of the measured rate, since the radio's driver needs the processor too


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument(
        "--seconds", type=options.seconds, default=2.0, help="for each measurement (default: %(default)s)"
    )


def _show(name: str, rate: float) -> None:
    usual = [usual for usual in (*USUAL_RATES, 100e6, 122.88e6, 200e6) if usual <= HEADROOM * rate]
    print(
        f"{name:<44}{rate / 1e6:7.1f} MS/s: follows",
        f"a radio at {with_prefix(usual[-1], 'S/s')}" if usual else "no usual rate",
        flush=True,
    )


def run(arguments: argparse.Namespace) -> None:
    model, seconds = load(arguments.model, arguments.provider), arguments.seconds
    if model.card.front_end.kind == "cir":
        raise WfmError("this measures models for streams, not for impulse responses")
    stream, band = timing.occupied_stream(), tenth_occupied(timing.RATE).received()
    print(f"model {model.card.name}, {simd_target()} kernels, {model.providers[0]}, {CORES} cores, synthetic signals")
    window = np.array(stream[None, : model.window])
    median, slow = timing.call_times(lambda: model.predict(window, timing.RATE))
    print(f"{'predict, one window':<44}{median * 1e6:7.1f} us, 99th percentile {slow * 1e6:.1f} us")
    _show("Engine, every window occupied", timing.listener_rate(Engine(model, timing.RATE), stream, seconds))
    _show("Scanner, a tenth occupied", timing.listener_rate(Scanner(model, timing.RATE), band, seconds))
    if importlib.util.find_spec("gnuradio.gr"):
        from ..blocks.recognizer import recognizer

        _show("recognizer in a flowgraph", timing.flowgraph_rate([recognizer(model, timing.RATE)], stream, seconds))
        for rate in (2e6, 20e6):
            median, worst = timing.event_latency(model, rate, seconds)
            print(
                f"{'end of a burst to its event, at ' + with_prefix(rate, 'S/s'):<44}{median * 1e3:7.1f} "
                f"ms, at worst {worst * 1e3:.1f} ms"
            )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{'peak memory, with the test signals':<44}{peak:7.0f} MiB")
