"""Instance normalisation, the front end and the patch-independent MLP, in batches.

In: windows from `patch_vectorizer`. Out 0: a float vector for each window, which starts with the
probability of each label and then of `unknown` (see `places.score_type`). Out 1, with
`embeddings`: the window's embedding.

    tb.connect(vectorizer, wfm.pi_mlp("technology"), wfm.classifier("technology"))
"""

import numpy as np

from ..core.model import ModelLike, load
from ..core.types import Array
from ..core.windows import Windows
from ..recognition.scorer import Scorer
from .places import PlacedBlock, score_type
from .stream_reader import PIECE


class pi_mlp(PlacedBlock):
    def __init__(self, model: ModelLike = "technology", embeddings: bool = False, provider: str | None = None) -> None:
        loaded = load(model, provider)
        item = score_type(loaded)
        outputs = [(np.float32, item.itemsize // 4)] + [(np.float32, loaded.evidence_size)] * bool(embeddings)
        super().__init__("wfm_pi_mlp", loaded, (np.complex64, loaded.window), outputs)
        self.model, self.score_length = loaded, item.itemsize // 4
        self._item, self._scorer = item, Scorer(loaded)
        batch = max(PIECE // 2 // loaded.window, 1)
        self.set_max_noutput_items(batch)
        for port in range(len(outputs)):
            self.set_min_output_buffer(port, 4 * batch)

    def work(self, input_items: list[Array], output_items: list[Array]) -> None:
        for out in output_items:
            out[:] = 0
        items = output_items[0].view(self._item)[:, 0]
        for run, place in self.places.runs(len(items)):
            scores = self._scorer.score(Windows(place, input_items[0][run]))
            for name in self._item.names or ():
                items[name][run] = getattr(scores, name)
            for out in output_items[1:]:
                out[run] = scores.evidence
