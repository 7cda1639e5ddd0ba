"""The spectrum above the waterfall, on one axis of frequency, with a box on each transmission."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PyQt5 import QtCore

from ..core.catalogue import colour
from ..core.spectra import BINS
from ..core.types import Array
from .history import ROWS, Snapshot

RANGE_DB, MOST_NAMED = 35, 24
AVERAGED = ROWS // 10  # rows in the spectrum
SPARE, REACH = 3, 8  # pixels: around a signal in its box, and from which a click selects it
RAMP = (np.linspace(0, 1, 256)[:, None] ** (1.4, 1, 0.8) * (235, 230, 225) + (0, 12, 30)).astype(np.uint8)


def _outlines(boxes: Array) -> dict[str, Array]:
    """One path for rows of left, right, top and bottom."""
    joins = np.tile([True, True, True, True, False], len(boxes))
    return {"x": boxes[:, [0, 1, 1, 0, 0]].ravel(), "y": boxes[:, [2, 2, 3, 3, 2]].ravel(), "connect": joins}


class Plots(pg.GraphicsLayoutWidget):
    """Frequencies are in MHz, and times in seconds before now. The wheel zooms, and dragging pans."""

    clicked = QtCore.pyqtSignal(int)  # an emitter's number, or 0 for none

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(560, 380)
        self.spectrum, self.waterfall = (self.addPlot(row, 0, enableMenu=False) for row in range(2))
        self.ci.layout.setRowStretchFactor(1, 3)
        for plot, name in ((self.spectrum, "dBFS"), (self.waterfall, "seconds ago")):
            plot.setLabel("left", name)
            plot.getAxis("left").setWidth(54)
            plot.getAxis("left").enableAutoSIPrefix(False)
            plot.hideButtons()
        self.spectrum.setXLink(self.waterfall)
        self.spectrum.setMouseEnabled(y=False)
        self.spectrum.hideAxis("bottom")
        self.waterfall.setLabel("bottom", "MHz")
        self.waterfall.getAxis("bottom").enableAutoSIPrefix(False)
        self.waterfall.getAxis("bottom").setStyle(textFillLimits=[(0, 0.8)])  # numbers at the minor ticks too
        self.waterfall.invertY()
        self._peak, self._mean = self.spectrum.plot(pen="#9a5b13"), self.spectrum.plot(pen="#7dd3fc")
        self._image = pg.ImageItem(axisOrder="row-major", lut=RAMP)
        self._outlines: dict[str, Any] = {}
        self._chosen = pg.PlotCurveItem(pen=pg.mkPen("w", width=2))
        self._chosen.setZValue(1)
        self._names = [pg.TextItem() for _ in range(MOST_NAMED)]
        for item in (self._image, self._chosen, *self._names):
            self.waterfall.addItem(item)
        self._whole, self._top = QtCore.QRectF(), -np.inf
        self._boxes, self._numbers = np.zeros((0, 4)), np.zeros(0, int)
        self.scene().sigMouseClicked.connect(self._on_click)

    def show_whole_band(self) -> None:
        self.waterfall.setRange(self._whole, padding=0)

    def draw(self, shown: Snapshot, is_wanted: Callable[[str], bool], selected: int) -> None:
        left, width = ((shown.frequency or 0) - shown.rate / 2) / 1e6, shown.rate / 1e6
        whole = QtCore.QRectF(left, 0, width, shown.span / shown.rate)
        if whole != self._whole:
            self._whole = whole
            self.waterfall.setLimits(xMin=left, xMax=whole.right(), yMin=0, yMax=whole.bottom())
            self.show_whole_band()
        self._draw_levels(shown.power)
        self._draw_boxes(shown, is_wanted, selected)

    def _draw_levels(self, power: Array) -> None:
        levels, whole = 10 * np.log10(power.clip(1e-30)), self._whole
        heard = levels[::8, ::8][levels[::8, ::8] > -299]
        floor, half_bin = np.percentile(heard, 25) if len(heard) else -100, whole.width() / BINS / 2
        self._image.setImage(((levels - floor + 2) * (255 / RANGE_DB)).clip(0, 255).astype(np.uint8), levels=(0, 255))
        self._image.setRect(whole.translated(-half_bin, 0))
        megahertz, peak = np.linspace(whole.left(), whole.right(), BINS, endpoint=False), levels.max(axis=0)
        self._peak.setData(megahertz, peak)
        self._mean.setData(megahertz, 10 * np.log10(power[:AVERAGED].mean(axis=0).clip(1e-30)))
        self._top = max(self._top - 0.1, peak.max() + 3, floor + 20)
        self.spectrum.setYRange(5 * (floor // 5) - 5, 10 * np.ceil(self._top / 10), padding=0)

    def _draw_boxes(self, shown: Snapshot, is_wanted: Callable[[str], bool], selected: int) -> None:
        oldest = shown.now - shown.span
        seen = [pair for pair in shown.boxes if pair[1].sample_stop > oldest and is_wanted(pair[1].label)]
        boxes = np.array([(*(e.band or (-0.49, 0.49)), e.sample_stop, e.sample_start) for _, e in seen]).reshape(-1, 4)
        boxes[:, :2] = self._whole.center().x() + boxes[:, :2] * self._whole.width()
        boxes[:, 2:] = (shown.now - boxes[:, 2:]) / shown.rate
        self._boxes, self._numbers = boxes + SPARE * self._pixel(), np.array([number for number, _ in seen], int)
        by_colour = defaultdict[str, list[int]](list)
        for index, (_, event) in enumerate(seen):
            by_colour[colour(event.label)].append(index)
        for name in by_colour.keys() - self._outlines.keys():
            self._outlines[name] = pg.PlotCurveItem(pen=name)
            self.waterfall.addItem(self._outlines[name])
        for name, curve in self._outlines.items():
            curve.setData(**_outlines(self._boxes[by_colour[name]]))
        self._chosen.setData(**_outlines(self._boxes[self._numbers == selected]))
        self._draw_names({number: (index, event.label) for index, (number, event) in enumerate(seen)})

    def _draw_names(self, latest: dict[int, tuple[int, str]]) -> None:
        """Writes each emitter's label beside its latest box, where there is room."""
        view, (across, down) = self.waterfall.viewRect(), self._pixel()[1::2]
        taken: list[QtCore.QRectF] = []
        for index, label in list(latest.values())[: 2 * MOST_NAMED]:
            size, (_, right, top, _) = self.fontMetrics().size(0, label), self._boxes[index]
            place = QtCore.QRectF(right, max(top, view.top()), (size.width() + 6) * across, size.height() * down)
            if len(taken) < MOST_NAMED and place.intersects(view) and not any(map(place.intersects, taken)):
                name = self._names[len(taken)]
                if name.textItem.toPlainText() != label:
                    name.setText(label, colour(label))  # as plain text
                name.setPos(min(right, view.right() - place.width()), place.top() - 4 * down)
                taken.append(place)
        for index, name in enumerate(self._names):
            name.setVisible(index < len(taken))

    def _pixel(self) -> Array:
        """The steps that move a box's left, right, top and bottom outwards by one pixel."""
        view, box = self.waterfall.viewRect(), self.waterfall.vb
        return np.repeat([view.width() / max(box.width(), 1), view.height() / max(box.height(), 1)], 2) * (-1, 1, -1, 1)

    def _on_click(self, click: Any) -> None:
        """The smallest of the nearest boxes is meant. In the spectrum only the frequency counts."""
        if click.double():
            return self.show_whole_band()
        point = self.waterfall.vb.mapSceneToView(click.scenePos())
        outside = ((np.repeat([point.x(), point.y()], 2) - self._boxes) / self._pixel()).clip(0)
        apart = outside[:, : 4 if self.waterfall.vb.sceneBoundingRect().contains(click.scenePos()) else 2].max(axis=1)
        best = np.lexsort((self._boxes[:, 1] - self._boxes[:, 0], apart))[:1]
        self.clicked.emit(int(self._numbers[best[0]]) if len(best) and apart[best[0]] < REACH else 0)
