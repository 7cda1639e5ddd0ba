"""Signals and flowgraph parts that many tests use."""

import json
import sys
import threading
import time
from functools import cache
from pathlib import Path

import numpy as np
import pmt
import pytest
from gnuradio import blocks, gr, wfm
from gnuradio.wfm.synth.draw import gaussian
from gnuradio.wfm.synth.dsp import phasor

ROOT = Path(__file__).parents[2]
WFM = [sys.executable, "-m", "gnuradio.wfm.cli"]
RATE = 1e6
BURSTS = [("fsk", 20_000, 31_200), ("lora", 90_000, 40_960), ("fsk", 171_000, 15_600)]
model = cache(wfm.load)


def noise(count, seed=0):
    return gaussian(np.random.default_rng(seed), count) * np.float32(0.01)


def fsk(count, seed=0, sps=104, deviation=0.03, offset=0.11):
    levels = np.repeat(np.random.default_rng(seed).choice([-1, 1], count // sps + 1), sps)[:count]
    return 0.3 * phasor(np.cumsum(offset + deviation * levels))


def lora(count, offset=-0.2):
    shifts = np.repeat(np.random.default_rng(0).integers(1024, size=count // 1024 + 1), 1024)[:count]
    return 0.3 * phasor(np.cumsum(offset + ((np.arange(count) + shifts) % 1024 / 1024 - 0.5) / 8))


def tones(count, seed=0):
    """A carrier that hops among sixteen tones."""
    levels = np.repeat(np.random.default_rng(seed).integers(16, size=count // 100 + 1), 100)[:count]
    return 0.3 * phasor(np.cumsum(0.05 + levels / 100)) + noise(count, seed)


def strange(count, seed=0):
    """Like no class: a carrier whose phase is keyed by a little."""
    levels = np.repeat(np.random.default_rng(seed).choice([-1, 1], count // 100 + 1), 100)[:count]
    return 0.3 * phasor(0.11 * np.arange(count) + 0.09 * levels) + noise(count, seed)


@cache
def stream():
    """The BURSTS, of which the last runs to the very end. Written without the synthesiser."""
    samples = noise(186_600)
    for label, start, count in BURSTS:
        samples[start : start + count] += fsk(count, start) if label == "fsk" else lora(count)
    return samples


def boxes(events):
    return [(event.label, event.sample_start, event.sample_count) for event in events]


def assert_same(events, expected):
    assert boxes(events) == boxes(expected)
    assert [e.confidence for e in events] == pytest.approx([e.confidence for e in expected], abs=1e-3)


def write_sigmf(name, data, datatype="cf32_le", captures=({"core:sample_start": 0},), annotations=(), **about):
    about = {"datatype": datatype, "version": "1.2.0", "sample_rate": RATE, **about}
    metadata = {
        "global": {f"core:{key}": value for key, value in about.items()},
        "captures": captures,
        "annotations": annotations,
    }
    Path(f"{name}.sigmf-meta").write_text(json.dumps(metadata))
    Path(f"{name}.sigmf-data").write_bytes(bytes(data))
    return f"{name}.sigmf-meta"


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def tag(offset, key, value):
    made = gr.tag_t()
    made.offset, made.key = offset, pmt.intern(key)
    made.value = (
        pmt.make_tuple(pmt.from_uint64(value[0]), pmt.from_double(value[1]))
        if isinstance(value, tuple)
        else pmt.to_pmt(value)
    )
    return made


def run(graph):
    """To the end of the stream, which must come."""
    runner = threading.Thread(target=graph.run, daemon=True)
    runner.start()
    runner.join(60)
    if runner.is_alive():
        graph.stop()
        pytest.fail("the flowgraph did not end")


def cutter(chunk):
    block = blocks.copy(gr.sizeof_gr_complex)
    block.set_max_noutput_items(chunk)
    return block


def events_from(chain, samples, tags=(), chunk=None, ports=None):
    source, sink, graph = (
        blocks.vector_source_c(samples.tolist(), False, 1, list(tags)),
        wfm.event_sink(),
        gr.top_block(),
    )
    graph.connect(source, *([cutter(chunk)] if chunk else []), *chain)
    for port, (block, name) in {"events": (sink, "events"), **(ports or {})}.items():
        graph.msg_connect(chain[-1], port, block, name)
    run(graph)
    return sink.events


def three_blocks(name="technology", rate=RATE):
    return [wfm.patch_vectorizer(name, rate), wfm.pi_mlp(name), wfm.classifier(name)]


def wait_for(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.01)


def post(block, port, message):
    block.to_basic_block()._post(pmt.intern(port), message)


def stored(debug):
    return [debug.get_message(index) for index in range(debug.num_messages())]
