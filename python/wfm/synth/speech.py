"""Sound that behaves like speech: syllables with a pitch and formants, hisses, and pauses."""

import numpy as np
import scipy.signal

from ..core.types import Array, Rng
from .draw import chance, log_uniform, wander

RATE = 8000
_TELEPHONE = scipy.signal.butter(3, [250, 3100], "band", fs=RATE, output="sos")


def _syllable(rng: Rng, pitch: float) -> Array:
    count = int(rng.uniform(0.06, 0.28) * RATE)
    cycles = np.cumsum(pitch / RATE * (1 + 0.08 * wander(rng, count, RATE / 12)))
    voiced = chance(rng, 0.8)
    sound = np.diff(np.floor(cycles), prepend=0) if voiced else rng.standard_normal(count)
    for low, high in ((300, 850), (900, 2300), (2400, 3200)):
        sound = 0.15 * sound + scipy.signal.lfilter(*scipy.signal.iirpeak(rng.uniform(low, high), 5, RATE), sound)
    loudness = log_uniform(rng, 0.3, 1) * (1 if voiced else 0.4)
    return loudness * sound / (sound.std() or 1) * np.sin(np.pi * np.arange(count) / count) ** rng.uniform(0.3, 2)


def speech(rng: Rng, count: int, rate: float) -> Array:
    """`count` samples at `rate` from the middle of a sentence, limited to between -1 and 1."""
    pitch, needed, parts = log_uniform(rng, 85, 260), int(count * RATE / rate) + 40, list[Array]()
    skipped = int(rng.uniform(0.02, 0.06) * RATE)
    while sum(map(len, parts)) < skipped + needed:
        parts += [_syllable(rng, pitch), np.zeros(int(log_uniform(rng, 0.005, 0.25) * RATE * chance(rng, 0.5)))]
    sound = np.concatenate(parts)[: skipped + needed]
    sound += log_uniform(rng, 0.005, 0.1) * rng.standard_normal(len(sound))  # the room
    sound = scipy.signal.sosfilt(_TELEPHONE, np.tanh(sound * log_uniform(rng, 0.2, 1.2)))[skipped:]
    fine = scipy.signal.resample_poly(sound, 8, 1)
    return np.interp(np.arange(count) * (8 * RATE / rate), np.arange(len(fine)), fine).clip(-1, 1)
