"""Following a radio's retunes and overflows, from its tags and from what its user says."""

import math
from dataclasses import replace

from .types import WfmError
from .windows import ASSUMED_RATE, Segment, Tuning

# A radio's tag marks the command, and what its driver had already gathered still follows.
TRANSFER = 1 << 17  # samples in one USB transfer of an RTL-SDR or a HackRF
TRANSFERS = 16  # how many of those wait in the driver while the flowgraph is behind
TUNING_TIME = 0.05  # seconds allowed for the command to reach the tuner, and for its PLL to lock
BRIEF_SETTLING = 2e-3  # seconds, after a tag that no radio's source block wrote
DECIMATED = 1.5  # no radio rounds a rate up by this factor, so a filter must lie between it and the reader


class Tuner:
    """`settling` is the seconds to skip after a retune. None allows for any of the usual radios."""

    def __init__(self, segment: Segment, settling: float | None) -> None:
        if settling is not None and not 0 <= settling < math.inf:
            raise WfmError(f"the settling time must be 0 or more seconds, not {settling!r}")
        self.segment, self._settling = segment, settling
        self.settled_at = 0  # the first steady sample of the latest frequency
        self._overflows = 0
        self._has_clock = self._announced = False
        self._radio: Tuning | None = None  # the radio's own latest tags, if a decimating filter follows it
        self._leaving: float | None = None  # the frequency before a retune that was told, and is not tagged yet

    @property
    def overflows(self) -> int | None:
        """None while the source has shown no way to report one."""
        return self._overflows if self._overflows or self._has_clock else None

    def restart(self, sample: int, fresh: bool) -> Segment:
        """The radio was stopped, so its time is unknown. A `fresh` stream has no settling left to do."""
        if fresh:
            self.settled_at = sample
        self._announced = False
        self.segment = replace(self.segment, first_sample=max(sample, self.settled_at), time=None)
        return self.segment

    def told(self, sample: int, news: Tuning, waiting: int, behind: bool) -> Segment | None:
        """The segment after a change that came between `sample` and the end of the `waiting` samples, if any."""
        before, rate = self.segment, news.rate or self.segment.rate or ASSUMED_RATE
        segment = before.retuned(sample, news, waiting / rate + self._radio_settling(rate, behind))
        if segment and segment.frequency != before.frequency:
            self._leaving = before.frequency
        return self._accepted(segment)

    def tagged(self, sample: int, news: Tuning, live: bool = False) -> Segment | None:
        """The segment after the tags on `sample`, if they change anything.

        `live` says that samples come no faster than the segment's rate, which a file's do.
        """
        before, rate = self.segment, news.rate or self.segment.rate or ASSUMED_RATE
        from_radio = news.rate is not None and news.frequency is not None  # UHD and Soapy send both each time
        expected = self._leaving is not None and sample <= self.settled_at
        if from_radio and live and not self._announced and before.rate and rate >= DECIMATED * before.rate:
            self._radio = self._radio or news
        if from_radio and self._radio:
            # GNU Radio's filters pass the tags on unchanged, so only a change of frequency holds here too.
            moved = 0 if expected else (news.frequency or 0) - (self._radio.frequency or 0)
            frequency = news.frequency if before.frequency is None else before.frequency + moved
            self._radio, news = news, Tuning(before.rate, frequency, news.time)
        if expected and news.frequency == self._leaving:
            news = replace(news, frequency=None)  # written before the radio had the command
        elif news.frequency is not None:
            self._leaving = None
        brief = self._settling is None and not from_radio
        segment = before.retuned(sample, news, BRIEF_SETTLING if brief else self._radio_settling(rate, False))
        if segment is None and from_radio and self._announced and not (expected or news.time):
            # A radio with no clock shows an overflow only by repeating its tags.
            segment = replace(before, first_sample=max(sample, before.first_sample), time=None)
            self._overflows += 1
        elif segment and before.time and not expected:
            self._overflows += (segment.rate, segment.frequency) == (before.rate, before.frequency)
        self._has_clock |= news.time is not None
        self._announced |= from_radio
        return self._accepted(segment)

    def _radio_settling(self, rate: float, behind: bool) -> float:
        if self._settling is not None:
            return self._settling
        return TUNING_TIME + TRANSFER * (TRANSFERS if behind else 1) / ((self._radio and self._radio.rate) or rate)

    def _accepted(self, segment: Segment | None) -> Segment | None:
        if segment:
            if segment.frequency != self.segment.frequency:
                self.settled_at = segment.first_sample
            self.segment = segment
        return segment
