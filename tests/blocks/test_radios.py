"""Retunes, overflows and the time of day, on simulated radios that behave as each real source does."""

import json
import time
from datetime import datetime
from pathlib import Path

import fake_radio
import numpy as np
import pmt
import pytest
from gnuradio import blocks, gr, wfm
from gnuradio.wfm.blocks.messages import fields_of
from gnuradio.wfm.core import wall_clock
from gnuradio.wfm.core.tuner import TRANSFER, Tuner
from gnuradio.wfm.core.windows import Segment, Tuning
from hypothesis import given
from hypothesis import strategies as st
from support import RATE, events_from, json_lines, model, noise, post, stored, stream, tag, wait_for

AIR = {868e6: "fsk", 869e6: "lora", 870e6: None}
SOURCES = [("usrp", "3.10.12"), ("rtlsdr", "3.10.1.1"), ("rtlsdr", "3.10.5.1"), ("rtlsdr", "3.10.12")]
SOURCES += [("hackrf", "3.10.5.1"), ("hackrf", "3.10.12")]


def port_of(kind):
    return "command" if kind == "usrp" else "cmd"


def swept(kind, version, wired, throttle=True, settling=None, rate=2.4e6):
    """The frequencies and labels heard in one turn of a sweep whose ticks come far too fast."""
    scene = {868e6: stream()[:60_000], 869e6: stream()[80_000:140_000], 870e6: noise(60_000)}
    radio = wfm.simulated_radio(rate, 868e6, scene, throttle=throttle, kind=kind, version=version)
    graph, sink = gr.top_block(), wfm.event_sink()
    recognizer, sweep = (
        wfm.recognizer(model(), rate, 868e6, settling=settling),
        wfm.sweep(868e6, 870e6, 1e6, dwell=0.06),
    )
    graph.connect(radio, recognizer)
    graph.msg_connect(recognizer, "events", sink, "events")
    graph.msg_connect(sweep, "command", radio, port_of(kind))
    if wired:
        graph.msg_connect(sweep, "command", recognizer, "command")
    graph.start()

    def has_come_round():
        post(sweep, "tick", pmt.PMT_T)
        heard = [event.frequency for event in sink.events]
        return 869e6 in heard and 868e6 in heard[heard.index(869e6) :]

    try:
        wait_for(has_come_round)
    finally:
        graph.stop()
        graph.wait()
    return sink.events, scene, recognizer


def assert_each_was_on_its_frequency(events, scene):
    """An event of the wrong frequency has the wrong label, or lies where the right one is silent."""
    for event in events:
        on_air = scene[event.frequency].take(range(event.sample_start, event.sample_stop), mode="wrap")
        assert abs(on_air).max() > 0.15, event
        assert event.sample_count < 20_000 or event.label == AIR[event.frequency], event


@pytest.mark.parametrize("wired", [True, False])
@pytest.mark.parametrize(("kind", "version"), SOURCES)
def test_a_sweep_gives_each_event_its_own_frequency(kind, version, wired, capfd):
    events, scene, recognizer = swept(kind, version, wired)
    assert_each_was_on_its_frequency(events, scene)
    assert not recognizer.overflows
    assert "error" not in "".join(capfd.readouterr())


def test_a_sweep_is_right_while_the_flowgraph_is_behind(monkeypatch):
    feed = wfm.Engine.feed
    monkeypatch.setattr(wfm.Engine, "feed", lambda engine, samples: time.sleep(0.05) or feed(engine, samples))
    assert_each_was_on_its_frequency(*swept("rtlsdr", "3.10.5.1", wired=True, throttle=False)[:2])


