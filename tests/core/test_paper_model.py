"""The bundled `paper` model, its resampling, and the stand-ins for the paper's datasets. No PyTorch."""

from pathlib import Path

import numpy as np
import pytest
from gnuradio import wfm
from gnuradio.wfm.core.front_ends import FrontEndSpec
from gnuradio.wfm.core.resampling import nearest_rate, resampled
from gnuradio.wfm.core.windows import Segment
from gnuradio.wfm.synth.campaigns import CAPTURES, record
from gnuradio.wfm.synth.dsp import phasor
from gnuradio.wfm.train.data.fitting import fitted
from gnuradio.wfm.train.data.sources import DataSpec
from gnuradio.wfm.train.paper_tasks import Task, examples_of
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same, model, noise

SPEC = FrontEndSpec("raw", rates=(1e6, 10e6, 20e6))


def chirps(rate, seconds=0.06):
    """LoRa at SF7 in 125 kHz, 60 kHz off centre, for the middle third of the time."""
    time = np.arange(round(rate * seconds)) / rate
    shifts = np.random.default_rng(0).random(1000)[(time / 1.024e-3).astype(int)]
    frequency = 60e3 + 125e3 * ((time / 1.024e-3 + shifts) % 1 - 0.5)
    return 0.3 * phasor(np.cumsum(frequency) / rate) * (np.abs(time / seconds - 0.5) < 1 / 6) + noise(len(time))


@given(st.floats(125e3, 160e6), st.floats(-0.4, 0.4))
def test_a_tone_keeps_its_frequency_and_level_at_the_nearest_rate(rate, place):
    own, span = SPEC.rates[nearest_rate(SPEC.rates, rate)], SPEC.span(rate)
    assert span % 16 == 0 and span / rate == pytest.approx(4096 / own, rel=0.02)
    cycles = round(place * min(span, 4096))
    found = resampled(phasor(cycles * np.arange(span) / span)[None], 4096)
    np.testing.assert_allclose(found[0], phasor(cycles * np.arange(4096) / 4096), atol=1e-4)


@pytest.mark.parametrize("rate", [500e3, 1e6, 2.048e6, 2.4e6])
def test_other_rates_are_resampled_and_events_count_the_user_s_samples(rate):
    samples = chirps(rate)
    (event,) = wfm.classify(samples, rate, model("paper"))
    assert (event.label, event.sample_rate, event.power_db) == ("lora", rate, pytest.approx(-10.5, abs=0.5))
    assert (event.sample_start / rate, event.sample_stop / rate) == pytest.approx((0.02, 0.04), abs=5e-4)
    assert [found.label for found in wfm.scan(samples, rate, model("paper"))] == ["lora"]
    assert model("paper").identify(samples[None, event.sample_start : event.sample_stop], rate)[0][0] == "lora"


@given(st.lists(st.integers(0, 144_000), max_size=12))
def test_neither_cuts_nor_an_earlier_rate_change_the_resampled_events(cuts):
    samples, engine = chirps(2.4e6), wfm.Engine(model("paper"), 7e6)
    engine.feed(noise(5000)), engine.restart(Segment(0, 2.4e6))
    events = [event for piece in np.split(samples, sorted(cuts)) for event in engine.feed(piece)]
    assert_same(events + engine.flush(), wfm.classify(samples, 2.4e6, model("paper")))


@pytest.mark.parametrize("rate", [None, 250e3, 1e6, 10e6, 19.2e6, 20e6, 1e12])
def test_noise_and_broken_samples_give_no_event_at_any_rate(rate):
    broken = np.repeat([np.nan, np.inf, 0], 9000).astype(np.complex64)
    assert [wfm.classify(samples, rate, model("paper")) for samples in (noise(100_000), broken)] == [[], []]


def test_the_stand_ins_split_by_window_and_by_recording():
    task = Task.of(examples_of((DataSpec("synth-long-range", scenes=256),), Path("runs")), "long-range")
    parts = task.unlabelled, task.labelled, task.by_window, task.by_recording
    rows, groups = np.concatenate([part.indices for part in parts]), [set(part.column("group")) for part in parts]
    assert len(rows) == len(set(rows)) and groups[2] & groups[1] and not groups[3] & set().union(*groups[:3])
    assert task.labelled.classes == ("halow", "lora", "sigfox", "wisun") and set(task.labelled.column("rate")) == {1e6}


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda one: f"{one.label}-{one.frequency / 1e6:g}")
def test_each_stand_in_is_strong_and_where_it_was_tuned(capture):
    scene = record(np.random.default_rng(0), capture, 24)
    power = np.abs(np.fft.fft(scene.sources[0].samples)) ** 2
    centre = power @ np.fft.fftfreq(len(power)) / power.sum()
    assert (len(scene.samples), scene.rate, scene.sources[0].snr >= 20) == (24 * 4096, capture.rate, True)
    assert centre == pytest.approx(capture.offset / capture.rate, abs=0.07 if capture.offset else 0.3)


def test_short_examples_fill_the_window():
    frame = phasor(3 * np.arange(128) / 128)
    for fit in ("fourier", "linear", "hold"):
        np.testing.assert_allclose(fitted(frame, 4096, fit)[::32], frame, atol=1e-5)
    np.testing.assert_array_equal(fitted(frame, 4096, "tile").reshape(32, -1), [frame] * 32)
    response = noise(1016) + np.pad([0.5j, 0, 0, 1], (745, 267))
    cut = fitted(response, 4096, "cut")
    np.testing.assert_array_equal(cut, np.pad(response[695:845], (0, 3946)))
    np.testing.assert_array_equal(fitted(response, 4096, "cut-magnitude"), np.abs(cut))
