import csv
import json
import shutil
import time
from pathlib import Path

import numpy as np
import pmt
import pytest
from gnuradio import blocks, gr, wfm, zeromq
from gnuradio.wfm.blocks.messages import send, text_of, to_dict
from gnuradio.wfm.synth.waveforms.dvbt import pilot_frame
from hypothesis import given
from hypothesis import strategies as st
from support import RATE, assert_same, events_from, json_lines, model, noise, post, stored, stream, tones, wait_for

EVENT = {
    "label": "=cmd|' /C calc'!A0",
    "confidence": 0.5,
    "sample_start": 2**40,
    "sample_count": 9,
    "power_db": -3.0,
    "rx_time": (7, 0.25),
}


class Live:
    """A recognizer on a simulated radio, with commands going in by message."""

    def __init__(self, samples, **settings):
        self.graph, self.sink, self.status = gr.top_block(), wfm.event_sink(), blocks.message_debug()
        self.radio, self.block = wfm.simulated_radio(RATE, scene=samples), wfm.recognizer(**settings)
        self.sender = wfm.sweep(1, 2, 1)  # any block with a message output
        self.graph.connect(self.radio, self.block)
        self.graph.msg_connect(self.sender, "command", self.block, "command")
        self.graph.msg_connect(self.block, "events", self.sink, "events")
        self.graph.msg_connect(self.block, "status", self.status, "store")

    def __enter__(self):
        self.graph.start()
        return self

    def __exit__(self, *_):
        self.graph.stop()
        self.graph.wait()

    def command(self, message):
        before = self.status.num_messages()
        self.sender.message_port_pub(pmt.intern("command"), message)
        wait_for(lambda: self.status.num_messages() > before)
        answer = self.status.get_message(before)
        return pmt.to_python(answer)["ok"], text_of(pmt.dict_ref(answer, pmt.intern("text"), pmt.PMT_NIL))

    def hears(self, label):
        self.sink.events.clear()
        wait_for(lambda: any(event.label == label for event in self.sink.events))


def test_the_model_swaps_while_running_and_a_bad_file_leaves_the_old_one():
    Path("bad.onnx").write_text("no model")
    with Live(np.r_[stream(), noise(9000)]) as live:
        ok, text = live.command(pmt.cons(pmt.intern("model"), pmt.intern("bad.onnx")))
        assert not ok and "bad.onnx is not a usable model" in text
        live.hears("lora")
        assert live.command(pmt.to_pmt({"model": "short-range"}))[0]
        live.hears("unknown")
        live.block.set_model("technology")
        live.hears("lora")


@pytest.mark.parametrize("name", ["~Documents/x.onnx", "caf\udce9.onnx", "a\0b", "\ud800", ""])
def test_no_name_for_a_model_ends_the_block(name):
    with Live(np.r_[stream(), noise(9000)]) as live:
        live.block.set_model(name)
        wait_for(live.status.num_messages)
        assert not pmt.to_python(live.status.get_message(0))["ok"]
        live.hears("lora")


def test_a_model_whose_name_is_not_utf_8_loads():
    shutil.copy(Path(wfm.__file__).parent / "models/short-range.onnx", "caf\udce9.onnx")
    with Live(noise(9000)) as live:
        assert live.command(to_dict({"model": np.frombuffer(b"caf\xe9.onnx", np.uint8)}))[0]
        assert live.command(pmt.cons(pmt.intern("model"), pmt.intern(b"caf\xe9.onnx")))[0]


def test_a_callback_that_raises_still_gets_the_later_events(capfd):
    heard = []

    def fail(event):
        heard.append(event)
        raise KeyError("caf\udce9")

    recognizer = wfm.recognizer(samp_rate=RATE, sensor="caf\udce9")
    events_from([recognizer], stream(), ports={"events": (wfm.event_sink(fail), "events")})
    assert_same(heard, wfm.classify(stream(), RATE))
    assert "in fail" in "".join(capfd.readouterr())


