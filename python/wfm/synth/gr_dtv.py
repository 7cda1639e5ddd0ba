"""Running blocks of GNU Radio's gr-dtv on an array, for the television waveforms."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..core.types import Array, WfmError


@contextmanager
def _quiet(gr: Any) -> Iterator[None]:
    """gr-dtv's item sizes draw a warning about buffers. Before GNU Radio 3.10.5 it cannot be turned off."""
    if not hasattr(getattr(gr, "logging", None), "set_default_level"):
        yield
        return
    logging = gr.logging()
    level = logging.default_level()
    logging.set_default_level(gr.log_levels.err)
    try:
        yield
    finally:
        logging.set_default_level(level)


def run_dtv(values: Array, chain: Callable[[Any], list[Any]]) -> Array:
    """Pass `values` through the blocks that `chain` makes from the module. Each output item is a row of their type."""
    try:
        from gnuradio import blocks, dtv, gr
    except ImportError as error:
        raise WfmError("synthesising television needs GNU Radio 3.10's gr-dtv, which this Python lacks") from error

    with _quiet(gr):
        stages, graph = chain(dtv), gr.top_block(catch_exceptions=False)
        size = stages[-1].output_signature().sizeof_stream_item(0)
        source = blocks.vector_source_b(
            values.view(np.uint8).tolist(), False, stages[0].input_signature().sizeof_stream_item(0)
        )
        graph.connect(source, *stages, sink := blocks.vector_sink_b(size))
        graph.run()
    return np.array(sink.data(), np.uint8).reshape(-1, size).view(values.dtype)
