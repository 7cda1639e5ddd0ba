"""The capture conditions of the paper's datasets: each class at one rate and tuning, strong, through a good receiver.

The paper states the rates, the receivers and the technologies. The channel widths, the sub-GHz
offset and the SNRs are our assumptions.
"""

from dataclasses import dataclass, field

import numpy as np

from ..core.types import Array, Rng
from .channel import GRID, respond, to_samples, to_spectrum
from .draw import decibels, gaussian, log_uniform
from .emitter import Emitter, View
from .scene import MARGIN, WINDOW, Scene, Source, arriving, peak_power
from .waveforms import dvbt, lora, lte, nr, sigfox, wifi, wisun

SNRS = 20, 35  # dB, in the signal's band
CRYSTAL = 5e-6  # the error between a transmitter's frequency and a receiver's
OFF_CENTRE = 200e3  # Hz; an RTL-SDR is tuned beside a narrow signal, to keep it off the DC spike


@dataclass(frozen=True)
class Capture:
    """One kind of recording in a dataset."""

    label: str
    rate: float
    frequency: float
    kind: type[Emitter]
    settings: dict[str, object] = field(default_factory=dict)  # of the emitter; it draws its others
    offset: float = 0.0
    bits: int = 12

    def emitter(self, rng: Rng) -> Emitter:
        while True:
            emitter = self.kind(rng)
            if all(getattr(emitter, name) == value for name, value in self.settings.items()):
                return emitter


_FDD = {"pattern": "D" * 10, "per_slot": 7}
CAMPAIGNS = {
    "short-range": (
        # A signal analyser in Ghent.
        Capture("lte", 10e6, 806e6, lte.Downlink, {"blocks": 50, **_FDD}),
        Capture("wifi", 10e6, 2412e6, wifi.Ofdm, {"channels": 1}),
        Capture("wifi", 10e6, 5540e6, wifi.Ofdm, {"channels": 1}),
        Capture("dvbt", 10e6, 482e6, dvbt.Dvbt, {"spacing": 8 * 8e6 / 7 / 8192}),
        # A USRP B210.
        Capture("wifi", 20e6, 5825e6, wifi.HighEfficiency, {"channels": 1}),
        Capture("lte", 20e6, 1842.5e6, lte.Downlink, {"blocks": 100, **_FDD}),
        Capture("nr", 20e6, 628e6, nr.Downlink, {"spacing": 15e3, "blocks": 52}),
    ),
    "long-range": (
        Capture("sigfox", 1e6, 868e6, sigfox.Sigfox, {"baud": 100}, OFF_CENTRE, 8),
        Capture("lora", 1e6, 868e6, lora.Lora, {"bandwidth": 125e3, "chips": 2**7}, OFF_CENTRE, 8),
        Capture("lora", 1e6, 868e6, lora.Lora, {"bandwidth": 125e3, "chips": 2**12}, OFF_CENTRE, 8),
        Capture("wisun", 1e6, 868e6, wisun.SunFsk, {"baud": 50e3}, OFF_CENTRE, 8),
        Capture("wisun", 1e6, 868e6, wisun.SunOfdm, {"edge": 13}, OFF_CENTRE, 8),
        Capture("halow", 1e6, 864e6, wifi.Halow, {"narrow": True}, 0, 8),
    ),
}
CAPTURES = [capture for campaign in CAMPAIGNS.values() for capture in campaign]


def receive_well(rng: Rng, antenna: Array, bits: int) -> Array:
    """Noise of unit power, an anti-alias filter, a DC offset, and a converter whose gain was set with care."""
    spectrum = to_spectrum(antenna + gaussian(rng, len(antenna)))
    respond(spectrum, 1 / np.sqrt(1 + np.abs(GRID / rng.uniform(0.46, 0.5)) ** log_uniform(rng, 20, 60)))
    samples = to_samples(spectrum) + gaussian(rng, 1) * np.float32(decibels(rng, -20, 0))
    step = np.float32(peak_power(samples) ** 0.5 * log_uniform(rng, 4, 10) / 2 ** (bits - 1))
    return (np.rint(samples.view(np.float32) / step) * step).view(np.complex64)


def record_well(rng: Rng, label: str, emitter: Emitter, view: View, snr: float, bits: int = 12) -> Scene:
    """One emitter through its channel and a good receiver. `view` is widened by the filters' margins."""
    count = round(view.seconds * view.rate) + 2 * MARGIN
    source = arriving(rng, label, emitter, View(view.rate, count / view.rate, view.offset), snr)
    kept = slice(MARGIN, -MARGIN)
    return Scene(
        receive_well(rng, source.samples, bits)[kept], view.rate, [Source(label, source.samples[kept], [], snr)]
    )


def record(rng: Rng, capture: Capture, windows: int) -> Scene:
    """A recording at one site: one device, one channel and one level."""
    offset = capture.offset + rng.uniform(-CRYSTAL, CRYSTAL) * capture.frequency
    view = View(capture.rate, windows * WINDOW / capture.rate, offset)
    return record_well(rng, capture.label, capture.emitter(rng), view, rng.uniform(*SNRS), capture.bits)
