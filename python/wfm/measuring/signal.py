"""One signal's samples, with each measurement made when it is first asked for."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..core.types import Array
from ..detection.carriers import carries_speech
from .channel import Channel
from .chirps import chirp_shape
from .lines import Spectrum
from .ofdm import Correlations, expected_spacing, has_prefixes, subcarrier_spacing
from .pulses import NO_PULSES, Pulses, commonest, find_pulses
from .symbols import Keying, fsk_keying, psk_symbol_rate

LONGEST = 1 << 19  # samples that are measured
FLAT = 1.35  # the kurtosis up to which an envelope may be FSK's or FM's
CONSTANT = 1.025  # and up to which it cannot be PSK's
NOISE_LIKE = 1.6  # from which it may be OFDM's
FEWEST_IN_A_PACKET = 64  # symbols; in one pulse of a train, fewer are a clipped carrier's ripple
MOSTLY_ON = 0.88  # the share of an FSK's burst
SPACING_ERROR = 0.01
SPARSE = 0.02  # the share of its time that it is on; an idle cell has more
CARRIER_BAND = 100  # Hz
SHORTEST_GAP = 0.65  # of the shortest usual pulse; no line code has only shorter gaps
STEADY_ENVELOPE = 0.07  # the line at the symbol rate in an FSK's power, over the mean
FEWEST_PULSES, CLUSTERED = 4, 0.8  # the latter is the share of pulses and gaps whose lengths must recur


class Signal:
    """`band` is in Hz from the samples' centre. `duration` is that of its longest burst, and `start` is in seconds.

    `earlier` are the pulses of the same transmission before these samples.
    """

    def __init__(
        self,
        samples: Array,
        rate: float,
        band: tuple[float, float],
        duration: float,
        start: float = 0.0,
        earlier: Pulses = NO_PULSES,
    ) -> None:
        self.samples, self.rate, self.duration = np.ascontiguousarray(samples[:LONGEST], np.complex64), rate, duration
        self.centre, self.width = sum(band) / 2, max(band[1] - band[0], 2 * rate / len(self.samples))
        self._start, self.earlier = start, earlier
        self._channels: dict[float, Channel] = {}
        self._spacing: float | None = None

    def channel(self, least_width: float = 0, least_seconds: float = 0) -> Channel:
        width = max(self.width, least_width)
        known = self._channels.get(width)
        if not known or len(known.samples) < 0.9 * least_seconds * known.rate:
            known = self._channels[width] = Channel.of(self.samples, self.rate, self.centre, width, least_seconds)
        return known

    @cached_property
    def dense_samples(self) -> Array:
        """Its samples; but a few brief bursts with long silences between them are put end to end."""
        on = self.samples != 0
        return self.samples[on] if 0 < np.count_nonzero(on) < SPARSE * len(on) else self.samples

    @cached_property
    def is_flat(self) -> bool:
        return self.channel().kurtosis < FLAT

    @cached_property
    def is_noise_like(self) -> bool:
        return self.channel().kurtosis > NOISE_LIKE

    @cached_property
    def pulses(self) -> Pulses:
        """Its pulses, after the `earlier` ones."""
        own = find_pulses(self.samples, self.rate, self.centre, self.width)
        return self.earlier.then(Pulses(own.starts + self._start, own.stops + self._start))

    @cached_property
    def pulse_lengths(self) -> tuple[tuple[float, ...], tuple[float, ...]] | None:
        """The commonest pulses and gaps, if it is keyed on and off."""
        if len(self.pulses.starts) < FEWEST_PULSES:
            return None
        (widths, share), (gaps, gap_share) = commonest(self.pulses.widths), commonest(self.pulses.gaps)
        if gaps and widths and max(gaps[:3]) < SHORTEST_GAP * min(widths[:3]):
            return None  # dips, as PSK has between its symbols
        return (widths, gaps) if share > CLUSTERED and gap_share > CLUSTERED * 0.75 else None

    @cached_property
    def has_flat_pulses(self) -> bool:
        """Whether the envelope is steady within its pulses. A keyed carrier's is, and that of OFDM or noise is not."""
        starts, widths = (self.pulses.starts - self._start)[-64:], self.pulses.widths[-64:]
        times = (starts + widths * np.linspace(0.25, 0.75, 9)[:, None])[:, starts > 0]
        power = np.square(np.abs(self.samples.take((times * self.rate).astype(int), mode="clip")), dtype=float)
        return bool(power.size and np.mean(power**2) < NOISE_LIKE * power.mean() ** 2)

    @cached_property
    def keying(self) -> Keying | None:
        burst = self.channel().longest_burst
        keying = fsk_keying(burst) if self.is_flat and burst.is_on.mean() > MOSTLY_ON else None
        is_brief = keying and len(burst.samples) / burst.rate * keying.symbol_rate < FEWEST_IN_A_PACKET
        return None if is_brief and self.pulse_lengths else keying

    def dips_with_symbols(self, rate: float) -> bool:
        """Whether its power dips at this symbol rate, as PSK's does even where its phase steps are an FSK's."""
        channel = self.channel(1.6 * self.width).longest_burst  # a filter that is tight would make FSK dip too
        return Spectrum(channel.power, channel.rate).near(rate).size > STEADY_ENVELOPE * channel.power.mean()

    @cached_property
    def psk_symbol_rate(self) -> float | None:
        return psk_symbol_rate(self.channel().longest_burst) if self.channel().kurtosis > CONSTANT else None

    @cached_property
    def carries_speech(self) -> bool:
        """Whether it is AM of speech, on a carrier that holds nearly all of its power."""
        return self.width < CARRIER_BAND and carries_speech(self.samples, self.rate, self.centre / self.rate)

    @cached_property
    def chirp(self) -> tuple[float, int] | None:
        return chirp_shape(self.channel())

    @cached_property
    def _correlations(self) -> Correlations:
        return Correlations(self.dense_samples)

    def has_spacing(self, spacings: Sequence[float], is_likely: bool = False) -> bool:
        """Whether it is OFDM with one of these subcarrier spacings.

        This finds fainter OFDM than `subcarrier_spacing` does.
        """
        if not self._spacing and (is_likely or self.is_noise_like):
            self._spacing = expected_spacing(self._correlations, self.rate, self.width, spacings, is_likely)
            brief = (one for one in spacings if has_prefixes(self.channel().longest_burst, one))
            self._spacing = self._spacing or next(brief, None)
        return any(abs((self._spacing or 0) / spacing - 1) < SPACING_ERROR for spacing in spacings)

    @cached_property
    def subcarrier_spacing(self) -> float | None:
        if self._spacing or not self.is_noise_like:
            return self._spacing
        return subcarrier_spacing(self._correlations, self.rate, self.width)