@pytest.mark.parametrize(
    ("kind", "version", "command", "keys"),
    [
        ("usrp", "3.10.12", {}, set()),
        ("usrp", "3.10.12", {"tag": True}, {"rx_freq", "rx_rate", "rx_time"}),
        ("rtlsdr", "3.10.5.1", {}, set()),
        ("rtlsdr", "3.10.6", {}, {"rx_freq", "rx_rate", "rx_time"}),
        ("hackrf", "3.10.6", {}, {"rx_freq", "rx_rate"}),
    ],
)
def test_the_simulated_radio_tags_a_command_only_where_the_real_source_does(kind, version, command, keys):
    radio = wfm.simulated_radio(RATE, 1e9, noise(1000), kind=kind, version=version)
    graph, sink = gr.top_block(), blocks.vector_sink_c()
    graph.connect(radio, sink)
    graph.start()
    wait_for(lambda: radio.nitems_written(0))
    post(radio, port_of(kind), pmt.to_pmt({"freq": 2e9, **command}))
    later = radio.nitems_written(0) + 10_000
    wait_for(lambda: sink.nitems_read(0) > later)
    graph.stop()
    graph.wait()
    assert {str(found.key) for found in sink.tags() if found.offset} == keys


def radio_tags(offset, frequency):
    return [tag(offset, "rx_rate", RATE), tag(offset, "rx_freq", frequency)]


def test_a_radio_s_tag_is_followed_by_what_its_driver_held_unless_the_settling_is_given():
    samples, tags = np.tile(stream(), 3), radio_tags(0, 1e9) + radio_tags(10_000, 2e9)
    assert events_from([wfm.recognizer()], samples, tags)[0].sample_start > 10_000 + TRANSFER
    assert events_from([wfm.recognizer(settling=0.002)], samples, tags)[0].sample_start < 21_000


def test_a_radio_with_no_clock_never_claims_that_it_had_no_overflow():
    quiet, overflowing = wfm.recognizer(), wfm.recognizer()
    events_from([quiet], stream(), radio_tags(0, 1e9))
    events = events_from([overflowing], stream(), radio_tags(0, 1e9) + radio_tags(110_000, 1e9))
    assert (quiet.overflows, overflowing.overflows) == (None, 1)
    assert not any(event.sample_start < 110_000 < event.sample_stop for event in events)


def test_a_radio_s_tags_do_not_override_the_rate_and_centre_behind_a_channel_filter():
    radio, graph, sink = wfm.simulated_radio(4 * RATE, 868e6, np.repeat(stream(), 4)), gr.top_block(), wfm.event_sink()
    channel, recognizer = blocks.keep_one_in_n(8, 4), wfm.recognizer(model(), RATE, 868.3e6)
    graph.connect(radio, channel, recognizer)
    graph.msg_connect(recognizer, "events", sink, "events")
    graph.start()
    wait_for(lambda: sink.events)
    radio.set_center_freq(870e6)
    wait_for(lambda: sink.events[-1].frequency != 868.3e6)
    graph.stop()
    graph.wait()
    assert {(event.sample_rate, event.frequency) for event in sink.events} == {(RATE, 868.3e6), (RATE, 870.3e6)}


def test_a_recording_s_tags_override_the_rate():
    assert Tuner(Segment(0, 32e3), None).tagged(0, Tuning(RATE, 1e9), live=False).rate == RATE


def test_a_tag_from_before_the_command_does_not_undo_a_retune():
    tuner = Tuner(Segment(0, RATE, 1e9), None)
    tuner.told(5000, Tuning(frequency=2e9), 100, behind=False)
    tuner.tagged(5050, Tuning(RATE, 1e9, (3, 0.0)))
    assert tuner.segment.frequency == 2e9


@given(st.lists(st.tuples(st.integers(1, 50_000), st.floats(0, 0.2), st.sampled_from([0, 0, 3.0])), min_size=1))
def test_the_time_of_day_is_late_by_the_least_delay_and_survives_lost_samples(monkeypatch, pieces):
    now = 1e9
    monkeypatch.setattr(wall_clock, "time", type("Clock", (), dict.fromkeys(("time", "monotonic"), lambda: now)))
    clock, on_air, count, truth = wall_clock.WallClock(0, RATE, now), now, 0, []
    for length, delay, lost in pieces:
        truth.append((count, on_air + lost, delay))
        count, on_air = count + length, on_air + lost + length / RATE
        now = on_air + delay
        clock.arrived(count)
    assert clock.live
    for sample, when, delay in truth:
        assert when - 1e-5 <= clock.unix_time(sample) <= when + delay + 1e-5


def test_a_file_s_events_have_no_time_of_day():
    store = blocks.message_debug()
    events_from([wfm.recognizer(samp_rate=50e3)], np.tile(stream(), 40), ports={"events": (store, "store")})
    assert "unix_time" not in fields_of(stored(store)[-1])


