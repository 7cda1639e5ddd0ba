import json
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from gnuradio import wfm
from gnuradio.wfm import train
from gnuradio.wfm.core.card import Prototypes
from gnuradio.wfm.core.front_ends import FrontEnd
from gnuradio.wfm.core.signatures import pack
from gnuradio.wfm.train import loop, runs
from gnuradio.wfm.train.data import recorded
from gnuradio.wfm.train.preparation import prepare
from gnuradio.wfm.train.recipe import bundled_recipes
from support import RATE, ROOT, events_from, fsk, lora, noise, stream, tones, write_sigmf

SMALL = """
data: [{kind: synth, scenes: 120, windows: 3, shares: {lora: 1, wifi: 1}}]
windows: 3
pretrain: {epochs: 2, batch: 16, learning_rate: 0.003}
finetune: {epochs: 4, batch: 16, learning_rate: 0.003}
"""


@pytest.fixture
def small():
    Path("small.yaml").write_text(SMALL)
    return train.load_recipe("small.yaml")


@pytest.mark.parametrize("name", ["technology", "paper", "modulation", "uwb"])
def test_pytorch_and_onnx_runtime_agree(name):
    recipe = train.load_recipe(name)
    network = runs.Network(recipe.network, recipe.front_end, 3).eval()
    inputs, power, _ = FrontEnd(recipe.front_end, RATE).describe(
        stream()[: 9 * 4096].reshape(-1, recipe.front_end.window)
    )
    network.encoder.fit_inputs(tensors := {key: torch.from_numpy(values) for key, values in inputs.items()})
    exported = runs.to_model(network, recipe, ("a", "b", "c"))
    evidence, probabilities = exported.encode(inputs, power)
    with torch.no_grad():
        expected, logits, _ = network(tensors, torch.from_numpy(np.r_[evidence.mean(0), np.log(5, dtype="f4")][None]))
    np.testing.assert_allclose(evidence, expected, atol=1e-4)
    pooled, _ = exported.classify_pooled(evidence.mean(0, keepdims=True), np.array([5]))
    np.testing.assert_allclose(np.r_[probabilities, pooled][:, :3], logits.softmax(1), atol=1e-5)


def test_a_folder_of_recordings_becomes_a_model_that_the_blocks_load(command, monkeypatch):
    monkeypatch.setattr(recorded, "ENOUGH", 200)
    for seed in range(3):
        for label, burst in (("meter 1", fsk(40_000, seed)), ("chirp", lora(40_000, seed / 10))):
            Path("mine", label).mkdir(parents=True, exist_ok=True)
            write_sigmf(f"mine/{label}/{seed}", np.pad(burst, 20_000) + noise(80_000, seed))
    status, out, _ = command("finetune", "mine", "-o", "mine.onnx")
    assert status == 0 and "chirp, meter 1, noise" in out
    assert [event.label for event in events_from([wfm.recognizer("mine.onnx", RATE)], stream())] == [
        "meter 1",
        "chirp",
        "meter 1",
    ]
    strangers = (tones(60_000), np.pad(fsk(40_000, sps=25, deviation=0.1), 9000) + noise(58_000))
    assert {event.label for samples in strangers for event in wfm.classify(samples, RATE, "mine.onnx")} == {"unknown"}
    scores = json.loads(command("evaluate", "mine.onnx", "mine", "--json", "--plot", "mine.png")[1])
    assert (scores["groups"], scores["accuracy"], "left out" in scores["rows"], Path("mine.png").exists()) == (
        2,
        1,
        True,
        True,
    )


def test_a_model_of_continuous_signals_is_silent_on_noise(monkeypatch):
    monkeypatch.setattr(recorded, "ENOUGH", 100)
    for label, signal in (("meter", fsk(40_000)), ("chirp", lora(40_000))):
        Path("mine", label).mkdir(parents=True)
        write_sigmf(f"mine/{label}/0", signal + noise(40_000))
    trained = train.finetune(train.load_recipe("custom").with_data(["mine"]), "m.onnx")
    assert wfm.classify(noise(1_000_000, 1), RATE, trained) == []
    assert {event.label for event in wfm.classify(fsk(50_000, 3) + noise(50_000, 2), RATE, trained)} == {"meter"}


