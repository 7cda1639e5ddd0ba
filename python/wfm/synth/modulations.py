"""RadioML 2016's eleven modulations and some others, at any oversampling, through a mild channel."""

import numpy as np
import scipy.signal

from ..core.types import Array, Rng
from .draw import chance, decibels, gaussian, log_uniform, payload, pick, wander
from .dsp import band_noise, constellation, either_side, keyed, ofdm, phasor, qam, root_raised_cosine, shape_pulses

POINTS = {
    "BPSK": constellation(2),
    "QPSK": constellation(4),
    "8PSK": phasor(np.arange(8) / 8),
    "PAM4": np.arange(-3, 4, 2) / 5**0.5,
    "QAM16": constellation(16),
    "QAM64": constellation(64),
}
MODULATIONS = (*POINTS, "GFSK", "CPFSK", "WBFM", "AM-DSB", "AM-SSB")


def _linear(rng: Rng, points: Array, position: Array) -> Array:
    symbols = points[rng.integers(len(points), size=int(position[-1]) + 10)]
    shaped = shape_pulses(symbols, root_raised_cosine(pick(rng, [0.35, rng.uniform(0.2, 0.5)]), 32, 5), 32)
    return np.interp(32 * position, np.arange(len(shaped)), shaped)


def _waveform(rng: Rng, label: str, count: int, sps: float) -> Array:
    position = 5 + rng.random() + np.arange(count) / sps
    if label in POINTS:
        return _linear(rng, POINTS[label], position)
    if label in ("GFSK", "CPFSK"):
        blur = 0.1325 / rng.uniform(0.3, 0.55) if label == "GFSK" else 0.02
        levels = 2 * payload(rng, int(position[-1]) + 5) - 1
        index = pick(rng, [0.5, rng.uniform(0.25, 1)])
        return phasor(np.cumsum(keyed(levels, position, blur)) * index / 2 / sps)
    top = log_uniform(rng, 0.1, 0.8) / sps
    sound = band_noise(rng, max(count, 2048), top / 20, top, rng.uniform(0, 0.8))[:count]
    if label == "WBFM":
        return phasor(np.cumsum(sound.real, dtype=float) * log_uniform(rng, 0.02, 0.5) / sps)
    if label == "AM-DSB":
        return 1 + log_uniform(rng, 0.04, 0.55) * sound.real
    return sound.conj() if chance(rng, 0.5) else sound


def _other_waveform(rng: Rng, count: int, sps: float) -> Array:
    """OFDM, on-off keying, a chirp, FSK with many tones, or a few steady tones."""
    kind, position = rng.integers(5), 5 + rng.random() + np.arange(count) / sps
    symbols = int(position[-1]) + 10
    if kind == 0:
        size = pick(rng, [16, 32, 64, 128, 512])
        carriers = either_side(max(int(size * rng.uniform(0.1, 0.42)), 3))
        return ofdm(qam(rng, 4, (count // size + 3, len(carriers))), carriers, size, size // 4)[-count:]
    if kind == 1:
        return keyed(payload(rng, symbols) | (np.arange(symbols) % 8 == 0), position, log_uniform(rng, 0.02, 0.2))
    if kind == 2:
        ramp = (np.arange(count) / log_uniform(rng, 16, 512) + rng.random()) % 1 - 0.5
        return phasor(np.cumsum(ramp) * rng.uniform(0.2, 0.9) * pick(rng, [-1, 1]))
    if kind == 3:
        tones = pick(rng, [4, 8, 16])
        levels = rng.integers(tones, size=symbols) - (tones - 1) / 2
        return phasor(np.cumsum(keyed(levels, position, 0.03)) * min(rng.uniform(0.5, 1.5) / sps, 0.8 / tones))
    tones = pick(rng, [2, 3, 5])
    return gaussian(rng, tones) @ phasor(np.outer(rng.uniform(-0.4, 0.4, tones), np.arange(count)))


def _draw_sps(rng: Rng) -> float:
    return pick(rng, [2, 4, 4, 8, 8, 8, log_uniform(rng, 2, 16), log_uniform(rng, 2, 16)])


def _received(rng: Rng, waveform: Array, snr: float, sps: float) -> Array:
    """Echoes, a carrier offset and noise. The first 8 samples fill the echoes, and are dropped."""
    samples, count = waveform.astype(np.complex64), len(waveform) - 8
    if chance(rng, 0.6):
        taps = np.r_[1, gaussian(rng, 3) * decibels(rng, -26, -10 + 3 * np.log2(sps / 2)) * [1, 0.6, 0.3]]
        samples = scipy.signal.lfilter(taps, 1, samples)
    offset = log_uniform(rng, 1e-4, 0.15) / sps * pick(rng, [-1, 0, 1])
    samples = samples[8:] * phasor(rng.random() + offset * np.arange(count) + 0.005 * wander(rng, count, 100))
    samples *= 10 ** (snr / 20) / (np.sqrt(np.mean(np.abs(samples) ** 2)) or 1)
    return (samples + gaussian(rng, count)).astype(np.complex64)


def modulated(rng: Rng, label: str, count: int, snr: float, sps: float | None = None) -> Array:
    """`snr` is in dB over the whole band; `sps` is samples a symbol, drawn from 2 to 16 unless given."""
    sps = sps or _draw_sps(rng)
    return _received(rng, _waveform(rng, label, count + 8, sps), snr, sps)


def other_modulation(rng: Rng, count: int, snr: float) -> Array:
    """A signal that is none of MODULATIONS, through the same channel."""
    sps = _draw_sps(rng)
    return _received(rng, _other_waveform(rng, count + 8, sps), snr, sps)
