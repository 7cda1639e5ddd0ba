"""Events written as SigMF annotations: what the user did stays, and viewers can place every box."""

import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import sigmf
import soundfile
from file_forms import SAMPLES, WORDS, chunk, file_meta_sink, sdriq, wav
from gnuradio import wfm
from gnuradio.wfm.blocks.messages import to_dict
from gnuradio.wfm.recordings import is_recording
from gnuradio.wfm.recordings.annotations import annotating
from hypothesis import given
from hypothesis import strategies as st
from support import RATE, ROOT, noise, write_sigmf

EVENTS = [wfm.Event(start, 1000, "fsk", 1.0, -10.0, band=(0.1, 0.2)) for start in (1000, 5000, 9000)]
LOW, HIGH = "core:freq_lower_edge", "core:freq_upper_edge"
META = Path("x.sigmf-meta")


def run(name="x", events=EVENTS, **options):
    assert list(annotating(wfm.open_recording(name, **options), events)) == events


def stored(path=META):
    return json.loads(path.read_bytes())


def edit(change):
    content = stored()
    change(content["annotations"])
    META.write_text(json.dumps(content, sort_keys=True).replace(".0,", ","))  # as JavaScript writes numbers
    return content["annotations"]


def column(key):
    return [note.get(key) for note in stored()["annotations"]]


@given(
    st.sampled_from(
        [
            {"core:sample_start": 5100},
            {"core:sample_count": 3000},
            {LOW: 90_000},
            {HIGH: 150_000.5},
            {"core:label": "bell"},
            {"core:comment": "mine"},
            {"core:uuid": "0f8fad5b-d9cb-469f-a165-70867728950e"},
        ]
    ),
    st.integers(1, 3),
)
def test_a_box_that_the_user_changed_stays_and_the_rest_is_replaced(change, runs):
    write_sigmf("x", SAMPLES)
    run()
    mine = edit(lambda notes: notes[1].update(change))[1]
    for _ in range(runs):
        run(events=[replace(event, label="ook", sample_start=event.sample_start + 9) for event in EVENTS])
    assert stored()["annotations"][1] == mine and column("wfm:label") == ["ook", "fsk", "ook"]
    sigmf.sigmffile.fromfile(META).validate()


def test_annotations_from_0_2_0_are_replaced_with_nothing_lost():
    write_sigmf("x", SAMPLES)
    shutil.copy(ROOT / "tests/stored/annotated-by-0.2.0.sigmf-meta", META)
    notes = edit(lambda notes: (notes[0].update({"core:sample_count": 5}), notes[1].update({"my:key": 1})))
    before = META.read_bytes()
    run(frequency=868e6)
    assert column("core:sample_start")[:3] == [1000, 5000, 9000] and stored()["annotations"][3:] == [notes[1]]
    run(frequency=868e6)
    assert [path.read_bytes() for path in Path().glob("*.bak*")] == [before]


def test_a_given_centre_is_written_and_the_user_s_boxes_move_with_it():
    write_sigmf("x", SAMPLES, annotations=[{"core:sample_start": 0, LOW: -1e3, HIGH: 1e3}], sample_rate=None)
    META.write_text(META.read_text().replace(', "core:sample_rate": null', ""))
    run(rate=RATE)
    run(frequency=868e6)
    assert stored()["captures"] == [{"core:sample_start": 0, "core:frequency": 868e6}]
    assert (stored()["global"]["core:sample_rate"], column(LOW)) == (RATE, [867.999e6] + [868.1e6] * 3)


def test_the_recording_s_own_centres_and_rate_stay_and_place_the_boxes():
    captures = [{"core:sample_start": start, "core:frequency": hertz} for start, hertz in ((0, 433e6), (8000, 868e6))]
    write_sigmf("x", SAMPLES, captures=captures)
    run(rate=2e6, frequency=915e6)
    assert (stored()["captures"], column(LOW)) == (captures, [433.1e6, 433.1e6, 868.1e6])


FORMS = {
    "x.cs16": lambda: WORDS.tofile("x.cs16"),
    "x.wav": lambda: Path("x.wav").write_bytes(wav(after=chunk(b"LIST", b"INFO"))),
    "x.sdriq": lambda: Path("x.sdriq").write_bytes(sdriq()),
    "x.npy": lambda: np.save("x.npy", SAMPLES),
    "x.dat": lambda: file_meta_sink("x.dat"),
}


