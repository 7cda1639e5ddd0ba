import subprocess
from pathlib import Path

import numpy as np
import pmt
import pytest
from air import Air
from gnuradio import blocks, gr, wfm
from gnuradio.wfm.core.events import transmissions
from gnuradio.wfm.synth.showcase import alone
from gnuradio.wfm.synth.waveforms.two_way import Pocsag
from hypothesis import given
from hypothesis import strategies as st
from support import (
    RATE,
    ROOT,
    WFM,
    boxes,
    events_from,
    lora,
    model,
    noise,
    post,
    stored,
    stream,
    tones,
    wait_for,
    write_sigmf,
)


def labels(samples, taught, rate=RATE, listen=wfm.classify):
    return {event.label for event in transmissions(listen(samples, rate, taught))}


def remote(unit, rate=250e3, offset=30e3, seed=0, bits=24, air=None, start=0.05):
    """Six messages of pulses that are one or two units long."""
    air = air or Air(rate, 0.1 + 6 * (3 * bits + 12) * unit, seed)
    message = np.pad(air.ook(unit, bits), (0, round(10 * unit * air.rate)))
    return air.add(np.tile(message, 6), 20, air.rate, offset, start).samples


def meter(baud, rate=RATE, offset=1e5, seed=0, deviation=30e3):
    air = Air(rate, 0.2, seed)
    return air.add(air.fsk(baud, deviation, 0.06, smooth=False), 20, rate, offset, 0.05).samples


def taught_with(**lessons):
    result = model()
    for label, samples in lessons.items():
        result = wfm.teach(label, samples, result, 250e3).model
    return result


def test_a_lesson_says_what_it_learned():
    outcome = wfm.teach("bell", remote(5e-4), sample_rate=250e3)
    assert str(outcome) == "Learned 'bell': OOK, pulses of 500 µs and 1 ms, gaps of 500 µs and 1 ms, 6 repeats."
    assert (outcome.was, outcome.confused_with, outcome.model.labels) == ("ook", None, [*model().labels, "bell"])
    assert "2-FSK, 9600 Bd, ±30 kHz" in str(wfm.teach("meter", meter(9600), sample_rate=RATE))


@given(st.sampled_from([250e3, 1e6, 2.4e6]), st.floats(-0.3, 0.3), st.integers(1, 99), st.sampled_from([1e-3, 1, 50]))
def test_a_lesson_holds_anywhere_and_refuses_other_timing(rate, place, seed, gain):
    taught = taught_with(bell=remote(4e-4), meter=meter(9600, 250e3, 2e4))
    heard = {
        "bell": remote(4e-4, rate, place * rate, seed),
        "meter": meter(9600, rate, place * rate, seed),
        "ook": remote(5.2e-4, rate, place * rate, seed),
        "fsk": meter(12480, rate, place * rate, seed),
    }
    for label, samples in heard.items():
        assert labels(samples * gain, taught, rate) == labels(samples * gain, taught, rate, wfm.scan) == {label}


def test_a_continuous_unknown_signal_is_learned_and_the_others_stay():
    wfm.teach("<b>hopper</b>", tones(200_000), sample_rate=RATE).model.save("m.onnx")
    taught = wfm.load("m.onnx")
    for listen in (wfm.classify, wfm.scan):
        assert labels(0.5 * tones(100_000, 9).conj() + noise(100_000, 3), taught, RATE, listen) == {"<b>hopper</b>"}
        assert boxes(listen(stream(), RATE, taught)) == boxes(listen(stream(), RATE))


def test_a_recording_with_no_rate_is_learned_in_samples():
    taught = wfm.teach("bell", remote(4e-4)).model
    assert [labels(remote(4e-4, seed=2), taught, rate) for rate in (None, RATE)] == [{"bell"}, {"ook"}]


