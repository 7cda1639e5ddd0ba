"""`wfm finetune` on twelve real 433 MHz devices: does the model name them, and nothing else?

Usage: open_set.py MODEL.onnx. If that file does not exist, it is trained first, on all but the last
recording of each device.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy.signal
from common import data_folder, event_time, recordings
from gnuradio import wfm
from gnuradio.wfm import train

Recognise = Callable[..., list[wfm.Event]]
DEVICES = sorted(path.name for path in (data_folder() / "devices").iterdir() if path.name != "strangers")
STRANGERS = {
    "other 433 MHz devices": ["devices/strangers/*"],
    "other OOK and FSK": ["iq/ook/*", "iq/fsk/*"],
    "other technologies": ["air/*/*", "other/*/*"],
}
LONGEST = 1 << 20  # samples of a stranger's recording


def finetune(output: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for device in DEVICES:
            Path(folder, device).mkdir()
            for file in sorted((data_folder() / "devices" / device).iterdir())[:-2]:
                Path(folder, device, file.name).symlink_to(file.resolve())
        train.finetune(train.load_recipe("custom").with_data([folder]), output, output.parent / "runs")


def impaired(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A device's recordings share a receiver and a day: shift by up to 4% of the rate, resample by 1%, add noise."""
    samples = scipy.signal.resample_poly(samples - samples.mean(), rng.choice([99, 101]), 100)
    samples = samples * np.exp(2j * np.pi * rng.uniform(-0.04, 0.04) * np.arange(len(samples)))
    return samples + 0.02 * rng.normal(size=2 * len(samples)).view(complex)


def report(model: wfm.Model, recognise: Recognise) -> None:
    def answer(samples: np.ndarray, rate: float | None) -> str | None:
        """The label with most of the time."""
        time = event_time(recognise(samples[:LONGEST], rate, model))
        return max(time, key=time.__getitem__, default=None)

    rng, own = np.random.default_rng(0), []
    for device in DEVICES:
        *_, (_, samples, rate) = recordings(f"devices/{device}/*")
        own += [(device, answer(impaired(samples, rng), rate)) for _ in range(3)]
    right, wrong = sum(said == device for device, said in own), sum(said in set(DEVICES) - {d} for d, said in own)
    print(f"  of {len(own)} impaired copies of left-out recordings, {right} named rightly and {wrong} wrongly")
    for kind, patterns in STRANGERS.items():
        said = [answer(samples, rate) for pattern in patterns for _, samples, rate in recordings(pattern)]
        print(f"  {kind}: {sum(label in DEVICES for label in said)} of {len(said)} claimed")
    noise = [(rng.normal(size=2 * LONGEST).view(complex), 250e3)]
    noise += [(samples, rate) for _, samples, rate in recordings("iq/noise/*")]
    print(f"  events in white and in recorded noise: {[len(recognise(*pair, model)) for pair in noise]}", flush=True)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    if not path.exists():
        finetune(path)
    for function in (wfm.classify, wfm.scan):
        print(function.__name__)
        report(wfm.load(path), function)
