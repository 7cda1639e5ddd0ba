"""The kernels that pass over a series, against plain numpy."""

from itertools import pairwise

import numpy as np
import pytest
from gnuradio.wfm.core import _kernels, series
from hypothesis import given
from hypothesis import strategies as st
from support import noise

counts, seeds = st.integers(1, 3000), st.integers(0, 99)


@given(counts, st.integers(1, 70), st.sampled_from(["f4", "f8", "c8"]), seeds)
def test_means_and_interpolation(count, length, kind, seed):
    samples, times = noise(count, seed), np.random.default_rng(seed).uniform(-3, count + 3, (2, 9)) / 50
    values = (samples if "c" in kind else samples.real).astype(kind)
    means, expected = series.moving_mean(values, length), np.convolve(values, np.ones(length))[length - 1 : count]
    assert means.dtype == kind and np.allclose(means, expected / length, atol=1e-7)
    assert np.allclose(_kernels.interpolated(values, times, 50), np.interp(times * 50, np.arange(count), values))
    later, earlier = (np.interp((times + side) * 50, np.arange(count), values.real) for side in (0.05, -0.05))
    assert np.allclose(_kernels.slopes(values.real.astype(float), times, 50, 0.1), (later - earlier) / 0.1, atol=1e-6)


@given(counts, st.floats(-3, 3), st.floats(-1e6, 1e6), seeds)
def test_sizes_and_angles(count, cycles, phase, seed):
    samples = noise(count, seed)
    assert np.allclose(series.magnitudes(samples), np.abs(samples))
    assert np.allclose(series.powers(samples), np.abs(samples) ** 2)
    assert np.allclose(_kernels.phase_steps(samples), np.angle(samples[1:] * samples[:-1].conj()), atol=2e-5)
    turned = samples * np.exp(2j * np.pi * (phase + cycles * np.arange(count)))
    assert np.allclose(series.shifted(samples, cycles, phase), turned)
    assert _kernels.weighted_power(samples) == pytest.approx(
        np.sum(np.abs(samples) ** 4) / np.sum(np.abs(samples) ** 2), 1e-4
    )


@given(st.lists(st.floats(width=32, allow_nan=False), min_size=1, max_size=200), st.floats(0, 1))
def test_quantiles_are_exact_for_any_values(values, share):
    assert series.quantiles(np.array(values, "f4"), share) == [sorted(values)[int(share * (len(values) - 1))]]


@given(st.lists(st.integers(0, 1000), min_size=1, max_size=200))
def test_half_of_the_sum_lies_below_the_weighted_median(values):
    totals = np.cumsum(ordered := np.sort(values))
    assert _kernels.weighted_median(values) == ordered[np.searchsorted(totals, totals[-1] / 2)]


@given(st.lists(st.booleans(), max_size=200))
def test_runs_cover_what_is_on_and_never_touch(on):
    found = series.runs(np.array(on, bool))
    assert [index for run in found for index in run] == np.flatnonzero(on).tolist()
    assert all(first.stop < second.start for first, second in pairwise(found))


@given(st.integers(1, 40), st.integers(1, 16), st.data())
def test_low_ranks_of_smoothed_rows(rows, groups, data):
    reach, rank = data.draw(st.integers(0, rows)), data.draw(st.integers(0, groups - 1))
    values = np.abs(noise(rows * groups)).reshape(rows, groups)
    padded = np.pad(values, ((reach, reach), (0, 0)), "symmetric")
    means = [padded[row : row + 2 * reach + 1].mean(axis=0) for row in range(rows)]
    assert np.allclose(_kernels.low_ranks(values, reach, rank), np.sort(means)[:, rank])
