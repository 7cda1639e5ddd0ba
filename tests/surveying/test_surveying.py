import csv
import json
import os
import re
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from air import Air
from gnuradio import wfm
from gnuradio.wfm.core.event_log import EventLog
from gnuradio.wfm.surveying import live
from gnuradio.wfm.surveying.rhythm import period
from hypothesis import given
from hypothesis import strategies as st
from support import json_lines, write_sigmf
from trials import mixtures

RATE, CENTRE, START = 1e6, 433.92e6, 1.8e9
MARKUP = '<img src=x onerror="document.title=1">&amp;'
TUNED = ({"core:sample_start": 0, "core:frequency": CENTRE},)


def line(id, second, offset, label="ook", unit=5e-4, width=6e3, length=0.05, frequency=CENTRE, **more):
    timing = {"pulse_widths": [unit], "gap_widths": [2 * unit]} if unit else {}
    place = {"freq_lower_edge": frequency + offset - width / 2, "freq_upper_edge": frequency + offset + width / 2}
    samples = {"sample_start": int(second * RATE), "sample_count": int(length * RATE), "sample_rate": RATE}
    about = {"label": label, "confidence": 0.9, "power_db": -30.0, "snr_db": 25.0, "id": id, "frequency": frequency}
    return about | samples | place | timing | {"unix_time": START + second} | more


def log(name, lines):
    file = EventLog(name)
    for one in lines:
        file.append(one)
    return name


def neighbourhood():
    """Two sensors that share a frequency, and one elsewhere."""
    devices = [(57, -50e3, "unknown", 5e-4), (31, -48e3, "ook", 9e-4), (40, 200e3, MARKUP, 5e-4)]
    heard = sorted((3.0 * at + turn * every, *rest) for at, (every, *rest) in enumerate(devices) for turn in range(9))
    return [line(id, *one) for id, one in enumerate(heard, 1)]


@cache
def day(with_newcomer):
    air = Air(RATE, 2, with_newcomer)
    for start in (0.1, 1.3):
        air.add(air.ook(400e-6), 28, 10e3, -300e3, start)
    wave, offset = (air.ook(250e-6, 80), 60e3) if with_newcomer else (air.fsk(9600, 20e3, 0.05), 300e3)
    return air.add(wave, 28, 20e3, offset, 0.7).samples * np.float32(0.01)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_a_log_gives_each_emitter_with_its_period(name):
    assert [(str(one), one.count) for one in wfm.survey(log(name, neighbourhood())).emitters] == [
        ("unknown 1: OOK, 433.87 MHz, every 57 s", 9),
        ("ook 2: 433.872 MHz, every 31 s", 9),
        (f"{MARKUP} 3: OOK, 434.12 MHz, every 40 s", 9),
    ]


def test_a_log_that_a_spreadsheet_saved_gives_the_same():
    rows = list(csv.reader(Path(log("a.csv", neighbourhood())).read_text().splitlines()))
    with Path("b.csv").open("w", encoding="utf-8-sig", newline="") as file:
        commas = [[cell.replace(".", ",") if re.fullmatch(r"[-\d.]+", cell) else cell for cell in row] for row in rows]
        csv.writer(file, delimiter=";").writerows([["The roof"], [], *commas])
    assert list(map(str, wfm.survey("b.csv").emitters)) == list(map(str, wfm.survey("a.csv").emitters))


def test_what_two_sensors_both_heard_counts_once():
    logs = [log(f"{name}.jsonl", [{**one, "sensor": name} for one in neighbourhood()]) for name in ("roof", "yard")]
    assert [(one.count, one.sensors) for one in wfm.survey(logs).emitters] == [(9, ["roof", "yard"])] * 3


def test_a_hopper_is_one_emitter_and_like_devices_on_their_own_channels_are_not():
    rng, fsk = np.random.default_rng(0), {"label": "fsk", "unit": 0, "width": 20e3, "symbol_rate": 9600.0}
    hops = [line(id, id * 0.2, 40e3 * int(rng.integers(-10, 10)), **fsk) for id in range(1, 300)]
    (hopper,) = wfm.survey(log("a.jsonl", hops)).emitters
    assert (hopper.count, hopper.to_dict()["channels"]) == (299, 20)
    heard = sorted((turn * (30 + 7 * at) + 5 * at, 100e3 * at) for at in range(4) for turn in range(10))
    assert len(wfm.survey(log("b.jsonl", [line(id, *one, **fsk) for id, one in enumerate(heard, 1)])).emitters) == 4


