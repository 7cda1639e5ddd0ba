"""Looking for a sync word. Nothing else of a message is read.

Evidence is in bits: a match of n bits comes by chance once in 2^n tries.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from ..core._kernels import correlated, word_correlations, word_errors, word_peaks
from ..core.catalogue import Evidence, bits_of
from ..core.series import magnitudes, powers
from ..core.types import Array
from .channel import Channel
from .demodulation import PHASES, soft_symbols

MOST_SYMBOLS = 6000  # that are searched, unless frames are longer
FAINTEST = {"phase": 0.52, "two levels": 0.62, "four levels": 0.87}  # the correlation at a place that is worth a look
MOST_CHIPS = 1300
CODES, SPREAD = 12, 0.7  # periods of a spreading code, and their least mean correlation
MOST_PLACES, MOST_BURSTS = 24, 8
_FOUR_LEVELS = {"01": 1, "00": 1 / 3, "10": -1 / 3, "11": -1}


class _Word(NamedTuple):
    symbols: Array  # 0 where any will do
    known: int  # how many are not 0
    exact_from: int  # behind a preamble, the symbols from here on must all be right
    bits_a_symbol: int


@cache
def _words(evidence: Evidence) -> list[_Word]:
    words = []
    for word in evidence.sync:
        text = bits_of(evidence.preamble) + bits_of(word)
        signs = np.array([{"1": 1, "0": -1, "x": 0}[bit] for bit in text])
        if evidence.demodulate == "phase" and evidence.levels == 4:
            symbols = signs * np.resize([1, 1j], len(signs)) if evidence.offset else signs[::2] + 1j * signs[1::2]
        elif evidence.levels == 4:
            symbols = np.array([_FOUR_LEVELS.get(text[first : first + 2], 0) for first in range(0, len(text), 2)])
        else:
            symbols = signs.astype(float)
        exact_from = len(symbols) * len(bits_of(evidence.preamble)) // len(text) or len(symbols)
        symbols = symbols.astype(np.complex64 if symbols.dtype.kind == "c" else np.float32)
        words.append(_Word(symbols, np.count_nonzero(symbols), exact_from, 1 + (len(set(np.abs(symbols)) - {0}) > 1)))
    return words


@cache
def _chance_of(errors: int, length: int) -> float:
    """How unlikely it is, in bits, that random symbols have no more errors than this."""
    return length - math.log2(sum(math.comb(length, count) for count in range(errors + 1)))


def _bits_at(values: Array, word: _Word, correlation: float) -> float:
    """The evidence of one match, in bits: against noise or against other data, whichever is less."""
    unlike = -math.log2(max(1 - correlation**2, 1e-3))
    if values.dtype.kind == "c":
        return min((word.known - 1) * unlike, word.known * (1 + (word.symbols.dtype.kind == "c")))
    errors, last_error = word_errors(values, word.symbols)
    if last_error >= word.exact_from:
        return 0.0
    return min((word.known - 2) / 2 * unlike, word.bits_a_symbol * _chance_of(errors, word.known))


def _searched(channel: Channel, evidence: Evidence, rate: float, length: int) -> tuple[Array, Array]:
    """The symbols to demodulate, and at which of them a word of that length may begin."""
    if evidence.place:
        first, last = evidence.place
        own, starts = np.arange(first, last + length + 2), channel.bursts[0][:MOST_BURSTS, None] * (rate / channel.rate)
        return (starts + own).ravel(), np.tile(own <= last, len(starts))
    count = min(int(len(channel.samples) / channel.rate * rate) - 1, max(MOST_SYMBOLS, int(4.2 * evidence.period)))
    symbols = np.arange(count)
    return symbols, channel.is_on.take((symbols * (channel.rate / rate)).astype(int), mode="clip")


def _surprise(soft: Array, word: _Word) -> float:
    """The bits in each of a word's changes of level, since most signals change less often than random bits do."""
    changes, asked = np.clip(np.mean(soft[soft != 0] > 0), 0.02, 0.98), np.sum(word.symbols > 0) / word.known
    return min(float(-asked * math.log2(changes) - (1 - asked) * math.log2(1 - changes)), 1.0)


