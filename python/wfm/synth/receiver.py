"""What a software radio does to the signal at its antenna."""

import numpy as np
import scipy.fft
import scipy.signal

from ..core.types import Array, Rng
from .channel import GRID, respond, to_samples, to_spectrum
from .draw import chance, decibels, gaussian, log_uniform, pick, wander
from .dsp import phasor


def passband(rng: Rng) -> Array:
    """Anti-alias roll-off, a decimator's droop, tilt and ripple."""
    response = np.ones(len(GRID), complex)
    if chance(rng, 0.7):
        edge = rng.uniform(0.36, 0.5) if chance(rng, 0.8) else rng.uniform(0.22, 0.36)
        response /= np.sqrt(1 + np.abs(GRID / edge) ** log_uniform(rng, 6, 60))
        response = np.maximum(response.real, decibels(rng, -70, -12)) * phasor(rng.normal(0, 3) * GRID**3)
    if chance(rng, 0.4):
        response *= np.sinc(GRID * rng.uniform(0.4, 1)) ** pick(rng, [1, 2, 4])
    if chance(rng, 0.5):
        response *= 10 ** (
            (rng.normal(0, 2) * GRID + rng.uniform(0, 0.7) * wander(rng, len(GRID), log_uniform(rng, 100, 800))) / 20
        )
    return response


def add_spurs(rng: Rng, spectrum: Array, strongest: float) -> None:
    """Tones, a comb, and humps of flicker noise or an unsteady clock, relative to noise of unit power."""
    size, middle = len(spectrum), len(spectrum) // 2
    if chance(rng, 0.55):
        count = pick(rng, [1, 1, 1, 2, 3, 6, 20])
        places = (
            rng.integers(size, size=count)
            if chance(rng, 0.8)
            else (middle + np.arange(1, count + 1) * rng.integers(size)) % size
        )
        if chance(rng, 0.3):
            places[0] = middle + int(size * log_uniform(rng, 1e-3, 0.05)) * pick(rng, [-1, 1])
        spectrum[places] += (
            gaussian(rng, count) * decibels(rng, -22, strongest) * rng.random(count) ** np.arange(count).clip(0, 3)
        )
    for centre in [middle] * chance(rng, 0.35) + [int(size * rng.uniform(0.1, 0.9))] * chance(rng, 0.15):
        reach = int(size * log_uniform(rng, 0.002, 0.08)) + 1
        hump = gaussian(rng, 2 * reach) / (
            np.abs(np.arange(-reach, reach)) + reach * log_uniform(rng, 0.005, 0.3)
        ) ** rng.uniform(0.5, 1.2)
        spectrum[centre - reach : centre + reach] += hump * (
            decibels(rng, -24, min(strongest, 3 if centre == middle else -9)) / np.linalg.norm(hump)
        )


def add_clicks(rng: Rng, samples: Array, rate: float) -> None:
    """Brief impulses: scattered, or in the steady train of USB frames or a switching supply."""
    if chance(rng, 0.5):
        places = rng.integers(len(samples), size=1 + rng.poisson(len(samples) / log_uniform(rng, 1e3, 4e4)))
    else:
        period = max(rate / pick(rng, [100, 1e3, 8e3, 8e3, log_uniform(rng, 1e4, 2e5), log_uniform(rng, 1e4, 2e5)]), 20)
        places = (np.arange(rng.random(), len(samples) / period) * period).astype(int)
    if chance(rng, 0.2):  # a spark gives a cluster of them
        spread = log_uniform(rng, 100, 3000)
        places = (places[:8, None] + rng.exponential(spread, int(spread / log_uniform(rng, 5, 50))).astype(int)).ravel()
    length = int(log_uniform(rng, 1, 14))
    clicks = gaussian(rng, len(places) * length).reshape(-1, length) * np.exp(-2 * np.arange(length) / length)
    if chance(rng, 0.4):  # a clock's edge is the same each time
        clicks[:] = clicks[:1]
    clicks *= decibels(rng, 5, 25) * rng.lognormal(0, 0.4, (len(places), 1))
    samples[(places[:, None] + np.arange(length)) % len(samples)] += clicks


