"""The waterfall: frequency across, time down, and a box on each event."""

import numpy as np
from PyQt5 import QtCore, QtGui, QtWidgets

from ..core.catalogue import colour
from .history import BINS, ROWS, Snapshot

LEFT, BOTTOM, RANGE_DB, MOST_NAMED = 62, 24, 35, 40
_RAMP = [
    QtGui.qRgb(int(235 * (n / 255) ** 1.4), int(12 + 230 * n / 255), int(30 + 225 * (n / 255) ** 0.8))
    for n in range(256)
]


class Waterfall(QtWidgets.QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(560, 360)
        self._shown: Snapshot | None = None

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self._shown = snapshot
        self.update()

    def paintEvent(self, _: object) -> None:
        if self._shown is None:
            return
        painter = QtGui.QPainter(self)
        area = QtCore.QRectF(LEFT, 4, self.width() - LEFT - 4, self.height() - BOTTOM - 4)
        painter.setRenderHint(QtGui.QPainter.SmoothPixmapTransform)
        self._paint_levels(painter, area, self._shown)
        self._paint_axes(painter, area, self._shown)
        painter.setClipRect(area)
        self._paint_boxes(painter, area, self._shown)

    @staticmethod
    def _paint_levels(painter: QtGui.QPainter, area: QtCore.QRectF, shown: Snapshot) -> None:
        levels = 10 * np.log10(np.nan_to_num(shown.power, posinf=0).clip(1e-30))
        heard = levels[::8, ::8][levels[::8, ::8] > -299]
        floor = np.percentile(heard, 25) if len(heard) else 0
        pixels = ((levels - floor + 2) * (255 / RANGE_DB)).clip(0, 255).astype(np.uint8).tobytes()
        image = QtGui.QImage(pixels, BINS, ROWS, BINS, QtGui.QImage.Format_Indexed8)
        image.setColorTable(_RAMP)
        painter.drawImage(area, image)

    @staticmethod
    def _paint_axes(painter: QtGui.QPainter, area: QtCore.QRectF, shown: Snapshot) -> None:
        for share in (0.1, 0.3, 0.5, 0.7, 0.9):
            megahertz = ((shown.frequency or 0) + (share - 0.5) * shown.rate) / 1e6
            x, y = area.left() + share * area.width(), area.top() + share * area.height()
            painter.drawLine(QtCore.QLineF(x, area.bottom(), x, area.bottom() + 4))
            painter.drawText(
                QtCore.QRectF(x - 60, area.bottom() + 4, 120, BOTTOM - 4),
                QtCore.Qt.AlignCenter,
                f"{round(megahertz, 4):.8g} MHz",
            )
            ago = f"-{share * shown.span / shown.rate:.2f} s"
            painter.drawText(QtCore.QRectF(0, y - 10, LEFT - 6, 20), QtCore.Qt.AlignRight | QtCore.Qt.AlignVCenter, ago)

    @staticmethod
    def _paint_boxes(painter: QtGui.QPainter, area: QtCore.QRectF, shown: Snapshot) -> None:
        named: list[QtCore.QRectF] = []
        for event in shown.events:
            age = shown.now - event.sample_stop
            if not -event.sample_count < age < shown.span:
                continue
            low, high = event.band or (-0.49, 0.49)
            box = QtCore.QRectF(
                area.left() + (low + 0.5) * area.width(),
                area.top() + age / shown.span * area.height(),
                (high - low) * area.width(),
                event.sample_count / shown.span * area.height(),
            ).adjusted(-3, -2, 3, 2)
            painter.setPen(QtGui.QColor(colour(event.label)))
            painter.drawRect(box)
            size = painter.fontMetrics().size(0, event.label)
            name = QtCore.QRectF(
                min(box.right() + 3, area.right() - size.width()), box.top() - 3, size.width(), size.height()
            )
            if len(named) < MOST_NAMED and not any(name.intersects(other) for other in named):
                named.append(name)
                painter.drawText(name, event.label)
