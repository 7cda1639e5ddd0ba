"""From a transmitter's samples to the receiver's antenna, at the receiver's rate."""

from fractions import Fraction

import numpy as np
import scipy.fft

from ..core.types import Array, Rng
from .draw import chance, decibels, gaussian, log_uniform, wander
from .dsp import phasor
from .emitter import Emitter, Signal, View

GRID = np.linspace(-0.5, 0.5, 2049)  # cycles a sample; responses are drawn here and interpolated


def respond(spectrum: Array, response: Array) -> None:
    """Multiply a spectrum (lowest frequency first) by a response given on GRID."""
    step = -(-len(spectrum) // (len(GRID) - 1))
    knots = np.interp(np.arange(0, len(spectrum) + step, step) / len(spectrum) - 0.5, GRID, response).astype(
        np.complex64
    )
    ramp = np.arange(step, dtype=np.float32) / np.float32(step)
    spectrum *= (knots[:-1, None] + np.diff(knots)[:, None] * ramp).ravel()[: len(spectrum)]


def to_spectrum(samples: Array) -> Array:
    return scipy.fft.fftshift(scipy.fft.fft(samples, norm="forward"))


def to_samples(spectrum: Array) -> Array:
    return scipy.fft.ifft(scipy.fft.ifftshift(spectrum), norm="forward", overwrite_x=True)


def retune(
    samples: Array, rate: float, new_rate: float, shift: float, count: int, response: Array | None = None
) -> Array:
    """`count` samples at `new_rate`, moved by `shift` Hz. What leaves the band is dropped."""
    ratio = Fraction(new_rate / rate).limit_denominator(4096)
    periods = scipy.fft.next_fast_len(-(-(count + 256) // ratio.numerator))
    source = np.zeros(periods * ratio.denominator, np.complex64)
    source[: len(samples)] = samples[: len(source)]
    spectrum, out = to_spectrum(source), np.zeros(periods * ratio.numerator, np.complex64)
    first = len(out) // 2 - len(source) // 2 + round(shift / new_rate * len(out))
    low, high = np.clip([first, first + len(source)], 0, len(out))
    out[low:high] = spectrum[low - first : high - first]
    if response is not None:
        respond(out, response)
    return to_samples(out)[:count]


def multipath(rng: Rng, spread: float) -> Array:
    """A direct path and echoes; `spread` is their mean delay in samples."""
    delays = np.minimum(rng.exponential(spread, 6), 120)
    gains = gaussian(rng, 6) * np.exp(-delays / spread / 2) * decibels(rng, -22, 0)
    return 1 + gains @ phasor(-np.outer(delays, GRID))


def propagate(rng: Rng, emitter: Emitter, signal: Signal, view: View, count: int, ideal: bool = False) -> Array:
    """Amplifier, transmit filter, oscillator noise, echoes and fading; none of them if `ideal`."""
    samples, shift = signal.samples.astype(np.complex64), view.offset + signal.centre
    if ideal:
        return retune(samples, signal.rate, view.rate, shift, count)
    if chance(rng, 0.2):
        samples /= np.sqrt(1 + np.abs(samples) ** 2 / np.float32(log_uniform(rng, 3, 30)))
    from_centre = np.abs(GRID * view.rate - view.offset) / (emitter.bandwidth / 2)
    response: Array = np.ones(len(GRID), complex)
    if chance(rng, 0.75):
        response = multipath(rng, emitter.delay_spread * view.rate * log_uniform(rng, 0.2, 2))
        response /= np.sqrt(np.mean(np.abs(response[from_centre <= max(1, from_centre.min())]) ** 2))
    if emitter.masked and chance(rng, 0.8):
        response /= np.sqrt(1 + np.minimum(from_centre / rng.uniform(1.03, 1.3), 10) ** log_uniform(rng, 12, 80))
    samples = retune(samples, signal.rate, view.rate, shift, count, response)
    if chance(rng, 0.4):
        samples *= phasor(wander(rng, count, log_uniform(rng, 100, 2e4)) * log_uniform(rng, 1e-3, 0.03))
    if chance(rng, 0.15):
        samples *= (
            1 + rng.uniform(0.02, 0.2) * wander(rng, count, max(view.rate * log_uniform(rng, 3e-3, 0.1), 2e4))
        ).astype(np.float32)
    return samples