def test_blocks_need_no_logger_of_gnu_radio_s(monkeypatch):
    """It came in 3.10.5, as did the default level that DVB-T's synthesis sets."""
    lookup = gr.gateway.gateway_block.__getattr__

    def before_3_10_5(block, name):
        return lookup(block, "no such thing" if name == "logger" else name)

    monkeypatch.setattr(gr.gateway.gateway_block, "__getattr__", before_3_10_5)
    monkeypatch.delattr(gr.logging, "set_default_level")
    assert pilot_frame.__wrapped__(2048).any()
    wfm.sigmf_annotator("x").logger.info("")
    with Live(np.r_[stream(), noise(9000)]) as live:
        assert live.command(pmt.to_pmt({"model": "technology"}))[0]
        live.hears("lora")


def test_a_message_teaches_from_the_air_and_keeps_earlier_lessons():
    with Live(tones(200_000), teach_file="air.onnx") as live:
        assert live.command(pmt.to_pmt({"teach": "hopper", "seconds": 0.3}))[0]
        live.hears("hopper")
    with Live(np.r_[stream()[:60_000], noise(9000)], teach_file="air.onnx") as live:
        assert live.command(pmt.to_pmt({"teach": "meter", "seconds": 0.3}))[0]
        assert not live.command(pmt.to_pmt({"teach": "x", "file": "no/folder/x.onnx"}))[0]
    assert wfm.load("air.onnx").labels[-2:] == ["hopper", "meter"]


LEAVES = st.sampled_from(
    [None, True, -1, 1.5, float("nan"), 1j, "label", "", np.ones(3, np.uint8), np.ones(40, np.float32), noise(40)]
)
KEYS = st.sampled_from(["label", "model", "teach", "seconds", "freq", "sample_rate", *EVENT, "freq_lower_edge"])
MESSAGES = st.recursive(
    LEAVES.map(pmt.to_pmt),
    lambda inner: (
        st.builds(pmt.cons, inner | KEYS.map(pmt.intern), inner)
        | st.dictionaries(KEYS, inner).map(lambda fields: to_dict({**EVENT, **fields}))
        | st.lists(inner, max_size=2).map(lambda items: pmt.make_tuple(*items))
    ),
    max_leaves=6,
)


def test_no_message_makes_a_handler_raise():
    recognizer, radio, sink = wfm.recognizer(), wfm.simulated_radio(scene=noise(9)), wfm.event_sink()
    others = (
        wfm.event_log("a.csv"),
        wfm.event_log("a.jsonl"),
        wfm.sigmf_annotator("a"),
        wfm.pdu_classifier(),
        wfm.pdu_classifier("uwb"),
    )
    handlers = [
        handler for block in (recognizer._worker, radio, sink, *others) for handler in block.msg_handlers.values()
    ]

    @given(st.lists(MESSAGES, min_size=15, max_size=15))
    def survives(messages):
        for message in messages:
            for handler in handlers:
                handler(message)

    survives()
    sink.on_event(to_dict(EVENT))
    assert sink.events[-1].to_dict() == EVENT
    assert all("label" in line for line in json_lines(Path("a.jsonl").read_text()))


def test_a_pdu_keeps_its_metadata_and_gains_a_label():
    block, store, graph = wfm.pdu_classifier(), blocks.message_debug(), gr.top_block()
    graph.msg_connect(block, "pdus", store, "store")
    graph.start()
    burst = stream()[90_000:110_000]
    post(block, "pdus", pmt.intern("no PDU"))
    post(block, "pdus", pmt.cons(pmt.to_pmt({"sample_rate": RATE, "mine": -4, "label": "old"}), pmt.to_pmt(burst)))
    wait_for(store.num_messages)
    graph.stop()
    graph.wait()
    about, samples = pmt.to_python(store.get_message(0))
    assert (about["label"], about["mine"], about["sample_rate"]) == ("lora", -4, RATE)
    np.testing.assert_array_equal(samples, burst)


