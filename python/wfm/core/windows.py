"""Cutting a stream into windows, and what travels with each."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .types import Array, WfmError

ASSUMED_RATE = 1e6  # turns seconds into samples when the rate is unknown


def checked_rate(rate: float | None) -> float | None:
    """A sample rate in Hz. None and 0 both mean that it is unknown."""
    if rate is None or rate == 0:
        return None
    if not (isinstance(rate, (float, int, np.number)) and 1 <= rate <= 1e12):
        raise WfmError(f"the sample rate must be a positive number of Hz, or 0 if unknown, not {rate!r}")
    return float(rate)


@dataclass(frozen=True)
class Segment:
    """A stretch of a stream with no retune, rate change or lost samples in it."""

    first_sample: int = 0
    rate: float | None = None
    frequency: float | None = None
    time: tuple[int, float] | None = None  # of the first sample: whole seconds, and the fraction

    def time_at(self, sample: int) -> tuple[int, float] | None:
        if self.time is None or self.rate is None:
            return None
        seconds, samples = divmod(sample - self.first_sample, self.rate)
        carry, fraction = divmod(self.time[1] + samples / self.rate, 1)
        return self.time[0] + int(seconds) + int(carry), fraction

    def retuned(self, sample: int, tuning: "Tuning", settling: float) -> "Segment | None":
        """The segment that follows news at `sample`, or None if the news changes nothing.

        After a change of frequency it starts `settling` seconds late, when the tuner is steady.
        """
        expected = self.time_at(sample)
        rate = tuning.rate or self.rate
        frequency = self.frequency if tuning.frequency is None else tuning.frequency
        on_time = tuning.time is None
        if tuning.time and expected and rate:
            on_time = abs(tuning.time[0] - expected[0] + (tuning.time[1] - expected[1])) < 0.5 / rate
        if on_time and (rate, frequency) == (self.rate, self.frequency):
            return None
        moved = self.frequency is not None and frequency != self.frequency and sample > 0
        first = max(sample + (round(settling * (rate or ASSUMED_RATE)) if moved else 0), self.first_sample)
        return Segment(first, rate, frequency, Segment(sample, rate, None, tuning.time or expected).time_at(first))


@dataclass(frozen=True)
class Tuning:
    """What a radio reports after a start, a retune or an overflow. None is no news."""

    rate: float | None = None
    frequency: float | None = None
    time: tuple[int, float] | None = None


@dataclass(frozen=True)
class WindowSpan:
    """Where consecutive windows lie. Only a segment's last window may be short."""

    segment: Segment
    first_sample: int
    sample_count: int
    ends_segment: bool = False


@dataclass(frozen=True)
class Windows:
    span: WindowSpan
    samples: Array  # (N, window); a view of the caller's samples wherever that is possible

    @property
    def valid(self) -> int:
        """The samples in the last window."""
        return self.span.sample_count - (len(self.samples) - 1) * self.samples.shape[1]


def as_windows(samples: Array, window: int) -> tuple[Array, int]:
    """(..., length) samples as rows of `window`, padded with zeros, and the last row's length."""
    spare = -samples.shape[-1] % window
    if spare:
        samples = np.concatenate([samples, np.zeros((*samples.shape[:-1], spare), samples.dtype)], axis=-1)
    return samples.reshape(-1, window), window - spare


class Windower:
    """Windows count from the segment's first sample, however the stream arrives."""

    def __init__(self, window: int, segment: Segment) -> None:
        self.window, self.segment = window, segment
        self.first = segment.first_sample  # of the next window
        self._pending, self._held = np.zeros(window, np.complex64), 0

    def push(self, samples: Array) -> Iterator[Windows]:
        if self._held:
            samples = self._hold(samples)
            if self._held == self.window:
                yield self._release(False)
        whole = len(samples) // self.window * self.window
        if whole:
            span = WindowSpan(self.segment, self.first, whole)
            self.first += whole
            yield Windows(span, samples[:whole].reshape(-1, self.window))
        self._hold(samples[whole:])

    def finish(self) -> Windows:
        """End the segment: one short window, or none."""
        return self._release(True)

    def _hold(self, samples: Array) -> Array:
        taken = min(len(samples), self.window - self._held)
        self._pending[self._held : self._held + taken] = samples[:taken]
        self._held += taken
        return samples[taken:]

    def _release(self, last: bool) -> Windows:
        windows = Windows(WindowSpan(self.segment, self.first, self._held, last), self._pending[None][: self._held])
        self.first += self._held
        self._pending, self._held = np.zeros(self.window, np.complex64), 0
        return windows
