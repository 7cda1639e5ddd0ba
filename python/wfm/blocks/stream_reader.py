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
from dataclasses import replace
from typing import Any

import numpy as np
from gnuradio import blocks, gr

from ..core._kernels import WINDOW
from ..core.types import Array, WfmError
from ..core.windows import ASSUMED_RATE, Segment, Tuning, checked_rate
from .messages import tunings

PIECE = 1 << 21  # the most samples in one call
TICK = 256  # samples
PATIENCE = 4e-3  # seconds of samples to wait for
SETTLING = 2e-3


class StreamReader(gr.basic_block):
    """Subclasses get `samples` and `boundary` calls, and return how many items they wrote."""

    def __init__(
        self, name: str, output: Any, samp_rate: float | None, center_freq: float | None, settling: float
    ) -> None:
        gr.basic_block.__init__(self, name, [np.complex64] * 2, [output])
        if not 0 <= settling < math.inf:
            raise WfmError(f"the settling time must be 0 or more seconds, not {settling!r}")
        self.set_tag_propagation_policy(gr.TPP_DONT)
        self.clock = blocks.keep_m_in_n(gr.sizeof_gr_complex, 1, TICK, 0)
        self.clock.set_output_multiple(PIECE // TICK)
        self.segment = Segment(0, checked_rate(samp_rate), float(center_freq) if center_freq else None)
        self.overflows = 0  # jumps of rx_time that no retune explains
        self._settling = settling
        self._position: int | None = None  # the next sample, while a stream is under way
        self._tags_done = -1
        self._told: list[Tuning] = []
        self._dry = self._ended = False

    def boundary(self, segment: Segment | None, out: Array) -> int:
        """What came before has ended. `segment` follows, unless the stream has ended too."""
        raise NotImplementedError

    def samples(self, samples: Array, out: Array) -> int:
        raise NotImplementedError

    def unsettled(self, samples: Array) -> None:
        """Samples from before the tuner had settled."""

    def backlog(self, out: Array | None = None) -> int:
        """Write to `out` what is waiting, and return how much; without `out`, whether any is."""
        return 0

    def room(self, out: Array) -> int:
        """The most samples that `samples` can take."""
        return PIECE

    def tell(self, rate: float | None = None, frequency: float | None = None) -> None:
        """From any thread: what a tag would say, for sources that send none."""
        self._told.append(Tuning(checked_rate(rate), float(frequency) if frequency else None))

    def start(self) -> bool:
        self.clock.set_output_multiple(1)
        self._dry = self._ended = False
        return True

    def stop(self) -> bool:
        self.clock.set_output_multiple(PIECE // TICK)
        return True

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        if self.backlog():
            return [0, 0]
        if self.clock.detail().done():
            return [int(self._ended), 0]
        return [0, math.ceil(min((self.segment.rate or ASSUMED_RATE) * PATIENCE, PIECE // 8) / TICK)]

    def general_work(self, input_items: list[Array], output_items: list[Array]) -> int:
        samples, out, first = input_items[0], output_items[0], self.nitems_read(0)
        if self.backlog():
            return self.backlog(out)
        if first != self._position:  # the flowgraph has started, or started again with new buffers
            self._position, self._tags_done = first, first - 1
            return self._begin(replace(self.segment, first_sample=first, time=None), out)
        if not len(samples):
            self.consume(1, len(input_items[1]))
            # The first empty input may have been measured just before the last samples came.
            self._ended, self._dry = self._dry, self.clock.detail().done()
            if not self._ended:
                return 0
            self._position = None
            return self.boundary(None, out)

        count = min(len(samples), PIECE, self.room(out))
        if count > PIECE // 2:  # a window split between two pieces would be a batch of its own
            count -= (first + count - self.segment.first_sample) % WINDOW
        news = tunings(self.get_tags_in_range(0, max(first, self._tags_done + 1), first + count))
        for offset, tuning in [*((first, self._told.pop(0)) for _ in self._told[:1]), *news.items()]:
            segment = self.segment.retuned(offset, tuning, self._settling)
            if segment and offset > first:
                count = offset - first
                break
            if news.get(offset) is tuning:
                self._tags_done = offset
            if segment:
                same_tuning = (segment.rate, segment.frequency) == (self.segment.rate, self.segment.frequency)
                self.overflows += same_tuning and self.segment.time is not None
                return self._begin(segment, out)
        unsettled = max(self.segment.first_sample - first, 0)
        self.unsettled(samples[: min(unsettled, count)])
        produced = self.samples(samples[unsettled:count], out)
        self.consume(0, count)
        self.consume(1, max(len(input_items[1]) - (len(samples) - count) // TICK, 0))
        self._position = first + count
        return produced

    def _begin(self, segment: Segment, out: Array) -> int:
        self.segment = segment
        return self.boundary(segment, out)


class ReadingBlock(gr.hier_block2):
    """The block that users see around a `StreamReader`. Without an output, the reader's is unused."""

    def __init__(self, name: str, reader: StreamReader, has_output: bool) -> None:
        size = reader.output_signature().sizeof_stream_item(0)
        outputs = int(has_output)
        gr.hier_block2.__init__(
            self, name, gr.io_signature(1, 1, gr.sizeof_gr_complex), gr.io_signature(outputs, outputs, size)
        )
        self._reader = reader
        # GNU Radio ends a block without outputs as soon as its input is empty and done.
        self._drain = None if has_output else blocks.null_sink(size)
        if not has_output:
            reader.set_max_noutput_items(1)  # or `forecast` is asked again for every halving
        self.connect(self, reader, self._drain or self)
        self.connect(self, reader.clock, (reader, 1))

    @property
    def overflows(self) -> int:
        return self._reader.overflows

    def set_samp_rate(self, samp_rate: float) -> None:
        self._reader.tell(rate=samp_rate)

    def set_center_freq(self, center_freq: float) -> None:
        self._reader.tell(frequency=center_freq)
