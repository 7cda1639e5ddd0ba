"""What the scanner reports of whole bands. Each test is one kind of band, in several forms."""

import numpy as np
import pytest
from air import Air, centre, width
from gnuradio import wfm
from gnuradio.wfm.core.events import transmissions
from gnuradio.wfm.synth.draw import gaussian
from support import model

NO_NAME = {"unknown"}


def heard(air, **settings):
    """The transmissions, lowest frequency first. Each must keep one label."""
    events = wfm.scan(air.samples, air.rate, model(), **settings)
    assert len({(event.id, event.label) for event in events}) == len({event.id for event in events})
    return sorted(transmissions(events), key=centre)


def classified(air):
    return wfm.classify(air.samples, air.rate, model())


def seconds(event):
    return event.sample_count / event.sample_rate


@pytest.mark.parametrize(
    ("rate", "spur_snr", "ook_snr"), [(250e3, 12, 25), (250e3, 30, 55), (1e6, 45, 30), (2.4e6, 20, 40)]
)
def test_spurs_and_dc_are_left_out_unless_asked_for(rate, spur_snr, ook_snr):
    air = Air(rate, 1.3, spur_snr)
    air.add(air.ook(4e-4), ook_snr, 5e3, 40e3, 0.4)
    for offset in (-81.3e3, 0, 106e3):
        air.add(air.carrier(), spur_snr, 1e3, offset)
    assert [event.label for event in heard(air)] == ["ook"]
    assert {event.label for event in classified(air)} <= {"ook"}
    carriers = [event for event in heard(air, carriers=True) if event.label == "carrier"]
    assert sorted({round(centre(event), -3) for event in carriers}) == [-81e3, 0, 106e3]


