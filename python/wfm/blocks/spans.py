"""What travels with the windows between the three separate blocks.

A `wfm_place` tag marks the first and the last item of each segment. Items between them are whole
windows that follow on. Its samples are the stream's, also where the windows are resampled.
"""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import pairwise
from typing import Any

import numpy as np
import pmt
from gnuradio import gr

from ..core.front_ends import CORRELATION_LAGS, SLICES
from ..core.model import Model
from ..core.types import WfmError
from ..core.windows import Segment, WindowSpan
from .draining import Drainable
from .logs import log
from .mailbox import Mailbox
from .messages import symbol, to_dict

SPAN_TAG = symbol("wfm_place")


def score_type(model: Model) -> np.dtype[np.void]:
    """An item between `pi_mlp` and `classifier`: floats, padded to a power of two, 256 at least."""
    shapes = {
        "probabilities": (len(model.decider.names),),
        "power": (),
        "slices": (SLICES,),
        "embeddings": (model.embedding_size,),
        "correlations": (len(CORRELATION_LAGS),),
    }
    packed = np.dtype([(name, np.float32, shape) for name, shape in shapes.items()])
    size = max(1024, 1 << (packed.itemsize - 1).bit_length())
    return np.dtype({"names": list(shapes), "formats": [packed[name] for name in shapes], "itemsize": size})


def span_tag(model: Model, span: WindowSpan) -> Any:
    """`sample_count` is that of the tagged item alone: 0 if a segment ends on a whole window."""
    return to_dict(
        {
            "model": model.card.name,
            "fingerprint": int.from_bytes(model.fingerprint, "big"),
            "first_sample": span.first_sample,
            "sample_count": min(span.sample_count, model.card.front_end.span(span.segment.rate)),
            "ends_segment": span.ends_segment,
            "segment": to_dict(asdict(span.segment)),
        }
    )


class SpanWriter:
    """Tags a block's outputs. A segment that ends on a whole window needs an empty item to say so."""

    def __init__(self, block: gr.basic_block, model: Model, marks_empty_end: bool = True) -> None:
        self._block, self._model, self._marks_empty_end = block, model, marks_empty_end
        self._begun = False  # whether a window of this segment has gone out

    def mark(self, span: WindowSpan, index: int, ports: int = 1) -> int:
        """The windows at `span` go out from this item of the call on. Returns how many items they take."""
        count = -(-span.sample_count // self._model.card.front_end.span(span.segment.rate))
        count = count or int(self._begun and self._marks_empty_end)
        if count and (not self._begun or span.ends_segment):
            for port in range(ports):
                offset = self._block.nitems_written(port) + index
                self._block.add_item_tag(port, offset, SPAN_TAG, span_tag(self._model, span))
        self._begun = not span.ends_segment
        return count


class SpanReader:
    """Follows the tags on a block's input, and refuses items that another model's block made."""

    def __init__(self, block: gr.basic_block, model: Model) -> None:
        self._block, self._model = block, model
        self._next: WindowSpan | None = None
        self.error: str | None = None

    def has_tags(self) -> bool:
        """Whether the position of the next item is known from a tag."""
        first = self._block.nitems_read(0)
        return self._next is not None or bool(self._block.get_tags_in_range(0, first, first + 1, SPAN_TAG))

    def runs(self, count: int) -> Iterator[tuple[slice, WindowSpan]]:
        """The next `count` items as runs of windows. A run leaves out an item that holds no samples."""
        first = self._block.nitems_read(0)
        tags = {
            tag.offset - first: tag.value for tag in self._block.get_tags_in_range(0, first, first + count, SPAN_TAG)
        }
        edges = sorted({0, *tags, count})
        for start, stop in pairwise(edges):
            span = self._parse(tags[start]) if start in tags else self._next
            if span is None:
                raise WfmError("its input is not the scores of wfm.pi_mlp, or has lost its tags")
            if span.ends_segment:
                self._next = None
                yield slice(start, start + bool(span.sample_count)), span
            else:
                samples = (stop - start) * self._model.card.front_end.span(span.segment.rate)
                self._next = WindowSpan(span.segment, span.first_sample + samples, 0)
                yield slice(start, stop), WindowSpan(span.segment, span.first_sample, samples)

    def fail(self, error: WfmError) -> int:
        """End the flowgraph's branch. An exception would end one thread and leave the rest waiting."""
        self.error = str(error)
        self._block.failed = True
        log(self._block, "error", self.error)
        return -1

    def _parse(self, value: Any) -> WindowSpan:
        fields = pmt.to_python(value)
        if fields["fingerprint"] != int.from_bytes(self._model.fingerprint, "big"):
            ours = self._model.card.name
            theirs = f"the model {fields['model']!r}" if fields["model"] != ours else "another file of that name"
            raise WfmError(
                f"it is set to the model {ours!r}, but wfm.patch_vectorizer to {theirs}: set all three blocks alike"
            )
        return WindowSpan(
            Segment(**fields["segment"]), fields["first_sample"], fields["sample_count"], fields["ends_segment"]
        )


class SpanBlock(Drainable):
    """A block after `patch_vectorizer`. `spans` follows the tags on its first input."""

    def __init__(self, name: str, model: Model, inputs: list[Any], outputs: list[Any]) -> None:
        gr.basic_block.__init__(self, name, inputs, outputs)
        self.spans, self.writes_while_draining = SpanReader(self, model), bool(outputs)
        Mailbox.of(self)

    def mid_stream(self) -> bool:
        return not (self.failed or self.detail().done())
