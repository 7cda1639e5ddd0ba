"""A complex stream to the model's windows.

In: complex. Out: vectors of `window` complex samples, placed by `wfm_place` tags. The patches are
views into a window, so each sample travels once.

    tb.connect(source, wfm.patch_vectorizer("technology", samp_rate), wfm.pi_mlp("technology"), ...)
"""

import numpy as np

from ..core.model import Model, ModelLike, load
from ..core.types import Array
from ..core.windows import Segment, Windower, Windows
from .places import PLACE, place_tag
from .stream_reader import PIECE, SETTLING, ReadingBlock, StreamReader


class _Cutter(StreamReader):
    writes_while_draining = True

    def __init__(
        self, model: Model, samp_rate: float | None, center_freq: float | None, settling: float | None
    ) -> None:
        super().__init__("wfm_patch_vectorizer", (np.complex64, model.window), samp_rate, center_freq, settling)
        self.set_min_output_buffer(0, PIECE // model.window)
        self._model, self._windower = model, Windower(model.window, self.segment)
        self._begun = False  # whether a window of this segment has gone out

    def room(self, out: Array) -> int:
        return out.size

    def samples(self, samples: Array, out: Array) -> int:
        produced = 0
        for windows in self._windower.push(samples):
            produced += self._write(windows, out, produced)
        return produced

    def boundary(self, segment: Segment | None, out: Array) -> int:
        last = self._windower.finish()
        self._windower = Windower(self._model.window, segment or self.segment)
        if not (self._begun or last.place.sample_count):
            return 0
        out[0] = 0
        self._write(last, out, 0)
        return 1

    def _write(self, windows: Windows, out: Array, index: int) -> int:
        if not self._begun or windows.place.ends_segment:
            self.add_item_tag(0, self.nitems_written(0) + index, PLACE, place_tag(self._model, windows.place))
        self._begun = not windows.place.ends_segment
        out[index : index + len(windows.samples)] = windows.samples
        return len(windows.samples)


class patch_vectorizer(ReadingBlock):
    def __init__(
        self,
        model: ModelLike = "technology",
        samp_rate: float | None = None,
        center_freq: float | None = None,
        settling: float | None = SETTLING,
    ) -> None:
        super().__init__("patch_vectorizer", _Cutter(load(model), samp_rate, center_freq, settling), has_output=True)
