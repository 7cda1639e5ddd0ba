"""The display's widget: the plots, the table of emitters, and the controls."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from PyQt5 import QtCore, QtWidgets

from ..core.catalogue import broader
from ..extracting.passband import margin, usual_rate
from .actions import Actions
from .history import Clip
from .plots import Plots
from .table import EmitterTable

REFRESH_MS, TABLE_SECONDS = 80, 0.4
IDLE = 3  # times as long as it took to draw, so that the stream's Python blocks keep most of the time
HINT = "Click a signal to select it. The wheel zooms, and a double click shows the whole band."


class Panel(QtWidgets.QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions, self._history = actions, actions.history
        self._shown, self._listed_at = self._history.snapshot(), 0.0
        self._waiting: tuple[int, Callable[[Clip], str]] | None = None  # for that emitter's samples
        self._pool, self._jobs = ThreadPoolExecutor(1), list[Future[str]]()
        self.plots, self.table = Plots(), EmitterTable()
        self.pause = QtWidgets.QPushButton("Pause", checkable=True, toggled=self._history.pause)
        self.filter = QtWidgets.QLineEdit(placeholderText="Show only these labels", clearButtonEnabled=True)
        self.name = QtWidgets.QLineEdit(placeholderText="A name for the selected signal", returnPressed=self._teach)
        self.teach = QtWidgets.QPushButton("Teach", clicked=self._teach)
        self.save = QtWidgets.QPushButton("Save", clicked=lambda: self._with_samples(actions.save))
        self.tune = QtWidgets.QPushButton("Tune", clicked=self._tune)
        self.status = QtWidgets.QLabel(textFormat=QtCore.Qt.PlainText, wordWrap=True, text=HINT)
        self._lay_out()
        self.plots.clicked.connect(self._select)
        self._timer = QtCore.QTimer(self, singleShot=True, timeout=self.refresh)
        self._timer.start(REFRESH_MS)

    def _lay_out(self) -> None:
        halves = QtWidgets.QSplitter(childrenCollapsible=False)
        for controls, main in (
            ((self.pause, self.filter), self.plots),
            ((self.name, self.teach, self.save, self.tune), self.table),
        ):
            halves.addWidget(half := QtWidgets.QWidget())
            grid = QtWidgets.QGridLayout(half)
            grid.setContentsMargins(0, 0, 0, 0)
            for column, control in enumerate(controls):
                grid.addWidget(control, 0, column)
            grid.addWidget(main, 1, 0, 1, -1)
        halves.setStretchFactor(0, 1)
        layout = QtWidgets.QVBoxLayout(self)
        layout.addWidget(halves, 1)
        layout.addWidget(self.status)

    def showEvent(self, _: object) -> None:
        """Companion's window scrolls, and would open too small to show the table."""
        window = self.window()
        window.resize(window.size().expandedTo(self.minimumSizeHint() + QtCore.QSize(160, 160)))

    def _filter(self) -> Callable[[str], bool]:
        """A label shows if it, or what it is a kind of, starts with one of the words."""
        words = tuple(filter(None, (word.strip() for word in self.filter.text().casefold().split(",")))) or ("",)
        wanted = {
            label
            for label, family in {(one.profile.label, one.profile.family) for one in self._shown.emitters.values()}
            | {(event.label, event.family) for _, event in self._shown.boxes}
            if any(name.casefold().startswith(words) for name in (label, family or label, *broader(label)))
        }
        return wanted.__contains__

    def refresh(self) -> None:
        began, self._shown = time.monotonic(), self._history.snapshot()
        is_wanted = self._filter()
        if began > self._listed_at + TABLE_SECONDS:
            self.table.draw(self._shown, is_wanted)
            self._listed_at = began
        self.plots.draw(self._shown, is_wanted, selected := self.table.selected)
        for control in (self.teach, self.save, self.tune):
            control.setEnabled(bool(selected))
        self._follow_jobs()
        self._timer.start(max(REFRESH_MS, round(1e3 * IDLE * (time.monotonic() - began))))

    def _select(self, number: int) -> None:
        self.table.draw(self._shown, self._filter())
        self.table.select(number)

    def _teach(self) -> None:
        if label := self.name.text().strip():
            self._with_samples(partial(self._actions.teach, label))
        else:
            self.status.setText("Type a name for the signal first.")

    def _tune(self) -> None:
        if emitter := self._shown.emitters.get(self.table.selected):
            self._jobs.append(self._pool.submit(self._actions.tune, float(round(emitter.profile.centre))))

    def _with_samples(self, action: Callable[[Clip], str]) -> None:
        if self.table.selected:
            self._waiting = self.table.selected, action
            self.status.setText("Its samples are gone. Waiting for its next transmission…")
            self._follow_jobs()

    def _follow_jobs(self) -> None:
        """Actions run on another thread, one at a time."""
        if self._waiting and (emitter := self._shown.emitters.get(self._waiting[0])):
            clip = self._history.clip(emitter.latest, margin(usual_rate(emitter.latest)))
            if clip:
                self._jobs.append(self._pool.submit(self._waiting[1], clip))
                self._waiting = None
                self.status.setText("Working…")
        if self._jobs and self._jobs[0].done():
            job = self._jobs.pop(0)
            self.status.setText(f"That failed: {job.exception()}" if job.exception() else job.result())
