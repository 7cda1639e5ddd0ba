"""The examples of the README, the manual and CONTRIBUTING, as they stand there."""

import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from gnuradio.wfm.cli import parse_arguments
from support import ROOT, WFM, json_lines, stream, write_sigmf

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language, pages=PAGES):
    found = (re.findall(rf"```{language}\n(.*?) *```", page.read_text(), re.DOTALL) for page in pages)
    return [textwrap.dedent(text) for texts in found for text in texts]


def commands(text):
    lines = (line.removeprefix("./run ").split(" | ")[0] for line in text.replace("\\\n", "").splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("wfm ")]


@pytest.mark.parametrize("code", examples("python"), ids=lambda code: code.splitlines()[-1][:30])
def test_each_python_example_runs(code):
    write_sigmf("capture", stream())
    result = subprocess.run([sys.executable, "-c", code], input="\n", text=True, capture_output=True)
    assert result.returncode == 0, result.stderr


def test_each_command_is_understood():
    found = [words for text in examples("sh") for words in commands(text)]
    assert len(found) > 20 and all(parse_arguments(words) for words in found)


def test_the_tutorial_leads_from_a_band_to_a_report_and_to_a_decoders_files(command):
    text = (ROOT / "docs/tutorial.md").read_text()
    text = text[text.index("## 3.") : text.index("## 5.")]
    command("synth", "wmbus", "--count", 1, "--rate", "1.6M", "--snr", 30, "-o", ".")  # in place of the radio
    for file in Path("wmbus").iterdir():
        file.rename(f"band{file.suffix}")
    for words in commands(text):
        assert words[0] == "record" or command(*words)[0] == 0, words
    assert "wmbus" in Path("report.html").read_text() and list(Path("meters").glob("*.cu8"))


def test_the_entry_in_contributing_names_a_real_signal(data):
    Path("dpmr.yaml").write_text(*examples("yaml", [ROOT / "CONTRIBUTING.md"]))
    command = [*WFM, "scan", "--json", data / "air/other/dpmr_sigid.sigmf-meta"]
    events = json_lines(subprocess.check_output(command, env={**os.environ, "WFM_CATALOGUE": "."}, text=True))
    assert "dpmr" in {event["label"] for event in events}


def test_each_link_leads_to_a_page_or_a_heading():
    for page in PAGES:
        for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\(([^):]+)\)", page.read_text())):
            file = page.parent / target if target else page
            assert file.exists(), (page.name, target)
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, (page.name, anchor)
