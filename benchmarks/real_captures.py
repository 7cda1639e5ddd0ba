"""A model on real recordings that it was never trained on.

Usage: real_captures.py [MODEL] [--files]
"""

import sys

import common  # noqa: F401 (it finds the trials)
from gnuradio import wfm
from trials.captures import summary

if __name__ == "__main__":
    name = next((argument for argument in sys.argv[1:] if argument != "--files"), "technology")
    for what, value in summary(wfm.load(name), "--files" in sys.argv).items():
        print(f"{what}: {value:.1%}")
