"""No name against a standard's limits, in the scanner and the recognizer alike."""

from dataclasses import replace

import numpy as np
import pytest
from gnuradio import wfm
from gnuradio.wfm.core.catalogue import catalogue, colour, kind_of
from gnuradio.wfm.core.decisions import Decider, Extent
from gnuradio.wfm.core.front_ends import CORRELATION_LAGS, FrontEnd, FrontEndSpec
from gnuradio.wfm.recognition.bandwidth import bandwidth_bounds
from gnuradio.wfm.synth.dsp import band_noise
from hypothesis import given
from hypothesis import strategies as st
from support import fsk, model, noise


def answer(label, *extent, card=None):
    decider = Decider(card or model().card, model().signature_size)
    sure = np.eye(len(decider.names), dtype=np.float32)[[decider.names.index(label)]]
    (restricted,) = decider.restricted(sure, Extent(*extent))
    assert restricted.sum() == pytest.approx(1)
    return decider.name(restricted)


def test_every_bundled_label_has_an_entry_and_a_colour_of_its_own():
    labels = {*model().tree.all, "unknown", "carrier"} - {"noise"}
    assert labels == set(catalogue()) and len(set(map(colour, labels))) == len(labels)
    assert kind_of("my doorbell").bandwidth == (0, np.inf)


@pytest.mark.parametrize(
    ("label", "extent", "expected"),
    [
        ("dvbt", (10e6, 10e6, 7.6e6, 7.6e6, 0.1, np.inf), "dvbt"),
        ("dvbt", (2e6, 2e6, 1.8e6, np.inf, 0.1, np.inf), "dvbt"),  # a part of it is in view
        ("dvbt", (10e6, 80e3, 1e3, 1e3, 0.1, np.inf), "unknown"),
        ("dvbt", (250e3, 250e3), "ofdm"),
        ("ble", (4e6, 4e6, 1e6, 1e6, 1e-3, 1e-3), "ble"),
        ("ble", (4e6, 4e6, 1e6, 1e6, 0.5, np.inf), "fsk"),
        ("wisun", (1e6, 1e6, 9e3, 9e3, 0.01, 0.01), "ofdm"),
        ("sigfox", (1e6, 16e3, 200, 200, 0.02, 0.02), "psk"),
        ("zigbee", (500e6, 500e6), "fsk"),  # far above the rates of training
    ],
)
def test_what_is_impossible_goes_to_the_family_or_to_unknown(label, extent, expected):
    assert answer(label, *extent) == expected


def test_below_a_model_s_rates_only_families_are_named():
    card = replace(model().card, rates=(48e3, 61.44e6))
    assert [answer(label, 12e3, 12e3, card=card) for label in ("lora", "fsk")] == ["chirp", "fsk"]


@pytest.mark.parametrize("listen", [wfm.scan, wfm.classify])
@pytest.mark.parametrize(("label", "rate"), [("dvbt", 250e3), ("dvbt", 10e6), ("wifi", 20e6), ("sigfox", 1e6)])
def test_a_model_that_is_sure_of_an_impossible_name_is_overruled(listen, label, rate, monkeypatch):
    loaded = wfm.load()
    sure = np.eye(len(loaded.decider.names), dtype=np.float32)[loaded.decider.names.index(label)]
    monkeypatch.setattr(loaded.decider, "trained", lambda logits: np.tile(sure, (len(logits), 1)))
    events = listen(fsk(300_000, deviation=0.01) + noise(300_000), rate, loaded)
    assert {event.label for event in events} in ({"fsk"}, {"unknown"})


@given(st.floats(-3, -0.7), st.floats(-0.2, 0.2), st.floats(6, 50))
def test_the_recognizer_s_bounds_hold_the_true_bandwidth(exponent, offset, snr):
    width = 10**exponent
    wave = band_noise(np.random.default_rng(0), 16 * 4096, offset - width / 2, offset + width / 2)
    samples = (wave * 0.01 * 10 ** (snr / 20) + noise(len(wave))).astype("c8").reshape(16, -1)
    correlations = FrontEnd(FrontEndSpec(), 1e6).describe(samples).correlations.mean(axis=0)
    expected = np.abs(np.sinc(width * np.array(CORRELATION_LAGS))) / (1 + 10 ** (-snr / 10))
    assert correlations == pytest.approx(expected, abs=0.15)
    (narrowest,), (widest,) = bandwidth_bounds(correlations[None])
    assert narrowest <= width <= widest < max(12 * width, 0.01)
