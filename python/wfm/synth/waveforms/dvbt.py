"""DVB-T (ETSI EN 300 744), with gr-dtv's continual and scattered pilots and its TPS carriers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import scipy.fft

from ...core.types import Array, Rng, WfmError
from ..draw import pick, weighted
from ..emitter import Emitter, Signal, View
from .grid import Grid

FRAME = 68
CARRIERS = {2048: (1705, 1512), 8192: (6817, 6048)}  # in all, and for data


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


@cache
def pilot_frame(size: int) -> Array:
    """One frame's carriers, with 0 where data of unit power belongs."""
    try:
        from gnuradio import blocks, dtv, gr
    except ImportError as error:
        raise WfmError("synthesising DVB-T needs GNU Radio 3.10's gr-dtv, which this Python cannot import") from error

    carriers, data = CARRIERS[size]
    mode = dtv.T2k if size == 2048 else dtv.T8k
    source = blocks.vector_source_c([0j] * (data * FRAME), False, data)
    pilots = dtv.dvbt_reference_signals(
        gr.sizeof_gr_complex, data, size, dtv.MOD_64QAM, dtv.NH, dtv.C2_3, dtv.C2_3, dtv.GI_1_4, mode, 0, 0
    )
    sink, graph = blocks.vector_sink_c(size), gr.top_block(catch_exceptions=False)
    graph.connect(source, pilots, sink)
    with _quiet(gr):
        graph.run()
    spectrum = scipy.fft.fftshift(scipy.fft.fft(np.reshape(sink.data(), (-1, size))), axes=1).real
    cells = spectrum[:, (size - carriers + 1) // 2 :][:, :carriers]
    cells *= 4 / 3 / np.abs(cells).max()
    return np.where(np.abs(cells) > 0.5, cells, 0).astype(np.complex64)


class Dvbt(Emitter):
    rates = (1e6, 61.44e6)
    native_rates = (64e6 / 7, 10e6, 2.048e6)
    telling_time = 2.5e-3
    delay_spread = 1.5e-6
    masked = True

    def __init__(self, rng: Rng) -> None:
        self.size = weighted(rng, {2048: 1, 8192: 3})
        megahertz = 8 if self.size == 2048 else weighted(rng, {8: 4, 7: 1})
        self.spacing = megahertz * 8e6 / 7 / self.size
        self.guard = pick(rng, [1 / 4, 1 / 4, 1 / 8, 1 / 16, 1 / 32])
        self.order = pick(rng, [4, 16, 64, 64])
        self.bandwidth = CARRIERS[self.size][0] * self.spacing

    def transmit(self, rng: Rng, view: View) -> Signal:
        symbol_seconds = (1 + self.guard) / self.spacing
        count = int(view.seconds / symbol_seconds) + 2
        grid = Grid(view, CARRIERS[self.size][0], self.spacing, count)
        grid.fill(rng, grid.cells, self.order)
        pilots = pilot_frame(self.size)[(rng.integers(FRAME) + np.arange(count)) % FRAME, grid.first : grid.last]
        np.copyto(grid.cells, pilots, where=pilots != 0)
        return grid.signal(np.full(count, self.guard), rng.random() * symbol_seconds)
