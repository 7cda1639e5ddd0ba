"""Each measurement alone, on signals that are written without the synthesiser."""

import numpy as np
import pytest
from air import Air
from gnuradio import wfm
from gnuradio.wfm.core.events import transmissions
from gnuradio.wfm.measuring.constellation import constellation
from gnuradio.wfm.measuring.fingerprinting import fingerprint_of
from gnuradio.wfm.measuring.identification import Identifier, Reception
from gnuradio.wfm.measuring.pulses import commonest, find_pulses
from gnuradio.wfm.measuring.signal import Signal
from gnuradio.wfm.synth.dsp import phasor
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal
from support import model

SEEDS = st.integers(0, 1000)


def signal_of(air, wave, snr, width, offset=0.0):
    samples = air.add(wave, snr, width, offset).samples[: len(wave)]
    return Signal(samples, air.rate, (offset - width / 2, offset + width / 2), len(wave) / air.rate)


def psk(air, baud, points, symbols):
    values = air.rng.choice(points, symbols)
    per_symbol = round(air.rate / baud)
    taps = signal.firwin(12 * per_symbol + 1, 1.15 / per_symbol, window=("kaiser", 3))
    wave = signal.upfirdn(taps, values, per_symbol).astype(np.complex64)
    return wave / wave.std()


@given(SEEDS, st.floats(1e3, 2e4), st.floats(0.5, 8), st.floats(-2e4, 2e4))
def test_an_fsk_s_rate_and_tones(seed, baud, index, offset):
    air = Air(500e3, 400 / baud, seed)
    keying = signal_of(air, air.fsk(baud, index * baud / 2, smooth=False), 18, (index + 0.6) * baud, offset).keying
    assert (keying.symbol_rate, keying.levels) == (pytest.approx(baud, rel=0.01), 2)
    assert keying.deviation == pytest.approx(index * baud / 2, rel=0.15)


@given(SEEDS)
def test_four_levels_are_counted(seed):
    air = Air(48e3, 0.3, seed)
    wave = air.swing(np.repeat(air.rng.choice([-1800, -600, 600, 1800], 1440), 10))
    assert signal_of(air, wave, 25, 6e3).keying[:3] == (pytest.approx(4800, rel=0.005), 4, pytest.approx(1800, rel=0.1))


@given(SEEDS, st.floats(1e-4, 2e-3))
def test_pulses_and_gaps(seed, unit):
    air = Air(250e3, 150 * unit, seed)
    widths, gaps = signal_of(air, air.ook(unit), 20, 2 / unit, 30e3).pulse_lengths
    unit = round(unit * 250e3) / 250e3
    assert sorted(widths) == pytest.approx([unit, 2 * unit], rel=0.12) and sorted(gaps) == pytest.approx(
        [unit, 2 * unit], rel=0.12
    )


@given(SEEDS, st.integers(6, 12), st.sampled_from([62.5e3, 125e3, 250e3]))
def test_a_chirp_s_factor_and_bandwidth(seed, factor, width):
    air = Air(4 * width, 20 * 2**factor / width, seed)
    assert signal_of(air, air.lora(width, factor, 12), 12, 1.03 * width).chirp == (
        pytest.approx(width, rel=0.02),
        factor,
    )


