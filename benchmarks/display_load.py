"""The display at 1,000 synthetic events a second from 200 emitters, beside a live stream. Run it under xvfb-run."""

import threading
import time

import numpy as np
from gnuradio import gr, wfm
from gnuradio.wfm.blocks.messages import publish, symbol
from PyQt5 import QtCore, QtWidgets

RATE, EVENTS, SECONDS = 2.4e6, 1000, 10


def main() -> None:
    application, rng = QtWidgets.QApplication([]), np.random.default_rng(0)
    radio, display, graph = wfm.simulated_radio(RATE), wfm.display(RATE, 868e6), gr.top_block()
    sender = gr.basic_block("sender", None, None)
    sender.message_port_register_out(symbol("events"))
    graph.connect(radio, display)
    graph.msg_connect(sender, "events", display, "events")
    lags, ticks = [], []

    def send() -> None:
        for id in range(1, EVENTS * SECONDS + 1):
            time.sleep(max(radio.epoch + id / EVENTS - time.monotonic(), 0))
            which, start = int(rng.integers(200)), int(id / EVENTS * RATE)
            label, band = ("fsk", "lora", "ook")[which % 3], (which / 220 - 0.45, which / 220 - 0.447)
            publish(sender, [wfm.Event(start, 5000, label, 1.0, -30.0, RATE, 868e6, band=band, id=id)])
            done = np.array([radio.nitems_written(0) / RATE, display.history.events / EVENTS])
            lags.append(time.monotonic() - radio.epoch - done)

    display.widget.show()
    graph.start()
    time.sleep(0.05)
    (thread := threading.Thread(target=send)).start()
    timer = QtCore.QTimer(timeout=lambda: ticks.append(time.monotonic()) if thread.is_alive() else application.quit())
    timer.start(10)
    began = time.process_time()
    application.exec()
    stream, events = np.max(lags[EVENTS:], axis=0) * 1e3
    cores, rows = (time.process_time() - began) / SECONDS, display.widget.table.rowCount()
    print(f"the stream is at most {stream:.0f} ms behind and the events {events:.0f} ms, in {rows} rows")
    print(f"the window answers within {np.diff(ticks).max() * 1e3:.0f} ms; {cores:.2f} cores")
    graph.stop()
    graph.wait()


if __name__ == "__main__":
    main()
