"""What a decoder needs of a signal: its frequencies, a sample rate, and some time on either side."""

from collections.abc import Iterable
from typing import NamedTuple

from ..core.catalogue import Kind, catalogue, kind_of
from ..core.events import Event
from ..core.types import UNKNOWN

RATES = (48e3, 250e3, 1e6, 2e6, 4e6, 10e6, 20e6)  # that decoders commonly take
USABLE = 0.84  # the share of a sample rate that passes; the filter falls in the rest
# The passband over an event's width, which holds nine tenths of the power. The edges of pulses lie far outside it.
USUAL_WIDTHS, PULSED_WIDTHS, FEWEST_WIDTHS = 2.0, 10.0, 1.3
LEAKAGE_DB = 20  # a neighbour that is this much weaker does no harm, and may be the signal's own side lobe
MARGIN = 25_000, 0.25  # samples and seconds; a decoder learns the noise floor from the shorter of them


class Passband(NamedTuple):
    """In Hz from the stream's centre."""

    centre: float
    low: float
    high: float

    @classmethod
    def around(cls, centre: float, width: float) -> "Passband":
        return cls(centre, centre - width / 2, centre + width / 2)


def edges(event: Event) -> tuple[float, float]:
    """The event's lower and upper frequency, in Hz from the stream's centre."""
    low, high = (edge * (event.sample_rate or 1) for edge in event.band or (-0.5, 0.5))
    return low, high


def _kind(event: Event) -> Kind:
    """The catalogue's entry for an event. A taught label goes by its family."""
    return kind_of(event.label if event.label in catalogue() else event.family or UNKNOWN)


def _wanted_width(event: Event) -> float:
    (low, high), is_pulsed = edges(event), event.family == "ook" or event.label == UNKNOWN
    if passband := _kind(event).passband:
        return max(passband, FEWEST_WIDTHS * (high - low))
    return (high - low) * (PULSED_WIDTHS if is_pulsed else USUAL_WIDTHS)


def usual_rate(event: Event) -> float:
    """The lowest output rate that holds the signal and suits its decoder, and no more than the stream's."""
    least = max(_wanted_width(event) / USABLE, _kind(event).decoder_rate)
    return min(event.sample_rate or 1, next((rate for rate in RATES if rate >= least), least))


def margin(rate: float) -> float:
    """The seconds to keep before and after a signal, for an output of that rate."""
    return min(MARGIN[0] / rate, MARGIN[1])


def passband_of(event: Event, others: Iterable[Event], rate: float) -> Passband:
    """The event's passband for an output of that rate.

    It stops short of any of the `others` that is on at the same time.
    """
    low, high = edges(event)
    centre, least = (low + high) / 2, FEWEST_WIDTHS * (high - low) / 2
    below = above = _wanted_width(event) / 2
    for other in others:
        is_on = other.sample_start < event.sample_stop and event.sample_start < other.sample_stop
        if is_on and other.id != event.id and other.power_db > event.power_db - LEAKAGE_DB:
            bottom, top = edges(other)
            if bottom > high:
                above = min(above, max((high + bottom) / 2 - centre, least))
            elif top < low:
                below = min(below, max(centre - (low + top) / 2, least))
    most = USABLE * rate / 2
    return Passband(centre, centre - min(below, most), centre + min(above, most))