def _correlations(soft: Array, word: _Word, is_signed: bool) -> Array:
    """The word's correlation with the flattened soft symbols, at each place. Unless it `is_signed`, its size."""
    values, symbols = soft.ravel(), word.symbols
    if values.dtype.kind != "c":
        sizes = word_correlations(values, symbols)
        return sizes if is_signed else np.abs(sizes, sizes)
    sums = correlated(values.real, symbols.real) + 1j * correlated(values.imag, symbols.real)
    if symbols.dtype.kind == "c":  # the spectrum may be mirrored
        turned = correlated(values.imag, symbols.imag) - 1j * correlated(values.real, symbols.imag)
        sizes = np.maximum(magnitudes(sums + turned), magnitudes(sums - turned))
    else:
        sizes = magnitudes(sums)
    energy = correlated(powers(values), symbols != 0)
    return sizes / np.sqrt(np.maximum(energy, 1e-3 * energy.mean() + 1e-30) * powers(symbols).sum())


def _matches(soft: Array, word: _Word, places: Array, is_signed: bool) -> list[tuple[float, float]]:
    """The best places, in symbols, with their bits."""
    sizes, length = _correlations(soft, word, is_signed), len(word.symbols)
    levels = "four levels" if word.bits_a_symbol > 1 else "two levels"
    faintest = FAINTEST["phase" if soft.dtype.kind == "c" else levels]
    found: list[tuple[float, float]] = []
    for index in word_peaks(sizes, places[: soft.shape[1]], PHASES, length, faintest, 2 * MOST_PLACES)[:MOST_PLACES]:
        phase, symbol = divmod(index, soft.shape[1])
        bits = _bits_at(soft[phase, symbol : symbol + length], word, float(sizes[index]))
        found.append((symbol + phase / PHASES, bits))
        if len(found) == 3 and max(bits for _, bits in found) < 8:
            break
    return found


def _spreading_bits(soft: Array, words: list[_Word], period: int) -> float:
    """A spreading code fills the signal: at one timing, each of CODES periods in a row holds one of the words."""
    if (periods := soft.shape[1] // period - 1) < CODES:
        return 0.0
    sizes = np.resize(np.max([_correlations(soft, word, False) for word in words], axis=0), soft.shape)
    totals = np.cumsum(sizes[:, : periods * period].reshape(PHASES, periods, period), axis=1)
    means = (totals[:, CODES - 1 :] - totals[:, : periods - CODES + 1]) / (CODES - 1)
    best, usual = float(means.max()), float(np.median(means[:, means.max(axis=(0, 2)).argmax()]))
    return -CODES * math.log2(max(1 - best**2, 0.05)) * 2 if best > max(SPREAD, usual + 0.3) else 0.0


def sync_bits(channel: Channel, evidence: Evidence, symbol_rate: float) -> float:
    """The evidence for any of the words, less what the number of tries would have given."""
    words, rate = _words(evidence), (1 + evidence.offset) * symbol_rate
    length, period = max(len(word.symbols) for word in words), (1 + evidence.offset) * evidence.period
    if len(channel.samples) / channel.rate * rate < length + 3:
        return 0.0
    symbols, allowed = _searched(channel, evidence, rate, length)
    if evidence.spreading:
        return _spreading_bits(
            soft_symbols(channel, evidence, rate, symbols[: max(MOST_CHIPS, 3 * CODES * length)]), words, int(period)
        )
    soft = soft_symbols(channel, evidence, rate, symbols)
    if not (found := [match for word in words for match in _matches(soft, word, allowed, evidence.differential)]):
        return 0.0
    (places, bits), tries = np.array(found).T, math.log2(2 * len(words))
    if evidence.differential and not evidence.place:
        bits *= _surprise(soft, words[0])
    # Frames may repeat their data too, so a further match counts for only half.
    anywhere = tries + math.log2(max(np.count_nonzero(allowed), 1))
    if not period or bits.max() <= tries + math.log2(period) + 2:
        return float(bits.max() - anywhere + np.maximum(np.sort(bits)[:-1] - anywhere, 0).sum() / 2)
    # With a period, a further match is one of only as many tries as it lies periods away.
    apart = np.abs(places[:, None] - places)
    aligned = (np.abs((apart / period + 0.5) % 1 - 0.5) * period < 0.8 + 1e-4 * apart) & (apart > period / 2)
    gains = np.maximum(bits - tries - np.log2(1 + apart / period), 0) / 2
    return float(np.max(bits + (aligned * gains).sum(axis=1))) - anywhere
