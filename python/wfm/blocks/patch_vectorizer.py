"""A complex stream to the model's windows, or to their patches.

In: complex. Out: a complex vector for each window, placed by `wfm_place` tags. It holds the
`window` samples, or with `patches` the window's patches in turn: `patch` samples every `stride`.
A model that has its own sample rates gets its windows resampled.

    tb.connect(source, wfm.patch_vectorizer("technology", samp_rate), wfm.pi_mlp("technology"), ...)
"""

import numpy as np

from ..core.model import Model, ModelLike, load
from ..core.resampling import resampled
from ..core.types import Array
from ..core.windows import Segment, Windower, Windows
from .spans import SpanWriter
from .stream_reader import PIECE, SETTLING, ReadingBlock, StreamReader
from .vectors import VectorForm


class _Cutter(StreamReader):
    writes_while_draining = True

    def __init__(
        self, model: Model, form: VectorForm, samp_rate: float | None, center_freq: float | None, settling: float | None
    ) -> None:
        super().__init__("wfm_patch_vectorizer", (np.complex64, form.length), samp_rate, center_freq, settling)
        self.set_min_output_buffer(0, PIECE // form.length)
        self._form, self._spans, self._window_at = form, SpanWriter(self, model), model.card.front_end.span
        self._windower = Windower(self._window_at(self.segment.rate), self.segment)

    def room(self, out: Array) -> int:
        return len(out) * self._windower.window

    def samples(self, samples: Array, out: Array) -> int:
        produced = 0
        for windows in self._windower.push(samples):
            produced += self._write(windows, out, produced)
        return produced

    def boundary(self, segment: Segment | None, out: Array) -> int:
        last, segment = self._windower.finish(), segment or self.segment
        self._windower = Windower(self._window_at(segment.rate), segment)
        return self._write(last, out, 0)

    def _write(self, windows: Windows, out: Array, index: int) -> int:
        count = self._spans.mark(windows.span, index)
        if len(windows.samples):
            self._form.write(resampled(windows.samples, self._form.window), out[index : index + count])
        else:
            out[index : index + count] = 0
        return count


class patch_vectorizer(ReadingBlock):
    """`window`, `patch` and `stride` are the model's, and `vector_length` is that of the output."""

    def __init__(
        self,
        model: ModelLike = "technology",
        samp_rate: float | None = None,
        center_freq: float | None = None,
        settling: float | None = SETTLING,
        patches: bool = False,
    ) -> None:
        form = VectorForm(loaded := load(model), patches)
        super().__init__("patch_vectorizer", _Cutter(loaded, form, samp_rate, center_freq, settling), has_output=True)
        self.window, self.patch, self.stride, self.vector_length = form.window, form.patch, form.stride, form.length
