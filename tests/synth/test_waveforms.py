"""The synthesiser against facts from the standards."""

import numpy as np
import pytest
from gnuradio.wfm.synth.dsp import constellation, occupied_band
from gnuradio.wfm.synth.emitter import View
from gnuradio.wfm.synth.scene import capture
from gnuradio.wfm.synth.waveforms import WAVEFORMS, ble, dvbt, lora, lte, nr, sigfox, wifi, wisun, zigbee
from transmitters import device, frequency, rendered


@pytest.mark.parametrize(("label", "kind"), [(label, one.emitter) for label, ones in WAVEFORMS.items() for one in ones])
def test_every_family_is_seeded_and_finite(label, kind):
    def scene():
        rng = np.random.default_rng(5)
        return capture(rng, label, kind(rng), windows=4).samples

    first = scene()
    assert first.dtype == np.complex64 and first.shape == (4 * 4096,) and np.isfinite(first).all()
    np.testing.assert_array_equal(first, scene())


@pytest.mark.parametrize(
    ("kind", "wanted", "symbol"),
    [
        (wifi.Ofdm, {"channels": 1}, 3.2e-6),
        (wifi.Halow, {"narrow": True}, 32e-6),
        (wifi.Halow, {"narrow": False, "channels": 1}, 32e-6),
        (wisun.SunOfdm, {"edge": 52}, 96e-6),
        (lte.Uplink, {"blocks": 25}, 1 / 15e3),
        (nr.Downlink, {"spacing": 30e3, "blocks": 24}, 1 / 30e3),
        (dvbt.Dvbt, {"size": 2048, "guard": 0.25}, 224e-6),
        (dvbt.Dvbt, {"spacing": 64e6 / 7 / 8192, "guard": 0.25}, 896e-6),
    ],
)
def test_ofdm_repeats_after_its_useful_symbol(kind, wanted, symbol):
    emitter = device(kind, **wanted)
    signal = emitter.transmit(np.random.default_rng(1), View(1.1 * emitter.bandwidth, 300 * symbol))
    spectrum = np.fft.fft(signal.samples, 2 * len(signal.samples))
    correlation, lag = np.abs(np.fft.ifft(np.abs(spectrum) ** 2)), symbol * signal.rate
    near = np.arange(int(0.85 * lag), int(1.15 * lag))
    assert near[correlation[near].argmax()] == pytest.approx(lag, abs=0.51)


def test_wifi_s_preamble_has_the_standard_s_sample_values():
    emitter = device(wifi.Ofdm, channels=1)
    samples = rendered(emitter, emitter.working_rate(View(20e6, 1))) * 52**0.5 / 64
    np.testing.assert_allclose(samples[:3], [0.046 + 0.046j, -0.132 + 0.002j, -0.013 - 0.079j], atol=1e-3)
    np.testing.assert_allclose(samples[192:195], [0.156, -0.005 - 0.120j, 0.040 - 0.111j], atol=1e-3)
    np.testing.assert_allclose(samples[:144], samples[16:160], atol=1e-6)


def test_barker_code_and_constellations():
    assert np.abs(np.correlate(wifi.BARKER, wifi.BARKER, "full")).tolist().count(1) == 10
    assert [np.mean(np.abs(constellation(order)) ** 2) for order in (2, 4, 64)] == pytest.approx([1] * 3)


def test_dvbt_s_pilots_are_boosted_and_scatter_over_four_symbols():
    frame = np.abs(dvbt.pilot_frame(2048))
    for symbol in range(4):
        np.testing.assert_allclose(frame[symbol, 3 * symbol :: 12], 4 / 3, atol=1e-3)
    assert np.count_nonzero(frame[0]) == 1705 - 1512


def test_zigbee_s_chips_and_their_o_qpsk():
    assert ["".join(map(str, zigbee.CHIPS[n])) for n in (1, 8)] == [
        "11101101100111000011010100100010",
        "10001100100101100000011101111011",
    ]
    chips = zigbee.CHIPS[[0, 7, 10]].ravel()
    peaks = (2 * chips - 1) * np.where(np.arange(96) % 2, 1j, 1)  # even chips on I, odd ones on Q
    np.testing.assert_allclose(np.angle(peaks[1:] / peaks[:-1]) / (np.pi / 2), zigbee.as_msk(chips))


def test_ble_deviates_by_a_quarter_of_its_symbol_rate():
    emitter = device(ble.Ble, phy="1M", settling=0, lead=0)
    assert 220e3 < np.percentile(np.abs(frequency(rendered(emitter, 8e6), 8e6)), 95) < 280e3


def test_lora_dechirps_to_its_preamble_sync_word_and_down_chirps():
    emitter = device(lora.Lora, bandwidth=125e3, chips=128, preamble=8, sync=(24, 32), direction=1)
    symbols = rendered(emitter, 125e3, seed=0)[: 12 * 128].reshape(12, 128)
    tones = np.abs(np.fft.fft(np.r_[symbols[:10] * symbols[0].conj(), symbols[10:] * symbols[0]])).argmax(axis=1)
    assert tones[:10].tolist() == [0] * 8 + [24, 32] and tones[10] == tones[11]
    low, high = occupied_band(rendered(emitter, 1e6))
    assert high - low == pytest.approx(0.125, rel=0.05)


def test_sigfox_s_preamble_reverses_the_phase_at_every_other_bit():
    samples = rendered(device(sigfox.Sigfox, baud=100, through_zero=True), 48e3)[480 + 240 :: 480][:19]
    assert (np.real(samples[1:] * samples[:-1].conj()) < 0).tolist() == [True, False] * 9


def test_an_idle_lte_cell_sends_references_on_every_sixth_carrier_of_four_symbols():
    emitter = device(lte.Downlink, ports=1, blocks=25, per_slot=7, pattern="D" * 10)
    grid = lte.Grid(View(10e6, 1), 300, 15e3, 14)
    emitter.references(np.random.default_rng(0), grid, 0, 8, [1])
    assert np.flatnonzero(grid.cells.any(axis=1)).tolist() == [0, 4, 7, 11]
    assert [np.flatnonzero(grid.cells[symbol])[:2].tolist() for symbol in (0, 4)] == [[2, 8], [5, 11]]
