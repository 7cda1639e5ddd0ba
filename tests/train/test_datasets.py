"""Each published layout, on small files written in it."""

import os
import pickle
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
from gnuradio import wfm
from gnuradio.wfm.recordings.responses import read_responses
from gnuradio.wfm.train.data.sources import DataSpec, open_source
from gnuradio.wfm.train.preparation import prepare
from gnuradio.wfm.train.recipe import load_recipe
from support import noise

SIGNAL = noise(40_000)
PAIRS = np.stack([SIGNAL.real, SIGNAL.imag])
TAPS = np.abs(SIGNAL[:120]).reshape(3, 40).round(5) * 1000


def clips(kind, path="."):
    source = open_source(DataSpec(kind, path))
    return [(source.labels[clip.label], clip) for index in range(len(source)) for clip in source.clips(index, 4096)]


def test_ghent():
    Path("site").mkdir()
    for name in (
        "wf10Msps_g76_site_f2412MHz_r1.bin",
        "dvbt_g30_site_f482MHz_r2.bin",
        "lte1Msps_g30_site_f806MHz_r2.bin",
    ):
        np.r_[np.zeros(100_000, "c8"), SIGNAL].tofile(f"site/{name}")
    found = clips("ghent")
    assert [(label, clip.rate, clip.group) for label, clip in found[::2]] == [
        ("dvbt", 10e6, 0),
        ("lte", 1e6, 1),
        ("wifi", 10e6, 2),
    ]
    np.testing.assert_array_equal(found[0][1].samples, SIGNAL[:16384])


def test_girmay():
    with h5py.File("FiveG_25msps.mat", "w") as file:
        file["Five_G"] = np.tile(PAIRS[:, :1100].reshape(-1, 1), 5).astype(float)
    found = clips("girmay")
    assert [(label, clip.rate, clip.test) for label, clip in found[3:]] == [("nr", 25e6, False), ("nr", 25e6, True)]
    np.testing.assert_array_equal(found[0][1].samples, SIGNAL[:1100])


def test_sub_ghz():
    for prefix in ("80211ah_mcs0", "lorasf12", "zigbee"):
        scipy.io.savemat(f"{prefix}_g0.0dB_att10dB_freq868MHz_0.mat", {"IQ_samples": SIGNAL.astype(complex)})
    assert [(label, clip.rate) for label, clip in clips("sub-ghz")[::2]] == [
        ("halow", 2.048e6),
        ("lora", 2.048e6),
        ("wisun", 2.048e6),
    ]


@pytest.mark.parametrize("protocol", [0, 2, 4])
def test_radioml_2016(protocol):
    frames = np.tile(PAIRS[None, :, :128], (2, 1, 1))
    Path("r.pkl").write_bytes(pickle.dumps({("QPSK", -20): frames, ("WBFM", 18): frames}, protocol))
    found = clips("radioml-2016", "r.pkl")
    assert [(label, clip.snr) for label, clip in found[1:3]] == [("QPSK", -20), ("WBFM", 18)]
    np.testing.assert_array_equal(found[0][1].samples, SIGNAL[:128])
    stretched = prepare(load_recipe("paper-modulation").with_data(["r.pkl"])).store.rows[np.arange(1)]["channels"]
    assert np.corrcoef(stretched[0, 0, 0, ::32], SIGNAL[:128].real)[0, 1] > 0.999


def test_a_pickle_s_code_is_not_run():
    class Maker:
        def __reduce__(self):
            return os.mkdir, ("made",)

    Path("r.pkl").write_bytes(pickle.dumps({("QPSK", 0): Maker()}))
    with pytest.raises(wfm.WfmError, match="only numpy arrays"):
        clips("radioml-2016", "r.pkl")
    assert not Path("made").exists()


def test_radioml_2018():
    with h5py.File("GOLD.hdf5", "w") as file:
        file.update(X=np.tile(PAIRS.T[None, :1024], (2, 1, 1)), Y=np.eye(24)[[0, 21]], Z=[[4], [30]])
    found = clips("radioml-2018")
    assert [(label, clip.snr) for label, clip in found] == [("OOK", 4), ("FM", 30)]
    np.testing.assert_array_equal(found[0][1].samples, SIGNAL[:1024])


