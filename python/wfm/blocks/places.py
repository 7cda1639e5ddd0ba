"""What travels with the windows between the three separate blocks.

A `wfm_place` tag marks the first and the last item of each segment. Items between them are whole
windows that follow on.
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
from ..core.types import Array, WfmError
from ..core.windows import Place, Segment
from .draining import Drainable
from .logs import log
from .mailbox import Mailbox
from .messages import symbol, to_dict

PLACE = symbol("wfm_place")


def score_type(model: Model) -> np.dtype[np.void]:
    """An item between `pi_mlp` and `classifier`: floats, padded to a power of two, 256 at least."""
    shapes = {
        "probabilities": (len(model.decider.names),),
        "power": (),
        "slices": (SLICES,),
        "evidence": (model.evidence_size,),
        "correlations": (len(CORRELATION_LAGS),),
    }
    packed = np.dtype([(name, np.float32, shape) for name, shape in shapes.items()])
    size = max(1024, 1 << (packed.itemsize - 1).bit_length())
    return np.dtype({"names": list(shapes), "formats": [packed[name] for name in shapes], "itemsize": size})


def place_tag(model: Model, place: Place) -> Any:
    """`sample_count` is that of the tagged item alone: 0 if a segment ends on a whole window."""
    return to_dict(
        {
            "model": model.card.name,
            "fingerprint": int.from_bytes(model.fingerprint, "big"),
            "first_sample": place.first_sample,
            "sample_count": min(place.sample_count, model.window),
            "ends_segment": place.ends_segment,
            "segment": to_dict(asdict(place.segment)),
        }
    )


class PlaceReader:
    """Follows the tags on a block's input, and refuses items that another model's block made."""

    def __init__(self, block: gr.basic_block, model: Model) -> None:
        self._block, self._model = block, model
        self._next: Place | None = None
        self.error: str | None = None

    def runs(self, count: int) -> Iterator[tuple[slice, Place]]:
        """The next `count` items as runs of windows. A run leaves out an item that holds no samples."""
        first, window = self._block.nitems_read(0), self._model.window
        tags = {tag.offset - first: tag.value for tag in self._block.get_tags_in_range(0, first, first + count, PLACE)}
        edges = sorted({0, *tags, count})
        for start, stop in pairwise(edges):
            place = self._parse(tags[start]) if start in tags else self._next
            if place is None:
                raise WfmError("its input does not come from wfm.patch_vectorizer, or has lost its tags")
            if place.ends_segment:
                self._next = None
                yield slice(start, start + bool(place.sample_count)), place
            else:
                samples = (stop - start) * window
                self._next = Place(place.segment, place.first_sample + samples, 0)
                yield slice(start, stop), Place(place.segment, place.first_sample, samples)

    def fail(self, error: WfmError) -> int:
        """End the flowgraph's branch. An exception would end one thread and leave the rest waiting."""
        self.error = str(error)
        self._block.failed = True
        log(self._block, "error", self.error)
        return -1

    def _parse(self, value: Any) -> Place:
        fields = pmt.to_python(value)
        if fields["fingerprint"] != int.from_bytes(self._model.fingerprint, "big"):
            ours = self._model.card.name
            theirs = f"the model {fields['model']!r}" if fields["model"] != ours else "another file of that name"
            raise WfmError(
                f"it is set to the model {ours!r}, but wfm.patch_vectorizer to {theirs}: set all three blocks alike"
            )
        return Place(
            Segment(**fields["segment"]), fields["first_sample"], fields["sample_count"], fields["ends_segment"]
        )


class PlacedBlock(Drainable):
    """A block after `patch_vectorizer`. Its `work` takes one item for each that it writes, as a sync block's does."""

    def __init__(self, name: str, model: Model, item: Any, outputs: list[Any]) -> None:
        gr.basic_block.__init__(self, name, [item], outputs)
        self.places, self.writes_while_draining = PlaceReader(self, model), bool(outputs)
        Mailbox.of(self)

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        return [1]

    def general_work(self, input_items: list[Array], output_items: list[Array]) -> int:
        count = min(map(len, [*input_items, *output_items]))
        try:
            self.work([input_items[0][:count]], [out[:count] for out in output_items])
        except WfmError as error:
            return self.places.fail(error)
        self.consume(0, count)
        return count if output_items else 0

    def mid_stream(self) -> bool:
        return not (self.failed or self.detail().done())

    def drain(self, items: Array, out: Array) -> int:
        if not self.writes_while_draining:
            return self.general_work([items], [])
        for tag in self.get_tags_in_window(0, 0, min(len(items), len(out))):  # the scheduler would copy them
            self.add_item_tag(0, tag)
        return self.general_work([items], [out])
