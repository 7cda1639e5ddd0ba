"""Measuring speed and latency, for `wfm bench` and the project's benchmark."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from .core.events import Event
from .core.model import Model
from .core.streams import Listener
from .core.types import Array
from .synth.band import Band
from .synth.dsp import phasor
from .synth.waveforms.lte import Downlink

RATE = 20e6
FIRST_FLOOR = 0.3  # seconds; an earlier burst may wait for the first noise floor


def occupied_stream(count: int = 1 << 20) -> Array:
    """An LTE cell at 20 MS/s, which leaves no window empty."""
    band = Band(np.random.default_rng(0), RATE, count)
    cell = Downlink(band.rng)
    cell.pattern = "D" * 10
    band.add("lte", 20, 0, cell)
    return band.received()


def call_times(call: Callable[[], object], runs: int = 5000, warm_ups: int = 10) -> tuple[float, float]:
    """The median and 99th percentile in seconds. The paper's protocol has 10 warm-ups."""
    times = np.empty(warm_ups + runs)
    for index in range(len(times)):
        began = time.perf_counter()
        call()
        times[index] = time.perf_counter() - began
    median, slow = np.percentile(times[warm_ups:], [50, 99])
    return float(median), float(slow)


def listener_rate(listener: Listener, samples: Array, seconds: float) -> float:
    """Samples a second, with no flowgraph."""
    began, rounds = time.perf_counter(), 0
    while time.perf_counter() - began < seconds:
        listener.feed(samples)
        rounds += 1
    return rounds * len(samples) / (time.perf_counter() - began)


def flowgraph_rate(chain: list[Any], samples: Array, seconds: float) -> float:
    """Samples a second through blocks behind a stock source whose buffers are left as they are."""
    from gnuradio import blocks, gr

    source, graph = blocks.vector_source_c(samples.tolist(), True), gr.top_block()
    graph.connect(source, *chain)
    graph.start()
    marks = []
    for pause in (0.3, seconds):
        time.sleep(pause)
        marks.append((source.nitems_written(0), time.perf_counter()))
    graph.stop()
    graph.wait()
    return float((marks[1][0] - marks[0][0]) / (marks[1][1] - marks[0][1]))


def event_latency(model: Model, rate: float, seconds: float, scans: bool = False) -> tuple[float, float]:
    """From a burst's last sample on the air to its event, in real time: the median and the worst."""
    from gnuradio import gr

    from .blocks.event_sink import event_sink
    from .blocks.recognizer import recognizer
    from .blocks.scanner import scanner
    from .blocks.simulated_radio import simulated_radio

    band = Band(np.random.default_rng(0), rate, int((0.2003 if scans else 0.0503) * rate))
    bits = np.repeat(band.rng.choice([-1, 1], 200), round(rate / 38.4e3))
    band.place("fsk", phasor(np.cumsum(bits * 20e3 + 0.1 * rate) / rate), int(0.01 * rate), 45)
    radio, listener = simulated_radio(rate, scene=band.received()), (scanner if scans else recognizer)(model, rate)
    delays: list[tuple[float, float]] = []  # each burst's end, and the time from it to its event

    def note(event: Event) -> None:
        end = event.sample_stop / rate
        delays.append((end, time.monotonic() - radio.epoch - end))

    sink, graph = event_sink(note), gr.top_block()
    graph.connect(radio, listener)
    graph.msg_connect(listener, "events", sink, "events")
    graph.start()
    time.sleep(seconds)
    graph.stop()
    graph.wait()
    heard = [delay for end, delay in delays if end > FIRST_FLOOR] or [delay for _, delay in delays] or [np.nan]
    return float(np.median(heard)), float(np.max(heard))
