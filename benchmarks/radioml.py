"""Models on the test rows of RadioML 2016.04C, which is simulated.

Usage: radioml.py [TRAINED.onnx], where that is from `wfm finetune --recipe radioml`.
"""

import sys

import numpy as np
from common import data_folder, event_time, recordings
from gnuradio import wfm

data = np.load(data_folder() / "radioml-2016.04c.npz")
iq, label, snr = (data[key][data["test"]] for key in ("iq", "label", "snr"))
frames = iq[:, 0] + 1j * iq[:, 1].astype(np.float32)


def answers(name: str, frames: np.ndarray = frames, noise: bool = False) -> np.ndarray:
    """The likeliest modulation, or with `noise` the likeliest label."""
    model = wfm.load(name)
    labels = np.array(model.labels)
    return labels[(model.predict(frames) * (noise | (labels != "noise"))).argmax(axis=1)]


for trained in sys.argv[1:]:
    right = answers(trained) == label
    print(f"trained on its training rows: {right.mean():.1%} over all SNRs, {right[snr >= 0].mean():.1%} from 0 dB")


def report(title: str, said: np.ndarray) -> None:
    """There, AM-SSB is only noise, and AM-DSB and WBFM are both nearly a bare carrier."""
    said, truth = (np.where(names == "WBFM", "AM-DSB", names) for names in (said, label))
    scored = (snr >= 0) & (label != "AM-SSB")
    classes = ", ".join(
        f"{name} {np.mean(said[scored & (truth == name)] == name):.0%}" for name in np.unique(truth[scored])
    )
    print(f"{title}: {np.mean((said == truth)[scored]):.1%} from 0 dB ({classes})")


report("bundled, never having seen it, the likeliest modulation", answers("modulation"))
report("with noise as an answer too", answers("modulation", noise=True))
# A bare carrier at exactly 0 Hz is what a receiver's DC offset looks like.
report(
    "the same, 1% of the rate off centre", answers("modulation", frames * np.exp(0.02j * np.pi * np.arange(128)), True)
)
silent = answers("modulation", frames[label == "AM-SSB"], noise=True) == "noise"
print(f"AM-SSB, which holds only noise, called noise: {silent.mean():.1%}")

for pattern in ("iq/noise/*", "iq/wifi/*", "iq/lte/*", "iq/ook/*", "air/lora/*"):
    named = unknown = total = 0
    for _, samples, rate in recordings(pattern):
        time = event_time(wfm.classify(samples[: 1 << 20], rate, "modulation"))
        unknown, named = unknown + time.pop("unknown", 0), named + sum(time.values())
        total += min(len(samples), 1 << 20)
    print(f"real {pattern}: {named / total:.1%} of the time given a modulation, {unknown / total:.1%} unknown")