@pytest.mark.parametrize("rate", [12e3, 48e3, 250e3, 2e6, 20e6])
@pytest.mark.parametrize("share", [0.45, 0.8])
def test_a_passband_and_a_gain_step_are_no_signals(rate, share):
    air = Air(rate, max(200_000, min(rate, 3e6)) / rate).filtered(share)
    air.samples[len(air.samples) * 3 // 7 :] *= 4
    assert heard(air) == []


@pytest.mark.parametrize("share", [0.3, 0.6])
def test_a_weak_burst_on_a_pedestal_is_found_alone(share):
    air = Air(250e3, 1)
    (event,) = heard(air.add(air.fsk(4800, 2400, 0.1), 10, 8e3, 10e3, 0.5).filtered(share))
    assert (centre(event), seconds(event)) == pytest.approx((10e3, 0.1), rel=0.1)


@pytest.mark.parametrize(
    ("baud", "deviation", "length"), [(2400, 30e3, 0.08), (9600, 19.2e3, 0.15), (1200, 4.5e3, 0.1)]
)
@pytest.mark.parametrize("tone", [-1, 0, 1])
def test_fsk_at_0_hz_or_with_a_tone_there_is_one_signal(baud, deviation, length, tone):
    air = Air(1536e3, 0.25)
    air.add(air.fsk(baud, deviation, length, smooth=False), 35, 2 * deviation, tone * deviation, 0.05)
    air.add(air.carrier(), 25, 1e3)
    (event,) = heard(air)
    assert (event.label, seconds(event)) == ("fsk", pytest.approx(length, rel=0.02))
    assert centre(event) == pytest.approx(tone * deviation, abs=0.2 * deviation)


@pytest.mark.parametrize("unit", [1.2e-4, 1e-3])
def test_ook_at_0_hz_is_a_signal(unit):
    air = Air(250e3, 0.6)
    (event,) = heard(air.add(air.ook(unit), 30, 5e3, 0, 0.2).add(air.carrier(), 20, 1e3))
    assert event.label == "ook" and seconds(event) == pytest.approx(119 * unit, rel=0.03)


@pytest.mark.parametrize(("rate", "snr"), [(48e3, 30), (1e6, 50), (2.4e6, 25)])
@pytest.mark.parametrize("kind", ["am", "fm", "ssb"])
def test_a_voice_is_one_transmission_from_end_to_end(rate, snr, kind):
    air = Air(rate, 1.8)
    sound = air.sound(3e3, 1.5, syllables=4)
    wave = {"am": 1 + 0.8 * sound, "fm": air.swing(3e3 * sound), "ssb": 2 * sound}[kind].astype(np.complex64)
    air.add(wave, snr, 6e3, 0.2 * rate, 0.1)
    (event,) = heard(air)
    fair = {"am": {"am"}, "fm": {"fm", "nfm"}, "ssb": {"ssb", "am", "unknown"}}[kind]  # the last has both sidebands
    assert event.label in fair and seconds(event) == pytest.approx(1.5, abs=0.1)
    assert {event.label for event in classified(air)} <= fair | NO_NAME


@pytest.mark.parametrize(("spacing", "spread"), [(12.5e3, 0), (12.5e3, 12), (25e3, 25)])
def test_narrow_channels_side_by_side_are_told_apart(spacing, spread):
    air, offsets = Air(2.4e6, 0.3), -60e3 + spacing * np.arange(24)
    for offset in offsets:
        air.add(air.fsk(4800, 1944), 18 + air.rng.uniform(0, spread), 8e3, offset)
    events = heard(air)
    assert [centre(event) for event in events] == pytest.approx(offsets, abs=1e3)
    assert {event.label for event in events} <= {"fsk", "unknown"} and min(map(seconds, events)) > 0.29


@pytest.mark.parametrize("spread", [0, 25])
def test_a_full_fm_band_is_resolved(spread):
    air, offsets = Air(20e6, 0.025), 200e3 * np.arange(-40, 40) + 100e3
    for offset in offsets:
        air.add(air.swing(60e3 * air.sound(15e3)), 20 + air.rng.uniform(0, spread), 120e3, offset)
    events = heard(air.filtered(0.86))
    assert [centre(event) for event in events] == pytest.approx(offsets, abs=15e3)
    assert {event.label for event in events} <= {"fm", "broadcast-fm"}


@pytest.mark.parametrize("rate", [250e3, 2.4e6, 20e6])
def test_a_pulse_of_120_microseconds_has_its_own_event(rate):
    air, starts = Air(rate, 0.1), [0.02, 0.05, 0.0803]
    for start in starts:
        air.add(air.carrier(120e-6), 28, 10e3, 50e3, start)
    events = sorted(wfm.scan(air.samples, rate, model()), key=lambda event: event.sample_start)
    assert [event.sample_start / rate for event in events] == pytest.approx(starts, abs=5e-5)
    assert [seconds(event) for event in events] == pytest.approx([120e-6] * 3, abs=6e-5)


def test_two_like_bursts_side_by_side_are_two():
    air = Air(10e6, 0.01)
    for offset in (-1.1e6, 1.1e6):
        air.add(air.fsk(1e6, 250e3, 2e-3), 40, 1e6, offset, 0.003)
    assert [centre(event) for event in heard(air)] == pytest.approx([-1.1e6, 1.1e6], abs=5e4)


@pytest.mark.parametrize("strong", [45, 60])
@pytest.mark.parametrize(
    ("offset", "start", "length"), [(550e3, 0.02, 0.049), (-300e3, 0.03, 0.03), (-300e3, 0.02, 0.049)]
)
def test_a_weak_signal_beside_a_strong_one_or_at_its_mirror_is_found(strong, offset, start, length):
    air = Air(2e6, 0.1)
    air.add(air.lora(125e3, 7, 40), strong, 125e3, 300e3, 0.02).add(air.fsk(1e4, 1e4, length), 35, 25e3, offset, start)
    assert sorted((event.label, round(centre(event), -4)) for event in heard(air)) == [("fsk", offset), ("lora", 300e3)]


@pytest.mark.parametrize("fault", ["image", "clipping"])
@pytest.mark.parametrize("kind", ["fsk", "ook", "lora"])
def test_what_the_receiver_makes_of_a_strong_signal_is_not_reported(fault, kind):
    air = Air(1e6, 0.2)
    wave = {"fsk": air.fsk(2e4, 2e4, 0.05), "ook": air.ook(4e-4), "lora": air.lora(125e3, 7, 40)}[kind]
    air.add(wave, 45, 1e5, 130e3, 0.05)
    if fault == "image":
        air.samples += np.complex64(0.03 + 0.04j) * air.samples.conj()
    else:
        np.clip(values := air.samples.view(np.float32), -35, 35, out=values)
    assert [event.label for event in heard(air)] == [kind]


@pytest.mark.parametrize(
    ("rate", "size", "used", "prefix", "snr", "label"),
    [
        (2e6, 600, 480, 50, 25, "ofdm"),
        (2.048e6, 2048, 1536, 504, 15, "dab"),
        (10e6, 11946, 6817, 1493, 30, "dvbt"),
        (1.1e6, 256, 256, 32, 20, "ofdm"),
    ],
)
def test_a_signal_that_fills_the_band_and_never_stops_is_an_event(rate, size, used, prefix, snr, label):
    air = Air(rate, 700_000 / rate)
    air.add(air.ofdm(size, used, prefix), snr, rate * used / size)
    (event,) = heard(air)
    assert event.sample_count > 0.98 * len(air.samples) and width(event) == pytest.approx(rate * used / size, rel=0.1)
    events = classified(air)
    assert {event.label for event in [event, *events]} == {label}
    assert sum(event.sample_count for event in events) > 0.9 * len(air.samples)


def test_steady_noise_off_centre_is_an_event():
    air = Air(2e6, 0.3)
    hiss = Air(2e6, 0.3, seed=1).filtered(0.2, 0).samples / np.float32(0.2**0.5)
    (event,) = heard(air.add(hiss, 20, 400e3, 500e3))
    assert (event.label, centre(event), width(event)) == (
        "unknown",
        pytest.approx(500e3, abs=2e4),
        pytest.approx(4e5, rel=0.1),
    )


@pytest.mark.parametrize("listen", [wfm.scan, wfm.classify])
@pytest.mark.parametrize("pause", [0.015, 0.1])
def test_a_key_press_is_one_transmission(listen, pause):
    air = Air(250e3, 2)
    message = air.ook(4e-4)
    for start in [0.1 + repeat * (0.048 + pause) for repeat in range(5)] + [1.6]:
        air.add(message, 35, 5e3, -30e3, start)
    first, second = transmissions(listen(air.samples, air.rate, model()))
    assert (first.label, second.label) == ("ook", "ook")
    assert seconds(first) == pytest.approx(5 * 0.048 + 4 * pause, abs=0.003)


@pytest.mark.parametrize("listen", [wfm.scan, wfm.classify])
def test_the_updates_of_a_continuous_signal_share_an_id_and_leave_no_gap(listen):
    air = Air(100e3, 6)
    events = listen(air.add(air.fsk(2500, 2400), 25, 8e3, 11e3).samples, air.rate, model())
    assert len(events) > 3 and {(event.id, event.label) for event in events} == {(events[0].id, "fsk")}
    assert [event.sample_start for event in events[1:]] == [event.sample_stop for event in events[:-1]]
    assert all(event.ongoing for event in events[:-1]) and not events[-1].ongoing


@pytest.mark.parametrize(("factor", "rate"), [(9, 1e6), (11, 2.4e6), (12, 500e3)])
def test_a_slow_chirp_is_one_signal(factor, rate):
    air = Air(rate, 1.2, factor)
    wave = air.lora(125e3, factor, 20)
    (event,) = heard(air.add(wave, 20, 125e3, 100e3, 0.1))
    assert (event.label, event.sample_count, width(event)) == (
        "lora",
        pytest.approx(len(wave), rel=0.01),
        pytest.approx(125e3, rel=0.1),
    )


def test_a_keyed_carrier_is_no_spur():
    air = Air(48e3, 2)
    for start, length in [(0.2, 0.06), (0.32, 0.18), (0.68, 0.18), (0.92, 0.06)]:
        air.add(air.carrier(length), 30, 500, 5e3, start)
    events = wfm.scan(air.samples, air.rate, model())
    assert sum(map(seconds, events)) >= 0.47 and {event.label for event in events} <= {"unknown", "ook", "morse"}


@pytest.mark.parametrize("rate", [8e3, 250e3, 2.4e6, 61.44e6])
def test_plain_noise_gives_nothing(rate):
    assert wfm.scan(gaussian(np.random.default_rng(7), 5_000_000), rate, model()) == []


@pytest.mark.parametrize("rate", [48e3, 1e6, 2.4e6, 20e6])
def test_brief_or_looped_noise_gives_nothing(rate):
    rng = np.random.default_rng(8)
    brief = [gaussian(rng, int(count)) for count in np.geomspace(30, 60_000, 40)]
    for samples in (*brief, np.resize(gaussian(rng, 60_000), 700_000)):
        assert wfm.scan(samples, rate, model()) == wfm.classify(samples, rate, model()) == [], len(samples)


@pytest.mark.parametrize(("width", "snr"), [(200e3, 7), (0, 20)])
def test_bursts_that_stand_on_a_faint_wide_signal_or_on_their_own_leak_are_found(width, snr):
    air = Air(1e6, 1.2)
    air.add(air.ofdm(1000, 200, 50) if width else air.carrier(), snr, width or 3e3, 200e3)
    for start in (0.3, 0.6, 0.9):
        air.add(air.ook(450e-6), 42, 3e3, 200e3, start)
    found = [event.sample_start / 1e6 for event in wfm.scan(air.samples, 1e6) if 40e3 < event.sample_count < 70e3]
    assert all(any(abs(time - start) < 0.005 for time in found) for start in (0.3, 0.6, 0.9))
