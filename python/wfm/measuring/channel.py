"""One signal, filtered to its band and centred, and the ways to demodulate it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core import _kernels
from ..core.fft import fast_size, fft, ifft
from ..core.intervals import union
from ..core.series import magnitudes, moving_mean, powers
from ..core.types import Array

OVERSAMPLING = 4  # the channel's rate over the signal's width
PASSBAND = (0.6, 0.9)  # from the centre, in widths: where the filter starts to fall, and where it ends
SHORTEST_PAUSE = 64  # samples, between two bursts
LONGEST = 1 << 16  # samples of a channel


def _strongest_start(samples: Array, block: int) -> int:
    """Where the strongest burst starts, or a little before."""
    values = samples[: len(samples) // block * block].view(np.float32).reshape(-1, 2 * block)
    power = np.einsum("bs,bs->b", values, values)
    strongest = int(power.argmax()) if len(power) else 0
    return block * int(np.flatnonzero(power[:strongest] < power.max(initial=0) / 6).max(initial=0))


@dataclass(frozen=True)
class Channel:
    samples: Array
    rate: float

    @classmethod
    def of(cls, samples: Array, rate: float, centre: float, width: float, seconds: float = 0) -> "Channel":
        """`centre` and `width` are in Hz. From its strongest burst on, it holds LONGEST samples, or else `seconds`."""
        if len(samples) > (most := int(rate * max(LONGEST / (OVERSAMPLING * width), seconds))):
            samples = samples[_strongest_start(samples, most // 128 + 16) :][:most]
        if not samples[-1]:  # silence between the pieces of a signal may have been left at the end
            samples = samples[: max(len(samples) - int((samples[::-1] != 0).argmax()), 8)]
        size = fast_size(len(samples))
        new_size = fast_size(max(int(size * OVERSAMPLING * width / rate), 8))
        middle, reach = round(centre / rate * size), PASSBAND[1] * width / rate * size
        bins = np.arange(max(-int(reach), -size // 2 - middle), min(int(reach), size // 2 - middle) + 1)
        slope = PASSBAND[1] / (PASSBAND[1] - PASSBAND[0])
        gain = np.minimum(slope - np.abs(bins, dtype=np.float32) * (slope / reach), 1)
        kept, spectrum = fft(samples, size).take(bins + middle, mode="wrap") * gain, np.zeros(new_size, np.complex64)
        spectrum[bins] = kept * (1 / (float(magnitudes(kept).max(initial=0)) or 1))
        filtered = ifft(spectrum, in_place=True)
        return cls(filtered[: max(len(samples) * new_size // size, 8)], rate * new_size / size)

    @cached_property
    def power(self) -> Array:
        return powers(self.samples)

    @cached_property
    def is_on(self) -> Array:
        """Which samples hold the signal, and not a pause between its bursts."""
        length, zeros = min(16, len(self.power)), np.zeros(8, np.float32)
        smooth = moving_mean(np.concatenate([zeros[: length // 2], self.power, zeros[: (length - 1) // 2]]), length)
        # The level at which half of the energy lies does not depend on how long the pauses are.
        return smooth > _kernels.weighted_median(np.abs(smooth[:: len(smooth) // 4000 + 1])) / 4

    @cached_property
    def bursts(self) -> tuple[Array, Array]:
        """The first sample of each burst, and the one after its last. There is at least one burst."""
        edges = _kernels.run_edges(self.is_on)
        starts, stops = (edges if len(edges) else np.arange(2)).reshape(-1, 2).T
        return union(starts, stops, SHORTEST_PAUSE - 1) if len(starts) > 1 else (starts, stops)

    @property
    def longest_burst(self) -> "Channel":
        """Its longest burst alone, since bursts need not share a symbol clock."""
        return self._longest_part or self

    @cached_property
    def _longest_part(self) -> "Channel | None":
        starts, stops = self.bursts
        longest = int((stops - starts).argmax())
        if stops[longest] - starts[longest] > 0.9 * len(self.samples):
            return None
        return Channel(self.samples[starts[longest] : max(stops[longest], starts[longest] + 8)], self.rate)

    @cached_property
    def kurtosis(self) -> float:
        """1 for a flat envelope, and 2 for noise."""
        power = self.power[self.is_on]
        return len(power) * float(np.square(power).sum()) / float(power.sum()) ** 2 if len(power) else 2.0

    @cached_property
    def frequency(self) -> Array:
        """The instantaneous frequency in Hz, from each sample to the next. It is 0 in pauses."""
        return _kernels.phase_steps(self.samples) * self.is_on[1:] * np.float32(self.rate / (2 * np.pi))

    @cached_property
    def phase(self) -> Array:
        """The unwrapped phase, in cycles."""
        return np.concatenate([[0.0], self.frequency]).cumsum() / self.rate

    def at(self, values: Array, times: Array) -> Array:
        """Interpolates `values`, one for each sample, at times in seconds."""
        return _kernels.interpolated(np.ascontiguousarray(values), times, self.rate)

    def mean_frequency(self, times: Array, span: float) -> Array:
        """The mean frequency over `span` seconds around each of the times."""
        return _kernels.slopes(self.phase, times, self.rate, span)
