import os
import shutil
import subprocess
import sys
from pathlib import Path

import fake_radio
import pytest
import yaml
from gnuradio import wfm
from support import ROOT, stream, write_sigmf

HEARD = {"usrp_paper": "lte", "file_replay": "fsk", "modulation": "BPSK", "teaching": "ook", "uwb": "los"}
HEARD |= dict.fromkeys(("demo", "edge_sensor", "soapy_rtlsdr", "rtlsdr_sweep", "three_blocks"), "lora")
HEARD |= {"fm_player": "broadcast-fm", "to_rtl_433": "ook"}
HEARD |= dict.fromkeys(("soapy_hackrf", "usrp_monitor", "usrp_sweep"), "zigbee")


def grcc(home, *files):
    environment = {**os.environ, "HOME": str(home), "GRC_BLOCKS_PATH": str(ROOT / "grc")}
    command = [sys.executable, shutil.which("grcc"), "-o", home, *files]
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    result = grcc(folder, *(ROOT / "examples").glob("*.grc"))
    assert result.returncode == 0 and "rror" not in result.stdout, result.stdout
    return folder


@pytest.mark.parametrize("name", sorted(path.stem for path in (ROOT / "examples").glob("*.grc")))
def test_each_example_compiles_and_hears_its_signal(name, compiled):
    write_sigmf("capture", stream())
    command = [sys.executable, fake_radio.__file__, compiled / f"{name}.py", HEARD[name]]
    command = ["sh", "-c", '"$@" 3>piped', "sh", *command]
    assert subprocess.run(command, env={**os.environ, "XDG_CONFIG_HOME": str(Path.cwd())}, timeout=100).returncode == 0


def test_every_block_has_a_definition_with_help():
    definitions = [yaml.safe_load(path.read_text()) for path in (ROOT / "grc").iterdir()]
    assert {definition["id"] for definition in definitions} == {
        f"wfm_{name}" for name in wfm.BLOCKS if name != "event_sink"
    }
    assert all(definition["category"] == "[WFM]" and definition["documentation"] for definition in definitions)


def changed(example="edge_sensor", name="scanner", **parameters):
    graph = yaml.safe_load((ROOT / f"examples/{example}.grc").read_text())
    next(block for block in graph["blocks"] if block["name"] == name)["parameters"].update(parameters)
    Path("changed.grc").write_text(yaml.dump(graph))
    return grcc(Path.cwd(), "changed.grc")


def test_labels_are_checked_whatever_their_case():
    assert changed("to_rtl_433", "channel", labels="OOK, LoRa").returncode == 0
    assert "has_labels" in changed("to_rtl_433", "channel", labels="ook, lorra").stdout


@pytest.mark.parametrize("parameters", [{"samp_rate": "-1"}, {"model": "file", "model_file": "missing.onnx"}])
def test_a_bad_setting_turns_red(parameters):
    assert "Assertion" in changed(**parameters).stdout


def test_names_stay_text_in_generated_code():
    wfm.load().save("it's mine.onnx")
    assert changed(model="file", model_file="it's mine.onnx", sensor='Zoë\'s "roof"').returncode == 0
    assert (
        repr('Zoë\'s "roof"') in Path("edge_sensor.py").read_text()
        and repr("it's mine.onnx") in Path("edge_sensor.py").read_text()
    )
