import numpy as np
import pytest
from gnuradio.wfm.core import _kernels
from gnuradio.wfm.detection.spectrogram import Spectrogram, fill_with_noise
from hypothesis import given
from hypothesis import strategies as st
from support import lora, noise
from transforms import transformed

every_target = pytest.mark.parametrize("target", _kernels.targets())


@every_target
@given(st.integers(1, 70), st.integers(-200, 200), st.integers(1, 90), st.integers(0, 300))
def test_taper_has_zeros_past_both_ends(target, size, first, step, count):
    samples, weights, frames = noise(count), np.arange(1, size + 1, dtype="f4"), np.full((5, size), np.nan, "c8")
    _kernels.taper(samples, 0.5 - 1j, np.repeat(weights, 2), first, step, frames, target)
    expected = (
        np.pad(samples - (0.5 - 1j), 1000)[1000 + first + step * np.arange(5)[:, None] + np.arange(size)] * weights
    )
    np.testing.assert_allclose(frames, expected, rtol=1e-6)


@every_target
@given(st.integers(1, 150), st.integers(1, 4))
def test_means_match_numpy(target, length, group):
    rows = noise(12 * length).reshape(12, -1)
    means, powers = _kernels.moments(rows, target)
    np.testing.assert_allclose(means, rows.mean(axis=1), atol=1e-8)
    np.testing.assert_allclose(powers, np.mean(np.abs(rows) ** 2, axis=1), rtol=1e-4)
    expected, coarse = (np.abs(rows) ** 2).reshape(-1, group, length).mean(axis=1), np.zeros((12 // group, 1), "f4")
    _kernels.row_powers(rows.reshape(-1, group, length), power := np.zeros_like(expected), coarse, target)
    np.testing.assert_allclose(power, expected, rtol=1e-5)
    np.testing.assert_allclose(coarse[:, 0], expected.sum(axis=1), rtol=1e-5)


@every_target
@pytest.mark.parametrize("middle", [76, 77])
@pytest.mark.parametrize("size", [128, 90])
def test_a_part_of_the_spectrum_goes_back_to_the_signal_in_it(target, middle, size, monkeypatch):
    monkeypatch.setattr("gnuradio.wfm.detection.spectrogram.simd_target", lambda: target)
    offset = 70.3 / 256 - 0.5
    spectrogram, rows = transformed(np.exp(2j * np.pi * offset * np.arange(60_000)), 250e3)
    found = spectrogram.to_samples(
        spectrogram.copied_frames(rows, range(middle - size // 2, middle + size // 2)), middle
    )
    turns = (offset - (middle / 256 - 0.5)) * np.arange(len(found)) * 256 / size
    gain = (found * np.exp(-2j * np.pi * turns))[500:-2000]
    np.testing.assert_allclose(gain, 1, atol=5e-3)


def test_the_whole_spectrum_goes_back_to_the_stream():
    samples = lora(60_000)
    spectrogram, rows = transformed(samples, 250e3)
    found = spectrogram.to_samples(np.array(spectrogram.frames.cut(rows)), 128)
    np.testing.assert_allclose(found[500:58_000], samples[500:58_000], atol=2e-3)


@given(st.integers(0, 2000), st.integers(1, 90), st.integers(-140, 140), st.integers(1, 128), st.integers(0, 9))
def test_a_box_wraps_in_time_and_in_frequency(start, count, low, width, spare):
    spectrogram, rng = Spectrogram(48e3), np.random.default_rng(start)
    frames, power = spectrogram.frames.cells, spectrogram.power.cells
    frames[:], power[:] = noise(frames.size).reshape(frames.shape), rng.random(power.shape)
    rows, bins = range(start, start + count), range(low, low + width)
    np.testing.assert_array_equal(spectrogram.power.cut(rows), power.take(rows, 0, mode="wrap"))
    frames, power = (cells.take(rows, 0, mode="wrap").take(bins, -1, mode="wrap") for cells in (frames, power))
    copied = spectrogram.copied_frames(rows, bins, width + 2 * spare, spare)
    np.testing.assert_array_equal(copied, np.pad(frames, ((0, 0), (0, 0), (spare, spare))))
    hidden, floor = rng.random(power.shape) < 0.3, rng.random(width).astype("f4")
    for given_, cells in (((), power), ((hidden, floor), np.where(hidden, floor, power))):
        spectrum, profile = spectrogram.sums(rows, bins, *given_)
        assert np.allclose(spectrum, cells.mean(axis=0)) and np.allclose(profile, cells.sum(axis=1))


def test_only_the_chosen_cells_give_way_to_noise_at_their_floor():
    frames, cells = np.full((400, 4, 150), 9, "c8"), np.random.default_rng(0).random((400, 150)) < 0.5
    fill_with_noise(frames, cells, floor := np.linspace(1, 100, 150, dtype="f4"))
    assert np.array_equal(frames != 9, np.repeat(cells[:, None], 4, axis=1))
    assert np.mean((np.abs(frames) ** 2 / floor)[frames != 9]) == pytest.approx(4 / 3, rel=0.02)


@pytest.mark.parametrize("duty", [0, 0.3, 0.8])
def test_the_dc_offset_is_taken_away_whatever_is_sent_at_0_hz(duty):
    sent = 0.3 * (np.arange(200_000) % 8000 < 8000 * duty)
    spectrogram, rows = transformed((noise(200_000) + sent + (0.05 + 0.02j)).astype(np.complex64), 1e6)
    found = spectrogram.to_samples(np.array(spectrogram.frames.cut(rows)), spectrogram.bins // 2)
    assert abs(np.mean((found[:200_000] - sent)[1000:-1000])) < 3e-3
