"""One row for each emitter, in the order in which they were first heard."""

from collections.abc import Callable

from PyQt5 import QtCore, QtGui, QtWidgets

from ..core.catalogue import colour
from ..core.units import seconds_text, with_prefix
from .history import Snapshot
from .roster import LiveEmitter

# Each heading, with the widest text that it should fit.
COLUMNS = {
    "label": "broadcast-fm",
    "MHz": "2440.0000",
    "width": "180 kHz",
    "count": "10000",
    "length": "100.0 ms",
    "last": "100 s ago",
    "SNR": "40 dB",
    "measured": "2-FSK, 100.6 kBd, ±48.4 kHz",
}


def _cells(emitter: LiveEmitter, shown: Snapshot) -> tuple[str, ...]:
    profile, latest = emitter.profile, emitter.latest
    silent = int((shown.now - latest.sample_stop) / shown.rate)
    return (
        profile.label,
        f"{profile.centre / 1e6:.4f}",
        with_prefix(float(f"{profile.width:.2g}"), "Hz"),
        str(emitter.count),
        seconds_text(latest.sample_count / (latest.sample_rate or shown.rate)),
        f"{silent} s ago" if silent > 0 else "now",
        "" if latest.snr_db is None else f"{latest.snr_db:.0f} dB",
        profile.measurements.measurements_text(),
    )


class EmitterTable(QtWidgets.QTableWidget):
    """Its cells are plain text, never markup."""

    def __init__(self) -> None:
        super().__init__(0, len(COLUMNS))
        self.setHorizontalHeaderLabels(COLUMNS)
        self.setEditTriggers(self.NoEditTriggers)
        self.setSelectionBehavior(self.SelectRows)
        self.setSelectionMode(self.SingleSelection)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(22)
        self.horizontalHeader().setStretchLastSection(True)
        widths = [self.fontMetrics().size(0, text).width() + 14 for text in COLUMNS.values()]
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        self.setMinimumWidth(sum(widths) + 24)
        self._numbers: list[int] = []

    @property
    def selected(self) -> int:
        """An emitter's number, or 0 for none."""
        rows = self.selectionModel().selectedRows()
        return self._numbers[rows[0].row()] if rows and rows[0].row() < len(self._numbers) else 0

    def select(self, number: int) -> None:
        self.clearSelection()
        if number in self._numbers:
            self.setCurrentCell(self._numbers.index(number), 0)

    def draw(self, shown: Snapshot, is_wanted: Callable[[str], bool]) -> None:
        if self.selected not in shown.emitters:
            self.setCurrentCell(-1, -1)  # or the selection would pass to the next row
        for row in reversed([row for row, number in enumerate(self._numbers) if number not in shown.emitters]):
            del self._numbers[row]
            self.removeRow(row)
        for number in sorted(shown.emitters.keys() - self._numbers):
            self._add_row(number)
        for row, number in enumerate(self._numbers):
            cells = _cells(shown.emitters[number], shown)
            if self.item(row, 0).text() != cells[0]:
                self.item(row, 0).setBackground(QtGui.QColor(colour(cells[0])))
            for column, text in enumerate(cells):
                self.item(row, column).setText(text)
            self.setRowHidden(row, not is_wanted(cells[0]))

    def _add_row(self, number: int) -> None:
        self.insertRow(row := len(self._numbers))
        self._numbers.append(number)
        for column in range(len(COLUMNS)):
            self.setItem(row, column, item := QtWidgets.QTableWidgetItem())
            if 0 < column < len(COLUMNS) - 1:
                item.setTextAlignment(QtCore.Qt.AlignRight | QtCore.Qt.AlignVCenter)
        self.item(row, 0).setForeground(QtGui.QColor("black"))