@pytest.fixture
def radios(monkeypatch):
    return fake_radio.install(monkeypatch.setattr)


@pytest.mark.parametrize("which", ["--args=type=b200 --lo-offset=1M", "--soapy=driver=rtlsdr", "--soapy=driver=hackrf"])
def test_listen_calls_the_real_sources_rightly_and_counts_overflows(which, command, radios):
    began = time.time()
    settings = ["--rate", "2M", "--freq", "868M", "--gain", "30", "--antenna", "RX2", "--seconds", "0.4", "--json"]
    status, out, errors = command("listen", *which.split(), *settings)
    last = json_lines(out)[-1]
    assert (status, last["label"], errors) == (0, "lora", "overflows: 1\n")
    assert 30 in radios[0].calls["set_gain"] and "RX2" in radios[0].calls["set_antenna"]
    assert began + last["sample_start"] / 2e6 <= last["unix_time"] <= time.time()


@pytest.mark.parametrize("which", ["--args=type=b200", "--soapy=driver=rtlsdr"])
def test_listen_sweeps_from_the_first_frequency_to_the_last(which, command, radios, monkeypatch):
    monkeypatch.setattr("gnuradio.wfm.cli.listen.Table.add", lambda _, event: heard(event))
    steps = set()

    def heard(event):
        steps.add(event.frequency)
        if len(steps) == 3:
            raise BrokenPipeError  # as when `head` has seen enough

    monkeypatch.setattr("gnuradio.wfm.cli._drop_output", lambda: None)
    command("listen", which, "--rate", "2M", "--sweep", "866M:869M", "--dwell", 0.15, "--seconds", 60)
    assert steps == {866e6, 867.5e6, 869e6}


def test_a_hackrf_gets_a_gain_since_it_has_no_agc(command, radios):
    for driver in ("hackrf", "rtlsdr"):
        assert (
            command("listen", f"--soapy=driver={driver}", "--rate", "2M", "--freq", "868M", "--seconds", 0.01)[0] == 0
        )
    hackrf, rtlsdr = (radio.calls for radio in radios)
    assert 32 <= hackrf["set_gain"][1] <= 51 and "set_gain_mode" not in hackrf
    assert rtlsdr["set_gain_mode"] == (0, True) and "set_gain" not in rtlsdr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("--freq 868M --gain 60", "from 0 to 49.6 dB"),
        ("--sweep 1G:2G", "does not tune to 2 GHz"),
        ("--sweep 2G:1G", "the lower frequency"),
        ("--sweep 1G:2G --freq 1G", "not allowed with"),
    ],
)
def test_what_a_radio_cannot_do_is_refused(settings, cause, command, radios):
    status, _, errors = command("listen", "--soapy=driver=rtlsdr", "--rate", "2M", *settings.split())
    assert status and cause in errors


def test_listen_ends_with_an_error_when_its_log_cannot_be_written(command):
    status, out, errors = command(
        "listen", "--simulate", "lora", "--rate", "1M", "--freq", "868M", "--log", "/dev/full"
    )
    assert (status, errors, "lora" in out) == (1, "wfm: /dev/full: No space left on device\n", True)


def test_record_stamps_each_capture_with_the_time_of_its_first_sample(command, radios, monkeypatch):
    start, started = fake_radio.FakeRadio.start, []
    monkeypatch.setattr(fake_radio.FakeRadio, "start", lambda radio: started.append(time.time()) or start(radio))
    settings = ["--rate", "2M", "--freq", "868M", "--label", "x", "--seconds", 0.2, "-o", "x"]
    assert command("record", "--soapy=driver=hackrf", *settings)[0] == 0
    captures = json.loads(Path("x.sigmf-meta").read_text())["captures"]
    first, second = (datetime.strptime(c["core:datetime"], "%Y-%m-%dT%H:%M:%S.%f%z").timestamp() for c in captures)
    assert started[0] <= first < second <= time.time()


def test_the_fake_radio_refuses_what_the_real_one_would():
    with pytest.raises(TypeError, match="does not take"):
        fake_radio.check_call(fake_radio.uhd.uhd_python.usrp_source.set_samp_rate, ("fast",))
