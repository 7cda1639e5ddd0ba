"""Samples and tags on their way out of a block, kept until the next block has surely read them."""

from collections import deque
from typing import Any

import numpy as np

from ..core.types import Array
from .buffers import fullness, peek
from .stream_reader import PIECE, StreamReader

Tag = tuple[int, Any, Any]  # offset, key and value
Piece = tuple[Array, list[Tag]]  # offsets count from the piece's first sample


def _split(piece: Piece, count: int) -> tuple[Piece, Piece]:
    samples, tags = piece
    later = [(offset - count, key, value) for offset, key, value in tags if offset >= count]
    return (samples[:count], [tag for tag in tags if tag[0] < count]), (samples[count:], later)


class Outbox:
    def __init__(self, block: Any) -> None:
        self._block = block
        self.waiting: deque[Piece] = deque()
        self._sent: deque[Piece] = deque()
        self._sent_count = self._buffer_size = 0

    def start(self) -> None:
        """Call it while the output buffer is empty."""
        self._buffer_size = 2 * len(peek(self._block, with_output=True)[1])
        self._sent, self._sent_count = deque(), 0

    def write(self, out: Array) -> int:
        produced, first = 0, self._block.nitems_written(0)
        while self.waiting and produced < len(out):
            (samples, tags), rest = _split(self.waiting.popleft(), len(out) - produced)
            if len(rest[0]):
                self.waiting.appendleft(rest)
            out[produced : produced + len(samples)] = samples
            for offset, key, value in tags:
                self._block.add_item_tag(0, first + produced + offset, key, value)
            self._sent.append((samples, tags))
            produced += len(samples)
        self._sent_count += produced
        while self._sent and self._sent_count - len(self._sent[0][0]) >= self._buffer_size:
            self._sent_count -= len(self._sent.popleft()[0])
        return produced

    def take_back(self) -> None:
        """After a stop: what the slowest reader has not read will be discarded, so it waits here again."""
        unread = round(fullness(self._block)[1] * self._buffer_size) - 1
        while unread > 0 and self._sent:
            piece = self._sent.pop()
            self.waiting.appendleft(_split(piece, max(len(piece[0]) - unread, 0))[1])
            unread -= len(piece[0])


class SendingReader(StreamReader):
    """A reader that puts its complex output in `outbox`."""

    def __init__(self, name: str, **tuning: Any) -> None:
        super().__init__(name, np.complex64, **tuning)
        self.set_min_output_buffer(0, PIECE)
        self.outbox = Outbox(self)

    def start(self) -> bool:
        self.outbox.start()
        return super().start()

    def backlog(self, out: Array | None = None) -> int:
        return bool(self.outbox.waiting) if out is None else self.outbox.write(out)

    def mid_stream(self) -> bool:
        return super().mid_stream() or not self.detail().done()

    def pause(self, out: Array) -> int:
        """Nothing can go out before the flowgraph runs again, so the open burst stays open."""
        self.tuner.restart(self.position, fresh=False)
        return 0

    def paused(self) -> None:
        self.outbox.take_back()
