import subprocess
from pathlib import Path

import numpy as np
import pytest
from gnuradio import wfm
from gnuradio.wfm.synth.scene import capture
from gnuradio.wfm.synth.waveforms.zigbee import Zigbee
from support import RATE, ROOT, WFM, boxes, fsk, lora, model, noise, stream, tones, write_sigmf


def labels(samples, taught, rate=RATE):
    return {event.label for event in wfm.classify(samples, rate, taught)}


def meter(sps, seed, offset):
    return np.pad(fsk(150_000, seed, sps, offset=offset), 20_000) + noise(190_000, seed)


def test_a_new_class_is_recognised_and_the_others_stay():
    lesson = wfm.teach("<b>hopper</b>", tones(200_000), sample_rate=RATE)
    lesson.model.save("m.onnx")
    taught = wfm.load("m.onnx")
    assert (lesson.was, lesson.confused_with, taught.labels) == ("unknown", None, [*model().labels, "<b>hopper</b>"])
    assert labels(0.1 * tones(100_000, 9).conj() + noise(100_000, 3) / 4, taught) == {"<b>hopper</b>"}
    assert taught.predict(tones(20_000, 4)[None], RATE).argmax() == 13
    assert boxes(wfm.classify(stream(), RATE, taught)) == boxes(wfm.classify(stream(), RATE))
    assert {event.label for event in wfm.scan(np.pad(tones(100_000, 2), 30_000) + noise(160_000), RATE, taught)} == {
        "<b>hopper</b>"
    }


def test_a_model_that_was_taught_in_0_2_0_still_works_and_learns():
    taught = wfm.load(ROOT / "tests/stored/taught-by-0.2.0.onnx")
    heard = np.pad(tones(100_000, 2), 30_000) + noise(160_000)
    for find in (wfm.classify, wfm.scan):
        assert [event.label for event in find(heard, RATE, taught)] == ["hopper"]
        assert [event.label for event in find(stream(), RATE, taught)] == ["fsk", "lora", "fsk"]
    assert wfm.teach("meter", meter(60, 0, 0.1), taught, RATE).model.labels[-2:] == ["hopper", "meter"]


def test_devices_that_differ_only_in_timing():
    taught = wfm.teach("fast", meter(60, 0, 0.1), sample_rate=RATE).model
    taught = wfm.teach("slow", meter(100, 1, 0.1), taught, RATE).model
    assert [labels(meter(sps, 5, -0.2), taught) for sps in (60, 100)] == [{"fast"}, {"slow"}]
    assert not labels(meter(300, 5, -0.2), taught) & {"fast", "slow"}


def test_an_existing_class_is_adapted():
    taught = wfm.teach("fsk", tones(200_000), sample_rate=RATE).model
    assert (taught.labels, labels(tones(100_000, 3), taught)) == (model().labels, {"fsk"})


def test_it_says_when_a_class_cannot_be_told_from_an_old_one():
    rng = np.random.default_rng(2)
    lesson = wfm.teach(
        "lamp", capture(rng, "zigbee", Zigbee(rng), rate=4e6, windows=60, snr=30).samples, sample_rate=4e6
    )
    assert lesson.confused_with == "zigbee" and "cannot be told from 'zigbee'" in str(lesson)


@pytest.mark.parametrize("label", ["", " x", "a\nb", "x" * 65])
def test_a_bad_label_is_refused(label):
    with pytest.raises(wfm.WfmError, match="a label is 1 to 64"):
        wfm.teach(label, lora(9000))


def test_lessons_add_up_in_one_file_even_at_once(command):
    write_sigmf("a", tones(60_000)), write_sigmf("b", stream()[:60_000]), write_sigmf("c", stream()[80_000:140_000])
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
