"""One seeded capture: an emitter, perhaps a second one, a channel and a receiver."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..core.types import NOISE, Array, Rng, WfmError
from .channel import propagate
from .draw import chance, decibels, gaussian, log_uniform, pick, weighted
from .dsp import band_noise, phasor
from .emitter import Emitter, View
from .receiver import receive
from .waveforms import WAVEFORMS
from .waveforms.fsk import Fsk

WINDOW = 4096
MARGIN = 512  # cut from each end, where the filters wrap around
USUAL_RATES = (
    *(8e3, 12e3, 16e3, 24e3, 32e3),
    *(48e3, 96e3, 192e3, 250e3, 500e3, 1e6, 1.024e6, 1.6e6, 1.92e6, 2e6, 2.048e6, 2.4e6, 3e6, 3.2e6),
    *(4e6, 5e6, 6e6, 7.68e6, 8e6, 10e6, 12.5e6, 15.36e6, 16e6, 20e6, 23.04e6, 25e6, 30.72e6, 40e6),
    *(50e6, 56e6, 61.44e6),
)


@dataclass(frozen=True)
class Source:
    """One emitter as the antenna hears it, over noise of unit power."""

    label: str
    samples: Array
    bursts: list[tuple[float, float]]
    snr: float  # dB, within the signal's band


@dataclass(frozen=True)
class Scene:
    """The first source is the subject; a second is there to distract."""

    samples: Array
    rate: float
    sources: list[Source]


def draw_emitter(rng: Rng, label: str, rate: float | None = None) -> Emitter:
    """A device, and with `rate` one that people meet at that rate."""
    for _ in range(300):
        emitter = weighted(rng, {one.emitter: one.weight for one in WAVEFORMS[label]})(rng)
        if rate is None or emitter.rates[0] <= rate <= emitter.rates[1]:
            return emitter
    raise WfmError(f"the synthesiser makes no {label} at {rate:g} S/s")


def draw_rate(rng: Rng, emitter: Emitter) -> float:
    low, high = emitter.rates
    native, usual = ([rate for rate in rates if low <= rate <= high] for rates in (emitter.native_rates, USUAL_RATES))
    if native and chance(rng, 0.45):
        return pick(rng, native)
    if usual and chance(rng, 0.75):
        return pick(rng, usual)
    return float(f"{log_uniform(rng, low, high):.2g}")


def draw_offset(rng: Rng, emitter: Emitter, rate: float) -> float:
    """Tuned to the signal within a crystal's error, or anywhere that it fits or overlaps."""
    room = abs(0.9 * rate - emitter.bandwidth) / 2
    if isinstance(emitter, Fsk) and emitter.deviation < room and chance(rng, 0.1):  # tuned to one of its tones
        return emitter.deviation * pick(rng, [-1, 1])
    if chance(rng, 0.4):
        return rng.uniform(-room, room)
    error = min(log_uniform(rng, 100, 1e5), 0.08 * rate)
    return 0.0 if chance(rng, 0.1) else error * pick(rng, [-1, 1])


def arriving(
    rng: Rng, label: str, emitter: Emitter, view: View, snr: float | None = None, ideal: bool = False
) -> Source:
    """`snr` is drawn unless given: at least 4 dB in the signal's band and -5 dB in the receiver's."""
    count = round(view.seconds * view.rate)
    share = 10 * np.log10(min(emitter.bandwidth / view.rate, 1))
    if snr is None:
        weakest = max(4 + share, -5)
        snr = rng.uniform(weakest, pick(rng, [15, 25, 35, 45, 60])) - share
    signal = emitter.transmit(rng, view)
    if not len(signal.samples):
        return Source(label, np.zeros(count, np.complex64), [], snr)
    samples = propagate(rng, emitter, signal, view, count, ideal)
    return Source(label, samples * np.float32(10 ** ((snr + share) / 20)), signal.bursts, snr)