def test_a_sweeps_duty_cycle_counts_only_the_time_on_that_step():
    steps = [
        line(at + 1, at, 0, length=0.5, frequency=CENTRE + 5e6 * (at % 4), listened=at // 4 + 1.0) for at in range(200)
    ]
    assert [one.duty_cycle for one in wfm.survey(log("a.csv", steps)).emitters] == pytest.approx([0.5] * 4, abs=0.02)


def test_nothing_is_new_or_gone_where_only_one_survey_listened():
    elsewhere = log("b.jsonl", [line(id, 9.0 * id, 0, frequency=868e6) for id in range(1, 9)])
    found = wfm.survey(log("a.jsonl", neighbourhood()), since=elsewhere).emitters
    assert [one.to_dict()["new"] for one in found] == [None] * 3


@given(st.floats(1, 500), st.integers(1, 4), st.integers(0, 99))
def test_a_period_is_found_despite_repeats_and_missed_turns(every, repeats, seed):
    rng = np.random.default_rng(seed)
    turns = np.delete(np.arange(30), rng.choice(30, 5)) + rng.normal(0, 0.003)
    starts = every * (turns[:, None] + 0.01 * np.arange(repeats)).ravel()
    assert period(starts, 0 * starts) == pytest.approx(every, rel=0.01)
    assert period(np.sort(rng.uniform(0, 30 * every, 60)), np.zeros(60)) is None


def test_recordings_show_what_is_new_and_gone_and_the_newcomer_can_be_taught(command):
    before, after = (write_sigmf(f"day{n}", day(n), captures=TUNED) for n in (0, 1))
    found = json_lines(command("survey", after, "--since", before, "--json", "-o", "r.html")[1])
    rows = [(one["emitter"], one["label"], one["count"], one["new"], one["gone"]) for one in found]
    assert rows == [(1, "ook", 2, False, False), (2, "ook", 1, True, False), (3, "fsk", 0, False, True)]
    for source in ("r.html", after):
        assert command("teach", "--label", "bell", "--emitter", 2, source, "-o", f"{source}.onnx")[0] == 0
        assert [event.label for event in wfm.scan(day(1), RATE, f"{source}.onnx")] == ["ook", "bell", "ook"]
    assert "no emitter 9" in command("teach", "--label", "x", "--emitter", 9, "r.html", "-o", "x.onnx")[2]


def test_real_devices_are_one_emitter_each(data):
    tally = mixtures.days_trial(1, seconds=8)
    assert tally["one emitter"] >= 8 and tally["marked new"] == tally["newcomers"]


def test_a_cut_line_is_passed_over_and_an_empty_log_gives_an_empty_page(command):
    with Path(log("a.jsonl", neighbourhood())).open("a") as file:
        file.write('{"logged": "2027')
    Path("empty.jsonl").touch()
    _, out, errors = command("survey", "a.jsonl")
    assert "3 emitters" in out and "passed over 1 " in errors
    assert "0 emitters" in command("survey", "empty.jsonl", "-o", "r.html")[1] and Path("r.html").exists()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "label,start,length\n", "header must name"),
        ("a.jsonl", '{"label": "ook"}\n', "line 1 is no event"),
        ("a.jsonl", json.dumps(line(1, 1, 0, unix_time=1.8e12)), "in seconds"),
        ("a.jsonl", json.dumps(line(1, 1, 0, width=-5)), "lower is above the upper"),
    ],
)
def test_a_bad_log_is_named(name, text, cause, command):
    Path(name).write_text(text)
    status, _, errors = command("survey", name)
    assert status and cause in errors


def test_only_a_report_is_replaced(command):
    before = Path(log("a.jsonl", neighbourhood())).read_bytes()
    assert command("survey", "a.jsonl", "-o", "a.jsonl")[0] and Path("a.jsonl").read_bytes() == before
    assert [command("survey", "a.jsonl", "-o", "r.html")[0] for _ in range(2)] == [0, 0]


def test_listening_keeps_a_report_up_to_date(command, monkeypatch):
    versions, write = [], live.write_report
    monkeypatch.setattr(live, "INTERVAL", 0.3)
    monkeypatch.setattr(live, "write_report", lambda found, path: versions.append(found) or write(found, path))
    options = "--simulate band --sweep 868M:870M --rate 2M --seconds 2.5 --report r.html --log a.csv"
    assert command("listen", *options.split())[0] == 0
    assert len(versions) > 1 and "lora" in Path("r.html").read_text()
    logged = wfm.survey("a.csv")
    assert logged.listened(867.2e6) == pytest.approx(versions[-1].listened(867.2e6), rel=0.5)


@pytest.fixture
def browser(tmp_path):
    programs = shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")
    if not all(programs):
        pytest.skip("needs chromium and chromedriver")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = programs[0]
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    for flag in (
        *flags.split(),
        "disable-sync",
        f"user-data-dir={tmp_path}/profile",
        *["no-sandbox"] * (not os.geteuid()),
    ):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(programs[1])) as driver:
        yield driver


def test_the_page_sorts_filters_and_keeps_text_as_text_in_a_browser(browser):
    wfm.write_report(wfm.survey(log("<i>a.jsonl", neighbourhood())), "r.html")
    browser.get(Path("r.html").resolve().as_uri())

    def column(at):
        cells = browser.find_elements("css selector", f"#emitters td:nth-child({at})")
        return [cell.text for cell in cells if cell.is_displayed()]

    assert column(3) == ["unknown", "ook", MARKUP] and browser.title == "Spectrum survey"
    assert "<i>a.jsonl" in browser.find_element("tag name", "body").text
    assert browser.execute_script("return [...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
    for order in (["2", "3", "1"], ["1", "3", "2"]):
        browser.find_element("xpath", "//button[text()='Every']").click()
        assert column(1) == order
    browser.find_element("id", "filter").send_keys("UNKNOWN")
    assert column(1) == ["1"] and not browser.get_log("browser")
