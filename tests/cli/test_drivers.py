"""What ./run installs and what `wfm doctor` finds. Stand-ins take the place of pip and apt."""

import os
import subprocess
from pathlib import Path

import pytest
from gnuradio.wfm.cli import drivers
from support import ROOT

# Each notes its arguments. This Python has no torch and no driver, and its usual index no CPU build of torch.
STAND_INS = {
    "python": 'echo "$*" >>calls; case "$*" in -c*) exit 1 ;; *--index-url*) ;; *+cpu*) exit 1 ;; esac',
    "apt-get": 'echo "apt $*" >>calls',
    "sudo": '"$@"',
    "dpkg-query": "exit 1",
    **dict.fromkeys(("wfm", "gnuradio-companion"), ""),
}


def calls_of(*command, **environment):
    folder = Path("venv/bin").resolve()
    folder.mkdir(parents=True)
    (folder.parent / "numpy.txt").touch()
    for name, script in STAND_INS.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    environment |= {"PATH": f"{folder}:{os.environ['PATH']}", "WFM_VENV": str(folder.parent)}
    result = subprocess.run([ROOT / "run", *command], env=environment, capture_output=True)
    assert result.returncode == (command[0] == "radio"), result.stderr  # which checks what it has installed
    return Path("calls").read_text().splitlines()


@pytest.mark.parametrize("index", [None, "file:///my/index"])
def test_run_falls_back_to_pytorch_s_own_index(index):
    calls = calls_of("wfm", "finetune", **({"WFM_TORCH_INDEX": index} if index else {}))
    *_, torch = (call for call in calls if "+cpu" in call)
    assert f"--index-url {index or 'https://download.pytorch.org/whl/cpu'} torch==" in torch
    assert calls[-1].endswith("[train]")


@pytest.mark.parametrize(
    ("command", "packages"),
    [
        ("wfm listen --freq 1G --rate 2M", ["uhd-host"]),
        ("wfm record --soapy driver=rtlsdr,serial=1", ["soapysdr-module-rtlsdr"]),
        ("wfm listen --soapy=driver=lime", ["soapysdr-module-lms7"]),
        ("wfm listen --simulate band", []),
        ("wfm listen --help", []),
        ("radio hackrf", ["soapysdr-module-hackrf"]),
        ("gnuradio-companion examples/soapy_hackrf.grc", ["soapysdr-module-hackrf"]),
        ("gnuradio-companion examples/usrp_sweep.grc", ["uhd-host"]),
        ("gnuradio-companion examples/demo.grc", []),
    ],
)
def test_run_installs_the_chosen_radio_s_driver(command, packages):
    calls = calls_of(*(ROOT / word if word.endswith(".grc") else word for word in command.split()))
    assert [call.split()[-1] for call in calls if call.startswith("apt install")] == packages


@pytest.fixture
def prefix(monkeypatch):
    monkeypatch.setattr(drivers, "_prefixes", lambda: [Path("prefix")])
    monkeypatch.setattr(drivers, "RULE_FOLDERS", ["prefix/rules"])
    for name in ("SOAPY_SDR_ROOT", "SOAPY_SDR_PLUGIN_PATH", "UHD_IMAGES_DIR"):
        monkeypatch.delenv(name, raising=False)

    def add(name, text=""):
        Path("prefix", name).parent.mkdir(parents=True, exist_ok=True)
        Path("prefix", name).write_text(text)

    return add


@pytest.mark.parametrize(
    ("radio", "fix", "file"),
    [
        ("rtlsdr", "soapysdr-module-rtlsdr", "lib/x86_64-linux-gnu/SoapySDR/modules0.8/librtlsdrSupport.so"),
        ("hackrf", "soapysdr-module-hackrf", "lib/SoapySDR/modules0.8/libHackRFSupport.so"),
        ("usrp", "uhd_images_downloader", "share/uhd/images/usrp_b200_fw.hex"),
    ],
)
def test_a_missing_driver_and_then_a_missing_usb_rule_are_found(radio, fix, file, prefix, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert fix in drivers.faults(radio)[0][1]
    prefix(file)
    assert "udev" in drivers.faults(radio)[0][0]
    prefix("rules/60-radio.rules", f'SUBSYSTEMS=="usb", ATTRS{{idVendor}}=="{drivers.USB_VENDORS[radio]}"')
    assert drivers.faults(radio) == []


def test_doctor_fails_only_for_the_radio_that_it_is_asked_about(prefix, command, monkeypatch):
    monkeypatch.setattr("gnuradio.wfm.cli.doctor._companion", list)
    monkeypatch.setattr("gnuradio.wfm.cli.doctor._engine", lambda: ("", None))
    assert command("doctor")[0] == 0
    status, out, _ = command("doctor", "--radio", "rtlsdr")
    assert (status, "FAULT  Soapy has no module for rtlsdr" in out) == (1, True)
