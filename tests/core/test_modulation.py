"""The bundled `modulation` model names its own signals, and nothing else."""

import numpy as np
import pytest
from gnuradio import wfm
from gnuradio.wfm.synth.modulations import MODULATIONS, modulated
from support import RATE, model, noise


def commonest(samples):
    events = wfm.classify(samples, RATE, model("modulation"))
    return max(events, key=lambda event: event.sample_count).label


@pytest.mark.parametrize("dc", [0, 0.01, 0.03, 0.05, 0.3])
def test_noise_gives_no_event(dc):
    assert wfm.classify(noise(1_000_000) + dc, RATE, model("modulation")) == []


@pytest.mark.parametrize("label", sorted(set(MODULATIONS) - {"QAM16", "QAM64"}))
def test_a_burst_between_noise_is_named(label):
    burst = 0.01 * modulated(np.random.default_rng(1), label, 8192, 20, 8)
    assert commonest(np.r_[noise(4096), burst, noise(4096, 1)]) == label


def test_other_signals_are_unknown():
    ofdm = np.fft.ifft(np.random.default_rng(0).choice([-1, 1], (100, 64)) * (np.abs(np.arange(64) - 32) > 22))
    keyed = np.repeat(np.random.default_rng(0).integers(2, size=1000), 8) * np.exp(0.03j * np.arange(8000))
    assert {
        commonest(samples + noise(len(samples))) for samples in (np.hstack([ofdm[:, -16:], ofdm]).ravel(), keyed)
    } == {"unknown"}
