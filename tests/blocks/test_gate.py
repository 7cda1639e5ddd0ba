import json
import shutil
import subprocess

import numpy as np
import pmt
import pytest
from gnuradio import blocks, gr, wfm
from gnuradio.wfm.blocks.gate import LEAD_IN, MARGIN
from gnuradio.wfm.synth.showcase import bursts as bursts_of
from support import RATE, cutter, json_lines, model, run, stream, tag


def gated(labels, mode, chunk, tags=(), samples=None, rate=RATE):
    source = blocks.vector_source_c((stream() if samples is None else samples).tolist(), False, 1, list(tags))
    sink, graph = blocks.vector_sink_c(), gr.top_block()
    graph.connect(source, cutter(chunk), wfm.gate(labels, model(), rate, mode), sink)
    run(graph)
    return np.array(sink.data(), np.complex64), {
        str(found.key): (found.offset, pmt.to_python(found.value)) for found in sink.tags()
    }


@pytest.mark.parametrize("chunk", [333, 100_000])
@pytest.mark.parametrize("mode", ["zero", "drop", "tag"])
def test_only_the_chosen_label_passes_in_step_with_its_tags(mode, chunk):
    event, index = wfm.classify(stream(), RATE)[1], np.arange(len(stream()))
    opens = event.sample_start - MARGIN - LEAD_IN
    chosen = (index >= opens) & (index < event.sample_stop + MARGIN)
    faded = stream() * chosen * np.clip((index - opens) / LEAD_IN, 0, 1).astype(np.float32)
    samples, tags = gated("lora", mode, chunk, [tag(100_000, "mine", 5), tag(0, "rx_freq", 868e6)])
    np.testing.assert_array_equal(samples, {"zero": faded, "drop": stream()[chosen], "tag": stream()}[mode])
    shift = opens if mode == "drop" else 0
    assert (tags["wfm_event"][0], tags["wfm_event"][1]["label"]) == (event.sample_start - shift, "lora")
    assert (tags["mine"], tags["rx_freq"]) == ((100_000 - shift, 5), (0, 868e6))


def test_a_family_passes_its_kinds():
    samples = bursts_of(("wmbus",), RATE, 0.5)
    bursts = [event for event in wfm.classify(samples, RATE) if event.label == "wmbus"]
    passed, _ = gated("fsk", "zero", 100_000, samples=samples)
    assert bursts
    for burst in bursts:
        span = slice(burst.sample_start, burst.sample_stop)
        np.testing.assert_array_equal(passed[span], samples[span])


def decoded(samples):
    """What rtl_433 makes of 250 kS/s, without the times."""
    np.clip(np.rint(samples.view(np.float32) * 128 + 127.499), 0, 255).astype(np.uint8).tofile("x_250k.cu8")
    result = subprocess.run(["rtl_433", "-r", "x_250k.cu8", "-F", "json"], capture_output=True, text=True, check=True)
    return {json.dumps({**line, "time": None}) for line in json_lines(result.stdout)}


@pytest.mark.skipif(not shutil.which("rtl_433"), reason="rtl_433 is not installed")
@pytest.mark.parametrize("mode", ["zero", "drop"])
def test_rtl_433_decodes_every_real_device_behind_the_gate(mode, data):
    decodable, lost = 0, []
    for path in sorted(data.glob("devices/*/*.sigmf-meta")):
        samples = wfm.open_recording(path).samples()
        if messages := decoded(samples):
            decodable += 1
            if not messages <= decoded(gated("ook, fsk", mode, 100_000, samples=samples, rate=250e3)[0]):
                lost.append(f"{path.parent.name}/{path.stem}")
    assert (decodable >= 36, lost) == (True, [])


def test_a_retune_loses_no_sample_and_the_last_burst_comes_out():
    samples, _ = gated(["fsk", "lora"], "zero", 5000, [tag(0, "rx_freq", 1e9), tag(60_000, "rx_freq", 2e9)])
    assert len(samples) == len(stream())
    np.testing.assert_array_equal(samples[171_000:], stream()[171_000:])


def test_a_label_that_the_model_lacks_is_refused():
    with pytest.raises(wfm.WfmError, match="no label 'lorra'"):
        wfm.gate("fsk, lorra")