@given(SEEDS, st.sampled_from([64, 200, 512, 1000]), st.sampled_from([4, 8, 16]))
def test_a_subcarrier_spacing(seed, size, guard):
    air = Air(1e6, 0.15, seed)
    found = signal_of(air, air.ofdm(size, size // 2, size // guard), 15, 5e5).subcarrier_spacing
    assert found == pytest.approx(1e6 / size, rel=0.01)


@pytest.mark.parametrize(
    ("name", "points"),
    [("BPSK", [1, -1]), ("QPSK", [1, 1j, -1, -1j]), ("8PSK", np.exp(0.25j * np.pi * np.arange(8)))],
)
def test_a_psk_s_rate_and_constellation(name, points):
    air = Air(1e6, 0.03)
    measured = signal_of(air, psk(air, 1e5, np.array(points, complex), 2000), 22, 1.1e5, 2e5)
    assert measured.psk_symbol_rate == pytest.approx(1e5, rel=0.002)
    assert constellation(measured.channel(), 1e5) == name


@given(SEEDS, st.sampled_from(["noise", "speech", "tone"]))
def test_what_has_no_symbols_gets_no_numbers(seed, kind):
    air = Air(48e3, 0.6, seed)
    waves = {
        "noise": lambda: Air(48e3, 0.6, seed + 1).filtered(0.15, 0).samples * 2.6,
        "speech": lambda: air.swing(2500 * air.sound(3e3, syllables=4)),
        "tone": lambda: air.swing(500 * np.sin(np.arange(len(air.samples)) * (2 * np.pi * 100 / 48e3))),
    }
    found = signal_of(air, waves[kind](), 25, 1.1e3 if kind == "tone" else 7e3)
    assert [found.keying, found.psk_symbol_rate, found.chirp, found.subcarrier_spacing] == [None] * 4


@given(st.integers(1, 300), st.sampled_from([0, 1, 1e-20, 1e15]), SEEDS)
def test_no_signal_is_too_brief_or_too_plain_to_be_measured(count, level, seed):
    samples = Air(1e6, count / 1e6, seed).samples if seed % 2 else np.ones(count, np.complex64)
    found = Signal(samples * np.float32(level), 1e6, (-1e5, 1e5), count / 1e6)
    assert [found.keying, found.chirp, found.subcarrier_spacing] == [None] * 3


@settings(max_examples=400)
@given(SEEDS, st.sampled_from([*model().labels, "unknown"]), st.floats(0.3, 4.3), st.floats(3.9, 7.8), st.floats(-3, 0))
def test_noise_of_any_size_gets_no_name_from_evidence(seed, label, log_count, log_rate, log_share):
    rate, share = 10**log_rate, 10**log_share
    samples = Air(rate, 10**log_count / rate, seed).samples * np.resize([1, 1, 0], round(10**log_count)) ** (seed % 2)
    found = Signal(samples, rate, (-rate * share / 2, rate * share / 2), len(samples) / rate)
    identity = Identifier(model().tree).identify(found, label, Reception(rate, None, share > 0.8, bool(seed % 3)))
    assert model().tree.refines(label, identity.label)
    assert fingerprint_of(found, identity, np.ones(24), True, True).basis in ("shape", "length")


@pytest.mark.parametrize("listen", [wfm.scan, wfm.classify])
def test_events_carry_their_family_and_measurements(listen):
    air = Air(250e3, 0.6)
    air.add(air.fsk(9600, 20e3, 0.05, smooth=False), 30, 50e3, 40e3, 0.1).add(air.ook(5e-4), 40, 5e3, -50e3, 0.4)
    fsk, ook = transmissions(listen(air.samples, air.rate, model()))
    assert (fsk.family, fsk.measurements_text()[:14], fsk.pulse_widths) == ("fsk", "2-FSK, 9600 Bd", None)
    assert (ook.family, ook.symbol_rate) == ("ook", None)
    assert sorted(ook.to_dict()["pulse_widths"]) == pytest.approx([5e-4, 1e-3], rel=0.05)
    assert wfm.Event.from_dict(ook.to_dict()).measured() == ook.measured()


@pytest.mark.parametrize(("unit", "noise_db"), [(500e-6, -8), (20e-6, -25)])
def test_pulses_are_found_in_a_band_that_noise_has_widened_and_fast_ones_are_not_smoothed_away(unit, noise_db):
    air = Air(1e6, 0.2)
    message = np.pad(air.ook(unit), (0, 5000))
    keyed = np.resize(message, 200_000) * phasor(0.02 * np.arange(200_000))
    pulses = find_pulses(keyed + air.samples * np.float32(10 ** (noise_db / 20)), 1e6, 0, 2e5)
    assert sorted(commonest(pulses.widths)[0][:2]) == pytest.approx([unit, 2 * unit], rel=0.1)
