"""Building on an encoder, and what training shows and leaves behind."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from gnuradio import wfm
from gnuradio.wfm import train
from gnuradio.wfm.core.model import BUNDLED
from gnuradio.wfm.train import progress
from gnuradio.wfm.train.data import recorded, store
from gnuradio.wfm.train.preparation import prepare
from support import RATE, fsk, lora, noise, write_sigmf

torch = pytest.importorskip("torch")
from gnuradio.wfm.train import runs, supervised  # noqa: E402


def folders():
    for label, signal in (("meter", fsk(20_000)), ("chirp", lora(20_000))):
        Path("mine", label).mkdir(parents=True)
        write_sigmf(f"mine/{label}/0", signal + noise(20_000))
    return "mine"


@pytest.mark.parametrize("name", ["encoder-invariant", "encoder-paper", "encoder-filters"])
def test_an_encoder_is_a_module_that_learns_under_a_new_head(name):
    torch.manual_seed(0)
    encoder, truth = train.load_encoder(name), torch.tensor([0, 1, 0, 1])
    rows = np.array([fsk(8000), lora(8000), fsk(8000, 1), lora(16_000)[8000:]]) + noise(8000)
    network, before = torch.nn.ModuleList([encoder, torch.nn.Linear(encoder.size, 2)]), encoder(rows, RATE)
    np.testing.assert_array_equal(
        encoder.network.first.weight.detach(), np.load(BUNDLED / f"{name}.npz")["first.weight"]
    )
    optimiser = torch.optim.Adam(network.parameters(), 0.003)
    for _ in range(25):
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(logits := network[1](encoder(torch.from_numpy(rows), RATE)), truth).backward()
        optimiser.step()
    assert before.shape == (4, encoder.size) and not torch.allclose(before, encoder(rows, RATE))
    assert logits.argmax(1).tolist() == truth.tolist()


def test_an_encoder_whose_weights_do_not_fit_is_called_damaged():
    np.savez("e.npz", **{**np.load(BUNDLED / "encoder-paper.npz"), "first.weight": np.zeros((2, 2))})
    with pytest.raises(wfm.WfmError, match=r"e\.npz is damaged"):
        train.load_encoder("e.npz")
    with pytest.raises(wfm.WfmError, match=r"nor one of .*encoder-paper"):
        train.load_encoder("paper")


def test_pretraining_shows_its_losses_and_keeps_no_copies_of_the_recordings(command, monkeypatch):
    monkeypatch.setattr(recorded, "ENOUGH", 20)
    monkeypatch.setattr(progress, "LINE_INTERVAL", 0)
    status, out, errors = command("pretrain", folders(), "-o", "e.npz", "--epochs", 3)
    losses = json.loads(command("info", "e.npz", "--json")[1])["losses"]
    assert (status, len(losses), f"{losses[0]:.3f} in the first epoch" in out) == (0, 3, True)
    assert "making examples: 50%" in errors and "left, epoch 2 of 3, loss " in errors
    assert [path.suffix for path in Path("runs").iterdir()] == [".pt"]


def test_examples_that_outgrow_memory_go_to_disk_unchanged(monkeypatch):
    monkeypatch.setattr(recorded, "ENOUGH", 4)
    recipe = replace(train.load_recipe("custom").with_data([folders()]), open_set=False)
    held = prepare(recipe, keep=False)
    assert not Path("runs").exists()
    monkeypatch.setattr(store, "MOST_IN_MEMORY", 100_000)
    written = prepare(recipe, keep=False)
    assert len(list(Path("runs/examples").iterdir())) == 1
    np.testing.assert_array_equal(*(one.store.rows[one.indices]["patches"] for one in (held, written)))


def test_detuning_turns_each_example_by_its_own_phase_and_offset():
    channels = torch.randn(12, 2, 256)
    before, after = (torch.complex(*one.unbind(1)) for one in (channels, supervised.detuned(channels, 3, 0.01)))
    turn = (after / before).view(4, 3, -1)
    cycles = (turn[..., 1:] / turn[..., :-1]).angle() / (2 * np.pi)
    torch.testing.assert_close(turn.abs(), torch.ones(4, 3, 256))
    assert cycles.abs().max() < 0.0101 and cycles.std((1, 2)).max() < 1e-4 < cycles[:, 0, 0].std()


@pytest.mark.parametrize(("name", "length"), [("paper-encoder", 4096), ("modulation", 128), ("radioml", 128)])
def test_the_faster_forms_of_a_layer_are_its_convolution(name, length, monkeypatch):
    recipe, inputs = train.load_recipe(name), {"channels": torch.randn(3, 2, length)}
    encoder = runs.Network(recipe.network, recipe.front_end, 2).encoder

    def with_gradients(embeddings):
        return embeddings, *torch.autograd.grad(embeddings.square().mean(), list(encoder.parameters()))

    fast = with_gradients(encoder.train()(inputs))
    monkeypatch.setattr("gnuradio.wfm.train.encoders.SHORT_PATCH", 0)
    torch.testing.assert_close(fast, with_gradients(encoder.eval()(inputs)), atol=1e-5, rtol=0)
