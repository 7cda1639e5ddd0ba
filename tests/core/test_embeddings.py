"""`model.embed`, `wfm embed`, and encoder files as `wfm info` reads them. No PyTorch."""

import json
from pathlib import Path

import numpy as np
import pytest
from gnuradio import wfm
from gnuradio.wfm.core.model import BUNDLED
from support import RATE, ROOT, fsk, lora, model, noise, stream, write_sigmf


@pytest.mark.parametrize(("name", "size"), [("technology", 64), ("paper", 128), ("modulation", 68), ("uwb", 32)])
def test_each_row_is_embedded_alone_whatever_its_gain(name, size):
    rows = np.array([stream()[start:][: 1000 if name == "uwb" else 9000] for start in (22_000, 95_000, 60_000)])
    together = model(name).embed(rows, RATE)
    assert (together.shape, together.dtype, model(name).embed(rows[:0]).shape) == ((3, size), np.float32, (0, size))
    alone = np.concatenate([model(name).embed(1024 * row[None], RATE) for row in rows])
    np.testing.assert_allclose(together, alone, atol=1e-3)


@pytest.mark.parametrize("name", ["technology", "paper"])
def test_signals_of_one_kind_lie_closest(name):
    rows = np.array([fsk(8192), fsk(8192, 1, offset=0.12), lora(8192), lora(16_384, -0.21)[8192:]]) + noise(8192)
    embeddings = model(name).embed(rows, RATE)
    distances = np.linalg.norm(embeddings[:, None] - embeddings, axis=2)
    assert distances.argsort(axis=1)[:, 1].tolist() == [1, 0, 3, 2]


def test_a_silent_or_broken_row_is_zeros_and_a_real_one_is_refused():
    assert not model().embed(np.array([np.zeros(5000), np.full(5000, np.nan)], complex)).any()
    with pytest.raises(wfm.WfmError, match="must be complex"):
        model().embed(np.ones((1, 4096)))


@pytest.mark.parametrize(("options", "listen"), [((), wfm.classify), (("--scan",), wfm.scan)])
def test_the_command_saves_each_event_s_embedding_and_a_map(options, listen, command):
    status, out, errors = command(
        "embed", write_sigmf("x", stream()), "missing.cf32", "-o", "e.npz", *options, "--plot"
    )
    assert (status, "missing.cf32" in errors, "fsk 2, lora 1" in out) == (1, True, True)
    saved, events = np.load("e.npz"), listen(stream(), RATE)
    np.testing.assert_allclose(saved["embeddings"], [event.embedding for event in events], atol=1e-4)
    assert list(zip(saved["recording"], saved["label"], saved["sample_start"], strict=True)) == [
        ("x.sigmf-meta", event.label, event.sample_start) for event in events
    ]
    assert np.isnan(saved["frequency"]).all() and Path("e.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_takes_noise_and_impulse_responses_and_replaces_only_its_own_files(command):
    assert command("embed", write_sigmf("x", noise(20_000)), "-o", "e.npz", "--plot", "map.svg")[0] == 0
    assert np.load("e.npz")["embeddings"].shape == (0, 64) and Path("map.svg").exists()
    np.savez("links.npz", cir=noise(3 * 200).reshape(3, -1))
    assert command("embed", "links.npz", "--model", "uwb", "-o", "e.npz")[0] == 0
    assert np.load("e.npz")["embeddings"].shape == (3, 32)
    status, _, errors = command("embed", "x.sigmf-meta", "-o", "links.npz")
    assert (status, "not replaced" in errors, list(np.load("links.npz"))) == (1, True, ["cir"])


@pytest.mark.parametrize(
    "name", [*(path.stem for path in BUNDLED.glob("*.npz")), ROOT / "tests/stored/encoder-0.2.0.npz"]
)
def test_info_reads_an_encoder(name, command):
    status, out, _ = command("info", name)
    assert (status, out.split()[0], "parameters" in out) == (0, "encoder", True)
    assert json.loads(command("info", name, "--json")[1])["recipe"]["network"]["kind"] in out


def test_an_encoder_is_no_model_and_a_dataset_is_no_encoder(command):
    with pytest.raises(wfm.WfmError, match="If it is an encoder, make one from it"):
        wfm.load(BUNDLED / "encoder-paper.npz")
    np.savez("data.npz", iq=np.zeros(3))
    Path("cut.npz").write_bytes((BUNDLED / "encoder-paper.npz").read_bytes()[:5000])
    for name in ("data.npz", "cut.npz"):
        assert command("info", name)[::2] == (1, f"wfm: {name} is not an encoder from `wfm pretrain`\n")
