import numpy as np
import pytest
import reference
import scipy.special
from gnuradio.wfm.core import _kernels, features
from gnuradio.wfm.core.front_ends import DELAYS, FrontEnd, FrontEndSpec
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from support import fsk, model, noise, stream

TOLERANCE = 5e-3  # of features that span about -9 to 6
WINDOWS = (stream()[: 40 * 4096] + np.complex64(0.02)).reshape(-1, 4096)
every_target = pytest.mark.parametrize("target", _kernels.targets())


@every_target
@pytest.mark.parametrize("rate", [None, 1e6, 61.44e6])
def test_invariant_front_end_matches_the_reference(target, rate):
    lags = [lag if (lag := round(delay * (rate or 0))) >= 2 else 0 for delay in DELAYS]
    expected = reference.describe(WINDOWS, lags, np.log10(rate / 1e3) / 2 if rate else 0)
    inputs, power, slices = FrontEnd(FrontEndSpec(), rate, target).describe(WINDOWS)
    np.testing.assert_allclose(inputs["patches"], expected[0], atol=TOLERANCE)
    np.testing.assert_allclose(inputs["context"], expected[1], atol=TOLERANCE)
    np.testing.assert_allclose(power, WINDOWS.var(axis=1), rtol=1e-4)
    np.testing.assert_allclose(slices, WINDOWS.reshape(-1, 16, 256).var(axis=2), rtol=1e-3)


@pytest.mark.parametrize("floor", [0.1, 1e-3, 1e-5])
def test_rounding_to_16_bits_changes_no_decision(floor):
    samples = np.pad(fsk(30_000), (10_000, 9152)) + noise(12 * 4096) * (floor / np.std(noise(4096)))
    exact = reference.describe(
        samples, [lag * (lag >= 2) for lag in np.rint(np.array(DELAYS) * 1e6).astype(int)], 1.5, 1e12
    )
    inputs, power, _ = FrontEnd(FrontEndSpec(), 1e6).describe(samples.reshape(-1, 4096))
    expected = model().encode(dict(zip(inputs, map(np.float32, exact), strict=True)), power)[1]
    np.testing.assert_allclose(model().encode(inputs, power)[1], expected, atol=0.03)


@every_target
@pytest.mark.parametrize("spacing", [4096, 512, 256, 16])
def test_the_sharpest_impulses_overflow_nothing(target, spacing):
    samples = noise(3 * 4096) * np.float32(1e-3)
    samples[::spacing] = 1 + 1j
    expected = reference.describe(samples, [round(delay * 16e6) for delay in DELAYS], np.log10(16e3) / 2)[1]
    found = FrontEnd(FrontEndSpec(), 16e6, target).describe(samples.reshape(-1, 4096)).inputs["context"]
    np.testing.assert_allclose(found, expected, atol=TOLERANCE)


@given(arrays(np.float32, (3, 5), elements=st.floats(-1e4, 1e4, width=32)), st.floats(0.1, 10))
def test_softmax_matches_scipy(logits, temperature):
    expected = scipy.special.softmax(logits.astype(float) / temperature, axis=1)
    np.testing.assert_allclose(_kernels.softmax(logits, temperature), expected, atol=1e-5)


@every_target
@pytest.mark.parametrize("valid", [4096, 1001])
def test_raw_front_ends_match_numpy(target, valid):
    channels = np.stack([WINDOWS.real, WINDOWS.imag], axis=1)[..., :valid]
    expected = {
        "raw": (channels - channels.mean(axis=2, keepdims=True)) / channels.std(axis=2, keepdims=True),
        "iq": channels / np.sqrt(2 * np.mean(channels**2, axis=(1, 2), keepdims=True)),
    }
    for kind, values in expected.items():
        found = FrontEnd(FrontEndSpec(kind), None, target).describe(WINDOWS, valid, run=1).inputs["channels"]
        np.testing.assert_allclose(found, np.pad(values, ((0, 0), (0, 0), (0, 4096 - valid))), atol=1e-4)


@given(st.floats(-10, 10), st.floats(0, 7), st.sampled_from([1, 1j, -1, -1j]))
def test_gain_and_phase_change_nothing(exponent, phase, quarter_turn):
    """Samples turned by less than a quarter round otherwise, which moves the angle of a correlation near 0."""
    plain, scaled, turned = (
        FrontEnd(FrontEndSpec(), 1e6).describe(WINDOWS * factor)[:2]
        for factor in (1, 10**exponent * quarter_turn, 10**exponent * np.exp(1j * phase))
    )
    for name, values in plain[0].items():
        np.testing.assert_allclose(scaled[0][name], values, atol=0.02)
    np.testing.assert_allclose(model().encode(*turned)[1], model().encode(*plain)[1], atol=5e-3)


@every_target
@given(st.integers(1, 4096))
def test_a_short_window_ignores_what_lies_past_its_end(target, valid):
    window, other = noise(4096)[None], noise(4096)[None]
    other[0, valid:] = np.nan
    first, second = (FrontEnd(FrontEndSpec(), 2e7, target).describe(x, valid).inputs for x in (window, other))
    for name in first:
        assert np.isfinite(second[name]).all()
        np.testing.assert_array_equal(first[name], second[name])


def test_a_wrong_shape_is_refused():
    with pytest.raises(ValueError, match="4096"):
        FrontEnd(FrontEndSpec(), None).describe(np.zeros((2, 100), np.complex64))


def test_the_features_are_where_their_names_say():
    samples = (np.exp(0.3j * np.arange(8192)) + noise(8192)).astype("c8")
    described = FrontEnd(FrontEndSpec(), 1e7).describe(samples.reshape(2, -1)).inputs
    patch = dict(zip(features.PATCH, described["patches"][1, 8], strict=True))
    first, second = (dict(zip(features.CONTEXT, row, strict=True)) for row in described["context"])
    assert (len(patch), len(first)) == (_kernels.PATCH_FEATURES, _kernels.CONTEXT_FEATURES)
    assert (first["is_first_window"], second["is_first_window"], second["has_rate"], patch["rate_hint"]) == (1, 0, 1, 2)
    assert min(patch["correlation@8"], patch["steadiness_2@16"], second["neighbour_correlation"]) > 5
    assert max(abs(patch[name]) for name in ("kurtosis", "relative_power", "frequency_slope@4")) < 0.01
