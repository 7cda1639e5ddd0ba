import json
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pmt
import pytest
from air import Air, centre
from gnuradio import blocks, gr, wfm
from gnuradio.wfm.blocks.messages import fields_of
from gnuradio.wfm.extracting.downconverter import Downconverter
from gnuradio.wfm.extracting.passband import Passband
from gnuradio.wfm.synth.dsp import phasor
from hypothesis import given
from hypothesis import strategies as st
from support import cutter, post, run, write_sigmf
from trials import mixtures
from trials.data import recordings

RATE, CENTRE = 1e6, 433.92e6
TUNED = ({"core:sample_start": 0, "core:frequency": CENTRE},)


@cache
def band():
    """Two remotes at once, and then a sensor."""
    air = Air(RATE, 1.2)
    air.add(air.ook(400e-6), 28, 10e3, -300e3, 0.2).add(air.ook(250e-6), 28, 10e3, 60e3, 0.21)
    return air.add(air.fsk(9600, 20e3, 0.05), 25, 50e3, 300e3, 0.8).samples * np.float32(0.01)


def channelled(labels, chunk=None, steer=None, samples=None):
    source, block = (
        blocks.vector_source_c(band() if samples is None else samples),
        wfm.channel(labels, 250e3, RATE, CENTRE),
    )
    sink, graph = blocks.vector_sink_c(), gr.top_block()
    graph.connect(source, *([cutter(chunk)] if chunk else []), block, sink)
    if steer:
        post(block._worker, "steer", steer)
    run(graph)
    tags = {key: [tag for tag in sink.tags() if str(tag.key) == key] for key in ("wfm_event", "rx_freq")}
    return np.array(sink.data(), np.complex64), tags


@given(st.sampled_from([48e3, 250e3, 44.1e3, 2e6]), st.floats(-0.3, 0.3), st.lists(st.integers(0, 90_000), max_size=4))
def test_a_tone_keeps_its_level_and_phase_and_its_neighbour_goes(new_rate, offset, cuts):
    time, converter = np.arange(90_000), Downconverter(RATE, new_rate, Passband.around(offset * RATE, 30e3))
    samples = phasor((offset + 0.005) * time) + phasor((offset - 0.03) * time)
    out = np.concatenate([*map(converter.feed, np.split(samples, sorted(cuts))), converter.flush()])
    assert len(out) == round(len(samples) * new_rate / RATE)
    error = out - phasor(5e3 / new_rate * np.arange(len(out)))
    assert abs(error[len(out) // 10 : -len(out) // 10]).max() < 0.01


@pytest.mark.parametrize("format", ["sigmf", "cu8", "cs16", "cf32", "wav"])
def test_an_extracted_signal_is_alone_centred_and_described(format, command):
    status, out, _ = command(
        "extract", write_sigmf("a", band(), captures=TUNED), "--label", "FSK", "--format", format, "-o", "out"
    )
    recording = wfm.open_recording(out.split(": ")[0])
    assert status == 0 and "9600 Bd" in out and abs(recording.captures[0].segment.frequency - CENTRE - 300e3) < 3e3
    (event,) = wfm.scan(np.concatenate(list(recording.captures[0].read(0, recording.count))), recording.rate)
    assert (event.label, round(event.symbol_rate, -2)) == ("fsk", 9600) and abs(centre(event)) < 3e3
    (note,) = json.loads(next(Path("out").glob("*.sigmf-meta")).read_text())["annotations"]
    assert abs(note["core:sample_start"] - event.sample_start) < 500 and event.sample_start > 0.05 * recording.rate
    assert note["wfm:symbol_rate"] == pytest.approx(9600, rel=0.01)


def test_no_file_is_replaced(command):
    file = write_sigmf("a", band())
    assert [command("extract", file, "--id", 1, "-o", "out")[0] for _ in range(2)] == [0, 0]
    assert len(list(Path("out").glob("*.sigmf-data"))) == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--id 99", "id 99"), ("--label lora", "only fsk, ook"), ("--label nope", "no label"), ("--rate 1", "rate must")],
)
def test_a_bad_choice_is_named_and_writes_nothing(options, cause, command):
    status, _, errors = command("extract", write_sigmf("a", band()), *options.split(), "-o", "out")
    assert status and cause in errors and not Path("out").exists()


@pytest.mark.parametrize("chunk", [None, 7001])
def test_a_channel_gives_bursts_in_turn_at_the_inputs_pace(chunk):
    out, tags = channelled("OOK", chunk)
    assert abs(len(out) - len(band()) / 4) < 10
    offsets = sorted(pmt.to_double(tag.value) - CENTRE for tag in tags["rx_freq"])
    assert offsets == pytest.approx([-300e3, 60e3], abs=2e3)
    heard = [event for event in wfm.scan(out, 250e3) if event.label == "ook"]
    assert sorted(event.pulse_widths[0] * event.pulse_widths[1] for event in heard) == pytest.approx(
        [2 * 250e-6**2, 2 * 400e-6**2], rel=0.2
    )
    assert [tag.offset for tag in tags["wfm_event"]] == pytest.approx([e.sample_start for e in heard], abs=500)
    assert {fields_of(tag.value)["label"] for tag in tags["wfm_event"]} == {"ook"}


def test_a_steered_channel_stays_at_its_frequency():
    out, tags = channelled("ook", steer=pmt.cons(pmt.intern("freq"), pmt.from_double(CENTRE + 300e3)))
    assert {event.label for event in wfm.scan(out, 250e3)} - {"unknown"} == {"fsk"}
    assert [pmt.to_double(tag.value) for tag in tags["rx_freq"]] == [CENTRE + 300e3]


def test_a_lasting_signal_comes_out_without_a_seam():
    air = Air(RATE, 2)
    air.add(air.fsk(4800, 2400), 40, 10e3, 123e3)
    out, tags = channelled("fsk", samples=air.samples)
    inner = out[30_000:-2000]
    assert len(tags["rx_freq"]) == 1 and len(tags["wfm_event"]) > 3
    assert abs(np.angle(inner[1:] / inner[:-1])).max() < 0.15 and abs(inner).min() > 0.8 * abs(inner).mean()


@pytest.mark.skipif(not shutil.which("rtl_433"), reason="needs rtl_433")
@pytest.mark.parametrize("device", ["auriol", "danfoss", "dsc", "tfa_pool"])
def test_rtl_433_decodes_a_real_device_after_both_ways_out_of_a_wider_band(device, data):
    path, samples, _ = next(iter(recordings(f"devices/{device}/*")))
    assert mixtures.decoding_trial(path, samples, 0) == {"extract": True, "channel": True}
