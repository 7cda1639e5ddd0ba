"""The stages that need no model, each alone."""

import numpy as np
import pytest
from air import Air
from gnuradio.wfm.core import _kernels
from gnuradio.wfm.detection.carriers import FineSpectra
from gnuradio.wfm.detection.floor import FloorEstimator
from gnuradio.wfm.detection.spectrogram import occupied_band
from gnuradio.wfm.detection.structure import is_signal
from hypothesis import given
from hypothesis import strategies as st
from transforms import transformed

ROWS, BINS, GAPS = 128, 256, (1, 12, 200, 100)


def boxes_in(levels, seed=0, first=0):
    """Of a spectrogram whose cells scatter as two frames of noise do, at these mean levels."""
    power = (levels * np.random.default_rng(seed).gamma(2, 0.5, levels.shape)).astype(np.float32)
    found = _kernels.regions(np.roll(power, first, 0), first, np.ones(ROWS, "f4"), np.ones(BINS, "f4"), 2, GAPS)
    return sorted(box[:4] for box in found)


@given(
    st.integers(0, 90),
    st.integers(8, 38),
    st.integers(0, 180),
    st.integers(8, 76),
    st.floats(7, 70),
    st.integers(0, 300),
)
def test_a_box_is_found_at_any_level_and_place_in_the_ring(start, rows, low, bins, decibels, first):
    levels = np.ones((ROWS, BINS))
    levels[start : start + rows, low : low + bins] += 10 ** (decibels / 10)
    (box,) = boxes_in(levels, first, first)
    assert box == pytest.approx((start, start + rows, low, low + bins), abs=2)


def test_a_narrow_signal_outlasts_the_wide_bursts_that_cross_it():
    levels = np.ones((ROWS, BINS))
    levels[:, 100:108] += 30
    levels[20:30, 20:230] += 300
    levels[70:85, 20:230] += 300
    assert boxes_in(levels) == [(0, 128, 100, 108), (20, 30, 20, 230), (70, 85, 20, 230)]


def test_a_skirt_is_no_box_but_a_neighbour_on_it_is():
    levels, distance = np.ones((ROWS, BINS)), np.abs(np.arange(BINS) - 80.5)
    levels[30:100] += 1e5 / (1 + (distance / 6) ** 4)
    assert len(boxes_in(levels)) == 1
    levels[30:100, 130:138] += 600
    assert boxes_in(levels)[1] == pytest.approx((30, 100, 130, 138), abs=1)


def test_the_kernel_refuses_what_it_cannot_index():
    with pytest.raises(ValueError, match="a row for each gain"):
        _kernels.regions(np.ones((4, 64), "f4"), 0, np.ones(5, "f4"), np.ones(64, "f4"), 1, GAPS)


def floor_of(air):
    spectrogram, rows = transformed(air.samples, air.rate)
    estimator = FloorEstimator(spectrogram)
    estimator.update(rows)
    return estimator.over(rows, True)


def decibels(values):
    return 10 * np.log10(values)


def test_the_floor_follows_a_passband_and_passes_under_signals():
    air = Air(250e3, 0.25)
    air.add(air.fsk(4800, 2400), 30, 8e3, 20e3).add(air.carrier(), 30, 1e3, -40e3).filtered(0.6, 0.1)
    shape = decibels(floor_of(air).shape)
    assert shape[60:196] == pytest.approx(0, abs=1) and shape[:40] == pytest.approx(-20, abs=1)


def test_the_floor_passes_under_a_wide_signal_and_admits_when_it_is_hidden():
    air = Air(2e6, 0.1)
    floor = floor_of(air.add(air.ofdm(600, 400, 50), 20, 1.33e6))
    assert decibels(floor.shape) == pytest.approx(0, abs=1.5) and not floor.hidden
    assert floor_of(air.add(air.ofdm(256, 256, 32), 40, 2e6)).hidden


def test_the_floor_follows_a_gain_step_and_not_a_burst():
    air = Air(2e6, 0.13)
    air.add(air.ofdm(64, 64, 16, 0.03), 8, 2e6, 0, 0.02).samples[200_000:] *= 3
    gains = decibels(floor_of(air).gains)
    assert gains[:90] == pytest.approx(0, abs=1.5) and gains[103:-2] == pytest.approx(9.5, abs=1)


@pytest.mark.parametrize("kind", ["plain", "clipped", "clicks", "repeating"])
def test_a_receiver_s_noise_is_no_signal(kind):
    samples = Air(1e6, 0.1).samples
    if kind == "clipped":
        np.clip(values := samples.view(np.float32), -0.7, 0.7, out=values)
    elif kind == "clicks":
        samples[::125] += 12
    elif kind == "repeating":
        samples += 0.5 * np.resize(Air(1e6, 777e-6, seed=1).samples, len(samples))
    assert not is_signal(samples, (-0.4, 0.4), has_edges=False)


@pytest.mark.parametrize("kind", ["fm", "psk", "ofdm", "packets"])
def test_a_modulation_is_a_signal(kind):
    air, count = Air(1e6, 0.1), 100_000
    symbols = np.convolve(
        np.kron(1j ** air.rng.integers(4, size=count // 2), [1, 0]), np.sinc(np.arange(-6, 7) / 1.6), "same"
    )
    waves = {
        "fm": air.swing(3e5 * air.sound(1e5)),
        "psk": symbols,
        "ofdm": air.ofdm(1024, 512, 32),
        "packets": Air(1e6, 0.1, seed=1).samples * (np.arange(count) % 3000 > 500),
    }
    assert is_signal(air.add(waves[kind].astype("c8"), 15, 1e6).samples, (-0.25, 0.25), has_edges=True)


@given(st.integers(0, 900), st.integers(100, 900), st.floats(6, 60))
def test_a_burst_s_ends_are_found_to_a_few_samples(start, count, snr):
    air = Air(1e3, 2, start)
    samples = air.add(air.carrier(count / 1e3), snr, 1e3, 100, start / 1e3).samples
    lead, tail = (_kernels.quiet_lead(samples, 10 ** (snr / 10), 1, backward) for backward in (False, True))
    assert (lead, len(samples) - tail) == pytest.approx((start, start + count), abs=10)


def test_a_flat_spectrum_s_edges_are_its_own():
    assert occupied_band(np.r_[np.zeros(10), np.ones(40), np.zeros(5)]) == pytest.approx((9.5, 49.5))


@pytest.mark.parametrize("snr", [10, 30, 60])
def test_a_carrier_is_a_line_and_slow_keying_is_not(snr):
    def is_line(wave):
        samples = Air(16e3, 0.25).add(wave.astype("c8"), snr, 1e3, 123).samples
        return FineSpectra.of(samples, 16e3, -0.3, 0.3).is_line(20 / 16e3)

    signs = np.repeat(np.resize([1, -1, -1, 1, 1, 1, -1], 25), 160)
    assert is_line(np.ones(4000)) and not is_line(signs) and not is_line(signs > 0)
