"""Sound that behaves like speech, with syllables, a pitch, formants and pauses; and like a broadcast programme."""

import numpy as np
import scipy.signal

from ..core.types import Array, Rng
from .draw import chance, log_uniform, pick, wander
from .dsp import band_noise, phasor

RATE = 8000
_TELEPHONE = scipy.signal.butter(3, [250, 3100], "band", fs=RATE, output="sos")


def _syllable(rng: Rng, pitch: float, brightness: float) -> Array:
    """`brightness` is 0 for a voice as it is spoken, and 1 for one whose highs a transmitter has raised."""
    count = int(rng.uniform(0.06, 0.32) * RATE)
    contour = 0.08 * wander(rng, count, RATE / 12) + np.linspace(rng.normal(0, 0.08), rng.normal(0, 0.08), count)
    cycles, voiced = np.cumsum(pitch / RATE * (1 + contour)), chance(rng, 0.82)
    source = np.diff(np.floor(cycles), prepend=0) if voiced else rng.standard_normal(count)
    sound, glide = np.zeros(count), np.linspace(0, 1, count)
    for share in (glide, 1 - glide):  # from one vowel to another
        for order, (low, high) in enumerate(((300, 850), (900, 2300), (2300, 3200))):
            formant = scipy.signal.iirpeak(rng.uniform(low, high), rng.uniform(4, 12), RATE)
            gain = (0.25 + 0.75 * brightness) ** order if voiced else order
            sound += share * gain * scipy.signal.lfilter(*formant, source)
    loudness = log_uniform(rng, 0.3, 1) * (1 if voiced else 0.3)
    return loudness * sound / (sound.std() or 1) * np.sin(np.pi * np.arange(count) / count) ** rng.uniform(0.3, 2)


def speech(rng: Rng, count: int, rate: float) -> Array:
    """`count` samples at `rate` from the middle of a sentence, limited to between -1 and 1."""
    pitch, needed, parts = log_uniform(rng, 85, 260), int(count * RATE / rate) + 40, list[Array]()
    skipped, brightness = int(rng.uniform(0.02, 0.06) * RATE), rng.random()
    while sum(map(len, parts)) < skipped + needed:
        pause = log_uniform(rng, 0.3, 0.7) if chance(rng, 0.07) else log_uniform(rng, 0.005, 0.2) * chance(rng, 0.5)
        parts += [_syllable(rng, pitch, brightness), np.zeros(int(pause * RATE))]
    sound = np.concatenate(parts)[: skipped + needed]
    sound += log_uniform(rng, 0.003, 0.1) * rng.standard_normal(len(sound))  # the room
    sound = scipy.signal.sosfilt(_TELEPHONE, np.tanh(sound * log_uniform(rng, 0.2, 1.5)))[skipped:]
    fine = scipy.signal.resample_poly(sound, 8, 1)
    return np.interp(np.arange(count) * (8 * RATE / rate), np.arange(len(fine)), fine).clip(-1, 1)


def programme(rng: Rng, count: int, rate: float, top: float) -> Array:
    """Talk or music up to `top` Hz, compressed to between -1 and 1 as broadcasters do."""
    if chance(rng, 0.35):
        return speech(rng, count, rate)
    audio_rate = min(8 * top, rate)
    time = np.arange(int(count * audio_rate / rate) + 64) / audio_rate
    noise = band_noise(rng, len(time), 60 / audio_rate, top / audio_rate, rng.uniform(0.1, 0.8)).real
    sound = noise * log_uniform(rng, 0.1, 1) * np.exp(-(time * rng.uniform(1.5, 5) % 1) * rng.uniform(0, 3))  # drums
    for _ in range(pick(rng, [1, 3, 5])):  # voices, each with its run of notes
        step = (time * rng.uniform(1, 6)).astype(int)
        pitch = log_uniform(rng, 55, 500) * 2 ** (rng.integers(0, 12, step[-1] + 1) / 12)
        tone = phasor(np.cumsum(pitch[step]) / audio_rate)
        sound += rng.uniform(0.1, 0.5) * (tone / (1 - rng.uniform(0.2, 0.7) * tone)).real
    sound = np.tanh(sound / (sound.std() or 1) * log_uniform(rng, 0.2, 0.8))
    return np.interp(np.arange(count) * (audio_rate / rate), np.arange(len(sound)), sound)
