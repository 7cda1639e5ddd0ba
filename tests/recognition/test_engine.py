import numpy as np
import pytest
from gnuradio import wfm
from gnuradio.wfm.core.windows import Segment
from gnuradio.wfm.synth.dsp import phasor
from gnuradio.wfm.synth.scene import capture
from gnuradio.wfm.synth.waveforms.ble import Ble
from gnuradio.wfm.timing import occupied_stream
from hypothesis import given
from hypothesis import strategies as st
from support import BURSTS, RATE, assert_same, boxes, fsk, model, noise, strange, stream


@pytest.mark.parametrize("rate", [RATE, None])
def test_one_event_for_each_burst_with_its_edges(rate):
    events = wfm.classify(stream(), rate)
    assert [event.label for event in events] == [label for label, _, _ in BURSTS]
    for event, (_, start, count) in zip(events, BURSTS, strict=True):
        assert abs(event.sample_start - start) <= 256
        assert abs(event.sample_stop - start - count) <= 256
        assert event.power_db == pytest.approx(20 * np.log10(0.3), abs=0.3)


@pytest.mark.parametrize("kind", [wfm.Engine, wfm.Scanner])
@given(st.lists(st.integers(0, len(stream())), max_size=30), st.sampled_from([2.0**-30, 1, 2.0**20]))
def test_neither_cuts_nor_gain_change_the_events(kind, cuts, gain):
    whole, cut = kind(model(), RATE, update_interval=0.02), kind(model(), RATE, update_interval=0.02)
    events = [event for piece in np.split(stream() * np.float32(gain), sorted(cuts)) for event in cut.feed(piece)]
    assert len(events) > 1
    assert_same(events + cut.flush(), whole.feed(stream()) + whole.flush())


def test_a_burst_shorter_than_a_window_counts():
    rng = np.random.default_rng(1)
    emitter = Ble(rng)
    emitter.phy, emitter.advertising, emitter.whitened = "1M", True, True
    emitter.tune(rng, 1e6, 0.5, 0.5)
    packet = emitter.packet(rng, 4e6)
    samples = noise(30_000)
    samples[13_000 : 13_000 + packet.count] += 0.2 * packet.render(np.arange(packet.count))
    (event,) = wfm.classify(samples, 4e6)
    assert (event.label, packet.count < 2000) == ("ble", True)
    assert event.sample_count == pytest.approx(packet.count, abs=512)


def test_a_continuous_signal_gives_regular_updates_without_gaps():
    engine = wfm.Engine("technology", 20e6, update_interval=0.01)
    events = engine.feed(occupied_stream()) + engine.flush()
    assert {event.label for event in events} == {"lte"}
    assert [event.sample_start for event in events[1:]] == [event.sample_stop for event in events[:-1]]
    assert [event.sample_count for event in events[:-1]] == pytest.approx([200_000] * 5, rel=0.1)


def test_noise_with_a_carrier_dc_and_a_gain_step_gives_no_event():
    samples = noise(2_000_000) + 0.05 * phasor(0.123 * np.arange(2_000_000)) + np.complex64(0.02)
    samples[900_000:] *= 4
    assert wfm.classify(samples, 2e6) == []


def test_a_strange_signal_is_unknown_and_no_label_stands_out():
    samples = strange(100_000)
    assert {event.label for event in wfm.classify(samples, RATE)} == {"unknown"}
    assert model().predict(samples[None, :40_960], RATE).max() < 0.3


@pytest.mark.parametrize("listen", [wfm.classify, wfm.scan])
@pytest.mark.parametrize("fault", [np.nan, np.inf, -np.inf, 0, 1, 3e38, 1e-42])
def test_broken_samples_give_no_label_and_spoil_nothing_after_them(listen, fault):
    broken = np.full(8 * 16384, fault, np.complex64)
    assert listen(broken, RATE) == []
    events = listen(np.r_[broken, stream()], RATE)
    assert [event.label for event in events] == [label for label, _, _ in BURSTS]
    assert events[0].sample_start == pytest.approx(len(broken) + BURSTS[0][1], abs=300)


@pytest.mark.parametrize("kind", [wfm.Engine, wfm.Scanner])
def test_counts_and_times_are_exact_past_32_bits(kind):
    first, listener = 2**40 + 3, kind(model(), RATE)
    expected = listener.feed(stream()) + listener.restart(Segment(first, RATE, 868e6, (1_800_000_000, 0.999)))
    events = listener.feed(stream()) + listener.flush()
    assert boxes(events) == [(label, first + start, count) for label, start, count in boxes(expected)]
    assert events[0].rx_time == (1_800_000_001, pytest.approx(expected[0].sample_start / RATE - 0.001, abs=1e-12))
    assert Segment(0, 61.44e6, None, (5, 0.0)).time_at(61_440_000 * 10**7 + 1) == (
        10**7 + 5,
        pytest.approx(1 / 61.44e6),
    )


def test_a_technology_that_follows_another_without_a_pause_gets_its_own_event():
    samples = np.r_[fsk(60_000), stream()[90_000:130_000]] + noise(100_000)
    assert [event.label for event in wfm.classify(samples, RATE)] == ["fsk", "lora"]


@pytest.mark.parametrize("label", [label for label in model().labels if label != "noise"])
def test_every_class_is_mostly_named_on_new_captures(label):
    scenes = [
        capture(np.random.default_rng([77, seed]), label, snr=60 if label == "sigfox" else 35) for seed in range(16)
    ]
    longest = [
        max(events, key=lambda e: e.sample_count).label
        for s in scenes
        if (events := wfm.classify(s.samples, s.rate, model()))
    ]
    assert longest.count(label) >= 8
    assert sum(not (model().tree.refines(label, name) or model().tree.refines(name, label)) for name in longest) <= 2
