import csv
import json
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from gnuradio.wfm import WfmError
from gnuradio.wfm.core.event_log import EventLog
from hypothesis import given
from hypothesis import strategies as st

EVENT = {"label": 'a "b", c', "sample_start": 5, "rx_time": (7, 0.25), "file": "caf\udce9.cu8"}
RELEASED_HEADER = (
    "logged,sensor,label,confidence,sample_start,sample_count,power_db,snr_db,freq_lower_edge,freq_upper_edge,"
    "sample_rate,frequency,rx_time"
)


def rows(name):
    with Path(name).open(newline="") as file:
        return list(csv.DictReader(file))


def test_it_needs_no_gnu_radio():
    code = "import sys, gnuradio.wfm.core.event_log; sys.exit('gnuradio.gr' in sys.modules or 'pmt' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("header", [RELEASED_HEADER, "\ufefflogged,notes,label"])
def test_a_log_with_other_columns_keeps_its_rows_and_gains_the_new_fields(header):
    Path("old.csv").write_text(f"{header}\r\nthen,roof,lora\r\n")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda start: EventLog("old.csv").append({**EVENT, "sample_start": start}), range(40)))
    old, *new = rows("old.csv")
    assert (list(old.values())[:3], old["file"]) == (["then", "roof", "lora"], "")
    assert sorted(int(row["sample_start"]) for row in new) == list(range(40))
    assert {(row["label"], row["rx_time"], row["file"]) for row in new} == {
        (EVENT["label"], "7.250000000", "caf\\udce9.cu8")
    }


@given(st.sampled_from(["cut.csv", "cut.jsonl"]), st.integers(1, 75))
def test_a_cut_line_does_not_swallow_the_next(name, lost):
    path = Path(name)
    path.unlink(missing_ok=True)
    EventLog(name).append(EVENT)
    path.write_bytes(path.read_bytes()[:-lost])
    EventLog(name).append({"label": "next"})
    last = rows(name)[-1] if name.endswith("csv") else json.loads(path.read_text().splitlines()[-1])
    assert last["label"] == "next"


@pytest.mark.parametrize("name", ["full.csv", "full.jsonl"])
def test_a_full_disk_is_an_error_and_leaves_whole_lines(name):
    log = EventLog(name)
    log.append(EVENT)
    before, limits = Path(name).read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 9, limits[1]))
    try:
        with pytest.raises(OSError, match=name):
            log.append(EVENT)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert Path(name).read_bytes() == before


@given(st.sampled_from(["mine.csv", "mine.jsonl"]), st.binary(min_size=1).filter(lambda data: data[:1] != b"{"))
def test_another_file_is_refused(name, data):
    Path(name).write_bytes(data)
    with pytest.raises(WfmError, match="something other than an event log"):
        EventLog(name)
