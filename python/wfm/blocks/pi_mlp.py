"""Instance normalisation, the front end and the patch-independent MLP, in batches.

In: windows, or with `patches` their patches, from `patch_vectorizer`. Vectors with no `wfm_place`
tag, such as Stream to Vector's, are consecutive samples at `samp_rate`.
Out, a float vector for each window, on those of these ports that are asked for:

- `scores`, for `classifier` (see `spans.score_type`);
- `embeddings`, of `embedding_length` values;
- `probabilities`, of each of `labels`, the last of which is `unknown`.

    tb.connect(vectorizer, wfm.pi_mlp("technology"), wfm.classifier("technology"))
    tb.connect(to_vector, wfm.pi_mlp("paper", samp_rate=20e6, scores=False, probabilities=True), vector_sink)
"""

from dataclasses import replace
from itertools import compress

import numpy as np
from gnuradio import blocks, gr

from ..core.model import Model, ModelLike, load
from ..core.types import Array, WfmError
from ..core.windows import Segment, Windower, Windows, WindowSpan, checked_rate
from ..recognition.scorer import Scorer
from .flowgraph import keep_alive
from .spans import SpanBlock, SpanWriter, score_type
from .stream_reader import PIECE
from .vectors import VectorForm


class _Network(SpanBlock):
    """As `StreamReader`, it waits for the ticks of a stock block, the clock, whose end it can see."""

    def __init__(self, model: Model, form: VectorForm, ports: dict[str, int]) -> None:
        outputs = [(np.float32, length) for length in ports.values()]
        super().__init__("wfm_pi_mlp", model, [(np.complex64, form.length), np.complex64], outputs)
        self.set_tag_propagation_policy(gr.TPP_DONT)
        self.clock = blocks.vector_map(gr.sizeof_gr_complex, [form.length], [[[0, 0]]])
        self.clock.set_tag_propagation_policy(gr.TPP_DONT)
        self._form, self._item, self._ports, self._scorer = form, score_type(model), ports, Scorer(model)
        self._marks, self._window_at = SpanWriter(self, model, "scores" in ports), model.card.front_end.span
        # For a stream with no tags: what the user says of it, and the segment that is under way.
        self.told, self._windower = Segment(), Windower(form.window, Segment())
        self._is_cutting = self._dry = False
        self._used = 0  # samples of the next vector
        batch = max(PIECE // 2 // form.window, 1)
        self.set_max_noutput_items(batch)
        self.clock.set_min_output_buffer(0, 4 * batch)
        for port in range(len(ports)):
            self.set_min_output_buffer(port, 4 * batch)

    def forecast(self, noutput_items: int, ninputs: int) -> list[int]:
        """Once the clock has ended, asking for nothing gives the call that ends an untagged segment."""
        return [int(not self._is_cutting), 0] if self.clock.detail().done() else [0, 1]

    def general_work(self, input_items: list[Array], output_items: list[Array]) -> int:
        (vectors, ticks), before = input_items, self.nitems_read(0)
        produced = self._read(vectors, output_items) if len(vectors) else 0
        self.consume(1, max(len(ticks) - (len(vectors) - (self.nitems_read(0) - before)), 0))
        # The first empty input may have been measured just before the last vectors came.
        has_ended, self._dry = self._dry and not len(vectors), not len(vectors) and self.clock.detail().done()
        if has_ended and self._is_cutting:
            produced, self._windower.first, self._dry = self._end_segment(output_items), 0, False
        return produced

    def _read(self, vectors: Array, outputs: list[Array]) -> int:
        if not self.spans.has_tags():
            return self._cut(vectors, outputs)
        vectors, produced = vectors[: min(map(len, outputs))], 0
        try:
            for run, span in self.spans.runs(len(vectors)):
                # The vectorizer has resampled these, so a short last window has another length than its span says.
                count = -(-span.sample_count * self._form.window // self._window_at(span.segment.rate))
                windows = Windows(replace(span, sample_count=count), self._form.windows(vectors[run]))
                produced += self._write(windows, span, outputs, produced)
        except WfmError as error:
            return self.spans.fail(error)
        self.consume(0, len(vectors))
        return produced

    def _cut(self, vectors: Array, outputs: list[Array]) -> int:
        segment, produced = replace(self.told, first_sample=self._windower.segment.first_sample), 0
        if self._is_cutting and segment != self._windower.segment:
            return self._end_segment(outputs)
        if not self._is_cutting:
            segment = replace(segment, first_sample=self._windower.first)
            self._windower, self._is_cutting = Windower(self._window_at(segment.rate), segment), True
        # One vector may hold more windows than there is room for, and is then read in parts.
        samples = vectors.ravel()[self._used :][: min(map(len, outputs)) * self._windower.window]
        for windows in self._windower.push(samples):
            produced += self._write(windows, windows.span, outputs, produced)
        whole, self._used = divmod(self._used + len(samples), self._form.length)
        self.consume(0, whole)
        return produced

    def _end_segment(self, outputs: list[Array]) -> int:
        self._is_cutting, last = False, self._windower.finish()
        return self._write(last, last.span, outputs, 0)

    def _write(self, windows: Windows, span: WindowSpan, outputs: list[Array], index: int) -> int:
        scores, count = self._scorer.score(windows), self._marks.mark(span, index, len(outputs))
        for port, out in zip(self._ports, outputs, strict=False):  # a stopped flowgraph has only the first
            out[index : index + count] = 0
            rows = out[index : index + len(windows.samples)]
            if port == "scores":
                for name in self._item.names or ():
                    rows.view(self._item)[:, 0][name] = getattr(scores, name)
            else:
                rows[:] = getattr(scores, port)
        return count

    def drain(self, items: Array, out: Array) -> int:
        return self._read(items, [out])

    def pause(self, out: Array) -> int:
        return self._end_segment([out]) if self._is_cutting else 0


class pi_mlp(gr.hier_block2):
    def __init__(
        self,
        model: ModelLike = "technology",
        embeddings: bool = False,
        provider: str | None = None,
        *,
        patches: bool = False,
        scores: bool = True,
        probabilities: bool = False,
        samp_rate: float | None = None,
        center_freq: float | None = None,
    ) -> None:
        loaded = load(model, provider)
        form, labels = VectorForm(loaded, patches), list(loaded.decider.names)
        lengths = {
            "scores": score_type(loaded).itemsize // 4,
            "embeddings": loaded.embedding_size,
            "probabilities": len(labels),
        }
        ports = dict(compress(lengths.items(), (scores, embeddings, probabilities)))
        if not ports:
            raise WfmError("pi_mlp needs an output: scores, embeddings or probabilities")
        network = _Network(loaded, form, ports)
        inputs = gr.io_signature(1, 1, gr.sizeof_gr_complex * form.length)
        gr.hier_block2.__init__(self, "pi_mlp", inputs, network.output_signature())
        self._network, self.spans, self.model, self.labels = network, network.spans, loaded, labels
        self.vector_length = form.length
        self.score_length, self.embedding_length = lengths["scores"], lengths["embeddings"]
        self.set_samp_rate(samp_rate)
        self.set_center_freq(center_freq)
        keep_alive(self, network)
        self.connect(self, network)
        self.connect(self, network.clock, (network, 1))
        for port in range(len(ports)):
            self.connect((network, port), (self, port))

    def set_samp_rate(self, samp_rate: float | None) -> None:
        self._network.told = replace(self._network.told, rate=checked_rate(samp_rate))

    def set_center_freq(self, center_freq: float | None) -> None:
        self._network.told = replace(self._network.told, frequency=float(center_freq) if center_freq else None)
