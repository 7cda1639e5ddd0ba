"""From a user's folders to examples: the cache, the labels, and what `evaluate` may score. No PyTorch."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from gnuradio import wfm
from gnuradio.wfm.core.files import files_below
from gnuradio.wfm.recordings.annotations import annotating
from gnuradio.wfm.train.data import recorded, store
from gnuradio.wfm.train.data.clips import IGNORED
from gnuradio.wfm.train.data.sources import DataSpec, open_source
from gnuradio.wfm.train.preparation import checksums, evaluate, prepare, split
from gnuradio.wfm.train.recipe import load_recipe
from support import fsk, lora, model, noise, write_sigmf


@pytest.fixture(autouse=True)
def few_copies(monkeypatch):
    monkeypatch.setattr(recorded, "ENOUGH", 4)


def folders(root="data/devices"):
    for seed in range(3):
        for label, burst in (("meter", fsk(12_000, seed)), ("chirp", lora(12_000, seed / 10))):
            Path(root, label).mkdir(parents=True, exist_ok=True)
            write_sigmf(f"{root}/{label}/{seed}", np.pad(burst, 8192) + noise(28_384, seed))
    return root


def recipe(*paths, **changes):
    return replace(load_recipe("custom").with_data(list(paths)), **{"open_set": False, **changes})


def labels_by_group(examples):
    pairs = dict(zip(examples.column("group").tolist(), examples.column("label").tolist(), strict=True))
    return [examples.classes[pairs[group]] for group in sorted(pairs)]


def cached():
    return set(Path("runs/examples").iterdir())


def test_the_same_files_under_other_labels_are_not_taken_from_the_cache():
    folders()
    assert labels_by_group(prepare(recipe("data"))) == ["devices"] * 6
    assert labels_by_group(prepare(recipe("data/devices"))) == ["chirp"] * 3 + ["meter"] * 3


def test_each_source_is_cached_alone_until_one_of_its_files_changes():
    Path("more/bell").mkdir(parents=True)
    (32767 * (fsk(9000) + noise(9000)).view("f4")).astype("<i2").tofile("more/bell/A.C16")
    Path("more/bell/A.TXT").write_text("sample_rate=250000")
    prepare(recipe(folders()))
    first = cached()
    assert labels_by_group(prepare(recipe("more", "data/devices"))) == ["bell"] + ["chirp"] * 3 + ["meter"] * 3
    assert len(cached() - first) == 1
    Path("more/bell/A.TXT").write_text("sample_rate=500000")
    assert prepare(recipe("more", "data/devices")).column("rate")[0] == 500e3 and len(cached() - first) == 2


def test_the_cache_follows_the_code_that_makes_the_examples():
    shutil.copytree(Path(store.__file__).parents[2], "copy/wfm", ignore=shutil.ignore_patterns("models", "*.pyc"))
    Path("copy/wfm/train/data/source.py").write_text("from ...synth import scene")
    script = (
        "import runpy, sys, types\n"
        "sys.modules['source'] = types.SimpleNamespace(__file__='copy/wfm/train/data/source.py')\n"
        "print(runpy.run_path('copy/wfm/train/data/code_digest.py')['code_digest']('source'))"
    )
    digests = []
    for changed in ("__init__.py", "cli/scan.py", "synth/waveforms/lora.py", "synth/dsp.py"):
        with Path("copy/wfm", changed).open("a") as file:
            file.write("\nCHANGED = True\n")
        digests.append(subprocess.check_output([sys.executable, "-c", script]))
    assert digests[0] == digests[1] and len(set(digests)) == 3


def test_new_code_makes_new_examples(monkeypatch):
    prepare(recipe(folders()))
    monkeypatch.setattr(store, "code_digest", lambda module: "another")
    prepare(recipe("data/devices"))
    assert len(cached()) == 2


def test_linked_folders_count_and_loops_end():
    folders("elsewhere"), Path("data").mkdir()
    for label in ("chirp", "meter"):
        Path("data", label).symlink_to(f"../elsewhere/{label}")
    Path("elsewhere/meter/up").symlink_to("../../data")
    assert len(list(files_below(Path("data")))) == 12
    assert labels_by_group(prepare(recipe("data"))) == ["chirp"] * 3 + ["meter"] * 3
    Path("data/twin").symlink_to("meter")
    with pytest.raises(wfm.WfmError, match="the same file as data/meter/0"):
        prepare(recipe("data"))
    Path("data/twin").unlink(), Path("data/unmounted").symlink_to("/nowhere")
    with pytest.raises(FileNotFoundError, match="unmounted"):
        prepare(recipe("data"))


def keyed(*levels):
    return noise(4096 * len(levels)) + fsk(4096 * len(levels)) * np.repeat(levels, 4096).astype("f4")


def window_labels(name):
    source = open_source(DataSpec(path=name), recorded.Use.SCORING)
    clips = [clip for index in range(len(source)) for clip in source.clips(index, 4096)]
    return [[None if label == IGNORED else source.labels[label] for label in clip.truth] for clip in clips]


def test_an_annotation_without_a_count_ends_with_its_capture():
    captures = [{"core:sample_start": start} for start in (0, 3 * 4096)]
    write_sigmf(
        "x", keyed(0, 1, 1, 1, 1, 1), captures=captures, annotations=[{"core:sample_start": 4096, "core:label": "a"}]
    )
    assert window_labels("x.sigmf-meta") == [["noise", "a", "a"]]


def test_a_guess_beside_a_corrected_one_is_not_trained_as_noise():
    meta = Path(write_sigmf("x", keyed(1, 0, 0.2)))
    list(annotating(wfm.open_recording(meta), [wfm.Event(start, 4096, "fsk", 1.0, 0.0) for start in (0, 8192)]))
    meta.write_text(meta.read_text().replace('"core:label": "fsk"', '"core:label": "bell"', 1))
    assert window_labels(str(meta)) == [["bell", "noise", None]]


def test_a_burst_that_nobody_marked_is_not_trained_as_noise():
    note = {"core:sample_start": 0, "core:sample_count": 4096, "core:label": "a"}
    assert window_labels(write_sigmf("x", keyed(1, 0, 1, 0), annotations=[note])) == [["a", "noise", None, "noise"]]


def test_a_second_copy_of_a_training_file_is_not_held_out():
    folders("data")
    for seed in (1, 2):
        shutil.copy("data/meter/0.sigmf-data", f"data/meter/{seed}.sigmf-data")
    _, held, _ = split(recipe("data"), prepare(recipe("data")))
    assert labels_by_group(held) == ["chirp"]


def test_noise_and_strangers_are_added_at_the_data_s_rate_and_lookalikes_follow_their_recording():
    examples = prepare(recipe(folders(), open_set=True))
    added = examples.subset(examples.column("source") == 1)
    assert examples.classes == ("chirp", "meter", "noise", "unknown")
    assert set(added.column("label")) == {2, 3} and np.median(added.column("rate")) == 1e6
    training, held, _ = examples.split(0.2, 0)
    assert 3 in training.column("label")[training.column("source") == 0]
    assert not set(training.column("group")) & set(held.column("group")) and not held.column("copy").any()


def test_evaluate_never_scores_what_was_trained_on_however_the_files_change():
    used = recipe(folders())
    training, _, _ = prepare(used).split(0.2, used.seed)
    card = replace(model().card, recipe=used.for_card(), scores={"trained_on": checksums(used, training)})
    trained, files = model().with_card(card), sorted(Path("data").rglob("*.sigmf-meta"))
    seen = [files[group] for group in np.unique(training.column("group"))]

    def scored(folder):
        evaluation, rows = evaluate(trained, [folder])
        return evaluation.summary()["groups"], "left out" in rows

    assert len(seen) == 4 and scored("data/devices") == (2, True)
    seen[0].unlink(), seen[0].with_suffix(".sigmf-data").unlink()
    assert scored("data/devices") == (2, True)
    Path("moved/other").mkdir(parents=True)
    seen[1].with_suffix(".sigmf-data").rename("moved/other/renamed.cf32")
    with pytest.raises(wfm.WfmError, match="trained on all of this data"):
        scored("moved")
    noise(9000, 7).tofile("moved/other/new.cf32")
    assert scored("moved") == (1, True)

    trained = model().with_card(replace(card, scores={"digests": ["0123456789abcdef"]}))  # as 0.2.0 wrote it
    seen[1].unlink()
    with pytest.raises(wfm.WfmError, match="too old to say on which part"):
        scored("data/devices")
    assert scored("moved") == (2, False)


def test_evaluate_on_a_synthetic_recipe_draws_new_scenes():
    used = replace(load_recipe("modulation"), data=(DataSpec("synth-modulation", scenes=40),), held_out=0.5)
    bundled = model("modulation")
    evaluation, _ = evaluate(bundled.with_card(replace(bundled.card, recipe=used.for_card())))
    assert len(evaluation.snr) == 20 and evaluation.snr.tolist() != prepare(used).column("snr")[:20].tolist()
