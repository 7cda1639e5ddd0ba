"""Files in other programs' forms."""

import struct
import zlib

import numpy as np
import pmt
from gnuradio import blocks, gr
from support import fsk, noise, tag

WORDS = np.rint((np.pad(fsk(6000), 7000) + noise(20_000)).view("f4") * 32768).astype("<i2")
SAMPLES = (WORDS / np.float32(32768)).view("c8")
NOON = 1714564800  # on 1 May 2024, UTC


def chunk(name, content):
    return name + struct.pack("<I", len(content)) + content + b"\0" * (len(content) % 2)


def wav(claimed=WORDS.nbytes, before=b"", after=b"", data=WORDS.tobytes()):  # noqa: B008
    form = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 2, 250_000, 1_000_000, 4, 16))
    return b"RIFF\0\0\0\0WAVE" + form + before + b"data" + struct.pack("<I", claimed) + data + after


def sdriq(bits=16, stamp=NOON):
    header = struct.pack("<IQQII", 250_000, 433_920_000, stamp, bits, 0)
    return (
        header + struct.pack("<I", zlib.crc32(header)) + (WORDS if bits == 16 else WORDS.astype("<i4") << 8).tobytes()
    )


def file_meta_sink(name, detached=False, tags=(), size=3000):
    sink = blocks.file_meta_sink(8, name, 250e3, 1, blocks.GR_FILE_FLOAT, True, size, pmt.make_dict(), detached)
    graph = gr.top_block()
    graph.connect(blocks.vector_source_c(SAMPLES.tolist(), False, 1, [tag(0, "rx_freq", 433.92e6), *tags]), sink)
    graph.run()
    sink.close()
    return name
