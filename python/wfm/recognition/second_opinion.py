"""The scanner's word on a signal that the network has named from the whole band, and which of the two stands."""

import numpy as np

from ..core.catalogue import family_of, kind_of
from ..core.events import Event, transmissions
from ..core.labels import Identity
from ..core.measurements import Measurements
from ..core.model import Model
from ..core.types import NOISE, Array
from ..core.windows import ASSUMED_RATE, Segment

LASTING = 0.02  # seconds, in which the scanner would know any standard, and any OFDM shows its prefix


def _strongest(model: Model, samples: Array, segment: Segment, during: range) -> Event | None:
    from ..scanning.scanner import Scanner  # a file of noise never needs it

    def energy(event: Event) -> float:
        shared = min(event.sample_stop, during.stop) - max(event.sample_start, during.start)
        return float(shared * 10 ** (event.power_db / 10))

    scanner = Scanner(model, segment.rate, segment.frequency)
    events = transmissions(scanner.feed(samples) + scanner.flush())
    return max((event for event in events if energy(event) > 0), key=energy, default=None)


def _has_prefix(samples: Array, rate: float, spacings: tuple[float, ...]) -> bool:
    from ..measuring.ofdm import Correlations, expected_spacing, subcarrier_spacing

    if spacings:
        return bool(expected_spacing(Correlations(samples), rate, rate, spacings, is_likely=False))
    return bool(subcarrier_spacing(Correlations(samples), rate, rate))


def identify(model: Model, samples: Array, segment: Segment, label: str, during: range) -> Identity | None:
    """What is on `during` those samples. None leaves the network's `label` as it is, and `noise` takes it back."""
    labels, kind, own = model.tree, kind_of(label), samples[during.start : during.stop]
    found, is_lasting = _strongest(model, samples, segment, during), len(own) > LASTING * (segment.rate or ASSUMED_RATE)
    if not found:
        is_ofdm = family_of(label) == "ofdm" and not kind.other_families and not labels.is_own(label)
        is_refuted = is_ofdm and is_lasting and segment.rate and not _has_prefix(own, segment.rate, kind.spacings)
        return Identity(NOISE, None, confidence=1.0) if is_refuted else None
    scanned = Identity(found.label, found.family, Measurements(**found.measured()), found.confidence)
    if label == NOISE:  # the network's word stands against anything weaker than the band's noise
        return scanned if 2 * 10 ** (found.power_db / 10) > np.var(own) else None
    if found.label == label:
        return scanned._replace(confidence=None)
    if model.card.front_end.kind == "iq" and not labels.is_taught(found.label):
        return None  # the scanner's filter changes a modulation's pulses
    if labels.is_taught(found.label) or not (labels.is_own(label) or labels.refines(label, found.label)):
        return scanned
    # The network says more than the scanner. A brief burst may show better in its windows than in a box.
    if is_lasting and (segment.rate or not kind.is_family) and not labels.is_own(label):
        return scanned
    agrees = found.family and labels.unmeasured(label).family in (found.family, None)
    return Identity(label, found.family, scanned.measurements) if agrees else None
