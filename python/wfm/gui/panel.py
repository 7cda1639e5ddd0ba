"""The display's widget: the waterfall, and the list of the latest events."""

from PyQt5 import QtCore, QtGui, QtWidgets

from ..core.catalogue import colour
from ..core.events import Event
from .history import History
from .waterfall import Waterfall

LISTED = 30
REFRESH_MS = 80
HEADINGS = ("label", "confidence", "at (s)", "length (ms)", "MHz", "SNR (dB)", "measured")
WIDEST = ("broadcast-fm", "confidence", "1000.00", "length (ms)", "2440.000", "SNR (dB)", "2-FSK, 100.6 kBd, ±48.4 kHz")


def _cells(event: Event, rate: float, frequency: float | None) -> tuple[str, ...]:
    rate = event.sample_rate or rate
    centre = (event.frequency or frequency or 0) + sum(event.band or ()) / 2 * rate
    snr = "" if event.snr_db is None else f"{event.snr_db:.0f}"
    return (
        event.label,
        f"{event.confidence:.2f}",
        f"{event.sample_start / rate:.2f}",
        f"{event.sample_count / rate * 1e3:.2f}",
        f"{centre / 1e6:.3f}",
        snr,
        event.measurements_text(),
    )


class Panel(QtWidgets.QWidget):
    def __init__(self, history: History) -> None:
        super().__init__()
        self._history, self.waterfall = history, Waterfall()
        self.table = QtWidgets.QTableWidget(LISTED, len(HEADINGS))  # its cells are plain text, never markup
        self.table.setHorizontalHeaderLabels(HEADINGS)
        self.table.setEditTriggers(QtWidgets.QAbstractItemView.NoEditTriggers)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(22)
        widths = [self.fontMetrics().size(0, text).width() + 16 for text in WIDEST]
        for column, width in enumerate(widths):
            self.table.setColumnWidth(column, width)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.setFixedWidth(sum(widths) + 24)
        self._listed: Event | None = None
        layout = QtWidgets.QHBoxLayout(self)
        layout.addWidget(self.waterfall, 1)
        layout.addWidget(self.table)
        self._timer = QtCore.QTimer(self)
        self._timer.timeout.connect(self.refresh)
        self._timer.start(REFRESH_MS)

    def showEvent(self, _: object) -> None:
        """Companion's window scrolls, and would open too small to show the list."""
        window = self.window()
        window.resize(window.size().expandedTo(self.minimumSizeHint() + QtCore.QSize(160, 160)))

    def refresh(self) -> None:
        snapshot = self._history.snapshot()
        self.waterfall.show_snapshot(snapshot)
        if not snapshot.events or snapshot.events[0] is self._listed:
            return
        self._listed = snapshot.events[0]
        for row, event in enumerate(snapshot.events[:LISTED]):
            for column, text in enumerate(_cells(event, snapshot.rate, snapshot.frequency)):
                item = QtWidgets.QTableWidgetItem(text)
                if 0 < column < len(HEADINGS) - 1:
                    item.setTextAlignment(QtCore.Qt.AlignRight | QtCore.Qt.AlignVCenter)
                elif not column:
                    item.setBackground(QtGui.QColor(colour(event.label)))
                    item.setForeground(QtGui.QColor("black"))
                self.table.setItem(row, column, item)
