"""Accuracy against SNR, carrier offset and sample rate for each class of the network, on synthetic captures.

Usage: curves.py OUT.png. A capture is right if its own label, or a kind of it, holds most of its event time.
"""

import sys

import numpy as np
from common import event_time, on_all_cores
from gnuradio import wfm
from gnuradio.wfm.synth.scene import capture, draw_emitter, draw_rate
from matplotlib.figure import Figure

MODEL, CAPTURES = wfm.load(), 20
AXES = {
    "SNR in the receiver's band (dB)": [-10, -5, 0, 5, 10, 20, 35],
    "carrier offset (share of the rate)": [0, 0.01, 0.1, 0.25, 0.4],
    "sample rate (S/s)": [48e3, 250e3, 1e6, 2.4e6, 8e6, 20e6, 61.44e6],
}


def accuracy(case: tuple[str, int, float]) -> float:
    label, axis, value = case
    right = 0
    for index in range(CAPTURES):
        rng = np.random.default_rng([6006, index, *label.encode()])
        try:
            emitter = draw_emitter(rng, label, value if axis == 2 else None)
        except wfm.WfmError:
            return np.nan
        rate = value if axis == 2 else draw_rate(rng, emitter)
        snr = (value if axis == 0 else 20) - 10 * np.log10(min(emitter.bandwidth / rate, 1))
        scene = capture(rng, label, emitter, rate=rate, snr=snr, offset=value * rate if axis == 1 else None)
        longest = event_time(wfm.classify(scene.samples, rate, MODEL)).most_common(1)
        right += any(name != "unknown" and MODEL.tree.refines(name, label) for name, _ in longest)
    return 100 * right / CAPTURES


if __name__ == "__main__":
    labels = [label for label in MODEL.labels if label != "noise"]
    groups = [labels[first : first + 6] for first in range(0, len(labels), 6)]
    figure = Figure(figsize=(13, 2.6 * len(groups)), layout="constrained")
    for axis, (column, (name, values)) in enumerate(
        zip(figure.subplots(len(groups), 3, sharex="col", sharey=True).T, AXES.items(), strict=True)
    ):
        for axes, group in zip(column, groups, strict=True):
            results = np.reshape(
                on_all_cores(accuracy, ((label, axis, value) for label in group for value in values)), (len(group), -1)
            )
            axes.plot(values, results.T, marker="o", markersize=4, label=group)
            axes.set(
                xscale="log" if axis == 2 else "linear", ylim=(-2, 102), ylabel="" if axis else "captures right (%)"
            )
            axes.grid(alpha=0.3)
            axes.legend(loc="lower right", ncols=2)
        column[-1].set_xlabel(name)
    figure.savefig(sys.argv[1], dpi=80)
