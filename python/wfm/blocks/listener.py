"""What `recognizer` and `scanner` share: an engine behind a stream reader, and their message ports."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pmt

from ..core.events import Event
from ..core.model import Model, load
from ..core.streams import Listener
from ..core.types import Array, WfmError
from ..core.windows import Segment
from .logs import log
from .messages import as_text, entries, event_fields, handler, listen, number_of, send, symbol, text_of, to_dict
from .stream_reader import ReadingBlock, StreamReader


class ListeningWorker(StreamReader):
    ports: tuple[str, ...] = ("events", "label", "status")
    commands: tuple[str, ...] = ("model", "freq")

    def __init__(
        self, name: str, model: Model, make: Callable[[Model], Listener], sensor: str | None, **tuning: Any
    ) -> None:
        super().__init__(name, np.uint8, **tuning)
        self.model, self._make, self._listener, self.sensor = model, make, make(model), sensor
        self._listened = Counter[tuple[float | None, float | None]]()  # samples, by rate and frequency
        for port in self.ports:
            self.message_port_register_out(symbol(port))
        listen(self, "command", self.on_command)

    def samples(self, samples: Array, out: Array) -> int:
        self._listened[self.segment.rate, self.segment.frequency] += len(samples)
        self._publish(self._listener.push(samples))
        return 0

    def is_busy(self) -> bool:
        return self._listener.is_busy

    def catch_up(self) -> None:
        self._publish(self._listener.wait())

    def boundary(self, segment: Segment | None, out: Array) -> int:
        self._publish(self._listener.restart(segment or self.segment))
        return 0

    def fields(self, event: Event) -> dict[str, Any]:
        """`item_offset` is where GNU Radio's own count puts the first sample, once a restart has parted the two.

        `listened` is the seconds spent on the event's tuning so far, once there has been another.
        """
        offset, rate = max(event.sample_start - self.origin, 0) if self.origin else None, event.sample_rate
        listened = round(self._listened[rate, event.frequency] / rate, 3) if rate and len(self._listened) > 1 else None
        more = {"sensor": self.sensor or None, "item_offset": offset, "listened": listened}
        return event_fields(event, self.wall_clock) | more

    def _publish(self, events: list[Event]) -> None:
        for event in events:
            send(self, "events", to_dict(self.fields(event)))
        if events:
            send(self, "label", pmt.cons(symbol("label"), symbol(events[-1].label)))

    @handler
    def on_command(self, message: Any) -> None:
        given = entries(message)
        command = next((name for name in self.commands if name in given), None)
        if command is None:
            raise WfmError(f"a command is a dictionary or pair with the key {' or '.join(self.commands)}")
        try:
            self.obey(command, given)
        except Exception as error:
            self.report(command, False, str(error))

    def obey(self, command: str, given: dict[str, Any]) -> None:
        if command == "freq":
            if not (frequency := number_of(given[command])):
                raise WfmError("`freq` must be a number of Hz")
            return self.tell(frequency=frequency)
        self.swap(load(text_of(given[command]), self.model.providers[0]))
        self.report(command, True, f"now using the model {self.model.card.name!r}")

    def swap(self, model: Model) -> None:
        listener, position = self._make(model), max(self.position, self.segment.first_sample)
        self._publish(self._listener.flush())
        listener.restart(replace(self.segment, first_sample=position, time=self.segment.time_at(position)))
        self.model, self._listener = model, listener

    def report(self, command: str, ok: bool, text: str) -> None:
        log(self, "info" if ok else "error", text)
        send(self, "status", to_dict({"command": command, "ok": ok, "text": as_text(text)}))


class ListeningBlock(ReadingBlock):
    def __init__(self, name: str, worker: ListeningWorker) -> None:
        super().__init__(name, worker, has_output=False)
        self._worker = worker
        for port in worker.ports:
            self.message_port_register_hier_out(port)
            self.msg_connect(worker, port, self, port)
        self.message_port_register_hier_in("command")
        self.msg_connect(self, "command", worker, "command")

    @property
    def model(self) -> Model:
        return self._worker.model

    def set_model(self, name_or_file: str) -> None:
        """From any thread. A bad file is logged, and leaves the old model in place."""
        self._command(model=as_text(str(name_or_file)))

    def _command(self, **fields: Any) -> None:
        self._worker.to_basic_block()._post(symbol("command"), to_dict(fields))
