"""Files as recorders really leave them: each opens whole, with its rate, centre and time, or says why not."""

import gzip
import io
import json
import struct
import tarfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
import soundfile
from file_forms import NOON, SAMPLES, WORDS, chunk, file_meta_sink, sdriq, wav
from gnuradio import wfm
from gnuradio.wfm.recordings import is_recording, main_file
from gnuradio.wfm.recordings.names import named_segment
from hypothesis import given, settings
from hypothesis import strategies as st
from support import fsk, noise, tag, write_sigmf

OCTETS = (WORDS // 256 + 128).astype("u1")
AUXI = struct.pack("<8H16xII", 2024, 5, 3, 1, 12, 0, 0, 250, 433_920_000, 80_000_000).ljust(164, b"\0")


def opened(name, **options):
    recording = wfm.open_recording(name, **options)
    np.testing.assert_array_equal(recording.samples(), SAMPLES)
    for capture in recording.captures[:1]:
        np.testing.assert_array_equal(np.concatenate(list(capture.read(900, 2000))), SAMPLES[900:2900])
    segment = recording.captures[0].segment
    return segment.rate, segment.frequency, segment.time


def pack(name, meta="x.sigmf-meta", data="x.sigmf-data"):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(data, "x/x.sigmf-data"), archive.write(meta, "x/x.sigmf-meta")
            archive.writestr("__MACOSX/x/._x.sigmf-meta", b"\0\5")
    else:
        with tarfile.open(name, "w:" + name.partition(".sigmf")[2][1:]) as archive:
            archive.add(data), archive.add(meta)
    return name


@given(st.integers(0, WORDS.nbytes) | st.sampled_from([0x7FFFF000, 0x7FFFFFFF, 0xFFFFFFFF]), st.integers(0, 3))
def test_a_wav_with_a_wrong_length_is_read_whole(claimed, stray_bytes):
    Path("x.wav").write_bytes(wav(claimed, after=b"\1" * stray_bytes))
    assert opened("x.wav")[0] == 250e3


@pytest.mark.parametrize("after", [b"", chunk(b"LIST", b"INFO odd.")])
def test_a_wav_past_4_gib(after):
    with Path("x.wav").open("wb") as file:
        file.write(wav(data=b""))
        file.seek(2**32, io.SEEK_CUR)
        file.write(WORDS.tobytes() + after)
    (capture,) = wfm.open_recording("x.wav").captures
    np.testing.assert_array_equal(np.concatenate(list(capture.read(2**30))), SAMPLES)


@pytest.mark.parametrize(("form", "subtype", "endian"), [("WAVEX", "PCM_32", "FILE"), ("WAV", "DOUBLE", "BIG")])
def test_other_wav_layouts(form, subtype, endian):
    values = WORDS if subtype == "PCM_32" else SAMPLES.view("f4")
    soundfile.write("x.wav", values.reshape(-1, 2), 48_000, subtype, endian, form)
    assert opened("x.wav")[0] == 48e3


XML = f'<?xml version="1.0"?><SDR-XML-Root><Definition RadioCenterFreq="433920000" UTCSeconds="{NOON}"/></SDR-XML-Root>'


@pytest.mark.parametrize(
    ("content", "fraction"),
    [
        (wav(before=chunk(b"auxi", AUXI)), 0.25),
        (wav(after=chunk(b"LIST", b"odd") + chunk(b"auxi", AUXI)), 0.25),
        (wav(before=chunk(b"auxi", XML.encode("utf-16-le"))), 0),
    ],
    ids=["before the samples", "after them", "SDR Console"],
)
def test_the_auxi_chunk_outweighs_the_name(content, fraction):
    Path("x_1MHz_2Msps.wav").write_bytes(content)
    assert opened("x_1MHz_2Msps.wav") == (250e3, 433.92e6, (NOON, fraction))


@pytest.mark.parametrize(
    ("stem", "rate", "centre", "seconds"),
    [
        ("SDRSharp_20240501_120000Z_433920000Hz_IQ", None, 433.92e6, NOON),
        ("HDSDR_20240501_120000Z_433920kHz_RF", None, 433.92e6, NOON),
        ("SDRuno_20240501_120000Z_1125kHz", None, 1.125e6, NOON),
        ("baseband_433920000Hz_14-00-00_01-05-2024", None, 433.92e6, NOON),
        ("sigdigger_20240501_120000Z_250000_433920000_float32_iq", 250e3, 433.92e6, NOON),
        ("sigdigger_250000_433920000_float32_iq", 250e3, 433.92e6, None),
        ("gqrx_20240501_120000_433920000_250000_fc", 250e3, 433.92e6, NOON),
        ("HackRF-20240501_140000-433_92MHz-2MSps-2MHz", 2e6, 433.92e6, NOON),
        ("RTL-SDR-868_300MHz-2_048MSps-1MHz", 2.048e6, 868.3e6, None),
        ("USRP-2_45GHz-250KSps", 250e3, 2.45e9, None),
        ("g001_433.92M_250k", 250e3, 433.92e6, None),
        ("capture_250k_433.92M", 250e3, 433.92e6, None),
        ("capture_2.4M_433.92M", 2.4e6, 433.92e6, None),
        ("bell-433.92M-250k (1)", 250e3, 433.92e6, None),
        ("remote 3m 315MHz 1024ksps bw200kHz", 1.024e6, 315e6, None),
        ("toy_27.145M_250k", 250e3, 27.145e6, None),
        ("wifi_2.412G_20M", 20e6, 2.412e9, None),
        ("5G_3500M_30.72M", 30.72e6, 3.5e9, None),
        ("2024-05-01_868M_1000k", 1e6, 868e6, None),
        ("bell_250k", 250e3, None, None),
        ("meter_868_3M_250k", 250e3, None, None),
        ("meter_868,95MHz", None, None, None),
        ("5G_cell", None, None, None),
        ("dvbt_8k", None, None, None),
        ("lte_20M", None, None, None),
        ("x_20241399_250000Z", None, None, None),
    ],
)
def test_what_a_name_says(stem, rate, centre, seconds, monkeypatch):
    with monkeypatch.context() as two_hours_east:
        two_hours_east.setenv("TZ", "EET-2")
        time.tzset()
        segment = named_segment(stem)
    time.tzset()
    assert (segment.rate, segment.frequency, segment.time) == (rate, centre, seconds and (seconds, 0))


@given(st.permutations(["bell", "433.92M", "250k", "g001"]), st.sampled_from("_- +"))
def test_the_words_of_a_name_may_come_in_any_order(words, separator):
    segment = named_segment(separator.join(words))
    assert (segment.rate, segment.frequency) == (250e3, 433.92e6)


@pytest.mark.parametrize("name", ["sigdigger_250000_433920000_float32_iq.raw", "bell_433.92M_250k_cf32.iq"])
def test_a_name_may_give_the_type(name):
    SAMPLES.tofile(name)
    assert opened(name)[:2] == (250e3, 433.92e6) and is_recording(Path(name))


@pytest.mark.parametrize(
    "notes",
    [
        b"center_frequency=433920000\nsample_rate=250000\n",
        b"\xef\xbb\xbfsample_rate = 250000\r\ncenter_frequency=433920000",
    ],
)
def test_portapack(notes):
    WORDS.tofile("BBD_0001.C16"), Path("BBD_0001.TXT").write_bytes(notes)
    assert opened("BBD_0001.C16") == opened("BBD_0001.TXT") == (250e3, 433.92e6, None)


@pytest.mark.parametrize(("bits", "stamp", "fraction"), [(16, NOON, 0), (24, NOON * 1000 + 500, 0.5)])
def test_sdriq(bits, stamp, fraction):
    Path("x.sdriq").write_bytes(sdriq(bits, stamp))
    assert opened("x.sdriq") == opened("x.sdriq", format="cs16") == (250e3, 433.92e6, (NOON, fraction))


@pytest.mark.parametrize("detached", [False, True])
def test_file_meta_sink(detached):
    name = file_meta_sink("x.dat", detached, size=1000)
    assert opened(name) == opened(name, format="cf32") == (250e3, 433.92e6, None)
    assert len(wfm.open_recording(name).captures) == 1
    tags = [tag(0, "rx_time", (NOON, 0.5)), tag(4000, "burst", True), tag(5000, "rx_freq", 868e6)]
    recording = wfm.open_recording(file_meta_sink("y.dat", detached, [*tags, tag(9500, "rx_time", (NOON + 1, 0.0))]))
    np.testing.assert_array_equal(recording.samples(), SAMPLES)
    assert [(c.segment.first_sample, c.segment.frequency, c.segment.time) for c in recording.captures] == [
        (0, 433.92e6, (NOON, 0.5)),
        (5000, 868e6, (NOON, pytest.approx(0.52))),
        (9500, 868e6, (NOON + 1, 0)),
    ]


@pytest.mark.parametrize("detached", [False, True])
def test_file_meta_sink_in_a_flowgraph_that_died(detached):
    headers = Path(file_meta_sink("x.dat", detached) + ".hdr" * detached)
    last_length = b"bytes\x0b" + struct.pack(">Q", 8 * 2000)
    assert headers.read_bytes().count(last_length) == 1
    headers.write_bytes(headers.read_bytes().replace(last_length, b"bytes\x0b" + bytes(8)))
    opened("x.dat")


@pytest.mark.parametrize(
    "variables",
    [
        {"x": SAMPLES, "time": np.arange(20_000.0), "note": "a bell"},
        {"iq": SAMPLES.astype(complex)[:, None]},
        {"I": SAMPLES.real, "Q": SAMPLES.imag},
        {"pairs": WORDS.reshape(-1, 2)},
    ],
    ids=lambda variables: next(iter(variables)),
)
def test_matlab(variables):
    scipy.io.savemat("x.mat", {**variables, "Fs": 250e3, "center_freq": 433_920_000}, do_compression=True)
    assert opened("x.mat") == opened("x.mat", format="cf32") == (250e3, 433.92e6, None)


def test_matlab_7_3():
    with h5py.File("x.mat", "w", userblock_size=512) as file:
        file.update(x=SAMPLES.view([("real", "f4"), ("imag", "f4")])[None], fs=[[250e3]])
    with Path("x.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    assert opened("x.mat")[0] == 250e3


@pytest.mark.parametrize("name", ["a.sigmf", "a.sigmf.gz", "a.sigmf.xz", "a.sigmf.zip"])
def test_archives(name):
    write_sigmf("x", WORDS, "ci16_le", [{"core:sample_start": 0, "core:frequency": 433.92e6}])
    assert opened(pack(name))[:2] == (1e6, 433.92e6)


def test_a_compressed_archive_is_unpacked_once_however_many_captures_it_has(monkeypatch):
    write_sigmf("x", WORDS, "ci16_le", [{"core:sample_start": start} for start in range(0, 20_000, 100)])
    opens, original = [], gzip.GzipFile.__init__
    pack("a.sigmf.gz")
    monkeypatch.setattr(gzip.GzipFile, "__init__", lambda *a, **k: opens.append(1) or original(*a, **k))
    np.testing.assert_array_equal(wfm.open_recording("a.sigmf.gz").samples(), SAMPLES)
    assert len(opens) == 1


@pytest.mark.parametrize("name", ["sparse.sigmf", "cut.sigmf", "a.sigmf.gz", "a.sigmf.zip"])
def test_an_archive_that_claims_a_terabyte_is_refused(name):
    info = tarfile.TarInfo("x.sigmf-data")
    if name.startswith("sparse"):
        info.pax_headers = {"GNU.sparse.map": "0,0", "GNU.sparse.size": str(10**12)}
    else:
        info.size = 10**12
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("x.sigmf-data", bytes(8))
            archive.infolist()[0].file_size = 10**12
    else:
        content = info.tobuf(tarfile.PAX_FORMAT) + bytes(10240)
        Path(name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    with pytest.raises(wfm.WfmError, match="cut off" if name.startswith("cut") else "claims more than 16 GiB"):
        wfm.open_recording(name)


@pytest.mark.parametrize(
    ("values", "claimed", "likelier"),
    [
        (OCTETS, "cs8", "cu8"),
        (OCTETS, "cs16", "cu8"),
        (OCTETS, "cf32", "integers"),
        (OCTETS ^ 128, "cu8", "cs8"),
        (WORDS, "cu16", "cs16"),
        (WORDS, "cs8", "cs16"),
        (WORDS // 16, "cu8", "cs16"),
        (WORDS, "cf32", "integers"),
        (SAMPLES, "cs16", "cf32"),
        (SAMPLES, "cu8", "cf32"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_samples_that_contradict_their_type(values, claimed, likelier, command):
    values.tofile(f"x.{claimed}")
    status, out, errors = command("classify", f"x.{claimed}")
    assert status == 1 and f"not {claimed}, and look like {likelier}" in errors and "no signal" not in out


def test_sigmf_samples_that_contradict_their_type():
    with pytest.raises(wfm.WfmError, match="look like cu8: correct its core:datatype"):
        wfm.open_recording(write_sigmf("x", OCTETS, "ci8")).samples()


@settings(max_examples=150)
@given(
    st.sampled_from(["steady", "burst", "bpsk", "qpsk", "none"]),
    st.sampled_from([0.01, 0.1, 0.5, 0.9, 0.99, 1, 2, 30]),
    st.sampled_from([0, 0.3, 1, 10, 100]),
)
def test_loud_clipped_or_simulated_samples_are_not_doubted(kind, level, noisiness):
    bits = np.repeat(np.random.default_rng(0).choice([-1, 1], (2, 2000)), 4, axis=1)
    shapes = {"steady": fsk(8000) / 0.3, "burst": np.pad(fsk(5000), 1500) / 0.3, "bpsk": bits[0] + 0j, "none": 0}
    values = (level * shapes.get(kind, bits[0] + 1j * bits[1]) + noisiness * noise(8000)).astype("c8").view("f4")
    clipped = np.clip(values, -1, 1)
    forms = {"cf32": values, "cs16": np.rint(clipped * 32767).astype("<i2"), "cs8": np.rint(clipped * 127).astype("i1")}
    for name, content in (forms | {"cu8": np.rint(clipped * 127 + 128).astype("u1")}).items():
        content.tofile(f"x.{name}")
        assert len(wfm.open_recording(f"x.{name}").samples()) == 8000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.sdriq", b"\1" + sdriq()[1:], "header is damaged"),
        ("x.mat", b"words " * 50, "not a whole MATLAB file"),
        ("x.cu8.gz", gzip.compress(b"1234"), "unpack or convert it"),
        ("x.sigmf.zip", b"PK\3\4 and no more", "cut off or damaged"),
        ("x.dat", b"\t\x07\x02\x00\x04strt" + bytes(200), "header at byte 0 is cut off or damaged"),
        ("x.wav", wav().replace(b"\1\0\2\0", b"\7\0\2\0", 1), "save it as PCM or floats"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_option_does_not_make_a_container_s_bytes_samples(name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(wfm.WfmError, match=message):
        wfm.open_recording(name, "cu8")


def test_a_matlab_file_with_several_recordings_names_them():
    scipy.io.savemat("x.mat", {"rx": SAMPLES, "tx": SAMPLES})
    with pytest.raises(wfm.WfmError, match=r"several recordings \(rx, tx\)"):
        wfm.open_recording("x.mat")


@pytest.mark.parametrize("name", ["x.wav", "x.sdriq", "x.dat", "a.sigmf.zip", "a.sigmf"])
def test_a_damaged_file_is_read_or_refused(name):
    write_sigmf("x", WORDS[:200], "ci16_le")
    makers = {"x.wav": lambda: wav(before=chunk(b"auxi", AUXI)), "x.sdriq": sdriq}
    whole = makers[name]() if name in makers else Path((file_meta_sink if name == "x.dat" else pack)(name)).read_bytes()

    @settings(max_examples=100)
    @given(st.dictionaries(st.integers(-150, 250), st.integers(0, 255), max_size=4), st.none() | st.integers(1, 600))
    def survives(changes, cut):
        damaged = bytearray(whole)
        for index, value in changes.items():
            damaged[index] = value
        Path(name).write_bytes(damaged[:cut])
        with suppress(wfm.WfmError, OSError):
            assert len(wfm.open_recording(name).samples()) <= len(whole)

    survives()


def test_of_each_recording_s_files_one_counts():
    write_sigmf("pair", SAMPLES), pack("a.sigmf.zip", "pair.sigmf-meta", "pair.sigmf-data")
    file_meta_sink("inline.dat"), file_meta_sink("detached", True)
    for name in ("BBD_1.C16", "BBD_1.TXT", "notes.txt", "bare.bin", ".hidden.cu8", "theirs.bin", "b.WAV"):
        Path(name).write_text("sample_rate=1")
    Path("theirs.sigmf-meta").write_text(json.dumps({"global": {"core:dataset": "theirs.bin"}}))
    main = ["BBD_1.C16", "a.sigmf.zip", "b.WAV", "detached", "inline.dat", "pair.sigmf-meta", "theirs.sigmf-meta"]
    assert sorted(path.name for path in Path().iterdir() if is_recording(path)) == main
    others = ["BBD_1.TXT", "detached.hdr", "pair.sigmf-data", "pair", "theirs.bin"]
    assert [main_file(Path(name)).name for name in others] == [main[index] for index in (0, 3, 5, 5, 6)]
