import io
import json
import subprocess
import tarfile
from pathlib import Path

import numpy as np
import pytest
import soundfile
from gnuradio import wfm
from gnuradio.wfm.core.units import parse_hertz
from support import RATE, WFM, boxes, json_lines, stream, write_sigmf

# Whole steps of 8 bits, which every form holds exactly.
STEPS = np.rint(stream().view(np.float32) * 128)
SAMPLES = (STEPS / 128).view(np.complex64)
EXPECTED = json.loads(json.dumps([event.to_dict() for event in wfm.classify(SAMPLES, RATE)]))


def encoded(component):
    kind = np.dtype(component)
    if kind.kind == "f":
        return (STEPS / 128).astype(kind).tobytes()
    return ((STEPS.astype(float) + 128 * (kind.kind == "u")) * 2 ** (8 * kind.itemsize - 8)).astype(kind).tobytes()


@pytest.fixture
def check(command):
    def same_events(*arguments, expected=EXPECTED):
        status, out, errors = command("classify", "--json", *arguments)
        assert (status, errors) == (0, "")
        pairs = zip(json_lines(out), expected, strict=True)
        assert [{key: line[key] for key in one} for line, one in pairs] == expected != []
        return json_lines(out)

    return same_events


@pytest.mark.parametrize("order", ["le", "be"])
@pytest.mark.parametrize("kind", ["f64", "f32", "i32", "i16", "u32", "u16", "i8", "u8"])
def test_every_sigmf_sample_type(kind, order, check):
    component = f"{'<' if order == 'le' else '>'}{kind[0]}{int(kind[1:]) // 8}"
    check(write_sigmf("x", encoded(component), f"c{kind}" + f"_{order}" * (kind[1:] != "8")))


def test_small_numbers_in_numpy_s_default_integer_are_heard():
    np.save("x.npy", STEPS.astype(np.int64).reshape(-1, 2))
    assert boxes(wfm.classify(wfm.open_recording("x.npy").samples(), RATE)) == boxes(wfm.classify(SAMPLES, RATE))


@pytest.mark.parametrize(
    "names", ["a.b.sigmf-meta", "a.b.sigmf-data", "a.b", "a.b.sigmf-data a.b.sigmf-meta", "t.sigmf", "t", "t.sigmf.gz"]
)
def test_sigmf_by_any_name(names, check):
    write_sigmf("a.b", SAMPLES)
    for archive, mode in (("t.sigmf", "w"), ("t.sigmf.gz", "w:gz")):
        with tarfile.open(archive, mode) as tar:
            for ending in ("data", "meta"):
                tar.add(f"a.b.sigmf-{ending}", f"t/t.sigmf-{ending}")
    check(*names.split())


def test_sigmf_as_editors_on_windows_save_it(check):
    meta = Path(write_sigmf("x", SAMPLES))
    meta.write_text(meta.read_text().replace(", ", ",\r\n"), "utf-8-sig")
    check(meta)


def test_sigmf_channels(check, command):
    write_sigmf("x", np.stack([0 * SAMPLES, SAMPLES], axis=1), num_channels=2)
    check("x", "--channel", 1)
    assert "2 channels: choose with --channel" in command("classify", "x")[2]


def test_sigmf_captures_with_header_bytes_retunes_and_times(check):
    captures = [
        {"core:sample_start": 0, "core:header_bytes": 5, "core:frequency": 868e6},
        {
            "core:sample_start": len(SAMPLES),
            "core:header_bytes": 3,
            "core:frequency": 915e6,
            "core:datetime": "2020-01-01T00:00:00.000000001Z",
        },
    ]
    write_sigmf("x", b"12345" + encoded("i1") + b"123" + encoded("i1") + b"end", "ci8", captures, trailing_bytes=3)
    later = [{**one, "sample_start": one["sample_start"] + len(SAMPLES), "id": one["id"] + 3} for one in EXPECTED]
    lines = check("x", expected=EXPECTED + later)
    assert [line["frequency"] for line in lines] == [868e6] * 3 + [915e6] * 3
    assert lines[3]["rx_time"] == [1577836800, pytest.approx(EXPECTED[0]["sample_start"] / RATE + 1e-9, abs=1e-12)]


RAW = {
    "cfile": "<f4",
    "CF32": "<f4",
    "fc32": "<f4",
    "complex": "<f4",
    "cs16": "<i2",
    "Sc16": "<i2",
    "cs8": "i1",
    "CU8": "u1",
}


@pytest.mark.parametrize("ending", RAW)
def test_raw_files_by_ending_or_format(ending, check):
    for name in (f"x.{ending}", "x.bin"):
        Path(name).write_bytes(encoded(RAW[ending]))
    check(f"x.{ending}", "--rate", "1M")
    check("x.bin", "--rate", "1e6", "--format", ending)


