"""Between PMTs and Python: events, stream tags and commands."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, wraps
from typing import Any

import pmt

from ..core.events import Event
from ..core.types import WfmError
from ..core.wall_clock import WallClock
from ..core.windows import Tuning
from .logs import log_failure
from .mailbox import Mailbox

symbol = lru_cache(1024)(pmt.intern)  # for keys, ports and labels; never for free text, since symbols are never freed
EVENTS = symbol("events")


def _value(value: Any) -> Any:
    if type(value) is float:
        return pmt.from_double(value)
    if type(value) is int:
        return pmt.from_uint64(value)
    if isinstance(value, str):
        return symbol(value if value.isascii() else value.encode(errors="backslashreplace").decode())
    if isinstance(value, tuple):
        return pmt.make_tuple(*map(_value, value))
    return value if isinstance(value, pmt.pmt_base) else pmt.to_pmt(value)


def to_dict(fields: Mapping[str, Any]) -> Any:
    """A PMT dictionary of the fields that are not None, which prints in their order."""
    message = pmt.make_dict()
    for key, value in reversed(list(fields.items())):
        if value is not None:
            message = pmt.acons(symbol(key), _value(value), message)
    return message


def send(block: Any, port: str, message: Any) -> None:
    """Publish on a port. A reader of ours that has fallen behind holds the caller up until it has room."""
    vector = pmt.cdr(message) if is_pdu(message) else None
    size = 0 if vector is None else pmt.length(vector) * pmt.uniform_vector_itemsize(vector)
    Mailbox.of(block).send(symbol(port), message, size)


def event_fields(event: Event, clock: WallClock | None = None) -> dict[str, Any]:
    """With the time of day, if the stream is live."""
    return {**event.to_dict(), "unix_time": clock.unix_time(event.sample_start) if clock and clock.live else None}


def publish(block: Any, events: Iterable[Event], sensor: str | None = None, clock: WallClock | None = None) -> None:
    for event in events:
        send(block, "events", to_dict({**event_fields(event, clock), "sensor": sensor or None}))


def _text(symbol_or_bytes: Any) -> str:
    """Bytes that are not UTF-8 are kept as Python keeps them in a file's name."""
    if pmt.is_u8vector(symbol_or_bytes):
        return os.fsdecode(bytes(pmt.u8vector_elements(symbol_or_bytes)))
    try:
        return str(symbol_or_bytes)
    except UnicodeDecodeError as error:
        return os.fsdecode(error.object)


def text_of(value: Any) -> str:
    """A symbol, or UTF-8 in a u8vector, which suits free text better."""
    if not (pmt.is_symbol(value) or pmt.is_u8vector(value)):
        raise WfmError("a name must be a symbol or a u8vector")
    return _text(value)


def as_text(text: str) -> Any:
    try:
        data = os.fsencode(text)
    except UnicodeEncodeError:
        data = text.encode(errors="backslashreplace")
    return pmt.init_u8vector(len(data), list(data))


def fields_of(message: Any) -> dict[str, Any]:
    """An event's fields, from its dictionary or from a PDU that carries it."""
    found = entries(pmt.car(message) if is_pdu(message) else message)
    label, stamp = found.get("label"), found.get("rx_time")
    if label is None or not pmt.is_symbol(label):
        raise WfmError("it is no event, since it has no label")
    fields: dict[str, Any] = {
        key: _text(value) if pmt.is_symbol(value) else number_of(value) for key, value in found.items()
    }
    for key in found.keys() & {"pulse_widths", "gap_widths"}:
        lengths = found[key]
        count = pmt.length(lengths) if pmt.is_tuple(lengths) else 0
        fields[key] = tuple(filter(None, (_float(pmt.tuple_ref(lengths, at)) for at in range(count)))) or None
    fields["ongoing"] = pmt.eq(found.get("ongoing", pmt.PMT_F), pmt.PMT_T) or None
    fields["rx_time"] = None if stamp is None else _time(stamp)
    return {key: value for key, value in fields.items() if value is not None}


def event_of(message: Any) -> Event:
    return Event.from_dict(fields_of(message))


def is_pdu(message: Any) -> bool:
    return bool(pmt.is_pair(message) and pmt.is_uniform_vector(pmt.cdr(message)))


def handler(method: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
    """A message that is bad, or on which a user's callback fails, is logged and dropped: an
    exception would end the block's thread.
    """

    @wraps(method)  # GNU Radio looks a handler up by its name
    def guarded(block: Any, message: Any) -> None:
        try:
            method(block, message)
        except Exception as error:
            log_failure(block, "dropped a message", error)

    return guarded


def listen(block: Any, port: str, method: Callable[[Any], None]) -> None:
    Mailbox.of(block).listen(symbol(port), method)


def number_of(value: Any) -> float | None:
    if pmt.is_real(value) or pmt.is_integer(value) or pmt.is_uint64(value):
        number: float = pmt.to_python(value)
        return number if math.isfinite(number) else None
    return None


def _float(value: Any) -> float | None:
    number = number_of(value)
    return None if number is None else float(number)


def _time(value: Any) -> tuple[int, float] | None:
    if not pmt.is_tuple(value) or pmt.length(value) != 2:
        return None
    seconds, fraction = number_of(pmt.tuple_ref(value, 0)), number_of(pmt.tuple_ref(value, 1))
    if seconds is None or fraction is None or not (0 <= seconds < 2**53 and 0 <= fraction < 1e9):
        return None
    return int(seconds), float(fraction)


def tunings(tags: Iterable[Any]) -> dict[int, Tuning]:
    """UHD's tags by offset. A tag with a value of the wrong kind is passed over."""
    news: dict[int, dict[str, Any]] = {}
    for tag in tags:
        key, found = _text(tag.key), dict[str, Any]()
        if key == "rx_time":
            found["time"] = _time(tag.value)
        elif key == "rx_freq":
            found["frequency"] = _float(tag.value)
        elif key == "rx_rate" and 1 <= (number_of(tag.value) or 0) <= 1e12:
            found["rate"] = _float(tag.value)
        for name, value in found.items():
            if value is not None:
                news.setdefault(tag.offset, {})[name] = value
    return {offset: Tuning(**fields) for offset, fields in sorted(news.items())}


def entries(message: Any) -> dict[str, Any]:
    """A dictionary, or one (key . value) pair, by key. The values stay PMTs."""
    if pmt.is_pair(message) and pmt.is_symbol(pmt.car(message)):
        return {_text(pmt.car(message)): pmt.cdr(message)}
    found: dict[str, Any] = {}
    while pmt.is_pair(message) and pmt.is_pair(pmt.car(message)):
        found.setdefault(_text(pmt.caar(message)), pmt.cdar(message))
        message = pmt.cdr(message)
    return found