def block_dc(rng: Rng, spectrum: Array) -> None:
    """The high-pass filter of a DC canceller, which leaves a tail behind each burst."""
    frequency = 1j * ((np.arange(len(spectrum), dtype=np.float32) - len(spectrum) // 2) / np.float32(len(spectrum)))
    spectrum *= frequency / (frequency + np.float32(log_uniform(rng, 2e-6, 1e-3)))


def add_dc(rng: Rng, samples: Array) -> None:
    """An offset that drifts or decays, and one that strong signals push."""
    count = len(samples)
    if chance(rng, 0.65):
        offset = gaussian(rng, 1) * decibels(rng, -20, pick(rng, [10, 20, 40]))
        if chance(rng, 0.3):
            offset = offset * np.exp(np.arange(count, dtype=np.float32) * np.float32(-1 / log_uniform(rng, 5e4, 3e6)))
        samples += offset
    if chance(rng, 0.2):
        pole = 1 / log_uniform(rng, 300, 2e4)
        pushed = scipy.signal.lfilter([pole], [1, pole - 1], np.maximum(np.abs(samples) - 3, 0))
        samples += pushed.astype(np.float32) * (gaussian(rng, 1) * decibels(rng, -45, -15))


def vary_gain(rng: Rng, samples: Array) -> None:
    """Steps, from an AGC or a user, and a slow sway."""
    if chance(rng, 0.15):
        for start in rng.integers(len(samples), size=pick(rng, [1, 1, 2, 3])):
            samples[start:] *= np.float32(decibels(rng, -1, 1) ** pick(rng, [3, 10, 20]))
    if chance(rng, 0.08):  # an AGC, which dives at a strong signal and creeps back
        level = np.abs(samples).astype(float)
        pole = 1 / log_uniform(rng, 1e3, 5e4)
        smooth = scipy.signal.lfilter([pole], [1, pole - 1], level - level[:256].mean()) + level[:256].mean()
        samples /= (1 + smooth / (level.max() * rng.uniform(0.05, 1))).astype(np.float32)
    if chance(rng, 0.1):
        samples *= (1 + rng.uniform(0.01, 0.08) * wander(rng, len(samples), log_uniform(rng, 2e3, 5e4))).astype(
            np.float32
        )


def digitise(rng: Rng, samples: Array) -> Array:
    """I/Q imbalance, clipping, the converter's steps, and swapped channels."""
    if chance(rng, 0.6):
        samples += samples.conj() * (gaussian(rng, 1) * decibels(rng, -50, -20))
    values = samples.view(np.float32)
    loudest = np.sqrt(np.max(np.mean(values[: len(values) // 512 * 512].reshape(-1, 512) ** 2, axis=1)))
    full_scale = np.float32(
        loudest * (log_uniform(rng, 0.2 if loudest > 10 else 0.8, 3) if chance(rng, 0.27) else log_uniform(rng, 3, 30))
    )
    np.clip(values, -full_scale, full_scale, out=values)
    if chance(rng, 0.6):  # at low gain, the noise does not reach the next step
        step = np.float32(min(log_uniform(rng, 0.3, 4), max(float(full_scale) / 4, 2.5)))
        np.rint(values / step, out=values)
        values *= step
    return samples.conj() if chance(rng, 0.5) else samples


def receive(rng: Rng, antenna: Array, rate: float, strongest_spur: float) -> Array:
    """Add noise of unit power and every fault. `strongest_spur` is in dB above that noise."""
    size = scipy.fft.next_fast_len(len(antenna))
    spectrum = gaussian(rng, size) / np.float32(size**0.5)
    if antenna.any():
        spectrum += to_spectrum(np.pad(antenna, (0, size - len(antenna))))
    add_spurs(rng, spectrum, strongest_spur)
    respond(spectrum, passband(rng))
    if chance(rng, 0.2):
        block_dc(rng, spectrum)
    samples = to_samples(spectrum)[: len(antenna)]
    for _ in range(chance(rng, 0.24) * pick(rng, [1, 1, 2, 3])):
        add_clicks(rng, samples, rate)
    add_dc(rng, samples)
    vary_gain(rng, samples)
    return digitise(rng, samples)
