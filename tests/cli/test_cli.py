import csv
import json
import re
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import sigmf
from gnuradio import wfm
from gnuradio.wfm.synth import uwb
from support import WFM, fsk, json_lines, noise, stream, tones, write_sigmf

MINE = {"core:sample_start": 100_000, "core:sample_count": 5, "core:label": "Grüße", "my:key": [1]}


def test_tables_and_summaries(command):
    out = command("classify", write_sigmf("x", stream()), write_sigmf("quiet", noise(20_000)))[1]
    assert "186,600 samples at 1 MS/s" in out and "fsk: 2 transmissions" in out and out.endswith("no signal\n")
    out = command("scan", "x", "--freq", "868M", "--plot", "x.png")[1]
    assert "lora: 1 transmission," in out and "occupancy" in out and "867.8 MHz, 120 kHz wide" in out
    assert Path("x.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("verb", ["classify", "scan"])
def test_a_continuous_signal_is_one_row_and_one_annotation(verb, command):
    meta = Path(write_sigmf("x", fsk(400_000, sps=20) + noise(400_000), sample_rate=100e3))
    assert len(json_lines(command(verb, meta, "--json")[1])) > 2
    out = command(verb, meta, "--annotate")[1]
    assert out.count(" fsk ") == 1 and "fsk: 1 transmission," in out
    (note,) = json.loads(meta.read_bytes())["annotations"]
    assert note["core:sample_count"] > 399_000


@pytest.mark.parametrize("verb", ["classify", "scan"])
@pytest.mark.parametrize("log", ["events.csv", "events.jsonl"])
def test_folders_are_walked_and_events_logged(verb, log, command):
    Path("day/night").mkdir(parents=True)
    write_sigmf("day/a", stream()), write_sigmf("day/night/b", stream()), Path("day/notes.txt").write_text("rain")
    status, out, _ = command(verb, "day", "--json", "--log", log)
    printed, text = json_lines(out), Path(log).read_text()
    assert (status, [event["file"] for event in printed]) == (
        0,
        ["day/a.sigmf-meta"] * 3 + ["day/night/b.sigmf-meta"] * 3,
    )
    logged = list(csv.DictReader(text.splitlines())) if log.endswith("csv") else json_lines(text)
    assert [(row["file"], int(row["id"])) for row in logged] == [(event["file"], event["id"]) for event in printed]
    Path("empty").mkdir()
    assert "empty holds no recording" in command(verb, "empty")[2]


def test_carriers_are_reported_on_request(command):
    write_sigmf("x", noise(200_000) + np.exp(0.2j * np.pi * np.arange(200_000)).astype("c8") / 20)
    assert command("scan", "x")[1].endswith("no signal\n")
    assert re.search(r"carrier .* \+100(\.0\d*)? kHz, \d+ Hz wide", command("scan", "x", "--carriers")[1])


@pytest.mark.parametrize("verb", ["classify", "scan"])
def test_annotations_validate_keep_the_user_s_and_never_double(verb, command):
    extensions = [{"name": "my", "version": "1.0.0", "optional": True}]
    meta = Path(write_sigmf("x", stream(), annotations=[MINE], author="Zoë", extensions=extensions))
    command(verb, meta, "--annotate")
    once = meta.read_bytes()
    command(verb, meta, "--annotate")
    assert meta.read_bytes() == once
    sigmf.sigmffile.fromfile(meta).validate()
    content = json.loads(once)
    assert [note["core:label"] for note in content["annotations"]] == ["fsk", "lora", "Grüße", "fsk"]
    assert (content["annotations"][2], content["global"]["core:author"]) == (MINE, "Zoë")
    assert content["annotations"][0]["core:freq_lower_edge"] < content["annotations"][0]["core:freq_upper_edge"]

    content["annotations"][0]["core:label"] = "my meter"
    meta.write_text(json.dumps(content))
    command(verb, meta, "--annotate")
    assert json.loads(meta.read_bytes()) == content


def test_a_full_disk_leaves_the_user_s_file_whole():
    meta = Path(write_sigmf("x", stream(), annotations=[MINE]))
    before = meta.read_bytes()
    result = subprocess.run(
        [*WFM, "classify", meta, "--annotate"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr) == (1, "wfm: x.sigmf-meta: File too large\n")
    assert meta.read_bytes() == before and len(list(Path().iterdir())) == 2
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([*WFM, "classify", meta], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (1, "wfm: No space left on device\n")


def test_ctrl_c_gives_one_line():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits SIG_IGN
    with subprocess.Popen([*WFM, "classify", "-", "--format", "cf32", "--json"], **pipes) as process:
        process.stdin.write(stream().tobytes())
        process.stdin.flush()
        assert b"fsk" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(20), process.stderr.read()) == (130, b"wfm: interrupted\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("classify x --rate 2,4M", "write it like 2.4M"),
        ("classify x --model x.sigmf-meta", "not a usable model"),
        ("scan x --plot no/folder.png", "cannot be written"),
        ("teach --label a x -o x.sigmf-data", "is not replaced"),
        ("teach --label a quiet -o a.onnx", "no signal was found"),
        ("synth radar2 -o out", "has no 'radar2'"),
        ("listen --simulate wifi --rate 1M --freq 1G", "raise the sample rate"),
        ("record --simulate ook --rate 1M --freq 1G --label a -o x", "exists already"),
    ],
)
def test_mistakes_get_one_line(arguments, message, command):
    write_sigmf("x", stream()), write_sigmf("quiet", noise(50_000))
    status, _, errors = command(*arguments.split())
    assert status and message in errors and errors.count("\n") == 1


def test_teach_takes_its_own_output(command):
    assert command("teach", "--label", "hopper", write_sigmf("a", tones(200_000)), "-o", "m.onnx")[0] == 0
    assert (
        command("teach", "--label", "meter", write_sigmf("b", stream()[:60_000]), "--model", "m.onnx", "-o", "m.onnx")[
            0
        ]
        == 0
    )
    lines = json_lines(
        command(
            "classify", write_sigmf("c", tones(90_000, 5)), write_sigmf("d", stream()), "--model", "m.onnx", "--json"
        )[1]
    )
    assert [line["label"] for line in lines] == ["hopper", "meter", "lora", "meter"]


def test_listen_and_record_on_a_simulated_radio(command):
    radio = ["--simulate", "lora", "--rate", "1M", "--freq", "868.1M", "--seconds", 0.5]
    status, out, errors = command("listen", *radio, "--scan", "--json", "--log", "log.jsonl", "--sensor", "roof")
    assert (status, errors) == (0, "overflows: 0\n")
    assert (json_lines(out)[0]["label"], json_lines(out)[0]["frequency"]) == ("lora", 868.1e6)
    assert [line["sensor"] for line in json_lines(Path("log.jsonl").read_text())] == ["roof"] * len(json_lines(out))

    assert command("record", *radio, "--label", "../tracker")[0] == 0
    (meta,) = Path().glob("*tracker/*.sigmf-meta")
    sigmf.sigmffile.fromfile(meta).validate()
    recording = wfm.open_recording(meta)
    assert (recording.count, {note["core:label"] for note in recording.annotations}) == (500_000, {"../tracker"})


def test_ctrl_c_ends_listening_with_its_summary():
    arguments = [*WFM, "listen", "--simulate", "lora", "--rate", "1M", "--freq", "868M"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert "868 MHz" in process.stdout.readline() and process.stdout.readline()
        process.send_signal(signal.SIGINT)
        out, errors = process.communicate(timeout=20)
    assert (process.returncode, errors, "lora: " in out) == (0, "overflows: 0\n", True)


def test_impulse_responses_complex_or_as_magnitudes(command):
    rng = np.random.default_rng(0)
    taps = np.array([uwb.measure(rng, *uwb.draw_link(rng, index % 2 == 0)) for index in range(200)])
    np.save("complex.npy", taps)
    np.savetxt("sizes.csv", 1000 * np.abs(taps), delimiter=",")
    first, second = (
        [line["label"] for line in json_lines(command("classify", name, "--model", "uwb", "--json")[1])]
        for name in ("complex.npy", "sizes.csv")
    )
    assert first == second
    assert first[::2].count("los") > 65 and first[1::2].count("nlos") > 65


def test_demo_and_bench(command):
    for band in ("VHF", "433", "868MHz", "2.4G"):
        words = command("demo", "--band", band)[1].splitlines()[-1].split()
        found, total, named = (int(words[place]) for place in (0, 2, 6))
        assert total >= 5 and found >= total - 1 and named >= total - 2
    status, out, _ = command("bench", "--seconds", 0.2)
    assert (status, out.count("MS/s: follows"), "peak memory" in out) == (0, 3, True)
