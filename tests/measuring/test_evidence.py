"""Names that rest on the catalogue's evidence, a user's own entries, and `wfm signals`."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from air import Air
from gnuradio import wfm
from gnuradio.wfm.core.catalogue import built_in
from gnuradio.wfm.core.events import transmissions
from gnuradio.wfm.synth.scene import draw_emitter
from gnuradio.wfm.synth.showcase import alone
from support import ROOT, WFM, json_lines, model, write_sigmf

GATE_YAML = """\
description: Our gate's remote
parent: fsk
evidence:
  - {symbol_rates: [19.2k], preamble: '0xAAAA', sync: ['0x2DD4']}
"""


def main_label(events):
    return max(transmissions(events), key=lambda event: event.sample_count).label


@pytest.mark.parametrize("label", [label for label, kind in built_in().items() if kind.needs_evidence])
def test_each_kind_is_named_by_scanner_and_recognizer_alike(label):
    rngs = [np.random.default_rng([11, seed]) for seed in range(4)]
    bands = [alone(rng, label, draw_emitter(rng, label), 28) for rng in rngs]
    for listen in (wfm.scan, wfm.classify):
        assert [main_label(listen(band.received(), band.rate, model())) for band in bands].count(label) >= 3


@pytest.mark.parametrize(
    ("baud", "tones", "seconds", "frequency"),
    [
        (4800, [-1944, -648, 648, 1944], 1, 446e6),
        (2400, [-1050, -350, 350, 1050], 1, 446e6),
        (9600, [-2400, 2400], 0.025, 162e6),
        (1200, [-4500, 4500], 1, 153e6),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_without_its_sync_word_a_signal_is_its_family_wherever_it_is(baud, tones, seconds, frequency, seed):
    air = Air(48e3, seconds + 0.4, seed)
    levels = np.repeat(air.rng.choice(tones, int(baud * seconds)), 48_000 // baud)
    air.add(air.swing(np.convolve(levels, np.ones(3) / 3)), 30, 8e3, 5e3, 0.2)
    (event,) = transmissions(wfm.scan(air.samples, air.rate, model(), frequency))
    assert (event.label, event.levels, event.symbol_rate) == ("fsk", len(tones), pytest.approx(baud, rel=0.01))


def with_entry(text, *arguments, name="gate", monkeypatch):
    Path("mine").mkdir(exist_ok=True)
    Path(f"mine/{name}.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    monkeypatch.setenv("WFM_CATALOGUE", "mine")
    return subprocess.run([*WFM, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("saved", [GATE_YAML.encode(), GATE_YAML.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_user_s_entry_names_a_signal_with_no_training(saved, monkeypatch):
    air = Air(192e3, 0.8)
    for start, word in ((0.1, "2DD4"), (0.5, "D391")):
        bits = np.r_[np.unpackbits(np.frombuffer(bytes.fromhex("AAAAAAAA" + word), "u1")), air.rng.integers(0, 2, 300)]
        air.add(air.swing(np.repeat(2.0 * bits - 1, 10) * 15e3), 25, 45e3, 20e3, start)
    done = with_entry(
        saved, "scan", write_sigmf("a", air.samples, sample_rate=192e3), "--json", monkeypatch=monkeypatch
    )
    assert [(one["label"], one["family"]) for one in json_lines(done.stdout)] == [("gate", "fsk"), ("fsk", "fsk")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GATE_YAML.replace("parent: fsk", "parent: gate"), "cannot be a parent"),
        (GATE_YAML.replace("sync", "synch"), "did you mean 'sync'"),
        (GATE_YAML.replace(" preamble: '0xAAAA',", ""), "turn up by chance"),
        ("evidence: [", "not valid YAML"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(text, cause, monkeypatch):
    done = with_entry(text, "signals", monkeypatch=monkeypatch)
    assert done.returncode == 1 and cause in done.stderr and "gate.yaml" in done.stderr


def test_signals_lists_by_label_and_by_frequency(command):
    assert all(f"{label} " in command("signals")[1] for label in built_in())
    assert "multimon-ng" in command("signals", "POCSAG")[1]
    assert command("signals", "1090MHz")[1].startswith("adsb: ")
    assert "write 433.92M" in command("signals", "433.92")[1]
    assert "did you mean dmr?" in command("signals", "dmx")[2]


def test_the_manual_s_table_is_the_catalogue_s(command):
    assert command("signals", "--markdown")[1] in (ROOT / "docs/signals.md").read_text()