def peak_power(samples: Array) -> float:
    return float(np.mean(np.abs(samples[: len(samples) // 256 * 256].reshape(-1, 256)) ** 2, axis=1).max())


def _distraction(rng: Rng, labels: Mapping[str, float], view: View, subject: Source) -> list[Source]:
    """Another technology, which is far weaker, or else ends before the subject begins."""
    label = weighted(rng, labels)
    emitter = draw_emitter(rng, label)
    if not emitter.rates[0] <= view.rate <= emitter.rates[1] or label in (NOISE, subject.label):
        return []
    other = arriving(rng, label, emitter, View(view.rate, view.seconds, draw_offset(rng, emitter, view.rate)))
    if chance(rng, 0.6):
        change = int(len(other.samples) * rng.uniform(0.15, 0.6))
        other.samples[change:], subject.samples[: change + int(log_uniform(rng, 100, 1e4))] = 0, 0
    else:
        other.samples[:] *= np.float32(
            decibels(rng, -30, -10) * (peak_power(subject.samples) / (peak_power(other.samples) + 1e-9)) ** 0.5
        )
    return [other]


def _neighbours(rng: Rng, emitter: Emitter, view: View, level: float, count: int) -> Array:
    """The carriers, narrow and wide, that share a licensed band with a cell or a broadcaster."""
    total = np.zeros(count, np.complex64)
    for _ in range(pick(rng, [1, 2, 4])):
        width = min(pick(rng, [2e5, 2e5, 4e6, 9e6]) / view.rate, 0.4)
        low = rng.uniform(-0.5, 0.49 - width)
        if abs((low + width / 2) * view.rate - view.offset) > (emitter.bandwidth + width * view.rate) / 2:
            total += band_noise(rng, count, low, low + width) * np.float32(level * decibels(rng, -22, -5))
    return total


def capture(
    rng: Rng,
    label: str,
    emitter: Emitter | None = None,
    *,
    rate: float | None = None,
    windows: int | None = None,
    offset: float | None = None,
    snr: float | None = None,
    distractions: Mapping[str, float] | None = None,
) -> Scene:
    """A capture of `label`. Whatever is not given is drawn."""
    emitter = emitter or draw_emitter(rng, label, rate)
    rate = rate or draw_rate(rng, emitter)
    if windows is None:
        windows = int(np.clip(emitter.telling_time * rate / WINDOW, log_uniform(rng, 5, 44), 72))
    count = windows * WINDOW + 2 * MARGIN
    view = View(rate, count / rate, draw_offset(rng, emitter, rate) if offset is None else offset)
    ideal = snr is None and chance(rng, 0.06)  # a simulation, as people try first
    sources = [arriving(rng, label, emitter, view, snr, ideal)]
    if distractions and label != NOISE and chance(rng, 0.3):
        sources += _distraction(rng, distractions, view, sources[0])
    antenna = sum((source.samples for source in sources[1:]), sources[0].samples.copy())
    peak = peak_power(antenna)
    if ideal:
        samples = antenna + gaussian(rng, count) * np.float32(1 if label == NOISE else pick(rng, [1, 1, 0.01, 0]))
    else:
        if label in ("lte", "nr", "dvbt", "broadcast-fm") and chance(rng, 0.35):
            antenna += _neighbours(rng, emitter, view, peak**0.5, count)
        if chance(rng, 0.12):  # a software transmitter's oscillator leaks, also between bursts
            antenna += phasor(np.arange(count) * (view.offset / rate)) * np.float32(peak**0.5 * decibels(rng, -45, -20))
        headroom = pick(rng, [-6, -6, 8])
        samples = receive(rng, antenna, rate, 28 if label == NOISE else min(28, 10 * np.log10(peak + 0.1) + headroom))
    kept = slice(MARGIN, -MARGIN)
    shift = MARGIN / rate
    return Scene(
        samples[kept],
        rate,
        [Source(s.label, s.samples[kept], [(a - shift, b - shift) for a, b in s.bursts], s.snr) for s in sources],
    )
