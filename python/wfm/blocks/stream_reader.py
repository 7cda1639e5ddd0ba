"""Reading a complex stream from Python: in large pieces, with its tags, and to its very end.

Three things stand in the way. A stock decimator beside the reader, the clock, answers them all
without copying the stream.

- Python is slow when woken for a few samples, and the input buffer belongs to the user's source.
  GNU Radio sizes that buffer from its readers' output multiples, so the clock claims a large one
  while buffers are allocated, and gives it up before any sample flows.
- A block that asks for more than is left never sees the rest. So the reader asks for no samples,
  but for the clock's ticks.
- A Python block is not told that its input has ended, but it can see that the clock has.
"""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from gnuradio import blocks, gr

from ..core._kernels import WINDOW
from ..core.tuner import Tuner
from ..core.types import Array
from ..core.wall_clock import WallClock
from ..core.windows import ASSUMED_RATE, Segment, Tuning, checked_rate
from .draining import Drainable
from .flowgraph import flowgraph_of, keep_alive
from .mailbox import Mailbox
from .messages import tunings

PIECE = 1 << 21  # the most samples in one call
TICK = 256  # samples
PATIENCE = 4e-3  # seconds of samples to wait for
SETTLING: float | None = None  # whatever the usual radios need: see `core.tuner`


@dataclass
class _Notice:
    """A change that the reader was told of, which came somewhere from sample `earliest` to `latest`."""

    tuning: Tuning
    earliest: int = 0
    latest: int | None = None
    behind: bool = False
    seen: bool = False


