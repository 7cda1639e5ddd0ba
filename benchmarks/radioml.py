"""Models on the test rows of RadioML 2016.04C, which is simulated.

Usage: radioml.py [TRAINED.onnx], where that is from `wfm finetune --recipe radioml`.
"""

import sys

import numpy as np
from common import data_folder
from gnuradio import wfm

data = np.load(data_folder() / "radioml-2016.04c.npz")
iq, label, snr = (data[key][data["test"]] for key in ("iq", "label", "snr"))
frames = iq[:, 0] + 1j * iq[:, 1].astype(np.float32)


def answers(name: str) -> np.ndarray:
    model = wfm.load(name)
    return np.array(model.labels)[model.predict(frames).argmax(axis=1)]


for trained in sys.argv[1:]:
    right = answers(trained) == label
    print(f"trained on its training rows: {right.mean():.1%} over all SNRs, {right[snr >= 0].mean():.1%} from 0 dB")

# There, AM-SSB is only noise, and AM-DSB and WBFM are both nearly a bare carrier.
said, truth = (np.where(names == "WBFM", "AM-DSB", names) for names in (answers("modulation"), label))
scored = (snr >= 0) & (label != "AM-SSB")
classes = ", ".join(
    f"{name} {np.mean(said[scored & (truth == name)] == name):.0%}" for name in np.unique(truth[scored])
)
print(f"bundled, never having seen it: {np.mean((said == truth)[scored]):.1%} from 0 dB ({classes})")
