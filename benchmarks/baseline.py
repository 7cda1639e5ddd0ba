"""The block to beat: the paper's model as a strided convolution in float32 ONNX Runtime, batched,
in one Python block behind large buffers. And the ceilings: an empty block, and a matrix product."""

from collections.abc import Callable
from functools import partial

import numpy as np
import onnx
from gnuradio import gr, wfm
from gnuradio.wfm.blocks.stream_reader import ReadingBlock, StreamReader
from gnuradio.wfm.core.model import open_session

BATCH = 16


def paper_session():
    """Normalisation included, since ONNX Runtime does that faster than numpy."""
    rng = np.random.default_rng(0)
    shapes = {"w1": (64, 1, 128), "b1": (64,), "w2": (64, 64, 1), "b2": (64,), "w3": (128, 13)}
    weights = {name: rng.normal(0, 0.1, shape).astype("f4") for name, shape in shapes.items()}
    weights |= {
        "one": np.ones(2, "f4"),
        "zero": np.zeros(2, "f4"),
        "series": np.array([-1, 1, 4096]),
        "joined": np.array([-1, 128]),
    }
    graph = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["": 17]>
        paper (float[N, 4096, 2] iq) => (float[N, 13] scores) {
            channels = Transpose<perm = [0, 2, 1]>(iq)
            standard = InstanceNormalization(channels, one, zero)
            x = Reshape(standard, series)
            h = Conv<strides = [32]>(x, w1, b1)
            z1 = Relu(h)
            z2 = Conv(z1, w2, b2)
            top = GlobalMaxPool(z2)
            z = Reshape(top, joined)
            scores = MatMul(z, w3)
        }""")
    graph.graph.initializer.extend(onnx.numpy_helper.from_array(values, name) for name, values in weights.items())
    return open_session(graph.SerializeToString())


def matrix_product(size: int) -> Callable:
    """size^3 float32 multiply-adds on one thread, which is about the most that a core can do."""
    graph = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["": 17]>
        product (float[N, N] a) => (float[N, N] c) { c = MatMul(a, b) }""")
    ones = np.ones((size, size), "f4")
    graph.graph.initializer.append(onnx.numpy_helper.from_array(ones, "b"))
    return partial(open_session(graph.SerializeToString()).run, None, {"a": ones})


class PaperBlock(gr.sync_block):
    def __init__(self) -> None:
        gr.sync_block.__init__(self, "baseline", [np.complex64], None)
        self.set_output_multiple(4 * BATCH * 4096)  # which also enlarges the source's buffer
        self.session = paper_session()

    def work(self, input_items, output_items):
        for batch in input_items[0].view(np.float32).reshape(-1, BATCH, 4096, 2):
            self.session.run(None, {"iq": batch})
        return len(input_items[0])


class _Nothing(StreamReader):
    def samples(self, samples, out):
        return 0

    def boundary(self, segment, out):
        return 0


def empty_block(rate: float) -> ReadingBlock:
    return ReadingBlock("empty", _Nothing("empty", np.uint8, rate, None, 0), has_output=False)


def three_blocks(rate: float) -> list:
    return [wfm.patch_vectorizer(samp_rate=rate), wfm.pi_mlp(), wfm.classifier()]
