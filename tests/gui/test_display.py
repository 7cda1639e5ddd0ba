import os
import shutil
import subprocess
import sys

import clicking
import numpy as np
import pytest
from gnuradio import gr, wfm
from gnuradio.wfm.gui.history import BOXES, History
from gnuradio.wfm.gui.roster import MOST_EMITTERS, Roster
from hypothesis import given
from hypothesis import strategies as st
from PyQt5 import QtWidgets
from support import RATE, noise, stream, wait_for


def event(id, start=0, offset=0.1, label="fsk", **more):
    return wfm.Event(start, 1000, label, 1.0, -20, RATE, 868e6, band=(offset, offset + 0.002), id=id, **more)


@pytest.mark.skipif(not (shutil.which("xvfb-run") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")
def test_a_signal_is_selected_saved_tuned_to_and_taught_with_real_clicks():
    command = ["xvfb-run", "-a", "-s", "-screen 0 1500x700x24", sys.executable, clicking.__file__]
    result = subprocess.run(command, env={**os.environ, "QT_QPA_PLATFORM": "xcb"}, capture_output=True, text=True)
    assert result.returncode == 0 and "Traceback" not in result.stderr, result.stderr


@pytest.mark.parametrize(("kind", "port"), [("usrp", "command"), ("rtlsdr", "cmd")])
def test_tune_moves_the_radio_and_all_that_read_it(kind, port):
    application = QtWidgets.QApplication.instance() or QtWidgets.QApplication([])
    radio = wfm.simulated_radio(RATE, 868e6, stream(), kind=kind, version="3.10.5")
    scanner, display, graph = wfm.scanner(samp_rate=RATE), wfm.display(RATE, 868e6), gr.top_block()
    graph.connect(radio, scanner)
    graph.connect(radio, display)
    graph.msg_connect(scanner, "events", display, "events")
    graph.msg_connect(display, "tune", radio, port)
    graph.start()
    try:
        wait_for(lambda: application.processEvents() or display.widget.table.rowCount())
        display.widget.table.select(1)
        display.widget.refresh()
        display.widget.tune.click()
        wait_for(lambda: display.history.snapshot().boxes[-1][1].frequency != 868e6)
    finally:
        graph.stop()
        graph.wait()
    shown = display.history.snapshot()
    assert shown.frequency == shown.boxes[-1][1].frequency == pytest.approx(868.11e6, abs=2e3)


def test_a_row_holds_an_emitters_transmissions_and_their_updates():
    roster = Roster()
    for one in (event(1), event(1, 1000), event(2, 9000, symbol_rate=2400.0), event(3, 9000, -0.2)):
        roster.add(one)
    roster.add(event(4, 20_000, symbol_rate=1200.0))
    rows = [(one.count, one.profile.measurements.symbol_rate) for one in roster.emitters.values()]
    assert rows == [(2, 2400), (1, None), (1, 1200)]


def test_a_flood_of_strays_takes_bounded_memory_and_leaves_a_regular_its_row():
    history, rng = History(1, RATE, None), np.random.default_rng(0)
    for id in (1, 2):
        history.add_event(event(id))
    for id in range(3, 3 * BOXES):
        history.add_event(event(id, id, rng.uniform(-0.5, 0.49), f"label {id}"))
    shown = history.snapshot()
    assert (len(shown.boxes), len(shown.emitters), shown.emitters[1].count) == (BOXES, MOST_EMITTERS, 2)


@given(st.lists(st.integers(0, 40_000), min_size=1, max_size=8))
def test_the_waterfall_and_the_clips_do_not_depend_on_the_pieces(cuts):
    samples, whole, pieces = noise(40_000), History(1, RATE, None), History(1, RATE, None)
    whole.add_samples(samples)
    for piece in np.split(samples, sorted(cuts)):
        pieces.add_samples(piece)
    assert np.allclose(whole.snapshot().power, pieces.snapshot().power)
    assert np.array_equal(pieces.clip(event(1, 5000), 1e-3).samples, samples[4000:7000])


def test_a_pause_keeps_samples_that_would_be_gone():
    history = History(0.1, 1e4, None)
    history.add_samples(noise(5000))
    history.pause(True)
    history.add_samples(noise(100_000, 1))
    seen = event(1, 2000).updated(sample_rate=1e4)
    assert np.array_equal(history.clip(seen, 0).samples, noise(5000)[2000:3000])
    history.pause(False)
    assert history.clip(seen, 0) is None
