"""Vectorizer, PI-MLP and classifier in one block, for a band that holds one signal at a time.

In: complex, and `command`. Out: `events`, `label` and `status`.

    recognizer = wfm.recognizer("technology", samp_rate)
    tb.connect(source, recognizer)
    tb.msg_connect(recognizer, "events", blocks.message_debug(), "print")
"""

from functools import partial
from itertools import count
from typing import Any

from ..core.model import ModelLike, load
from ..core.types import Array, WfmError
from ..core.windows import Segment
from ..recognition.engine import Engine
from .listener import ListeningBlock, ListeningWorker
from .live_lesson import LiveLesson
from .messages import as_text, number_of, text_of
from .stream_reader import SETTLING

TEACH_SECONDS = 2.0


class _Worker(ListeningWorker):
    commands = ("model", "teach", "freq")
    teach_file: str
    _lesson: LiveLesson | None = None

    def obey(self, command: str, given: dict[str, Any]) -> None:
        if command != "teach":
            return super().obey(command, given)
        if self._lesson:
            raise WfmError("a lesson is still under way")
        file = text_of(given["file"]) if "file" in given else self.teach_file
        seconds = (number_of(given["seconds"]) or 0) if "seconds" in given else TEACH_SECONDS
        self._lesson = LiveLesson(text_of(given["teach"]), self.model, file, seconds, self.segment)

    def samples(self, samples: Array, out: Array) -> int:
        if self._lesson:
            if self._lesson.result and self._lesson.result.done():
                self._finish(self._lesson)
            else:
                self._lesson.feed(samples)
        return super().samples(samples, out)

    def boundary(self, segment: Segment | None, out: Array) -> int:
        super().boundary(segment, out)
        if lesson := self._lesson:
            if segment is None:
                self._finish(lesson)
            else:
                lesson.retuned(segment)
        return 0

    def _finish(self, lesson: LiveLesson) -> None:
        self._lesson = None
        try:
            learned = lesson.outcome()
        except Exception as error:
            return self.report("teach", False, str(error))
        self.swap(learned.model)
        self.report("teach", True, f"{learned} Saved {lesson.file}")


class recognizer(ListeningBlock):
    def __init__(
        self,
        model: ModelLike = "technology",
        samp_rate: float | None = None,
        center_freq: float | None = None,
        update_interval: float | None = None,
        settling: float | None = SETTLING,
        teach_file: str = "taught.onnx",
        sensor: str | None = None,
        provider: str | None = None,
    ) -> None:
        make = partial(Engine, update_interval=update_interval, ids=count(1))
        worker = _Worker(
            "wfm_recognizer",
            load(model, provider),
            make,
            sensor,
            samp_rate=samp_rate,
            center_freq=center_freq,
            settling=settling,
        )
        worker.teach_file = teach_file
        super().__init__("recognizer", worker)

    def teach(self, label: str, seconds: float = TEACH_SECONDS) -> None:
        """From any thread: learn what is on the air next, save the model, and go on with it."""
        self._command(teach=as_text(label), seconds=float(seconds))
