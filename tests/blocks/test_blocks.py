import numpy as np
import pmt
import pytest
from gnuradio import blocks, gr, wfm
from gnuradio.wfm.core.front_ends import FrontEnd
from gnuradio.wfm.core.windows import Segment
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    RATE,
    assert_same,
    boxes,
    events_from,
    json_lines,
    model,
    noise,
    run,
    stored,
    stream,
    tag,
    three_blocks,
    wait_for,
    write_sigmf,
)

CHAINS = {
    "recognizer": lambda name="technology": [wfm.recognizer(name, RATE)],
    "three": lambda name="technology": three_blocks(name),
}
either_chain = pytest.mark.parametrize("chain", CHAINS.values(), ids=CHAINS)


@either_chain
@pytest.mark.parametrize("name", ["technology", "paper", "modulation"])
def test_blocks_command_and_library_agree(chain, name, command):
    expected = wfm.classify(stream(), RATE, name)
    assert expected
    heard = events_from(chain(name), stream())
    if len(chain(name)) == 1:
        assert_same(heard, expected)
    else:  # the three blocks measure nothing, so a label may be less specific, and have only the network's word
        engine = wfm.Engine(name, RATE, backstop=False)
        alone = engine.feed(stream()) + engine.flush()
        assert heard and [box[1:] for box in boxes(heard)] == [box[1:] for box in boxes(alone)]
    lines = json_lines(command("classify", write_sigmf("x", stream()), "--json", "--model", name)[1])
    assert_same([wfm.Event.from_dict(line) for line in lines], expected)


@either_chain
@settings(max_examples=12)
@given(st.sampled_from([61, 1000, 4096, 4097, None]), st.sampled_from([0, 1, 40_960, 44_444, len(stream())]))
def test_any_cutting_and_any_end_give_the_same_events(chain, chunk, length):
    assert boxes(events_from(chain(), stream()[:length], chunk=chunk)) == boxes(wfm.classify(stream()[:length], RATE))


@either_chain
def test_a_stream_longer_than_the_buffers_gives_the_same_events(chain):
    samples, retune = np.tile(stream(), 28), 1_234_567
    engine = wfm.Engine(model(), RATE)
    expected = engine.feed(samples[:retune]) + engine.restart(Segment(retune + 2000, RATE, 915e6))
    expected += engine.feed(samples[retune + 2000 :]) + engine.flush()
    tags = [tag(0, "rx_freq", 868e6), tag(retune, "rx_freq", 915e6)]
    assert_same(events_from(chain(), samples, tags), expected)


def test_the_scanner_block_agrees_with_the_library_and_sends_bursts():
    store = blocks.message_debug()
    events = events_from(
        [wfm.scanner("technology", RATE, 868e6, bursts=True)], stream(), chunk=999, ports={"bursts": (store, "store")}
    )
    assert_same(events, wfm.scan(stream(), RATE))
    assert (events[1].freq_lower_edge, events[1].freq_upper_edge) == pytest.approx((867.7375e6, 867.8625e6), abs=5e3)
    pdus = [pmt.to_python(message) for message in stored(store)]
    assert [(about["id"], about["sample_start"], about["sample_count"]) for about, _ in pdus] == [
        (event.id, event.sample_start, event.sample_count) for event in events
    ]
    about, samples = pdus[1]
    assert about["frequency"] == pytest.approx(867.8e6, abs=8e3)
    assert model().identify(samples[None], about["sample_rate"])[0][0] == about["label"] == "lora"


def test_pi_mlp_puts_out_scores_and_embeddings():
    samples, mlp = stream()[: 10 * 4096], wfm.pi_mlp(embeddings=True)
    source, vectorizer, graph = (
        blocks.vector_source_c(samples.tolist()),
        wfm.patch_vectorizer(samp_rate=RATE),
        gr.top_block(),
    )
    scores, embeddings = blocks.vector_sink_f(mlp.score_length), blocks.vector_sink_f(64)
    graph.connect(source, vectorizer, mlp, scores)
    graph.connect((mlp, 1), embeddings)
    run(graph)
    inputs, power, _ = FrontEnd(model().card.front_end, RATE).describe(samples.reshape(10, -1))
    evidence, probabilities = model().encode(inputs, power)
    np.testing.assert_allclose(
        np.reshape(scores.data(), (-1, 256))[:10, : probabilities.shape[1]], probabilities, atol=1e-5
    )
    np.testing.assert_allclose(np.reshape(embeddings.data(), (-1, 64))[:10], evidence, atol=1e-4)


