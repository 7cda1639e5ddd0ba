from functools import cache

import numpy as np
import pytest
import reference_detector
from gnuradio.wfm.core import _kernels
from gnuradio.wfm.scanning.spectra import Ring, Spectra
from gnuradio.wfm.scanning.transform import Transform
from gnuradio.wfm.synth.band import Band
from hypothesis import given
from hypothesis import strategies as st
from support import RATE, lora, noise

every_target = pytest.mark.parametrize("target", _kernels.targets())


def transformed(samples, rate):
    spectra = Spectra(rate)
    transform = Transform(spectra)
    spectra.rows = [*transform.push(samples), *transform.finish()][-1].rows.stop
    return spectra, range(spectra.rows)


@cache
def band_power(rate):
    band = Band(np.random.default_rng(2), rate, 250_000)
    for label in ("fsk", "ook", "lora") if rate == RATE else ("wifi", "ble", "zigbee", "ble"):
        band.add(label, band.rng.uniform(10, 50))
    spectra, rows = transformed(band.received(), rate)
    return spectra.power.cut(rows)


@every_target
@pytest.mark.parametrize("rate", [RATE, 20e6, 40e6])
@pytest.mark.parametrize("count", [1, 2, 1000])
def test_the_detector_matches_the_reference(target, rate, count):
    power = band_power(rate)
    floor = float(np.percentile(power, 40))
    power = np.roll(power, -power.max(axis=1).argmax(), axis=0)[:count]
    expected = reference_detector.detect(power.astype(float), floor)
    assert expected.any() and not expected.all()
    assert np.mean(_kernels.detect(power, floor, target) != expected) < 1e-4  # cells within rounding of a threshold


def test_runs_bridge_only_holes_that_are_small_beside_both_sides():
    busy = np.zeros((3, 128), bool)
    for row, low, high in [(0, 0, 30), (0, 34, 70), (0, 74, 76), (0, 127, 128), (2, 5, 6), (2, 7, 8)]:
        busy[row, low:high] = True
    assert _kernels.runs(busy) == [(0, 0, 70), (0, 74, 76), (0, 127, 128), (2, 5, 8)]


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
    np.testing.assert_allclose(_kernels.means(rows, target), rows.mean(axis=1), atol=1e-8)
    expected = (np.abs(rows) ** 2).reshape(-1, group, length).mean(axis=1)
    np.testing.assert_allclose(_kernels.mean_powers(rows, group, target), expected, rtol=1e-5)


@every_target
@pytest.mark.parametrize("middle", [76, 77])
@pytest.mark.parametrize("size", [128, 90])
def test_a_part_of_the_spectrum_goes_back_to_the_signal_in_it(target, middle, size, monkeypatch):
    monkeypatch.setattr("gnuradio.wfm.scanning.spectra.simd_target", lambda: target)
    offset = 70.3 / 256 - 0.5
    spectra, rows = transformed(np.exp(2j * np.pi * offset * np.arange(60_000)), RATE)
    found = spectra.to_samples(spectra.editable(rows, range(middle - size // 2, middle + size // 2)), middle)
    turns = (offset - (middle / 256 - 0.5)) * np.arange(len(found)) * 256 / size
    gain = (found * np.exp(-2j * np.pi * turns))[500:-2000]
    np.testing.assert_allclose(gain, gain[0] / abs(gain[0]), atol=5e-3)


def test_the_whole_spectrum_goes_back_to_the_stream():
    samples = lora(60_000)
    spectra, rows = transformed(samples, RATE)
    found = spectra.to_samples(spectra.editable(rows, range(256)), 128)
    np.testing.assert_allclose(found[500:58_000], samples[500:58_000], atol=2e-3)


@given(st.integers(0, 50), st.integers(0, 7), st.integers(-9, 9), st.integers(1, 12))
def test_a_ring_wraps_in_time_and_in_frequency(start, count, low, width):
    ring, cells = Ring((7, 10), int), np.arange(700).reshape(70, 10)
    for row in range(start + count):
        ring.cut(range(row, row + 1))[:] = cells[row]
    rows, bins = range(start, start + count), range(low, low + width)
    np.testing.assert_array_equal(ring.cut(rows, bins), cells[start : start + count].take(bins, 1, mode="wrap"))
