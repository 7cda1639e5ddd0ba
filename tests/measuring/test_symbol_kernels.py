"""The kernels behind lines, levels, pulses and sync words, against plain numpy."""

import numpy as np
import pytest
from gnuradio.wfm.core import _kernels
from gnuradio.wfm.measuring.lines import NO_LINE, Spectrum
from gnuradio.wfm.measuring.ofdm import Correlations, expected_spacing
from gnuradio.wfm.measuring.pulses import find_pulses
from hypothesis import given
from hypothesis import strategies as st
from support import noise

words = st.lists(st.sampled_from([-1, -1 / 3, 0, 1 / 3, 1]), max_size=60).map(
    lambda rest: np.array([1, *rest, -1], "f4")
)


@given(words, st.integers(0, 200), st.floats(-50, 50))
def test_a_word_s_correlation_is_pearson_s_over_its_known_symbols(word, spare, offset):
    values = np.random.default_rng(spare).normal(offset, 1, len(word) + spare).astype("f4")
    windows = np.lib.stride_tricks.sliding_window_view(values, len(word))[:, word != 0].astype(float)
    expected, energies = [np.corrcoef(window, word[word != 0])[0, 1] for window in windows], windows.var(axis=1)
    loud = energies > 0.01 * energies.mean()
    assert np.allclose(_kernels.word_correlations(values, word)[loud], np.array(expected)[loud], atol=2e-3)
    assert np.allclose(_kernels.correlated(values, word), np.correlate(values, word), atol=1e-3)


@pytest.mark.parametrize("gain", [300, -0.01])
def test_wrong_symbols_are_counted_whatever_the_gain_and_offset(gain):
    word = np.random.default_rng(0).choice([-1.0, 1.0], 40)
    values = word.copy()
    values[[3, 17, 30]] *= -1
    word[30] = 0
    assert _kernels.word_errors(gain * (values + 7), word) == (2, 17)


def test_peaks_are_allowed_whole_and_a_word_apart():
    sizes, allowed = np.zeros((4, 100)), np.arange(100) != 70
    sizes[1, 20], sizes[0, 25], sizes[2, 50], sizes[0, 70], sizes[3, 95], sizes[0, 5] = 0.9, 0.8, 0.95, 1, 1, 0.4
    assert _kernels.word_peaks(sizes.ravel(), allowed, 4, 10, 0.5, 48) == [250, 120]


def test_an_edge_lies_where_the_middle_was_last_crossed():
    envelope = [0, 0.55, 0.4, 0.6, 1, 0.45, 1, 0.5, 0, 0, 1, 1]
    assert _kernels.pulse_edges(envelope, 0.5, 0.15) == pytest.approx([2.5, 7, 9.5, 11.5])


@pytest.mark.parametrize("levels", [2, 4])
def test_levels_are_fitted_despite_an_offset(levels):
    rng = np.random.default_rng(0)
    steps = rng.integers(levels, size=2000)
    values = np.linspace(-9, 9, levels)[steps] + rng.normal(1, 0.3, 2000)
    distance, outer, found = _kernels.fit_levels(values, levels, 8)
    assert (distance, outer) == pytest.approx((0.24, 9), abs=0.03) and np.array_equal(found, steps)


@given(st.floats(30, 470), st.integers(0, 99))
def test_a_line_is_found_with_its_size_and_noise_has_none(frequency, seed):
    values = np.random.default_rng(seed).normal(size=2000)
    line = Spectrum(values + np.cos(2 * np.pi * frequency / 1e3 * np.arange(2000)), 1e3).strongest(0, 500, 40)
    assert line.frequency == pytest.approx(frequency, abs=0.06) and line.size == pytest.approx(0.5, abs=0.12)
    assert Spectrum(values, 1e3).strongest(0, 500, 40) is NO_LINE


@given(st.integers(64, 400))
def test_a_burst_shorter_than_one_symbol_has_no_spacing(count):
    assert expected_spacing(Correlations(noise(count)), 6e6, 180e3, (15e3,), is_likely=True) is None


@given(st.lists(st.integers(20_000, 60_000), min_size=2, max_size=8))
def test_pulses_between_long_silences_keep_their_times(gaps):
    starts, samples = np.cumsum(gaps), np.zeros(sum(gaps) + 100, "c8")
    samples[starts[:, None] + np.arange(100)] = 1 + noise(100)
    pulses = find_pulses(samples, 1.0, 0, 0.1)
    assert (pulses.starts, pulses.widths) == (pytest.approx(starts, abs=1), pytest.approx(100, abs=1))
