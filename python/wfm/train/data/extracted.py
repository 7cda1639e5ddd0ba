"""A clip as the scanner hands it to the model, so that the model meets in training what it meets in use."""

from dataclasses import replace

import numpy as np

from ...core.types import NOISE, UNKNOWN, Array, Rng
from ...core.windows import ASSUMED_RATE
from ...detection.bursts import Burst
from ...detection.finder import find_bursts
from ...detection.thresholds import SLOWEST_RATE
from ...scanning.classifier import MOST_SAMPLES
from ...synth.draw import chance, pick
from ...synth.dsp import occupied_band
from ...synth.emitter import Emitter
from ...synth.scene import Scene
from ...synth.waveforms.air_and_sea import Radar
from .clips import Clip

EXTRACTED_SHARE = 0.4  # of the examples
ALLOCATED = ("lte", "nr")  # any part of such a channel is that technology
# The harmonics and images of these look like themselves.
KEYED = ("ook", "fsk", "ble", "zigbee", "adsb", "nfm", "fm", "am", "analog-tv")


def _label(scene: Scene, emitter: Emitter, burst: Burst, strongest: float) -> str | None:
    """What a burst truly is, or None if that is not clear."""
    subject = scene.sources[0]
    clean = subject.samples[burst.start : burst.stop]
    if subject.label == NOISE or not np.mean(np.abs(clean) ** 2) > 1e-4:
        return NOISE
    low, high = occupied_band(clean[: 1 << 16])
    slack, a, b = 0.1 * (high - low), burst.low, burst.high
    # The receiver may have swapped I and Q.
    share = max(min(b, top + slack) - max(a, bottom - slack) for bottom, top in ((low, high), (-high, -low)))
    if share <= 0 or burst.power < strongest / 30:
        return None if subject.label in KEYED + ALLOCATED else UNKNOWN
    if isinstance(emitter, Radar) and emitter.kind != "plain":
        return subject.label  # one coded pulse shows it
    if burst.length < emitter.telling_time * scene.rate / 4 and burst.length < len(scene.samples) / 2:
        return UNKNOWN  # too brief to tell
    return (
        subject.label if share > (high - low) / 2 or subject.label in ("ook", "adsb", "ssb", "am", *ALLOCATED) else None
    )


def _strongest_bursts(samples: Array, rate: float | None, slowest: float = SLOWEST_RATE) -> list[Burst]:
    bursts = find_bursts(samples, rate or ASSUMED_RATE, slowest)
    return sorted((burst for burst in bursts if not burst.pure), key=lambda burst: -burst.power * burst.length)[:8]


def as_extracted(clip: Clip, window: int) -> Clip:
    """Its strongest burst, if that lies in the windows of its label; or else the clip as it is."""
    for burst in _strongest_bursts(clip.samples, clip.rate)[:1]:
        during = slice(burst.start // window, -(-burst.stop // window))
        if clip.truth is None or np.mean(clip.truth[during] == clip.label) > 0.5:
            rate = clip.rate and clip.rate * burst.baseband.ratio
            return replace(clip, samples=burst.samples[:MOST_SAMPLES], rate=rate, truth=None)
    return clip


def extracted(
    rng: Rng, scene: Scene, emitter: Emitter, rate_known: bool, slowest: float = SLOWEST_RATE
) -> tuple[Burst, str] | None:
    """One of the scene's bursts with its label: mostly of the subject, and at times what was found beside it."""
    bursts = _strongest_bursts(scene.samples, scene.rate if rate_known else None, slowest)
    for burst in bursts[:2] if not bursts or chance(rng, 0.7) else [pick(rng, bursts), bursts[0]]:
        if label := _label(scene, emitter, burst, bursts[0].power):
            return burst, label
    return None
