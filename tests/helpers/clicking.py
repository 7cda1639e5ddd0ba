"""Works the display with a real pointer and keyboard, on the X server that it is started under."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from air import Air
from gnuradio import blocks, gr, wfm
from gnuradio.wfm.blocks.messages import entries, number_of
from PyQt5 import QtCore, QtWidgets
from support import stored, wait_for

RATE, CENTRE, NAME = 1e6, 433.92e6, "<b>gate</b>"


class Desk:
    def __init__(self):
        self.application = QtWidgets.QApplication([])
        air = Air(RATE, 1)
        air.add(air.ook(400e-6), 28, 10e3, -200e3, 0.1).add(air.fsk(9600, 20e3, 0.05), 25, 50e3, 250e3, 0.5)
        radio = wfm.simulated_radio(RATE, CENTRE, air.samples * np.float32(0.01))
        self.scanner, self.display = wfm.scanner("technology", RATE, CENTRE), wfm.display(RATE, CENTRE, 2)
        self.graph, self.tuned, self.panel = gr.top_block(), blocks.message_debug(), self.display.widget
        self.graph.connect(radio, self.scanner)
        self.graph.connect(radio, self.display)
        self.graph.msg_connect(self.scanner, "events", self.display, "events")
        self.graph.msg_connect(self.display, "command", self.scanner, "command")
        self.graph.msg_connect(self.display, "tune", self.tuned, "store")
        self.panel.setGeometry(0, 0, 1400, 600)
        self.panel.show()
        self.graph.start()

    def until(self, condition):
        wait_for(lambda: self.application.processEvents() or condition())

    def do(self, *arguments):
        process = subprocess.Popen(["xdotool", *map(str, arguments)])
        self.until(lambda: process.poll() is not None)

    def click(self, widget, point=None, *how):
        self.until(widget.isEnabled)
        at = widget.mapToGlobal(point or widget.rect().center())
        self.do("mousemove", at.x(), at.y(), "sleep", 0.05, "click", *(how or [1]))

    def type(self, field, text):
        self.panel.activateWindow()
        self.click(field)
        self.do("key", "ctrl+a", "BackSpace", "type", text)
        self.until(lambda: field.text() == text)

    def labels(self):
        table = self.panel.table
        return [table.item(row, 0).text() for row in range(table.rowCount()) if not table.isRowHidden(row)]

    def point_of(self, label):
        """The middle of its latest box."""
        shown, plots = self.display.history.snapshot(), self.panel.plots
        event = next(event for _, event in reversed(shown.boxes) if event.label == label)
        megahertz = (event.freq_lower_edge + event.freq_upper_edge) / 2e6
        ago = (shown.now - event.sample_start - event.sample_count / 2) / RATE
        return plots.mapFromScene(plots.waterfall.vb.mapViewToScene(QtCore.QPointF(megahertz, ago)))


def work_at(desk):
    panel = desk.panel
    desk.until(lambda: desk.labels() == ["ook", "fsk"] and int(panel.table.item(1, 3).text()) > 1)
    assert "9600 Bd" in panel.table.item(1, 7).text() and not panel.save.isEnabled()

    desk.click(panel.pause)
    desk.until(panel.pause.isChecked)
    now, events = desk.display.history.snapshot().now, desk.display.history.events
    desk.until(lambda: desk.display.history.events > events)
    assert desk.display.history.snapshot().now == now

    desk.click(panel.plots, desk.point_of("fsk"))
    desk.until(lambda: panel.table.selected == 2)
    desk.click(panel.tune)
    desk.until(desk.tuned.num_messages)
    assert abs(number_of(entries(stored(desk.tuned)[0])["freq"]) - CENTRE - 250e3) < 5e3
    desk.click(panel.save)
    desk.until(lambda: panel.status.text().startswith("Saved signals"))
    (saved,) = map(wfm.open_recording, Path("signals").glob("*.sigmf-meta"))
    assert abs(saved.captures[0].segment.frequency - CENTRE - 250e3) < 5e3

    width = lambda: panel.plots.waterfall.viewRect().width()  # noqa: E731
    desk.click(panel.plots, desk.point_of("ook"), "--repeat", 4, 4)
    desk.until(lambda: width() < 0.5)
    desk.click(panel.plots, desk.point_of("ook"))
    desk.until(lambda: panel.table.selected == 1)
    desk.type(panel.name, NAME)
    desk.click(panel.teach)
    desk.until(lambda: panel.status.text().startswith(f"Learned '{NAME}': OOK"))
    assert panel.status.textFormat() == QtCore.Qt.PlainText and wfm.load("taught.onnx").card.taught == (NAME,)

    desk.click(panel.plots, None, "--repeat", 2, "--delay", 60, 1)
    desk.until(lambda: width() > 0.99)
    desk.click(panel.pause)
    desk.until(lambda: desk.labels() == [NAME, "fsk"])
    desk.click(panel.table.viewport(), panel.table.visualItemRect(panel.table.item(0, 1)).center())
    desk.until(lambda: panel.table.selected == 1)
    panel.grab().save("display.png")
    desk.type(panel.filter, "FSK")
    desk.until(lambda: desk.labels() == ["fsk"])


if __name__ == "__main__":
    desk = Desk()
    try:
        work_at(desk)
    finally:
        print(desk.labels(), desk.panel.status.text(), file=sys.stderr)
        desk.graph.stop()
        desk.graph.wait()
