"""A model's convolutions in 8-bit integers, which ONNX Runtime runs about three times as fast."""

import contextlib
import io
import logging
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from onnxruntime import quantization

from ..core.model import Model
from ..core.types import Array
from .data.store import ABSENT
from .examples import Examples

WINDOWS, BATCH = 1024, 32  # from which the range of each layer's values is taken
KEPT = 99.99  # percent of those values; clipping the rest leaves finer steps


class _Feeds(quantization.CalibrationDataReader):
    def __init__(self, feeds: Iterator[dict[str, Array]]) -> None:
        self._feeds = feeds

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def _feeds(model: Model, examples: Examples) -> Iterator[dict[str, Array]]:
    rng = np.random.default_rng(0)
    rows = examples.store.rows[rng.permutation(examples.indices)[:WINDOWS]]
    chosen = rng.choice(np.argwhere(rows["truth"] != ABSENT), WINDOWS)
    for batch in chosen.reshape(-1, BATCH, 2):
        inputs = {name: rows[name][tuple(batch.T)].astype(np.float32) for name in model.card.front_end.shapes}
        yield inputs | {"pooled": np.zeros((0, model.embedding_size + 1), np.float32)}


def quantised(model: Model, examples: Examples) -> Model:
    """A model without convolutions comes back as it is."""
    graph = onnx.load_from_string(model.content)
    if not any(node.op_type == "Conv" for node in graph.graph.node):
        return model
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        source, result = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        model.save(source)
        logging.disable(logging.WARNING)  # it gives advice, through the root logger
        try:
            quantization.quantize_static(
                source,
                result,
                _Feeds(_feeds(model, examples)),
                quant_format=quantization.QuantFormat.QOperator,
                op_types_to_quantize=["Conv", "Relu"],
                per_channel=True,
                reduce_range=True,  # 7-bit weights, or x86 processors without VNNI would saturate
                activation_type=quantization.QuantType.QUInt8,
                calibrate_method=quantization.CalibrationMethod.Percentile,
                extra_options={"CalibPercentile": KEPT},
            )
        finally:
            logging.disable(logging.NOTSET)
        return Model(result.read_bytes()).with_card(model.card)
