"""Which PSK or QAM a signal is, by the bundled modulation model."""

from functools import cache

import numpy as np

from ..core.model import Model, load
from .channel import Channel

SAMPLES_A_SYMBOL, SYMBOLS = 4, (100, 1024)  # the latter are the fewest that show it, and the most that are used
CONSTELLATIONS = ("BPSK", "QPSK", "8PSK", "QAM16", "QAM64")
SURE = 0.9


@cache
def _model() -> Model:
    return load("modulation")


def constellation(channel: Channel, symbol_rate: float) -> str | None:
    count = min(int(len(channel.samples) / channel.rate * symbol_rate), SYMBOLS[1])
    if count < SYMBOLS[0]:
        return None
    times = np.arange(count * SAMPLES_A_SYMBOL) / (SAMPLES_A_SYMBOL * symbol_rate)
    ((label, confidence),) = _model().identify(channel.at(channel.samples, times).astype(np.complex64)[None])
    return label if label in CONSTELLATIONS and confidence > SURE else None
