"""A band with so many lasting signals that they are examined in turn."""

from functools import cache

import numpy as np
import pytest
from air import Air
from gnuradio import wfm
from gnuradio.wfm.core.events import transmissions
from gnuradio.wfm.scanning import scanner

RATE, SECONDS, SPACING, COUNT = 1e6, 4.2, 22e3, 36
OFFSETS = (np.arange(COUNT) - 20.5) * SPACING
ENDING, STARTING, PACKET = OFFSETS[5], OFFSETS[20], 420e3


@cache
def band():
    """Of the lasting signals, one ends and one starts on the way. A packet comes beside them."""
    air = Air(RATE, SECONDS)
    wave = air.fsk(4800, 2400)
    for index, offset in enumerate(OFFSETS):
        own = np.roll(wave, 99_991 * index)[: air.count(2.9 if offset == ENDING else None)]
        air.add(own, 25, 10e3, offset, 3.1 * (offset == STARTING))
    return air.add(air.fsk(20e3, 20e3, 0.02), 25, 60e3, PACKET, 3.5).samples


@pytest.fixture(autouse=True)
def skipped_pieces(monkeypatch):
    """As on a wider band, whose pieces are longer."""
    monkeypatch.setattr("gnuradio.wfm.detection.measurement.SKIPPED_SAMPLES", 4000)


def test_each_signal_is_one_transmission_with_its_own_ends_though_few_pieces_are_classified(monkeypatch):
    batches, classify = [], scanner.classify
    monkeypatch.setattr(scanner, "classify", lambda *given: batches.append(len(given[1])) or classify(*given))
    found = sorted(transmissions(wfm.scan(band(), RATE)), key=lambda event: event.band)
    assert [sum(event.band) / 2 * RATE for event in found] == pytest.approx([*OFFSETS, PACKET], abs=2e3)
    ends = {ENDING: (0, 2.9), STARTING: (3.1, SECONDS), PACKET: (3.5, 3.52)}
    for event, offset in zip(found, [*OFFSETS, PACKET], strict=True):
        seconds = event.sample_start / RATE, event.sample_stop / RATE
        assert (event.family, seconds) == ("fsk", pytest.approx(ends.get(offset, (0, SECONDS)), abs=3e-3))
    assert sum(batches[-6:-2]) < COUNT


def test_asking_for_the_samples_changes_no_event_and_leaves_no_hole():
    basebands = []
    listener = wfm.Scanner(sample_rate=RATE, on_burst=lambda _, baseband: basebands.append(baseband.samples))
    assert listener.feed(band()) + listener.flush() == wfm.scan(band(), RATE)
    assert max(np.mean(samples == 0) for samples in basebands) < 0.01


def test_pieces_that_are_pushed_give_the_events_of_small_ones_that_are_fed():
    threaded, plain = wfm.Scanner(sample_rate=RATE), wfm.Scanner(sample_rate=RATE)
    pushed = [event for piece in np.split(band(), [700_001, 700_900, 3_000_000]) for event in threaded.push(piece)]
    fed = [event for piece in np.split(band(), 100) for event in plain.feed(piece)]
    assert pushed + threaded.wait() == fed and not threaded.is_busy
