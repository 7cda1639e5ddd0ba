import tracemalloc

import numpy as np
import pytest
from band_scenes import score
from gnuradio import wfm
from gnuradio.wfm.synth.band import Band
from gnuradio.wfm.synth.dsp import phasor
from gnuradio.wfm.synth.waveforms.dvbt import Dvbt
from gnuradio.wfm.synth.waveforms.lte import Downlink
from support import RATE, fsk, lora, noise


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


def test_seeded_bands():
    counts = [score(None, False, index) for index in range(300, 324)]
    found = sum(count["all found"] for count in counts)
    assert found >= 0.8 * max(sum(count[kind] for count in counts) for kind in ("all", "reported")) > 50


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
