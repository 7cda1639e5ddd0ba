import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from gnuradio import wfm
from gnuradio.wfm.core.model import BUNDLED as MODELS
from support import RATE, model, noise, stream

LABELS = ["wifi", "lte", "nr", "dvbt", "ble", "zigbee", "lora", "sigfox", "wisun", "halow", "ook", "fsk", "noise"]
NEWER = ["adsb", "am", "analog-tv", "atsc", "broadcast-fm", "chirp", "fm", "nfm", "ofdm", "psk", "radar", "ssb"]
BUNDLED = {
    "technology": [*sorted([*LABELS[:-1], *NEWER]), "noise"],
    "paper": ["wifi", "lte", "nr", "dvbt", "lora", "sigfox", "wisun", "halow", "noise"],
    "short-range": ["wifi", "lte", "nr", "dvbt", "ble", "zigbee", "noise"],
    "long-range": ["lora", "sigfox", "wisun", "halow", "ook", "fsk", "noise"],
    "modulation": [
        "BPSK",
        "QPSK",
        "8PSK",
        "PAM4",
        "QAM16",
        "QAM64",
        "GFSK",
        "CPFSK",
        "WBFM",
        "AM-DSB",
        "AM-SSB",
        "noise",
    ],
    "uwb": ["los", "nlos"],
}


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_models(name, command):
    loaded = model(name)
    assert loaded.labels == BUNDLED[name]
    assert loaded.card.parameters <= (31_000 if name == "technology" else 21_000)
    weights = sum(int(np.prod(tensor.dims)) for tensor in onnx.load_from_string(loaded.content).graph.initializer)
    assert (
        loaded.card.parameters <= weights < loaded.card.parameters + 2500
    )  # with the constants that standardise inputs
    probabilities = loaded.predict(noise(3 * 1000).reshape(3, -1))
    assert probabilities.shape == (3, len(loaded.labels))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)
    assert b"/home" not in loaded.content and b".py" not in loaded.content
    assert ", ".join(BUNDLED[name]) in command("info", name)[1]


def test_the_encoder_stays_within_21_000_parameters():
    with np.load(MODELS / "encoder-invariant.npz") as encoder:
        assert sum(encoder[name].size for name in encoder if name != "about") <= 21_000


@pytest.mark.parametrize("length", [1500, 4096, 4100, 20_000])
def test_predict_judges_each_row_alone_at_any_length(length):
    rows = np.array([stream()[start:][:length] for start in (22_000, 95_000, 60_000)])
    together = model().predict(rows, RATE)
    assert [model().labels[index] for index in together.argmax(axis=1)] == ["fsk", "lora", "noise"]
    np.testing.assert_allclose(
        together, np.concatenate([model().predict(row[None].astype(complex), RATE) for row in rows]), atol=1e-5
    )
    assert model().predict(rows[:0]).shape == (0, len(model().labels))


@pytest.mark.parametrize(
    ("windows", "rate", "message"),
    [
        (np.ones((1, 4096)), None, "complex"),
        (noise(4096), None, "shape"),
        (noise(8)[None], None, "32 or more"),
        (noise(99)[None], -1, "rate"),
    ],
)
def test_predict_names_what_is_wrong(windows, rate, message):
    with pytest.raises(wfm.WfmError, match=message):
        model().predict(windows, rate)


def with_card(change):
    graph = onnx.load_from_string(model().content)
    card = {**json.loads(graph.metadata_props[0].value), **change}
    onnx.helper.set_model_props(graph, {"wfm": json.dumps(card)} if change else {})
    return graph.SerializeToString()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "damaged or not ONNX"),
        (model().content[:5000], "damaged or not ONNX"),
        (with_card({}), "not one that gr-wfm made"),
        (with_card({"format": 3, "novelty": 1}), "format 3.*upgrade"),
        (with_card({"classes": ["a", "b"], "parents": {}}), "does not match"),
        (with_card({"front_end": {"kind": "raw"}}), "does not match"),
        (with_card({"prototypes": [{"label": "x", "prototypes": "AAAA", "limits": [1]}]}), "does not match"),
        (with_card({"thresholds": {"known": "high"}}), "known must be a number"),
    ],
    ids=range(8),
)
def test_a_bad_model_file_is_named_with_its_fault(content, message):
    Path("bad.onnx").write_bytes(content)
    with pytest.raises(wfm.WfmError, match=f"bad.onnx is not a usable model.*{message}"):
        wfm.load("bad.onnx")


def test_a_missing_model_or_provider_lists_the_choices():
    with pytest.raises(wfm.WfmError, match=r"nor one of .*technology"):
        wfm.load("technolgy")
    with pytest.raises(wfm.WfmError, match=r"no 'abacus' provider, only .*cpu"):
        wfm.load(provider="abacus")


def test_the_library_needs_neither_torch_nor_gnu_radio():
    code = (
        "import sys, numpy; sys.modules.update({'gnuradio.gr': None, 'pmt': None});"
        "from gnuradio import wfm;"
        "x = numpy.load('x.npy'); print(len(wfm.scan(x, 1e6)), wfm.teach('x', x[:60000], sample_rate=1e6).was,"
        "'torch' in sys.modules)"
    )
    np.save("x.npy", stream())
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["3", "fsk", "False"]
