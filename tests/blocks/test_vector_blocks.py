"""The forms that `patch_vectorizer` puts out and `pi_mlp` takes, and `pi_mlp`'s plain outputs."""

import numpy as np
import pytest
import scipy.signal
import yaml
from gnuradio import blocks, gr, wfm
from support import RATE, ROOT, assert_same, boxes, events_from, model, run, stream, three_blocks, wait_for

NAMES = ["technology", "paper", "modulation"]
IN_LORA = 125_000  # a sample of the stream's LoRa burst, which every model hears


def outputs(chain, samples, lengths, sink=blocks.vector_sink_f):
    graph, sinks = gr.top_block(), [sink(length) for length in lengths]
    graph.connect(blocks.vector_source_c(samples.tolist()), *chain)
    for port, one in enumerate(sinks):
        graph.connect((chain[-1], port), one)
    run(graph)
    return [np.reshape(one.data(), (-1, length)) for one, length in zip(sinks, lengths, strict=True)]


def stock(length=4096):
    return blocks.stream_to_vector(gr.sizeof_gr_complex, length)


@pytest.mark.parametrize("name", NAMES)
def test_the_vectorizer_puts_out_the_patches_themselves(name):
    made = wfm.patch_vectorizer(model(name), RATE, patches=True)
    samples, starts = stream()[: 3 * made.window], range(0, made.window - made.patch + 1, made.stride)
    (found,) = outputs([made], samples, [made.vector_length], blocks.vector_sink_c)
    expected = [[window[start : start + made.patch] for start in starts] for window in samples.reshape(3, -1)]
    np.testing.assert_array_equal(found[:3].reshape(3, -1, made.patch), expected)


@pytest.mark.parametrize(("name", "rate"), [*((name, RATE) for name in NAMES), ("paper", 2.4e6), ("paper", 500e3)])
def test_patches_give_the_events_that_windows_do(name, rate):
    samples = scipy.signal.resample_poly(stream()[:IN_LORA], round(rate / 1e5), 10)
    chain = [wfm.patch_vectorizer(name, rate, patches=True), wfm.pi_mlp(name, patches=True), wfm.classifier(name)]
    heard = events_from(chain, samples, chunk=9999)
    assert_same(heard, events_from(three_blocks(name, rate), samples))
    assert (heard[-1].sample_start / rate, heard[-1].sample_stop) == (pytest.approx(0.09, abs=1e-3), len(samples))


@pytest.mark.parametrize(("name", "rate"), [("technology", RATE), ("paper", 2e6), ("paper", 250e3)])
def test_a_stock_stream_to_vector_gives_the_same_events_to_the_very_end(name, rate):
    samples = scipy.signal.resample_poly(stream()[:IN_LORA], round(rate / 5e4), 20)
    samples = samples[: len(samples) // 4096 * 4096]
    chain = [stock(), wfm.pi_mlp(name, samp_rate=rate, center_freq=868e6), wfm.classifier(name)]
    heard, engine = events_from(chain, samples), wfm.Engine(name, rate, backstop=False)
    expected = engine.feed(samples) + engine.flush()
    assert [box[1:] for box in boxes(heard)] == [box[1:] for box in boxes(expected)]
    assert (heard[-1].sample_stop, heard[-1].sample_rate, heard[-1].frequency) == (len(samples), rate, 868e6)


@pytest.mark.parametrize("patches", [False, True])
def test_stock_sinks_read_a_probability_and_an_embedding_for_each_window(patches):
    mlp = wfm.pi_mlp("paper", True, patches=patches, scores=False, probabilities=True, samp_rate=RATE)
    samples = stream()[:128_000]
    found = outputs([stock(mlp.vector_length), mlp], samples, [mlp.embedding_length, len(mlp.labels)])
    embeddings, probabilities = (rows[:31] for rows in found)
    windows, paper = samples[: 31 * 4096].reshape(31, -1), model("paper")
    assert (len(found[1]), mlp.labels) == (31 + patches, [*paper.labels, "unknown"])
    np.testing.assert_allclose(embeddings, paper.embed(windows, RATE), atol=1e-4)
    np.testing.assert_allclose(probabilities @ paper.decider.spread, paper.predict(windows, RATE), atol=1e-4)


def test_an_untagged_stream_takes_a_new_frequency_and_survives_a_lock_and_a_stop():
    mlp, classifier, sink, graph = wfm.pi_mlp(samp_rate=RATE), wfm.classifier(), wfm.event_sink(), gr.top_block()
    graph.connect(wfm.simulated_radio(RATE, scene=stream()), stock(), mlp, classifier)
    graph.msg_connect(classifier, "events", sink, "events")
    graph.start()
    for frequency in (433e6, 868e6):
        mlp.set_center_freq(frequency)
        wait_for(lambda: ("lora", frequency) in {(one.label, one.frequency) for one in sink.events})  # noqa: B023
        graph.lock(), graph.unlock()
    graph.stop(), graph.wait()
    starts = [event.sample_start for event in sink.events]
    assert starts == sorted(set(starts))


def test_pi_mlp_needs_an_output():
    with pytest.raises(wfm.WfmError, match="needs an output"):
        wfm.pi_mlp(scores=False)


@pytest.mark.parametrize("patches", [False, True])
@pytest.mark.parametrize("name", [*NAMES, "short-range", "long-range"])
def test_companion_shows_the_model_s_sizes(name, patches):
    made, mlp = wfm.patch_vectorizer(model(name), patches=patches), wfm.pi_mlp(model(name), patches=patches)
    first, second = (
        yaml.safe_load((ROOT / f"grc/wfm_{block}.block.yml").read_text()) for block in ("patch_vectorizer", "pi_mlp")
    )

    def value(template):
        return eval(f"({str(template).removeprefix('${').removesuffix('}')})", {"model": name, "patches": patches})

    sizes = [one for one in first["parameters"] if one["id"].endswith("_sizes") and value(one["hide"]) == "none"]
    assert [one["options"] for one in sizes] == [[f"{made.window}, {made.patch}, {made.stride}"]]
    lengths = [value(port["vlen"]) for port in (*first["outputs"], *second["inputs"], *second["outputs"])]
    assert lengths == [made.vector_length, mlp.vector_length, mlp.score_length, mlp.embedding_length, len(mlp.labels)]
