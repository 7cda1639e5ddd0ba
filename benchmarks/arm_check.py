"""The NEON kernels against this machine's, under emulation. It says nothing about their speed.

Needs Debian's g++-aarch64-linux-gnu and qemu-user.
"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from gnuradio.wfm.core.front_ends import DELAYS, FrontEnd, FrontEndSpec
from gnuradio.wfm.timing import occupied_stream

HERE, RATE = Path(__file__).parent, 20e6

with tempfile.TemporaryDirectory() as folder:
    program, windows = f"{folder}/check", occupied_stream().reshape(-1, 4096)[:40]
    flags = [
        "-std=c++17",
        "-O3",
        "-static",
        "-fno-math-errno",
        "-fno-trapping-math",
        "-fopenmp-simd",
        "-DWFM_TARGET=portable",
    ]
    subprocess.check_call(
        ["aarch64-linux-gnu-g++", *flags, HERE / "arm_check.cc", HERE / "../lib/kernels.cc", "-o", program]
    )
    settings = [str(np.log10(RATE / 1e3) / 2), *(str(round(delay * RATE)) for delay in DELAYS)]
    output = subprocess.check_output(["qemu-aarch64", program, *settings], input=windows.tobytes())

inputs = (
    FrontEnd(FrontEndSpec(), RATE).describe(windows).inputs
    | FrontEnd(FrontEndSpec("raw"), RATE).describe(windows).inputs
)
expected = np.hstack([values.reshape(len(windows), -1) for values in inputs.values()])
error = np.abs(np.frombuffer(output, np.float32).reshape(expected.shape) - expected).max()
print(f"largest difference over {expected.size:,} values: {error:.1e}")
raise SystemExit(int(error > 0.03))  # a few samples round the other way, in 16 bits