@pytest.mark.parametrize("odd", [1, 2])
def test_blocks_set_to_different_models_give_an_error_and_end(odd):
    chain = three_blocks()
    chain[odd] = three_blocks("paper")[odd]
    assert events_from(chain, np.tile(stream(), 8)) == []
    assert "'paper', but wfm.patch_vectorizer to the model 'technology'" in chain[odd].spans.error


@either_chain
def test_events_carry_time_and_frequency_and_never_span_a_retune_or_overflow(chain):
    tags = [tag(0, "rx_time", (100, 0.5)), tag(0, "rx_freq", 868e6), tag(0, "rx_rate", RATE)]
    tags += [tag(36_000, "rx_time", (100, 0.536)), tag(36_000, "rx_freq", 915e6)]  # a retune
    tags += [tag(100_000, "rx_time", (100, 0.6))]  # on time, so no news
    tags += [tag(110_000, "rx_time", (200, 0.0)), tag(110_000, "rx_freq", 915e6)]  # an overflow
    made = chain()
    first, second, third, fourth, _ = events_from(made, stream(), tags)
    assert (first.sample_stop, second.sample_start, third.sample_stop, fourth.sample_start) == (
        36_000,
        38_000,
        110_000,
        110_000,
    )
    assert (first.frequency, second.frequency, made[0].overflows) == (868e6, 915e6, 1)
    assert (second.rx_time, fourth.rx_time) == ((100, pytest.approx(0.538)), (200, 0.0))


VALUES = st.sampled_from([1e6, 2e6, -5.0, float("nan"), "text", None, 7, (3, 0.5), (3, float("inf")), [1.0, 2.0]])


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.integers(0, len(stream()) - 1), st.sampled_from(["rx_time", "rx_freq", "rx_rate", "x"]), VALUES),
        max_size=12,
    )
)
def test_any_tags_give_the_same_events_in_both_chains_however_cut(described):
    tags = [tag(*about) for about in {about[:2]: about for about in described}.values()]
    assert_same(
        events_from(CHAINS["three"](), stream(), tags, 777), events_from(CHAINS["recognizer"](), stream(), tags)
    )


@either_chain
def test_a_finished_flowgraph_runs_again(chain):
    source, sink, graph, made = blocks.vector_source_c(stream().tolist()), wfm.event_sink(), gr.top_block(), chain()
    graph.connect(source, *made)
    graph.msg_connect(made[-1], "events", sink, "events")
    for _ in range(3):
        run(graph)
        source.rewind()
    assert boxes(sink.events) == 3 * boxes(wfm.classify(stream(), RATE))


@either_chain
def test_lock_unlock_stop_and_start_keep_the_events_coming(chain):
    radio, sink, graph, made = (
        wfm.simulated_radio(RATE, scene=np.r_[stream(), noise(9000)]),
        wfm.event_sink(),
        gr.top_block(),
        chain(),
    )
    graph.connect(radio, *made)
    graph.msg_connect(made[-1], "events", sink, "events")
    graph.start()
    for steps in [(graph.lock, graph.unlock)] * 2 + [(graph.stop, graph.wait, graph.start), ()]:
        sink.events.clear()
        wait_for(lambda: sum(event.label == "lora" for event in sink.events) >= 2)
        for step in steps:
            step()
    graph.stop()
    graph.wait()


def test_the_sample_rate_can_be_set_from_outside():
    recognizer = wfm.recognizer(samp_rate=0)
    recognizer.set_samp_rate(RATE)
    recognizer.set_center_freq(433e6)
    assert {(event.sample_rate, event.frequency) for event in events_from([recognizer], stream())} == {(RATE, 433e6)}
