"""wfm doctor"""

import argparse
import shutil
import subprocess
import sys
from collections.abc import Iterator

from . import companion

Finding = tuple[str, str | None]  # what was seen, and the fix if it is a fault
_TRY_MODEL = """
import ducc0, numpy, onnxruntime, scipy.fft, sigmf
from gnuradio import wfm
from gnuradio.wfm.core.simd import simd_target
wfm.load().predict(numpy.ones((1, 4096), "c8"))
print(simd_target(), "kernels and ONNX Runtime", onnxruntime.__version__)
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--radio", metavar="NAME", help="also check the driver of a usrp, an rtlsdr, a hackrf or another Soapy driver"
    )


def _ask(code: str, python: str = sys.executable) -> tuple[bool, str]:
    """In another process, since a mismatch of binaries can crash the one that meets it."""
    result = subprocess.run([python, "-c", code], capture_output=True, text=True, timeout=120, check=False)
    return not result.returncode, (result.stderr if result.returncode else result.stdout).strip()


def _last_line(text: str) -> str:
    return text.splitlines()[-1] if text else "it crashed"


def _gnuradio() -> Finding:
    works, text = _ask(
        "from gnuradio import gr, blocks; import numpy; print(gr.version(), 'with numpy', numpy.__version__)"
    )
    if works:
        return f"GNU Radio {text}", None if text.lstrip("v").startswith("3.10") else "the blocks need GNU Radio 3.10"
    if "numpy" in text.lower() or "_ARRAY_API" in text:
        other = "numpy<2" if _ask("import numpy; print(numpy.__version__)")[1].startswith("2") else "numpy>=2"
        return "GNU Radio was built for another numpy", f"{sys.executable} -m pip install '{other}'"
    for python in filter(None, [shutil.which("python3"), "/usr/bin/python3", "/usr/local/bin/python3"]):
        if shutil.which(python) and _ask("from gnuradio import gr", python)[0]:
            return (
                f"GNU Radio belongs to {python}, not to this Python",
                f"{python} -m venv --system-site-packages ENV, and install gr-wfm there",
            )
    return (
        f"GNU Radio cannot be imported ({_last_line(text)})",
        "install the package gnuradio with apt or conda; file commands work without it",
    )


def _engine() -> Finding:
    works, text = _ask(_TRY_MODEL)
    if works:
        return f"the default model runs, on {text}", None
    return (
        f"the default model does not run ({_last_line(text)})",
        f"in gr-wfm's folder, {sys.executable} -m pip install .",
    )


def _companion() -> Iterator[Finding]:
    found = {path.name: path for folder in companion.block_folders() for path in folder.rglob("wfm_*.block.yml")}
    stale = [
        path
        for path in companion.definitions()
        if path.name not in found or found[path.name].read_bytes() != path.read_bytes()
    ]
    if stale:
        yield f"Companion lacks {len(stale)} of the blocks, or has older ones", "wfm install-grc"
    else:
        yield f"Companion finds all {len(found)} blocks", None
    if companion.missing_launchers():
        yield "Companion runs on a Python that cannot see this venv", "wfm install-grc"


def _radios(chosen: str | None) -> Iterator[Finding]:
    """A missing driver is a fault only for the radio that was asked about."""
    from . import drivers

    if chosen is None:
        ready = [name for name in drivers.USB_VENDORS if not drivers.faults(name)]
        yield f"radios with a driver: {', '.join(ready) or 'none'} (--radio NAME says what another needs)", None
        return
    module = "uhd" if chosen == drivers.USRP else "soapy"
    works, text = _ask(f"from gnuradio import {module}")
    if not works:
        yield f"gr-{module} cannot be imported ({_last_line(text)})", f"install a GNU Radio that has gr-{module}"
    elif faults := drivers.faults(chosen):
        yield from faults
    else:
        yield f"the driver for {chosen} is installed; no device was opened", None


def run(arguments: argparse.Namespace) -> int:
    radio = _gnuradio()
    findings = [
        (f"Python {sys.version.split()[0]} at {sys.executable}", None),
        _engine(),
        radio,
        *([] if radio[1] else [*_companion(), *_radios(arguments.radio)]),
    ]
    for seen, fix in findings:
        print(f"FAULT  {seen}\n       fix: {fix}" if fix else f"ok     {seen}")
    return int(any(fix for _, fix in findings))