def test_training_replaces_no_file_that_holds_other_work(small, command):
    base = wfm.load()
    lesson = Prototypes("bell", pack(np.ones((1, base.signature_size))), (0.9,))
    base.with_card(replace(base.card, prototypes=(lesson,))).save("taught.onnx")
    wfm.load("long-range").save("other.onnx")
    Path("paper").mkdir(), Path("paper/results.json").write_text('{"settings": "full"}')
    for *arguments, output, message in (
        ("finetune", "--recipe", "small.yaml", "taught.onnx", "knows bell"),
        ("finetune", "--recipe", "small.yaml", "other.onnx", "sigfox"),
        ("pretrain", "--recipe", "small.yaml", make_radioml(), "not an encoder"),
        ("reproduce", "--size", "tiny", "paper", "not replaced"),
    ):
        before = {path: path.read_bytes() for path in (Path(output), *Path(output).glob("*")) if path.is_file()}
        status, _, errors = command(*arguments, "-o", output)
        assert (status, message in errors) == (1, True), errors
        assert before and all(path.read_bytes() == content for path, content in before.items())


def test_wfm_synth_s_annotated_output_is_training_data(command, monkeypatch):
    monkeypatch.setattr(recorded, "ENOUGH", 1)
    assert command("synth", "ble", "lora", "-o", "made", "--count", 4, "--samples", 30_000)[0] == 0
    examples = prepare(train.load_recipe("custom").with_data(["made"]))
    training, held, _ = examples.split(0.25, 0)
    assert examples.classes == ("ble", "lora", "noise", "unknown")
    assert len(held) and not set(training.column("group")) & set(held.column("group")) and not held.column("copy").any()


@pytest.mark.parametrize("objective", ["contrast", "paper"])
def test_pretraining_lowers_its_loss_and_finetuning_starts_from_it(objective, small, command):
    assert command("pretrain", "--recipe", "small.yaml", "--objective", objective, "--epochs", 4, "-o", "e.npz")[0] == 0
    history = torch.load(next(Path("runs").glob("pretrain-*.pt")))["history"]
    assert history[-1] < history[0]
    recipe = replace(small, start="e.npz", finetune=replace(small.finetune, strategy="lp"))
    probed = runs.train_network(recipe, prepare(small), loop.ProcessGroup.join())
    np.testing.assert_array_equal(probed.encoder.first.weight.cpu(), np.load("e.npz")["first.weight"])
    assert (
        "another network"
        in command("finetune", "--recipe", "radioml", "--start", "e.npz", "-o", "m.onnx", make_radioml())[2]
    )


def make_radioml():
    np.savez("r.npz", iq=np.random.default_rng(0).normal(size=(20, 2, 128)), label=["a", "b"] * 10, snr=[0] * 20)
    return "r.npz"


def test_an_interrupted_run_resumes_to_the_same_weights(small, monkeypatch):
    small = replace(small, open_set=False)
    examples, processes, step, steps = prepare(small), loop.ProcessGroup.join("cpu"), loop.Trainer.step, []
    expected = runs.train_network(small, examples, processes).state_dict()

    def interrupted(*arguments):
        steps.append(1)
        if len(steps) == 25:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(loop.Trainer, "step", interrupted)
    with pytest.raises(KeyboardInterrupt):
        runs.train_network(small, examples, processes, "runs")
    torch.testing.assert_close(
        runs.train_network(small, examples, processes, "runs").state_dict(), expected, atol=0, rtol=0
    )
    assert len(steps) == 25 + 2 * 7


def test_a_recipe_and_encoder_of_0_2_0_keep_their_checkpoint_s_name(monkeypatch):
    monkeypatch.setattr(runs, "start_file", lambda _: ROOT / "tests/stored/encoder-0.2.0.npz")
    recipe = train.load_recipe(ROOT / "tests/stored/recipe-0.2.0.yaml")
    examples = SimpleNamespace(store=SimpleNamespace(key="key"), indices=np.arange(3))
    assert runs._checkpoint(recipe, examples, "runs", "fine-tuning").name == "fine-tuning-7cdd8d61f1d1d235.pt"


