"""When each sample of a live stream was on the air, by this machine's clock."""

import time
from bisect import bisect_right
from collections import deque
from operator import itemgetter

HEAD_START = 0.1  # seconds by which a radio may have started earlier than is known
DRIFT = 1e-3  # the most that a radio's clock gains on this machine's
KEPT = 4096  # arrivals


class WallClock:
    """If sample m had arrived at time t, an earlier sample n was on the air by t - (m - n) / rate.

    That holds across lost samples too, so the least such time is the estimate. It is late by the
    shortest delay between the antenna and the reader.
    """

    def __init__(self, first_sample: int, rate: float | None, began: float) -> None:
        """`began` is when the radio was started, by `time.monotonic`."""
        self.rate, self._first, self._began = rate, first_sample, began
        self._arrivals: deque[tuple[int, float]] = deque(maxlen=KEPT)  # m and t - m / rate, both rising
        self.live = False  # a file is not, since it comes faster than a radio could send it

    def at_rate(self, sample: int, rate: float | None) -> "WallClock":
        """The clock for what follows a change of rate, which may have been waiting to be read for a while."""
        return WallClock(sample, rate, self._began + ((sample - self._first) / self.rate if self.rate else 0))

    def arrived(self, count: int) -> None:
        """The stream's first `count` samples are here by now."""
        if self.rate is None:
            return
        elapsed = time.monotonic() - self._began
        self.live = (count - self._first) / self.rate <= elapsed * (1 + DRIFT) + min(elapsed, HEAD_START)
        epoch = time.time() - count / self.rate
        while self._arrivals and self._arrivals[-1][1] >= epoch:
            self._arrivals.pop()
        self._arrivals.append((count, epoch))

    def unix_time(self, sample: int) -> float | None:
        if self.rate is None or not self._arrivals:
            return None
        index = min(bisect_right(self._arrivals, sample, key=itemgetter(0)), len(self._arrivals) - 1)
        return round(self._arrivals[index][1] + sample / self.rate, 6)
