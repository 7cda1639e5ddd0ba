"""Each way to install, outside the checkout. The new environments borrow this one's dependencies."""

import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, stream, write_sigmf

FLOWGRAPH = """
from gnuradio import blocks, gr, wfm
source, block = blocks.file_source(8, "x.sigmf-data"), wfm.recognizer(samp_rate=1e6)
sink, graph = wfm.event_sink(), gr.top_block()
graph.connect(source, block)
graph.msg_connect(block, "events", sink, "events")
graph.run()
print(wfm.__file__, *(event.label for event in sink.events))
"""


def call(*command, check=True, **environment):
    kept = {
        key: value
        for key, value in os.environ.items()
        if key not in ("GRC_BLOCKS_PATH", "PYTHONPATH", "XDG_STATE_HOME")
    }
    result = subprocess.run(
        command, env={**kept, **environment}, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert result.returncode == 0 or not check, result.stdout
    return result.stdout


def environment(name, with_gnu_radio=True):
    call(sys.executable, "-m", "venv", "--without-pip", name)
    (packages,) = Path(name).glob("lib/*/site-packages")
    borrowed = Path(f"{name}-borrowed").resolve()
    borrowed.mkdir()
    for folder in site.getsitepackages():
        for entry in Path(folder).glob("*"):
            ours = entry.name.startswith("gr_wfm") or (entry.name == "gnuradio" and not (entry / "gr").exists())
            if not (
                ours or (borrowed / entry.name).exists() or (entry.name in ("gnuradio", "pmt") and not with_gnu_radio)
            ):
                (borrowed / entry.name).symlink_to(entry)
    (packages / "borrowed.pth").write_text(str(borrowed))
    return Path(name).resolve() / "bin"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the working tree."""
    folder = tmp_path_factory.mktemp("source") / "gr-wfm"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "runs", "build", "*.so", "__pycache__"))
    for arguments in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm test"):
        call("git", "-C", folder, *arguments.split())
    return folder


@pytest.fixture(scope="module")
def wheel(source):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", source.parent, f"git+file://{source}")
    return next(source.parent.glob("*.whl"))


def check_installation(bin_folder, **more):
    home = {"HOME": str(Path.cwd()), "PATH": f"{bin_folder}:{os.environ['PATH']}", **more}
    write_sigmf("x", stream())
    where, *labels = call(bin_folder / "python", "-c", FLOWGRAPH, **home).splitlines()[-1].split()
    assert (Path(where).is_relative_to(bin_folder.parent), labels) == (True, ["fsk", "lora", "fsk"])
    assert "fix: wfm install-grc" in call(bin_folder / "wfm", "doctor", check=False, **home)
    Path(".grc_gnuradio").mkdir(exist_ok=True)
    Path(".grc_gnuradio/mine.txt").write_text("mine")
    call(bin_folder / "wfm", "install-grc", **home)
    assert "FAULT" not in call(bin_folder / "wfm", "doctor", **home)
    assert "rror" not in call(bin_folder / "grcc", "-o", ".", ROOT / "examples/three_blocks.grc", **home)
    assert Path("three_blocks.py").exists() and Path(".grc_gnuradio/mine.txt").read_text() == "mine"


def test_a_wheel_that_pip_made_from_a_git_url(wheel):
    folder = environment("env")
    call(folder / "python", "-m", "pip", "install", "--no-deps", wheel)
    assert not list(folder.parent.glob("lib/*/site-packages/gnuradio/__init__.py"))
    check_installation(folder)


def test_cmake_and_make_install(source):
    folder = environment("env")
    call(
        "cmake",
        "-S",
        source,
        "-B",
        "build",
        f"-DCMAKE_INSTALL_PREFIX={folder.parent}",
        f"-DPython_EXECUTABLE={folder / 'python'}",
    )
    call("cmake", "--build", "build", "-j2", "--target", "install")
    assert Path("env/share/gnuradio/grc/blocks/wfm_recognizer.block.yml").exists()
    check_installation(folder)
    assert "100% tests passed" in call("ctest", "--test-dir", "build", "-R", "qa_gate")


def test_without_gnu_radio(wheel):
    folder = environment("env", with_gnu_radio=False)
    call(folder / "python", "-m", "pip", "install", "--no-deps", wheel)
    assert "lora: 1 transmission" in call(folder / "wfm", "scan", write_sigmf("x", stream()))
    assert "needs GNU Radio" in call(folder / "wfm", "demo", check=False)
    assert "FAULT  GNU Radio" in call(folder / "wfm", "doctor", check=False)
    assert "television needs GNU Radio" in call(folder / "wfm", "synth", "dvbt", "-o", "made", check=False)
