import numpy as np
import pmt
import pytest
from gnuradio import blocks, gr, wfm
from support import RATE, cutter, run, stream, tag


def gated(labels, mode, chunk, tags=()):
    source, sink, graph = (
        blocks.vector_source_c(stream().tolist(), False, 1, list(tags)),
        blocks.vector_sink_c(),
        gr.top_block(),
    )
    gate = wfm.gate(labels, samp_rate=RATE, mode=mode)
    graph.connect(source, cutter(chunk), gate, sink)
    run(graph)
    return np.array(sink.data(), np.complex64), {
        str(found.key): (found.offset, pmt.to_python(found.value)) for found in sink.tags()
    }


@pytest.mark.parametrize("chunk", [333, 100_000])
@pytest.mark.parametrize("mode", ["zero", "drop", "tag"])
def test_only_the_chosen_label_passes_in_step_with_its_tags(mode, chunk):
    event = wfm.classify(stream(), RATE)[1]
    chosen = (
        abs(np.arange(len(stream())) + 0.5 - event.sample_start - event.sample_count / 2) < event.sample_count / 2 + 512
    )
    samples, tags = gated("lora", mode, chunk, [tag(100_000, "mine", 5), tag(0, "rx_freq", 868e6)])
    np.testing.assert_array_equal(samples, {"zero": stream() * chosen, "drop": stream()[chosen], "tag": stream()}[mode])
    shift = event.sample_start - 512 if mode == "drop" else 0
    assert (tags["wfm_event"][0], tags["wfm_event"][1]["label"]) == (event.sample_start - shift, "lora")
    assert (tags["mine"], tags["rx_freq"]) == ((100_000 - shift, 5), (0, 868e6))


def test_a_retune_loses_no_sample_and_the_last_burst_comes_out():
    samples, _ = gated(["fsk", "lora"], "zero", 5000, [tag(0, "rx_freq", 1e9), tag(60_000, "rx_freq", 2e9)])
    assert len(samples) == len(stream())
    np.testing.assert_array_equal(samples[171_000:], stream()[171_000:])


def test_a_label_that_the_model_lacks_is_refused():
    with pytest.raises(wfm.WfmError, match="no label 'lorra'"):
        wfm.gate("fsk, lorra")
