"""Soft symbols, in which to look for a sync word."""

import numpy as np

from ..core.catalogue import Evidence
from ..core.series import magnitudes, moving_mean, quantiles, shifted
from ..core.types import Array
from .channel import Channel
from .lines import Spectrum

PHASES = 4  # timings that are tried in each symbol
DRIFT_SYMBOLS = 24  # over which a carrier's frequency is taken to be steady
_TIMINGS = 0.5 + np.arange(PHASES)[:, None] / PHASES


def _audio(channel: Channel, tones: tuple[float, ...], rate: float) -> Array:
    """How much more of the first tone there is in each symbol than of the second; 0 where it is neither."""
    audio, span = channel.frequency - channel.frequency.mean(), round(channel.rate / rate)
    first, second = (magnitudes(moving_mean(shifted(audio, tone / channel.rate), span)) for tone in tones)
    is_tone = 2 * np.maximum(first, second) ** 2 > 0.4 * moving_mean(np.square(audio), span)
    return np.tanh(4 * (first - second) / (first + second + 1e-9)) * is_tone


def _reversals(samples: Array) -> Array:
    """Near 1 where the phase reverses from one symbol to the next, and near -1 where it stays.

    Squaring a step removes the reversal, and so shows the carrier's drift.
    """
    steps = samples[:, 1:] * samples[:, :-1].conj()
    drift = np.convolve(np.square(steps).sum(axis=0), np.ones(min(DRIFT_SYMBOLS, steps.shape[1])), "same")
    soft = -np.real(steps * np.exp(-0.5j * np.angle(drift)))
    return np.tanh(2 * soft / (quantiles(np.abs(soft.ravel()), 0.9)[0] or 1))


def _changes(soft: Array) -> Array:
    """Near 1 where the level changes from one symbol to the next, near -1 where it stays, and 0 in pauses."""
    is_on = soft != 0
    low, high = quantiles(soft[is_on] if is_on.any() else np.zeros(1), 0.05, 0.95)
    signs = np.tanh(5 * (soft - (low + high) / 2) / (high - low or 1)) * is_on
    return -signs[:, 1:] * signs[:, :-1]


def soft_symbols(channel: Channel, evidence: Evidence, rate: float, symbols: Array) -> Array:
    """The demodulated value of each of the `symbols`, which count from the channel's start, as (PHASES, symbols).

    There is one fewer where each value is a step.
    """
    times = symbols / rate + _TIMINGS / rate
    if evidence.demodulate == "frequency":
        soft = channel.mean_frequency(times, 1 / rate)
    elif evidence.demodulate == "amplitude":
        soft = channel.at(np.sqrt(channel.power), times)
    elif evidence.demodulate == "audio":
        soft = channel.at(_audio(channel, evidence.tones, rate), times)
    else:
        soft = channel.at(channel.samples, times)
    if evidence.demodulate == "phase-steps":
        soft = np.angle(soft[:, 1:] * soft[:, :-1].conj())
    if evidence.demodulate == "phase" and evidence.levels == 4:  # the fourth power has a line at 4 times the carrier
        line = Spectrum(np.square(np.square(channel.samples)), channel.rate).strongest(-rate / 4, rate / 4)
        soft *= np.exp(-0.5j * np.pi * line.frequency * times)
    if evidence.differential:
        return _reversals(soft) if evidence.demodulate == "phase" else _changes(soft)
    return soft