class StreamReader(Drainable):
    """Subclasses get `samples` and `boundary` calls, and return how many items they wrote.

    Samples count from the stream's start. GNU Radio counts anew after a lock or a stop, from `origin`.
    """

    def __init__(
        self, name: str, output: Any, samp_rate: float | None, center_freq: float | None, settling: float | None
    ) -> None:
        gr.basic_block.__init__(self, name, [np.complex64] * 2, [output])
        self.set_tag_propagation_policy(gr.TPP_DONT)
        self.clock = blocks.keep_m_in_n(gr.sizeof_gr_complex, 1, TICK, 0)
        self.clock.set_output_multiple(PIECE // TICK)
        self.tuner = Tuner(Segment(0, checked_rate(samp_rate), float(center_freq) if center_freq else None), settling)
        self.wall_clock = WallClock(0, None, 0.0)
        self.origin = self.position = 0  # the latter is the next sample
        self._tags_done = -1
        self._notices: list[_Notice] = []
        self._retune_lock = threading.Lock()
        self._under_way = self._dry = self._ended = False
        Mailbox.of(self)

    @property
    def segment(self) -> Segment:
        return self.tuner.segment

    def boundary(self, segment: Segment | None, out: Array) -> int:
        """What came before has ended. `segment` follows, unless the stream has ended too."""
        raise NotImplementedError

    def samples(self, samples: Array, out: Array) -> int:
        raise NotImplementedError

    def unsettled(self, samples: Array) -> None:
        """Takes the samples from before the tuner had settled."""

    def backlog(self, out: Array | None = None) -> int:
        """Write to `out` what is waiting, and return how much; without `out`, whether any is."""
        return 0

    def is_busy(self) -> bool:
        """Whether `samples` has left work to other threads, which `catch_up` waits for when few samples wait."""
        return False

    def catch_up(self) -> None:
        pass

    def room(self, out: Array) -> int:
        """The most samples that `samples` can take."""
        return PIECE

    def tags_between(self, start: int, stop: int) -> list[Any]:
        """The tags on these samples. Their offsets count from `origin`."""
        return list(self.get_tags_in_range(0, start - self.origin, stop - self.origin))

    def tell(self, rate: float | None = None, frequency: float | None = None) -> None:
        """From any thread: what a tag would say, for sources that send none."""
        self._notices.append(_Notice(Tuning(checked_rate(rate), float(frequency) if frequency else None)))

    @contextmanager
    def retuning(self, frequency: float) -> Iterator[None]:
        """Send the radio its command inside this, while the flowgraph runs. No later sample gets the old frequency."""
        with self._retune_lock:
            self._notices.append(_Notice(Tuning(frequency=frequency), self.origin + self.clock.nitems_read(0)))
            yield

    def has_dwelt(self, seconds: float) -> bool:
        """Whether that much of the latest frequency has been read since the tuner settled."""
        wanted = seconds * (self.segment.rate or ASSUMED_RATE)
        return not self._notices and self.position - self.tuner.settled_at >= wanted

    def start(self) -> bool:
        self.clock.set_output_multiple(1)
        self._dry = self._ended = False
        self.origin = self.position = self.position if self._under_way else 0
        self._tags_done = self.position - 1
        self.wall_clock = WallClock(self.position, self.segment.rate, flowgraph_of(self).began)
        return True

    def stop(self) -> bool:
        self.clock.set_output_multiple(PIECE // TICK)
        return super().stop()

    def mid_stream(self) -> bool:
        return self._under_way or not self._ended

    def drain(self, items: Array, out: Array) -> int:
        return self._read(items, out)

    def pause(self, out: Array) -> int:
        return self.boundary(self.tuner.restart(self.position, fresh=False), out)

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        if self.backlog() or self.is_busy():
            return [0, 0]
        if self.clock.detail().done():
            return [int(self._ended), 0]
        return [0, math.ceil(min((self.segment.rate or ASSUMED_RATE) * PATIENCE, PIECE // 8) / TICK)]

    def general_work(self, input_items: list[Array], output_items: list[Array]) -> int:
        (samples, ticks), out, first = input_items, output_items[0], self.position
        if self.backlog():
            return self.backlog(out)
        if len(samples) < PIECE // 8:
            self.catch_up()
        if len(samples):
            self.wall_clock.arrived(first + len(samples))
            produced = self._read(samples, out)
            if self.position > first:
                self.consume(1, max(len(ticks) - (first + len(samples) - self.position) // TICK, 0))
            return produced
        self.consume(1, len(ticks))
        # The first empty input may have been measured just before the last samples came.
        self._ended, self._dry = self._dry, self.clock.detail().done()
        if not self._ended:
            return 0
        self._under_way = False
        return self.boundary(None, out)

    def _read(self, samples: Array, out: Array) -> int:
        """Takes one step: a boundary if one comes next, or else the samples up to the next."""
        first = self.position
        if not self._under_way:
            self._under_way = True
            return self._begin(self.tuner.restart(first, fresh=True), out)
        count = min(len(samples), PIECE, self.room(out))
        if count > PIECE // 2:  # a window split between two pieces would be a batch of its own
            count -= (first + count - self.segment.first_sample) % WINDOW
        if notice := self._next_notice(first + len(samples)):
            if notice.latest is None:
                return 0
            if notice.earliest <= first:
                del self._notices[0]
                segment = self.tuner.told(first, notice.tuning, max(notice.latest - first, 0), notice.behind)
                return self._begin(segment, out) if segment else 0
            count = min(count, notice.earliest - first)
        for offset, tuning in tunings(self.tags_between(max(first, self._tags_done + 1), first + count)).items():
            if self.origin + offset > first:
                count = self.origin + offset - first
                break
            self._tags_done = first
            if segment := self.tuner.tagged(first, tuning, self.wall_clock.live):
                return self._begin(segment, out)
        unsettled = max(self.segment.first_sample - first, 0)
        self.unsettled(samples[: min(unsettled, count)])
        produced = self.samples(samples[unsettled:count], out)
        self.consume(0, count)
        self.position = first + count
        return produced

    def _next_notice(self, written: int) -> _Notice | None:
        """`written` was counted before this call, so only the next call's count surely follows the change."""
        with self._retune_lock:
            notice = self._notices[0] if self._notices else None
        if notice and notice.seen and notice.latest is None:
            notice.earliest, notice.latest = min(notice.earliest, written), written
            notice.behind = written - self.position >= PIECE // 2
        if notice:
            notice.seen = True
        return notice

    def _begin(self, segment: Segment, out: Array) -> int:
        produced = self.boundary(segment, out)
        if segment.rate != self.wall_clock.rate:
            self.wall_clock = self.wall_clock.at_rate(self.position, segment.rate)
        return produced


class ReadingBlock(gr.hier_block2):
    """The block that users see around a `StreamReader`. Without an output, the reader's is unused."""

    def __init__(self, name: str, reader: StreamReader, has_output: bool) -> None:
        size = reader.output_signature().sizeof_stream_item(0)
        outputs = int(has_output)
        gr.hier_block2.__init__(
            self, name, gr.io_signature(1, 1, gr.sizeof_gr_complex), gr.io_signature(outputs, outputs, size)
        )
        self._reader = reader
        keep_alive(self, reader)
        # GNU Radio ends a block without outputs as soon as its input is empty and done.
        self._drain = None if has_output else blocks.null_sink(size)
        if not has_output:
            reader.set_max_noutput_items(1)  # or `forecast` is asked again for every halving
        self.connect(self, reader, self._drain or self)
        self.connect(self, reader.clock, (reader, 1))

    @property
    def overflows(self) -> int | None:
        """How often the radio lost samples. None while it has shown no way to report that."""
        return self._reader.tuner.overflows

    def set_samp_rate(self, samp_rate: float) -> None:
        self._reader.tell(rate=samp_rate)

    def set_center_freq(self, center_freq: float) -> None:
        self._reader.tell(frequency=center_freq)