@pytest.mark.parametrize(("front_end", "network"), [("raw", "paper"), ("iq", "filters"), ("invariant", "invariant")])
def test_int8_changes_convolutions_alone_and_the_answers_little(front_end, network):
    changes = f"front_end: {{kind: {front_end}}}\nnetwork: {{kind: {network}}}\nstart: scratch\n"
    Path("r.yaml").write_text(SMALL.replace("epochs: 4", "epochs: 1") + changes)
    recipe = train.load_recipe("r.yaml")
    exact, coarse = (train.finetune(replace(recipe, precision=p), f"{p}.onnx") for p in ("float32", "int8"))
    assert (b"QLinearConv" in exact.content, b"QLinearConv" in coarse.content) == (False, network != "invariant")
    inputs, power, _ = FrontEnd(recipe.front_end, RATE).describe(stream()[: 40 * 4096].reshape(-1, 4096))
    expected, found = (model.encode(inputs, power)[0] for model in (exact, coarse))
    assert np.abs(found - expected).mean() < 0.05 * np.abs(expected).mean()


def test_the_range_test_finds_a_rate_that_learns(small):
    recipe = replace(
        small, start="scratch", finetune=replace(small.finetune, learning_rate=None, strategy="ft", epochs=10)
    )
    assert train.finetune(recipe, "m.onnx").card.scores["held_out"]["accuracy"] > 0.7
    assert 1e-4 < torch.load(next(Path("runs").glob("fine-tuning-*.pt")))["rate"] < 0.05


def test_two_processes_train_together(small):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launcher = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={port}",
    ]
    arguments = ["-m", "gnuradio.wfm.cli", "finetune", "--recipe", "small.yaml", "--device", "cpu", "-o", "m.onnx"]
    out = subprocess.check_output(["env", "GLOO_SOCKET_IFNAME=lo", *launcher, *arguments], text=True, timeout=200)
    assert out.count("held out") == 1
    assert wfm.load("m.onnx").card.scores["held_out"]["accuracy"] > 0.7


def test_the_standalone_script_and_the_reproduction_run(command, monkeypatch):
    monkeypatch.delenv("WFM_DATA", raising=False)
    assert "accuracy" in subprocess.check_output(
        [sys.executable, ROOT / "examples/pretrain_and_finetune.py", "60"], text=True
    )
    status, out, _ = command("reproduce", "--size", "tiny", "-o", "paper")
    assert (status, out.count("### Table"), "20,736 (21K)" in out, Path("paper/figure4.png").exists()) == (
        0,
        4,
        True,
        True,
    )


@pytest.mark.parametrize("name", bundled_recipes())
def test_bundled_recipes_load(name):
    assert train.load_recipe(name).name == name


def test_a_recipe_as_people_type_it():
    Path("r.yaml").write_text(
        "\ufeff# mine\r\nlabels: [no, 433, on]\r\nfinetune: "
        "{learning_rate: 1e-3, balance: Yes}\r\ndata: [{rate: 2.4M}]\r\n"
    )
    recipe = train.load_recipe("r.yaml")
    assert (recipe.labels, recipe.finetune.learning_rate, recipe.finetune.balance, recipe.data[0].rate) == (
        ("no", "433", "on"),
        1e-3,
        True,
        2.4e6,
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("finetune: {epoch: 3}", "r.yaml.finetune: unknown key 'epoch'; did you mean 'epochs'?"),
        ("seed: 1\nseed: 2", "line 2: the key 'seed' is given twice"),
        ("finetune:\n  learning_rate: 0,001", "learning_rate must be a number, not '0,001'"),
        ("finetune:\n\tepochs: 3", "not valid YAML"),
        ("seed: !!python/object/apply:os.getpid []", "seed must be a whole number"),
        ("extends: r.yaml", "extends at most 8"),
        ("format: 2\nnovelty: 1", "upgrade gr-wfm"),
        ("network: {kind: paper}", "reads the raw or iq front end"),
        ("data: [{kind: synth, shares: {dpmr: 1}}]", "no 'dpmr' to train on"),
        ("", "must hold keys and values"),
    ],
)
def test_a_bad_recipe_gets_one_line(text, message, command):
    Path("r.yaml").write_text(text)
    status, _, errors = command("finetune", "--recipe", "r.yaml", "-o", "m.onnx")
    assert (status, errors.count("\n"), message in errors) == (1, 1, True), errors
