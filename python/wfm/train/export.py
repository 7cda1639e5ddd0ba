"""A trained network and its card, as one ONNX file."""

import contextlib
import io
import logging
import warnings

import onnx
import torch

from ..core.card import CARD_KEY, Card
from .networks import Network


def to_onnx(network: Network, card: Card) -> bytes:
    inputs = {name: torch.zeros(3, *shape) for name, shape in card.front_end.shapes.items()}
    windows, groups = torch.export.Dim("windows"), torch.export.Dim("groups")
    for chatty in ("torch.onnx", "onnxscript"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            network.cpu().eval(),
            (inputs, torch.zeros(2, network.encoder.size + 1)),
            input_names=[*inputs, "pooled"],
            output_names=["evidence", "logits", "signatures"],
            dynamic_shapes=({name: {0: windows} for name in inputs}, {0: groups}),
            opset_version=18,
        )
    assert program is not None
    model = program.model_proto
    # The exporter notes source paths and stack traces, which would tell of the trainer's machine.
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    model.ir_version = 8  # the first with opset 18, so that ONNX Runtime 1.16 reads it
    onnx.helper.set_model_props(model, {CARD_KEY: card.to_json()})
    return bytes(model.SerializeToString())
