"""The NEON kernels against this machine's, under emulation. It says nothing about their speed.

Needs Debian's g++-aarch64-linux-gnu and qemu-user.
"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from gnuradio.wfm.core import _kernels
from gnuradio.wfm.core.front_ends import DELAYS, FrontEnd, FrontEndSpec
from gnuradio.wfm.core.simd import simd_target
from gnuradio.wfm.timing import RATE, occupied_stream

HERE = Path(__file__).parent
FLAGS = ["-std=c++17", "-O3", "-static", "-fno-math-errno", "-fno-trapping-math", "-fopenmp-simd"]


def on_arm(windows: np.ndarray) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        program, sources = f"{folder}/check", [HERE / "arm_check.cc", HERE / "../lib/kernels.cc"]
        subprocess.check_call(["aarch64-linux-gnu-g++", *FLAGS, "-DWFM_TARGET=portable", *sources, "-o", program])
        settings = [str(np.log10(RATE / 1e3) / 2), *(str(round(delay * RATE)) for delay in DELAYS)]
        output = subprocess.check_output(["qemu-aarch64", program, *settings], input=windows.tobytes())
    return np.frombuffer(output, np.float32).reshape(len(windows), -1)


def scanner_values(window: np.ndarray) -> np.ndarray:
    """As arm_check.cc: the samples stand in for weights and for spectra."""
    target, tapered = simd_target(), np.empty_like(window[None])
    _kernels.taper(window, 1j, window.view(np.float32), 0, 1, tapered, target)
    added = _kernels.overlap_add(window.reshape(-1, 256), 1, True, target)
    mean, total = _kernels.moments(window[None], target)
    samples = np.r_[mean, tapered[0], added]
    _kernels.row_powers(window[None, None], power := np.empty((1, len(window)), "f4"), np.empty((1, 1), "f4"), target)
    return np.r_[samples.view(np.float32), total, power[0]]


def here(windows: np.ndarray) -> np.ndarray:
    parts = [
        values.reshape(len(windows), -1)
        for kind in ("invariant", "raw")
        for values in FrontEnd(FrontEndSpec(kind), RATE).describe(windows).inputs.values()
    ]
    return np.hstack([*parts, [scanner_values(window) for window in windows]])


if __name__ == "__main__":
    windows = occupied_stream().reshape(-1, 4096)[:40]
    windows /= windows.std()
    errors = np.abs(on_arm(windows) - here(windows))
    print(f"largest difference over {errors.size:,} values: {errors.max():.1e}")
    raise SystemExit(int(not errors.max() < 0.03))  # a few samples round the other way, in 16 bits