def test_the_order_of_lessons_does_not_matter():
    lessons = {f"remote {index}": remote(3e-4 * 1.15**index) for index in range(4)}
    forwards, backwards = taught_with(**lessons), taught_with(**dict(reversed(lessons.items())))
    assert forwards.card == backwards.card
    assert [labels(remote(3e-4 * 1.15**n, seed=5), forwards, 250e3) for n in range(4)] == [{name} for name in lessons]


def test_devices_with_one_timing_are_one_class_until_recordings_show_a_difference():
    first = wfm.teach("door", remote(4e-4, bits=24), sample_rate=250e3).model
    outcome = wfm.teach("gate", remote(4e-4, bits=36, seed=1), first, 250e3)
    assert outcome.confused_with == "door" and "cannot be told from 'door'" in str(outcome)
    assert labels(remote(4e-4, bits=36, seed=2), outcome.model, 250e3) == {"door or gate"}
    taught = wfm.teach("door", remote(4e-4, bits=24, seed=3), outcome.model, 250e3).model
    outcome = wfm.teach("gate", remote(4e-4, bits=36, seed=4), taught, 250e3)
    assert outcome.confused_with is None
    assert [labels(remote(4e-4, bits=bits, seed=5), outcome.model, 250e3) for bits in (24, 36)] == [{"door"}, {"gate"}]


def test_a_standard_keeps_the_signals_that_cannot_be_told_from_it():
    rng = np.random.default_rng(2)
    air = Air(48e3, 2)
    pager = Pocsag(rng).packet(rng, 48e3)
    air.add(np.resize(pager.render(np.arange(pager.count)), len(air.samples)), 30, 12e3, 5e3)
    outcome = wfm.teach("ours", air.samples, sample_rate=48e3)
    assert outcome.confused_with == "pocsag" and "cannot be told from 'pocsag'" in str(outcome)
    band = alone(rng, "pocsag", Pocsag(rng), 25)
    assert labels(band.received(), outcome.model, band.rate, wfm.scan) == {"pocsag"}


def two_remotes():
    air = Air(250e3, 0.8)
    remote(3e-4, offset=-60e3, air=air)
    return remote(7e-4, offset=50e3, air=air, start=0.3)


def test_among_several_signals_it_lists_them_and_asks(command):
    file = write_sigmf("two", two_remotes(), sample_rate=250e3)
    status, _, errors = command("teach", "--label", "a", file, "-o", "m.onnx")
    assert (status, errors.count("\n  id "), "--id or --freq-range" in errors) == (1, 2, True)
    assert "pulses of 300 µs" in errors and not Path("m.onnx").exists()


@pytest.mark.parametrize("way", ["id", "range", "annotation"])
def test_one_of_several_signals_is_picked(way, command):
    box = {"core:sample_start": 0, "core:sample_count": 200_000, "core:label": "a"}
    box |= {"core:freq_lower_edge": 433.8e6, "core:freq_upper_edge": 433.9e6}
    centre = [{"core:sample_start": 0, "core:frequency": 433.92e6}]
    file = write_sigmf("two", two_remotes(), "cf32_le", centre, [box] * (way == "annotation"), sample_rate=250e3)
    first = wfm.scan(two_remotes(), 250e3)[0].id
    choice = {"id": ["--id", first], "range": ["--freq-range", "433.8M:433.9M"], "annotation": []}[way]
    assert "pulses of 300 µs" in command("teach", "--label", "a", file, *choice, "-o", "m.onnx")[1]
    assert [event.label for event in transmissions(wfm.scan(two_remotes(), 250e3, "m.onnx"))] == ["a", "ook"]


def test_lessons_are_listed_and_forgotten(command):
    taught_with(bell=remote(4e-4), gate=remote(9e-4)).save("m.onnx")
    assert "bell, a kind of ook: OOK, pulses of 400 µs" in command("info", "m.onnx")[1]
    assert command("teach", "--forget", "bell", "-o", "m.onnx")[0] == 0
    assert wfm.load("m.onnx").card == taught_with(gate=remote(9e-4)).card
    assert "was not taught 'bell'; it was taught gate" in command("teach", "--forget", "bell", "m.onnx")[2]


