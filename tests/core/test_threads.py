import subprocess
import sys
import threading
import time
from itertools import count

import numpy as np
import pytest
from gnuradio import wfm
from gnuradio.wfm.core import threads
from gnuradio.wfm.core.threads import Pipeline, WorkQueue, ahead
from gnuradio.wfm.core.windows import Segment, Windows, WindowSpan
from gnuradio.wfm.recognition.scorer import Scorer
from hypothesis import given
from hypothesis import strategies as st
from support import model, stream, wait_for


@given(st.integers(0, 500), st.integers(1, 40), st.integers(0, 30), st.integers(1, 8))
def test_every_item_is_handed_out_once(monkeypatch, items, batch, head_start, cores):
    monkeypatch.setattr(threads, "CORES", cores)
    taken = []

    def work(batches):
        for part in batches:
            taken.append(range(items)[part])
            time.sleep(1e-5)

    WorkQueue(items, batch, head_start).run(work)
    assert sorted(item for part in taken for item in part) == list(range(items))
    assert all(0 < len(part) <= batch for part in taken)


def test_a_helper_s_error_reaches_the_caller(monkeypatch):
    monkeypatch.setattr(threads, "CORES", 2)
    caller, begun = threading.get_ident(), threading.Event()

    def work(batches):
        if threading.get_ident() == caller:
            return wait_for(begun.is_set)
        begun.set()
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        WorkQueue(100, 10).run(work)


@pytest.mark.parametrize(("name", "rate"), [("technology", 1e6), ("technology", 61.44e6), ("paper", 1e6)])
def test_scores_are_the_same_on_one_core_and_on_several(name, rate, monkeypatch):
    windows, found = np.resize(stream(), (2, 500, 4096)), []
    for cores in (1, 4):
        monkeypatch.setattr(threads, "CORES", cores)
        scorer = Scorer(model(name))
        places = (WindowSpan(Segment(0, rate), first, windows[0].size) for first in (0, windows[0].size))
        found.append([scorer.score(Windows(*pair)) for pair in zip(places, windows, strict=True)])
    for alone, shared in zip(*found, strict=True):
        np.testing.assert_allclose(shared.embeddings, alone.embeddings, atol=1e-4)
        np.testing.assert_allclose(shared.probabilities, alone.probabilities, atol=1e-4)


def test_many_rows_are_judged_as_each_is_alone():
    rows = np.resize(stream(), (300, 5000))
    expected = np.concatenate([model().predict(row[None], 1e6) for row in rows])
    np.testing.assert_allclose(model().predict(rows, 1e6), expected, atol=1e-4)


def test_ahead_keeps_the_order_and_is_one_item_ahead():
    made = []
    items = ahead(made.append(number) or number for number in count())
    assert [next(items) for _ in range(10)] == list(range(10))
    items.close()
    assert len(made) == 11


def test_a_pipeline_s_stages_overlap_and_keep_the_order():
    pipeline, go, begun = Pipeline(2), threading.Event(), []
    for number in (3, 2, 1, 0):
        pipeline.add(number, (lambda item: begun.append(item) or item, lambda item: go.wait() and 6 // item))
    pipeline.wait_for(0, 0)
    assert (begun, list(pipeline.results()), len(pipeline)) == ([3, 2, 1, 0], [], 4)
    go.set()
    pipeline.wait_for(1, 0)
    with pytest.raises(ZeroDivisionError):
        begun.extend(pipeline.results())
    assert (begun[4:], len(pipeline)) == ([2, 3, 6], 0)


def test_ahead_gives_the_items_before_an_error():
    found = []
    with pytest.raises(ZeroDivisionError):
        found.extend(ahead(6 // number for number in (3, 2, 1, 0)))
    assert found == [2, 3, 6]


@pytest.mark.parametrize("listen", ["classify", "scan"])
def test_a_thread_that_outlives_the_main_one_still_gets_its_events(listen):
    np.save("x.npy", samples := np.tile(stream(), 6))
    code = (
        f"import numpy, threading; from gnuradio.wfm import {listen} as listen\n"
        "def late(): threading.main_thread().join(); print(len(listen(numpy.load('x.npy'), 1e6)))\n"
        "threading.Thread(target=late).start()"
    )
    assert subprocess.check_output([sys.executable, "-c", code]) == b"%d\n" % len(getattr(wfm, listen)(samples, 1e6))
