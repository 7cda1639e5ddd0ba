import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import mean

import pytest
from gnuradio import wfm
from support import assert_same, events_from, model
from trials import captures, lessons
from trials.data import recordings

pytestmark = pytest.mark.usefixtures("data")
REACHED = {
    "scan: found": 0.97,
    "scan: named": 0.95,
    "scan: measured": 0.99,
    "scan: no false name": 0.98,
    "scan: in one piece": 1,
    "scan: no stray": 1,
    "classify: named": 0.97,
    "classify: no false name": 0.98,
}


def test_the_scores_on_real_bands_hold(data):
    if not (script := data.parent / "score.py").exists():
        pytest.skip("there is no score.py beside WFM_DATA")
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    figures = json.loads(subprocess.check_output([sys.executable, script, data, "--json"], env=os.environ | path))
    shares = {name: mean(passed / count for passed, count in groups.values()) for name, groups in figures.items()}
    assert {name: shares[name] for name, least in REACHED.items() if shares[name] < least} == {}


def test_the_default_model_on_real_recordings():
    scores = captures.summary(model())
    assert scores["recordings right"] >= 0.95
    assert scores["active time covered"] >= 0.85
    assert scores["event time under a wrong label"] <= 0.03
    assert scores["known signals' time unknown"] <= 0.05
    assert scores["other signals' time right, a family or unknown"] >= 0.95


@pytest.mark.parametrize(("name", "least"), [("short-range", 0.75), ("long-range", 0.9)])
def test_the_narrower_models_on_their_own_classes(name, least):
    assert captures.summary(model(name))["recordings right"] >= least


def test_a_flowgraph_names_a_real_recording():
    ((_, samples, rate),) = recordings("iq/wifi/radiated_dot11n_26mbps")
    events = events_from([wfm.recognizer(samp_rate=rate)], samples)
    assert {event.label for event in events} == {"wifi"}
    assert_same(events, wfm.classify(samples, rate))


def test_twelve_devices_taught_from_one_recording_each():
    rows = lessons.device_round((0, 15))
    for command in ("classify", "scan"):
        own, untaught = ([row[2:] for row in rows if row[:2] == (command, test)] for test in ("own", "untaught"))
        assert mean(device == said for device, said in own) >= 0.95
        assert [pair for pair in untaught if pair[1]] == []