def test_a_lesson_holds_in_the_blocks():
    taught, samples = taught_with(bell=remote(4e-4)), remote(4e-4, seed=7)
    for block in (wfm.recognizer, wfm.scanner):
        assert {(e.label, e.family) for e in events_from([block(taught, 250e3)], samples)} == {("bell", "ook")}
    for wanted, passes in (("ook", True), ("bell", True), ("fsk", False)):
        graph, sink = gr.top_block(), blocks.vector_sink_c()
        graph.connect(blocks.vector_source_c(samples.tolist()), wfm.gate(wanted, taught, 250e3, "drop"), sink)
        graph.run()
        assert bool(sink.data()) == passes
    graph, classifier, debug = gr.top_block(), wfm.pdu_classifier(taught, 250e3), blocks.message_debug()
    graph.msg_connect(classifier, "events", debug, "store")
    graph.start()
    post(classifier, "pdus", pmt.cons(pmt.make_dict(), pmt.init_c32vector(len(samples), samples.tolist())))
    wait_for(debug.num_messages)
    graph.stop()
    graph.wait()
    assert pmt.to_python(stored(debug)[0])["label"] == "bell"


def test_a_model_that_was_taught_in_0_2_0_still_works_learns_and_forgets():
    old = wfm.load(ROOT / "tests/stored/taught-by-0.2.0.onnx")
    wfm.teach("meter", meter(4800), old, RATE).model.save("m.onnx")
    heard = np.pad(tones(100_000, 2), 30_000) + noise(160_000)
    for taught in (old, wfm.load("m.onnx")):
        for find in (wfm.classify, wfm.scan):
            assert [event.label for event in find(heard, RATE, taught)] == ["hopper"]
            assert [event.label for event in find(stream(), RATE, taught)] == ["fsk", "lora", "fsk"]
    assert (taught.card.format, labels(meter(4800, seed=3), taught)) == (2, {"meter"})
    assert wfm.forget("hopper", taught).card.taught == ("meter",)


def test_an_existing_class_is_widened():
    taught = wfm.teach("psk", tones(200_000), sample_rate=RATE).model
    assert (taught.labels, labels(tones(100_000, 3), taught)) == (model().labels, {"psk"})


@pytest.mark.parametrize("label", ["", " x", "a\nb", "x" * 65])
def test_a_bad_label_is_refused(label):
    with pytest.raises(wfm.WfmError, match="a label is 1 to 64"):
        wfm.teach(label, lora(9000))


def test_lessons_add_up_in_one_file_even_at_once(command):
    write_sigmf("a", tones(60_000)), write_sigmf("b", stream()[:60_000]), write_sigmf("c", meter(4800))
    runs = [subprocess.Popen([*WFM, "teach", "--label", name, name, "-o", "m.onnx"]) for name in "ab"]
    assert [run.wait(200) for run in runs] == [0, 0]
    assert command("teach", "--label", "c", "c", "--model", "technology", "-o", "m.onnx")[0] == 0
    assert sorted(wfm.load("m.onnx").labels[-3:]) == ["a", "b", "c"]
    assert labels(tones(60_000, 3), wfm.load("m.onnx")) == {"a"} and not list(Path().glob(".m.onnx*"))


@pytest.mark.parametrize("content", [model("long-range").content, b"someone else's network"], ids=["ours", "theirs"])
def test_teaching_replaces_no_other_model(content, command):
    Path("m.onnx").write_bytes(content)
    status, _, errors = command(
        "teach", "--label", "a", write_sigmf("a", stream()), "--model", "technology", "-o", "m.onnx"
    )
    assert (status, "m.onnx" in errors, Path("m.onnx").read_bytes()) == (1, True, content)
