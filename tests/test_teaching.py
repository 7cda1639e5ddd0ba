import numpy as np
import pytest
from gnuradio import wfm
from gnuradio.wfm.synth.scene import capture
from gnuradio.wfm.synth.waveforms.zigbee import Zigbee
from support import RATE, boxes, fsk, lora, model, noise, stream, tones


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
