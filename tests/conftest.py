import importlib.util
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

collect_ignore = [] if importlib.util.find_spec("torch") else ["train/test_losses.py", "train/test_training.py"]
os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["WFM_CATALOGUE"] = str(Path(__file__).parent / "no such folder")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=20, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def data():
    if "WFM_DATA" not in os.environ:
        pytest.skip("WFM_DATA does not name the folder of real recordings")
    return Path(os.environ["WFM_DATA"])


@pytest.fixture
def command(capfd):
    """Runs `wfm ...` in this process, and gives its status, output and errors."""
    from gnuradio.wfm.cli import main

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return (status, *capfd.readouterr())

    return run


def pytest_report_header():
    return [f"not run, for lack of PyTorch: {', '.join(collect_ignore)}"] if collect_ignore else []