def test_fontaine():
    with h5py.File("CIRsV2.hdf5", "w") as file:
        file.update(IIoT19=TAPS, University_full=1j * TAPS)
    Path("meta_IIoT_19.csv").write_text("anchorNumber,range,NLOS\n1,2.5,LOS\n1,2.5,LOS\n2,3,NLOS\n")
    Path("meta_University.csv").write_text("x;y;condition\n1,5;2,5;nlos\n1,5;2,5;los\n1,5;2,5;los\n")
    found = clips("fontaine-uwb")
    assert [label for label, _ in found] == ["los", "los", "nlos", "nlos", "los", "los"]
    assert len({clip.group for _, clip in found}) == 3


@pytest.mark.parametrize(
    "rows",
    [
        ["rxpower_tag,anchor_ID_tag,loc_tag", "-79.9,3,1-3", "-80.1,3,1-3", "-79.9,3,2-3"],
        ["rssi,location_from,msid", "-80,hw,0", "-81,hw,0", "-80,hw,2"],
        ["fpindex_anchor,x_tag,anchorNumber", "747.7,5,1", "745.5,5,1", "747.7,6,1"],
    ],
    ids=lambda rows: rows[0],
)
def test_fontaine_s_links_are_not_split_by_what_each_packet_measured(rows):
    with h5py.File("CIRsV2.hdf5", "w") as file:
        file["IIoT20"] = TAPS
    Path("meta_IIoT_20.csv").write_text(f"{rows[0]},NLOS\n" + "".join(f"{row},LOS\n" for row in rows[1:]))
    first, second, third = (clip.group for _, clip in clips("fontaine-uwb"))
    assert first == second != third


def test_a_link_that_two_files_name_is_one_group():
    for name in ("monday.csv", "tuesday.csv"):
        Path(name).write_text("link,NLOS,CIR0,CIR1,CIR2\nhall,0,1,2,3\nattic,1,1,2,3\n")
    groups = [clip.group for _, clip in clips("cir")]
    assert groups[:2] == groups[2:] and len(set(groups)) == 2


def table(separator=",", decimal="."):
    rows = [["NLOS", "RANGE", "RXPACC", *(f"CIR{n}" for n in range(40))]]
    rows += [[f"{value:.2f}".replace(".", decimal) for value in (n % 2, 3.9, 500, *TAPS[n])] for n in range(3)]
    return [separator.join(row) for row in rows]


FORMS = {
    "plain": "\n".join(table()),
    "Excel in Europe": "\ufeff" + "\r\n".join([*table(";", ","), ";" * 42]),
    "title, blank rows, tabs": "\n\n".join(["Kitchen, second try", *table("\t")]),
    "spaces, case, trailing commas": ",\n".join(table(", ")).lower() + ",",
    "quoted": "\n".join(f'"{line}"' for line in table('","')),
}


@pytest.mark.parametrize("form", FORMS)
def test_ewine_s_layout_as_people_export_it(form):
    Path("uwb_dataset_part1.csv").write_bytes(FORMS[form].encode())
    found = clips("cir")
    assert [label for label, _ in found] == ["los", "nlos", "los"]
    np.testing.assert_allclose([clip.samples for _, clip in found], TAPS, atol=0.01)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n".join(table())[:-40], "line 4 has"),
        ("\n".join(table()).replace("\n1.00", "\nmaybe"), "line 3: 'maybe' is none of"),
        ("CIR0;CIR1;CIR2\n12;1.234;7", "line 2: the mark in '1.234' could be for decimals or thousands"),
        ("a,b,c\n1,2,3", "no CIR0"),
    ],
    ids=range(4),
)
def test_an_unclear_table_names_its_line(text, message):
    Path("t.csv").write_text(text)
    with pytest.raises(wfm.WfmError, match=message):
        read_responses(Path("t.csv"))


@pytest.mark.parametrize(
    "text", ['CIR0,CIR1,CIR2\n-,-,-\n"1,040.5","2,000",3', "CIR0;CIR1;CIR2\n1.040,5;2.000;3", "1 040,5;2 000;3"]
)
def test_grouped_thousands_and_a_row_of_units(text):
    Path("t.csv").write_text(text)
    assert read_responses(Path("t.csv")).taps.tolist() == [[1040.5, 2000, 3]]
