import tracemalloc
from collections import Counter

import numpy as np
import pytest
from gnuradio import wfm
from gnuradio.wfm.synth.band import Band
from gnuradio.wfm.synth.dsp import phasor
from gnuradio.wfm.synth.waveforms.dvbt import Dvbt
from gnuradio.wfm.synth.waveforms.lte import Downlink
from hypothesis import given
from hypothesis import strategies as st
from support import RATE, fsk, lora, noise
from trials.scenes import score


def within(signal, start=30_000, total=200_000):
    return np.pad(signal, (start, total - start - len(signal)))


def test_simultaneous_signals_get_their_own_edges_and_snr():
    events = wfm.scan(within(fsk(90_000)) + within(lora(100_000) / 3, 50_000) + noise(200_000), RATE, frequency=868e6)
    first, second = sorted(events, key=lambda event: event.sample_start)
    assert (first.label, second.label) == ("fsk", "lora")
    assert (second.sample_start, second.sample_count) == pytest.approx((50_000, 100_000), abs=400)
    assert (second.freq_lower_edge, second.freq_upper_edge) == pytest.approx((867.7375e6, 867.8625e6), abs=4e3)
    assert second.snr_db == pytest.approx(10 * np.log10(0.1**2 / (0.01**2 / 8)), abs=1)


@pytest.mark.parametrize(("rate", "sps", "count"), [(1e6, 800, 120_000), (2.4e6, 104, 15_000), (8e6, 150, 30_000)])
def test_two_far_tones_of_an_fsk_are_one_signal(rate, sps, count):
    (event,) = wfm.scan(within(fsk(count, sps=sps, deviation=0.02) / 3) + noise(200_000), rate)
    assert (event.label, event.band) == ("fsk", pytest.approx((0.09, 0.13), abs=0.01))


def test_a_burst_longer_than_the_scanner_s_memory_is_one_event():
    (event,) = wfm.scan(within(lora(900_000), total=1_000_000) + noise(1_000_000), RATE)
    assert (event.label, event.sample_count) == ("lora", pytest.approx(900_000, abs=1000))


def test_dc_a_spur_and_an_image_are_no_signals():
    signal = within(lora(100_000))
    samples = (
        signal + 0.05 * signal.conj() + np.complex64(0.2) + 0.02 * phasor(0.4 * np.arange(200_000)) + noise(200_000)
    )
    assert [event.label for event in wfm.scan(samples, RATE)] == ["lora"]


@pytest.mark.parametrize(("label", "kind", "rate"), [("lte", Downlink, 1.92e6), ("dvbt", Dvbt, 6e6)])
def test_a_signal_that_fills_the_band(label, kind, rate):
    band = Band(np.random.default_rng(3), rate, int(0.08 * rate))
    band.add(label, 25, 0, kind(band.rng))
    event = max(wfm.scan(band.received(), rate), key=lambda event: event.sample_count)
    assert (event.label, event.sample_count > 0.9 * band.count, event.band[1] - event.band[0] > 0.7) == (
        label,
        True,
        True,
    )


@pytest.mark.parametrize(("snr", "least"), [(5, 0.8), (10, 0.9), (50, 0.9)])
def test_seeded_bands(snr, least):
    counts = sum((score(snr, False, index) for index in range(300, 312)), Counter())
    assert counts["found passed"] >= least * counts["found"] > 60
    assert counts["named falsely passed"] <= 0.03 * counts["found passed"]


def test_bursts_go_through_the_network_in_batches(monkeypatch):
    calls, run = [], wfm.Model._run
    monkeypatch.setattr(wfm.Model, "_run", lambda *arguments: calls.append(1) or run(*arguments))
    loaded, samples = wfm.load(), noise(200_000)
    for index in range(12):
        samples += within(fsk(9000, index, offset=index / 16 - 0.4, deviation=0.01), 15_000 * index + 5000)
    calls.clear()
    assert (len(wfm.scan(samples, RATE, loaded)), len(calls)) == (12, 2)


@pytest.mark.parametrize("snr", [12, 40, 60])
def test_each_event_comes_with_its_own_samples(snr):
    band, bursts = Band(np.random.default_rng(snr), 2.4e6, 1_500_000), []
    for label in ("lora", "ook", "fsk", "wisun", "halow"):
        band.add(label, snr)
    scanner = wfm.Scanner("technology", band.rate, on_burst=lambda *pair: bursts.append(pair))
    events = scanner.feed(band.received()) + scanner.flush()
    assert [event for event, _ in bursts] == events and len(events) > 5
    for event, baseband in bursts:
        assert baseband.start == event.sample_start
        assert len(baseband.samples) == pytest.approx(event.sample_count * baseband.ratio, abs=1)


def test_a_long_signal_s_samples_follow_on_across_its_pieces():
    signal, bursts = within(lora(900_000), total=1_000_000), []
    scanner = wfm.Scanner("technology", RATE, on_burst=lambda _, baseband: bursts.append(baseband))
    scanner.feed(signal + noise(1_000_000) / 10)
    scanner.flush()
    (baseband,) = bursts
    times = baseband.start + np.arange(len(baseband.samples)) / baseband.ratio
    sent = signal * phasor(-baseband.centre * np.arange(len(signal)))
    expected = np.interp(times, np.arange(len(sent)), sent)
    assert abs(np.vdot(expected, baseband.samples)) > 0.97 * np.linalg.norm(expected) * np.linalg.norm(baseband.samples)


@given(st.integers(1, 5000), st.sampled_from([1.0, 8e3, 250e3, 2.4e6, 20e6, 1e12, None]), st.integers(0, 9))
def test_any_short_stream_gives_events_that_lie_within_it(count, rate, seed):
    samples = noise(count, seed) + fsk(count, seed) * (np.arange(count) > count * seed / 10)
    for event in wfm.scan(samples, rate, carriers=True):
        assert 0 <= event.sample_start < event.sample_stop <= count
        assert -0.5 <= event.band[0] < event.band[1] <= 0.5 and 0 <= event.confidence <= 1


@pytest.mark.parametrize("kind", [wfm.Engine, wfm.Scanner])
def test_memory_does_not_grow_with_the_stream(kind):
    samples, listener, used = (
        fsk(1 << 20) + np.tile(within(lora(100_000), total=1 << 18), 4) + noise(1 << 20),
        kind(sample_rate=RATE),
        [],
    )
    tracemalloc.start()
    for _ in range(16):
        listener.feed(samples)
        used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert max(used[8:]) < 1.05 * max(used[:8]) + 100_000