def test_logs_append_and_keep_a_label_as_text():
    for _ in range(2):
        for name in ("log.csv", "log.jsonl"):
            wfm.event_log(name).on_event(to_dict(EVENT))
    rows = list(csv.DictReader(Path("log.csv").read_text().splitlines()))
    assert [(row["label"], row["rx_time"], row["sample_start"]) for row in rows] == [
        ("'" + EVENT["label"], "7.250000000", str(2**40))
    ] * 2
    assert [line["label"] for line in json_lines(Path("log.jsonl").read_text())] == [EVENT["label"]] * 2
    Path("mine.csv").write_text("a,b\n")
    with pytest.raises(wfm.WfmError, match="something other than an event log"):
        wfm.event_log("mine.csv")


def test_the_annotator_writes_a_flowgraph_s_events_once():
    for _ in range(2):
        events_from(
            [wfm.scanner(samp_rate=RATE)], stream(), ports={"events": (wfm.sigmf_annotator("x", RATE), "events")}
        )
    assert [note["core:label"] for note in json.loads(Path("x.sigmf-meta").read_text())["annotations"]] == [
        "fsk",
        "lora",
        "fsk",
    ]


def test_events_pass_unchanged_through_zeromq():
    sent, received, far = blocks.message_debug(), blocks.message_debug(), gr.top_block()
    events_from([wfm.scanner(model(), RATE, 868e6, sensor="roof")], stream(), ports={"events": (sent, "store")})
    push = zeromq.push_msg_sink("tcp://127.0.0.1:*")
    pull = zeromq.pull_msg_source(push.last_endpoint())
    idle = wfm.sweep(1, 2, 1)
    far.msg_connect(idle, "command", push, "in")
    far.msg_connect(pull, "out", received, "store")
    far.start()
    time.sleep(0.2)
    for message in [*stored(sent), to_dict(EVENT)]:
        post(push, "in", message)
    wait_for(lambda: received.num_messages() == 4)
    far.stop()
    far.wait()
    assert [pmt.to_python(message) for message in stored(received)] == [*map(pmt.to_python, stored(sent)), EVENT]
    assert pmt.to_python(received.get_message(0))["sensor"] == "roof"


def test_a_slow_reader_holds_the_stream_up_and_loses_nothing(monkeypatch):
    monkeypatch.setattr("gnuradio.wfm.blocks.mailbox.QUEUED", 4)
    queued = []
    slow = wfm.event_sink(lambda _: (queued.append(slow.nmsgs(pmt.intern("events"))), time.sleep(0.005)))
    samples = np.tile(stream()[:140_000], 20)
    events_from([wfm.recognizer(samp_rate=RATE)], samples, ports={"events": (slow, "events")})
    assert len(queued) == len(wfm.classify(samples, RATE)) >= 40
    assert max(queued) <= 5


def test_large_pdus_wait_for_a_live_reader_and_not_for_a_stopped_one(monkeypatch):
    monkeypatch.setattr("gnuradio.wfm.blocks.mailbox.QUEUED_BYTES", 3 * 8 * 50_000)
    sender, reader, sink, graph = wfm.pdu_classifier(), wfm.pdu_classifier(), blocks.message_debug(), gr.top_block()
    graph.msg_connect(sender, "pdus", reader, "pdus")
    graph.msg_connect(reader, "events", sink, "store")
    pdu, queued = pmt.cons(pmt.make_dict(), pmt.to_pmt(stream()[85_000:135_000])), []
    graph.start()
    for count in range(60):
        if count == 30:
            wait_for(lambda: sink.num_messages() == 30)
            graph.stop()
            graph.wait()
        send(sender, "pdus", pdu)
        queued.append(reader.nmsgs(pmt.intern("pdus")))
    assert max(queued) <= 3
    assert sink.to_basic_block().nmsgs(pmt.intern("store")) == 30
