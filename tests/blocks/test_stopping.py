"""A stop or a lock, at any moment, loses no sample and no event."""

import gc
import subprocess
import sys
import weakref
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pmt
import pytest
from gnuradio import blocks, gr, wfm
from gnuradio.wfm.blocks.messages import fields_of, listen
from gnuradio.wfm.core.windows import Segment
from support import RATE, assert_same, boxes, json_lines, model, post, run, stored, stream, three_blocks, wait_for

CYCLES = 100
INTERRUPTIONS = {"lock": ("lock", "unlock"), "stop": ("stop", "wait", "start")}


class Tap(gr.sync_block):
    """A source that gives its samples up to `until` and then waits, so that a test knows where a stop falls."""

    def __init__(self, samples):
        super().__init__("tap", None, [np.complex64])
        self.samples, self.given, self.until, self.may_end = samples, 0, 0, False
        listen(self, "wake", self.wake)

    def wake(self, _):
        """GNU Radio lets a source that had nothing sleep, until a message comes."""

    def work(self, input_items, output_items):
        piece = self.samples[self.given : self.until][: len(output_items[0])]
        if not len(piece):
            return -1 if self.may_end and self.given == len(self.samples) else 0
        output_items[0][: len(piece)] = piece
        self.add_item_tag(0, self.nitems_written(0), pmt.intern("from"), pmt.from_long(self.given))
        self.given += len(piece)
        return len(piece)

    def give(self, until):
        self.until = until
        post(self, "wake", pmt.PMT_T)
        wait_for(lambda: self.given == until)


def gated(samples):
    sink, graph = blocks.vector_sink_c(), gr.top_block()
    graph.connect(blocks.vector_source_c(samples.tolist()), wfm.gate("lora", model(), RATE), sink)
    run(graph)
    return np.array(sink.data(), np.complex64)


@pytest.mark.parametrize("steps", INTERRUPTIONS.values(), ids=INTERRUPTIONS)
def test_a_hundred_interruptions_lose_no_sample_and_no_event(steps):
    samples = np.tile(stream(), 6)
    cuts = [0, *sorted(np.random.default_rng(0).choice(len(samples), CYCLES, replace=False).tolist()), len(samples)]
    tap, graph = Tap(samples), gr.top_block()
    chains = [[wfm.recognizer(model(), RATE)], three_blocks(), [wfm.scanner(model(), RATE)]]
    sinks = [wfm.event_sink() for _ in chains]
    for chain, sink in zip(chains, sinks, strict=True):
        graph.connect(tap, *chain)
        graph.msg_connect(chain[-1], "events", sink, "events")
    graph.msg_connect(chains[0][0], "events", wfm.event_log("log.jsonl"), "events")
    passed = {mode: blocks.vector_sink_c() for mode in ("zero", "tag")}
    for mode, sink in passed.items():
        graph.connect(tap, wfm.gate("lora", model(), RATE, mode), sink)
    graph.start()
    for cut in cuts[1:-1]:
        tap.give(cut)
        for step in steps:
            getattr(graph, step)()
    tap.until, tap.may_end = len(samples), True
    graph.wait()

    np.testing.assert_array_equal(passed["tag"].data(), samples)
    np.testing.assert_array_equal(passed["zero"].data(), gated(samples))
    assert set(cuts[:-1]) <= {pmt.to_long(t.value) for t in passed["tag"].tags() if str(t.key) == "from"}
    for sink, kind in zip(sinks, (wfm.Engine, partial(wfm.Engine, backstop=False), wfm.Scanner), strict=True):
        engine, expected = kind(model(), RATE), []
        for start, stop in pairwise(cuts):
            expected += engine.feed(samples[start:stop]) + engine.restart(Segment(stop, RATE))
        assert len(expected) >= 18
        assert boxes(sink.events) == boxes(expected)
    assert len(json_lines(Path("log.jsonl").read_text())) == len(sinks[0].events)


def test_the_last_stop_hands_the_open_event_to_every_reader_of_ours():
    tap, graph, sink = Tap(stream()), gr.top_block(), wfm.event_sink()
    scanner = wfm.scanner(model(), RATE)
    graph.connect(tap, scanner)
    for reader in (sink, wfm.sigmf_annotator("x", RATE)):
        graph.msg_connect(scanner, "events", reader, "events")
    graph.start()
    tap.give(len(stream()))
    graph.stop()
    graph.wait()
    assert_same(sink.events, wfm.scan(stream(), RATE))
    assert Path("x.sigmf-meta").read_text().count("core:label") == len(sink.events)


def test_after_a_lock_an_event_also_says_where_gnu_radio_counts_it():
    tap, graph, store, recognizer = Tap(stream()), gr.top_block(), blocks.message_debug(), wfm.recognizer(model(), RATE)
    graph.connect(tap, recognizer)
    graph.msg_connect(recognizer, "events", store, "store")
    graph.start()
    tap.give(70_000)
    graph.lock()
    graph.unlock()
    tap.until, tap.may_end = len(stream()), True
    graph.wait()
    last = fields_of(stored(store)[-1])
    assert last["sample_start"] - last["item_offset"] == 70_000


def test_a_reader_shared_by_two_streams_outlasts_the_shorter():
    graph, sink = gr.top_block(), wfm.event_sink()
    for repeats in (1, 12):
        recognizer = wfm.recognizer(model(), RATE)
        graph.connect(blocks.vector_source_c(np.tile(stream(), repeats).tolist()), recognizer)
        graph.msg_connect(recognizer, "events", sink, "events")
    run(graph)
    assert len(sink.events) == sum(len(wfm.classify(np.tile(stream(), repeats), RATE)) for repeats in (1, 12))


UNREFERENCED = """
import gc
from gnuradio import blocks, gr, wfm

class Mine(gr.hier_block2):
    def __init__(self):
        super().__init__("mine", gr.io_signature(1, 1, 8), gr.io_signature(0, 0, 0))
        self.connect(self, wfm.patch_vectorizer(), wfm.pi_mlp(), wfm.classifier())

def build(labels):
    graph, head, scanner = gr.top_block(), blocks.head(8, 500_000), wfm.scanner()
    graph.connect(wfm.simulated_radio(1e6, 868e6, "lora", throttle=False), head, scanner)
    graph.connect(head, wfm.gate("lora"), Mine())
    graph.msg_connect(scanner, "events", wfm.event_sink(lambda event: labels.append(event.label)), "events")
    graph.msg_connect((scanner, "events"), (wfm.event_log("log.csv"), "events"))
    return graph

labels = []
graph = build(labels)
gc.collect()
graph.run()
print(*set(labels))
"""


def test_blocks_that_nothing_references_stay_alive():
    result = subprocess.run([sys.executable, "-c", UNREFERENCED], capture_output=True, text=True, timeout=60)
    assert (result.returncode, "lora" in result.stdout.split()) == (0, True), result.stderr


def test_blocks_are_freed_once_no_flowgraph_uses_them():
    tap, graph = Tap(stream()), gr.top_block()
    kept, removed = wfm.recognizer(model(), RATE), wfm.recognizer(model(), RATE)
    graph.connect(tap, kept)
    graph.connect(tap, removed)
    graph.start()
    graph.lock()
    graph.disconnect(tap, removed)
    graph.unlock()
    graph.stop()
    graph.wait()
    kept, removed = weakref.ref(kept), weakref.ref(removed)
    gc.collect()
    assert (kept() is not None, removed()) == (True, None)
    del graph, tap
    gc.collect()
    assert kept() is None