@pytest.mark.parametrize(
    ("name", "component"), [("gqrx_20240131_120000_433920000_1000000_fc.raw", "<f4"), ("g001_433.92M_1000k.cu8", "u1")]
)
def test_names_that_gqrx_and_rtl_433_write(name, component, check):
    Path(name).write_bytes(encoded(component))
    assert check(name)[0]["frequency"] == 433.92e6


@pytest.mark.parametrize(
    ("container", "subtype"),
    [("WAV", "PCM_U8"), ("WAV", "PCM_16"), ("WAV", "PCM_24"), ("WAV", "FLOAT"), ("RF64", "PCM_16")],
)
def test_wav(container, subtype, check):
    values = (STEPS / 128).astype(np.float32) if subtype == "FLOAT" else (STEPS * 256).astype(np.int16)
    soundfile.write("x.WAV", values.reshape(-1, 2), int(RATE), subtype, format=container)
    check("x.WAV")


@pytest.mark.parametrize(
    "array", [SAMPLES, SAMPLES.astype(">c16"), SAMPLES[None], STEPS.astype(np.int8).reshape(-1, 2)], ids=range(4)
)
def test_npy(array, check):
    np.save("x.npy", array)
    check("x.npy", "--rate", "1000000")


def test_standard_input_from_a_pipe():
    out = subprocess.check_output(
        [*WFM, "classify", "-", "--format", "cu8", "--rate", "1M", "--json"], input=encoded("u1")
    )
    assert json_lines(out) == [{"file": "-", **event} for event in EXPECTED]


def test_a_large_file_is_read_in_pieces(command):
    np.save("x.npy", np.tile(SAMPLES, 8))
    events = [wfm.Event.from_dict(line) for line in json_lines(command("classify", "x.npy", "--json")[1])]
    assert boxes(events) == boxes(wfm.classify(np.tile(SAMPLES, 8)))


@pytest.mark.parametrize("text", ["2.4M", "2.4e6", "2400000", "2400k", "2.4 MHz", "2.4Msps", "0.0024G"])
def test_rates_as_typed(text):
    assert parse_hertz(text) == 2.4e6


def wav(values):
    file = io.BytesIO()
    soundfile.write(file, values, 48000, format="WAV")
    return file.getvalue()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


BAD = {
    "empty.cf32": (b"", "it is empty"),
    "cut.cs16": (encoded("<i2")[:-1], "cut off after 186,599 whole samples"),
    "x.dat": (b"1234", "give --format"),
    "mono.wav": (wav(STEPS / 128), "so it is audio"),
    "twice.wav": (wav(np.c_[STEPS, STEPS] / 128), "audio and not I/Q"),
    "cut.wav": (wav(STEPS.reshape(-1, 2) / 128)[:-999], "cut off"),
    "text.wav": (b"words" * 20, "not a readable WAV"),
    "real.npy": (npy(STEPS), "float32 of shape"),
    "code.npy": (npy(np.array([print])), "not a whole array of numbers"),
    "cut.npy": (npy(SAMPLES)[:-9], "not a whole array of numbers"),
    "cut.sigmf": (b"x" * 700, "cut off or damaged"),
    "json.sigmf-meta": (b'{"global": ', "not valid JSON"),
    "list.sigmf-meta": (b"[]", "no `global`"),
    "alone.sigmf-meta": (b'{"global": {}}', "alone.sigmf-data: No such file"),
    "missing.cu8": (None, "No such file"),
}


@pytest.mark.parametrize("verb", ["classify", "scan"])
@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_gets_one_line_and_stops_no_batch(name, verb, command):
    content, message = BAD[name]
    if content is not None:
        Path(name).write_bytes(content)
    status, out, errors = command(verb, name, write_sigmf("good", SAMPLES), "--json")
    assert (status, errors.count("\n"), errors.startswith(f"wfm: {name}: "), message in errors) == (1, 1, True, True), (
        errors
    )
    assert sum(line["file"] == "good.sigmf-meta" for line in json_lines(out)) == 3


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"datatype": "rf32_le"}, "real"),
        ({"datatype": "cf31"}, "not a SigMF sample type"),
        ({"sample_rate": "fast"}, "sample_rate must be a number"),
        ({"sample_rate": -1}, "positive"),
        ({"num_channels": 10**9}, "1 to 1024"),
        ({"captures": [{"core:sample_start": 0}, {"core:sample_start": 10**15}]}, "cut off"),
    ],
)
def test_bad_sigmf_metadata(fields, message, command):
    status, _, errors = command("classify", write_sigmf("x", SAMPLES, **fields))
    assert status == 1 and message in errors
