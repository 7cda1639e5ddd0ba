import numpy as np
import pytest
from gnuradio.wfm.core import _kernels
from gnuradio.wfm.detection.spectrogram import Ring
from hypothesis import given
from hypothesis import strategies as st
from support import lora, noise
from transforms import transformed

every_target = pytest.mark.parametrize("target", _kernels.targets())


@every_target
@given(st.integers(1, 70), st.integers(-200, 200), st.integers(1, 90), st.integers(0, 300))
def test_taper_has_zeros_past_both_ends(target, size, first, step, count):
    samples, weights, frames = noise(count), np.arange(1, size + 1, dtype="f4"), np.full((5, size), np.nan, "c8")
    _kernels.taper(samples, np.repeat(weights, 2), first, step, frames, target)
    expected = np.pad(samples, 1000)[1000 + first + step * np.arange(5)[:, None] + np.arange(size)] * weights
    np.testing.assert_allclose(frames, expected, rtol=1e-6)


@every_target
@given(st.integers(1, 150), st.integers(1, 4))
def test_means_match_numpy(target, length, group):
    rows = noise(12 * length).reshape(12, -1)
    means, powers = _kernels.moments(rows, target)
    np.testing.assert_allclose(means, rows.mean(axis=1), atol=1e-8)
    np.testing.assert_allclose(powers, np.mean(np.abs(rows) ** 2, axis=1), rtol=1e-4)
    expected = (np.abs(rows) ** 2).reshape(-1, group, length).mean(axis=1)
    np.testing.assert_allclose(_kernels.mean_powers(rows, group, target), expected, rtol=1e-5)


@every_target
@pytest.mark.parametrize("middle", [76, 77])
@pytest.mark.parametrize("size", [128, 90])
def test_a_part_of_the_spectrum_goes_back_to_the_signal_in_it(target, middle, size, monkeypatch):
    monkeypatch.setattr("gnuradio.wfm.detection.spectrogram.simd_target", lambda: target)
    offset = 70.3 / 256 - 0.5
    spectrogram, rows = transformed(np.exp(2j * np.pi * offset * np.arange(60_000)), 250e3)
    found = spectrogram.to_samples(
        np.array(spectrogram.frames.cut(rows, range(middle - size // 2, middle + size // 2))), middle
    )
    turns = (offset - (middle / 256 - 0.5)) * np.arange(len(found)) * 256 / size
    gain = (found * np.exp(-2j * np.pi * turns))[500:-2000]
    np.testing.assert_allclose(gain, 1, atol=5e-3)


def test_the_whole_spectrum_goes_back_to_the_stream():
    samples = lora(60_000)
    spectrogram, rows = transformed(samples, 250e3)
    found = spectrogram.to_samples(np.array(spectrogram.frames.cut(rows)), 128)
    np.testing.assert_allclose(found[500:58_000], samples[500:58_000], atol=2e-3)


@given(st.integers(0, 50), st.integers(0, 7), st.integers(-9, 9), st.integers(1, 12))
def test_a_ring_wraps_in_time_and_in_frequency(start, count, low, width):
    ring, cells = Ring((7, 10), int), np.arange(700).reshape(70, 10)
    for row in range(start + count):
        ring.cut(range(row, row + 1))[:] = cells[row]
    rows, bins = range(start, start + count), range(low, low + width)
    np.testing.assert_array_equal(ring.cut(rows, bins), cells[start : start + count].take(bins, 1, mode="wrap"))


@pytest.mark.parametrize("duty", [0, 0.3, 0.8])
def test_the_dc_offset_is_taken_away_whatever_is_sent_at_0_hz(duty):
    sent = 0.3 * (np.arange(200_000) % 8000 < 8000 * duty)
    spectrogram, rows = transformed((noise(200_000) + sent + (0.05 + 0.02j)).astype(np.complex64), 1e6)
    found = spectrogram.to_samples(np.array(spectrogram.frames.cut(rows)), spectrogram.bins // 2)
    assert abs(np.mean((found[:200_000] - sent)[1000:-1000])) < 3e-3