@pytest.mark.parametrize("name", FORMS)
def test_another_form_gets_metadata_beside_it(name):
    FORMS[name]()
    before = Path(name).read_bytes()
    run(name, rate=250e3, frequency=433.92e6)
    once = META.read_bytes()
    for again in (name, META):
        run(again)
        assert (META.read_bytes(), Path(name).read_bytes()) == (once, before)
    assert column(LOW) == [433.945e6] * 3 and len(wfm.open_recording(name).annotations) == 3
    assert [path.name for path in Path().iterdir() if is_recording(path)] == [name]
    sigmf.validate.validate(stored())
    META.write_bytes(once.replace(b'"core:recorder": "gr-wfm"', b'"core:recorder": "other"'))  # read by SigMF's rules
    np.testing.assert_array_equal(wfm.open_recording(META).samples(), SAMPLES)


def test_a_sidecar_remembers_the_options_and_takes_corrections():
    WORDS.tofile("x.bin")
    run("x.bin", format="cs32", rate=1e6, frequency=433e6)
    run("x.bin", format="cs16", rate=2e6)
    recording = wfm.open_recording("x.bin")
    assert (recording.count, recording.rate, column(LOW)) == (len(SAMPLES), 2e6, [433.2e6] * 3)


def test_a_sidecar_does_not_take_another_recording_s_name():
    before = Path(write_sigmf("x", SAMPLES)).read_bytes()
    WORDS.tofile("x.cs16")
    run("x.cs16"), run("x.cs16")
    assert META.read_bytes() == before and len(stored(Path("x.cs16.sigmf-meta"))["annotations"]) == 3


@pytest.mark.parametrize("name", ["a.sigmf.zip", "a.wav", "-"])
def test_what_can_have_no_metadata_is_refused_before_any_work(name):
    with zipfile.ZipFile("a.sigmf.zip", "w") as archive:
        archive.write(write_sigmf("x", SAMPLES)), archive.write("x.sigmf-data")
    soundfile.write("a.wav", WORDS.reshape(-1, 2), 48_000, "PCM_24")
    with pytest.raises(wfm.WfmError, match="cannot describe"):
        next(annotating(wfm.open_recording(name, "cu8"), EVENTS))


def test_a_run_that_fails_changes_nothing():
    def failing():
        yield EVENTS[0]
        raise wfm.WfmError("cut off")

    write_sigmf("x", SAMPLES), run()
    before = META.read_bytes()
    with pytest.raises(wfm.WfmError):
        list(annotating(wfm.open_recording("x"), failing()))
    assert META.read_bytes() == before


def test_runs_at_once_leave_one_whole_set():
    write_sigmf("x", SAMPLES)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: run(), range(12)))
    assert len(column(LOW)) == 3 and len(list(Path().iterdir())) == 2


def flowgraph(events, rate=RATE, centre=868e6, meanwhile=lambda: None):
    block = wfm.sigmf_annotator("x", rate, centre)
    meanwhile()
    for event in events:
        block.on_event(to_dict(replace(event, sample_rate=rate, frequency=event.frequency or centre).to_dict()))
    block.stop()


@given(st.integers(0, 2), st.sampled_from([0, 300, 1000]))
def test_an_interrupted_block_keeps_the_rest_of_an_earlier_run(whole, part):
    flowgraph(EVENTS)
    again = [replace(event, label="ook") for event in EVENTS]
    flowgraph(again[:whole] + [replace(again[whole], sample_count=part)] * (part > 0))
    done = whole + (part == 1000)
    assert (column("core:label"), column("core:sample_count")) == (["ook"] * done + ["fsk"] * (3 - done), [1000] * 3)


def test_a_block_that_records_again_leaves_nothing_stale():
    flowgraph(EVENTS, meanwhile=lambda: SAMPLES.tofile("x.sigmf-data"))
    flowgraph(EVENTS[:1], 2e6, 433e6, lambda: noise(3000).tofile("x.sigmf-data"))
    segment = wfm.open_recording("x").captures[0].segment
    assert (segment.rate, segment.frequency, column(LOW)) == (2e6, 433e6, [433.2e6])


def test_a_block_notes_retunes():
    flowgraph([*EVENTS[:2], replace(EVENTS[2], frequency=915e6)])
    assert [entry["core:frequency"] for entry in stored()["captures"]] == [868e6, 915e6]
    assert column(LOW) == [868.1e6, 868.1e6, 915.1e6]
    flowgraph(EVENTS, centre=433e6)
    assert stored()["captures"] == [{"core:sample_start": 0, "core:frequency": 433e6}]
