"""Between PMTs and Python: events, stream tags and commands."""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import pmt

from ..core.events import Event
from ..core.windows import Tuning

symbol = cache(pmt.intern)  # for keys, ports and labels; never for free text, since symbols are never freed
EVENTS = symbol("events")


def _value(value: Any) -> Any:
    if type(value) is float:
        return pmt.from_double(value)
    if type(value) is int:
        return pmt.from_uint64(value)
    if isinstance(value, str):
        return symbol(value)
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


def publish(block: Any, events: Iterable[Event]) -> None:
    for event in events:
        block.message_port_pub(EVENTS, to_dict(event.to_dict()))


def _real(value: Any) -> float | None:
    if pmt.is_real(value) or pmt.is_integer(value) or pmt.is_uint64(value):
        number = float(pmt.to_python(value))
        return number if math.isfinite(number) else None
    return None


def _time(value: Any) -> tuple[int, float] | None:
    if not pmt.is_tuple(value) or pmt.length(value) != 2:
        return None
    seconds, fraction = _real(pmt.tuple_ref(value, 0)), _real(pmt.tuple_ref(value, 1))
    if seconds is None or fraction is None or not (0 <= seconds < 2**53 and 0 <= fraction < 1e9):
        return None
    return int(seconds), fraction


def tunings(tags: Iterable[Any]) -> dict[int, Tuning]:
    """UHD's tags by offset. A tag with a value of the wrong kind is passed over."""
    news: dict[int, dict[str, Any]] = {}
    for tag in tags:
        key, found = str(tag.key), dict[str, Any]()
        if key == "rx_time":
            found["time"] = _time(tag.value)
        elif key == "rx_freq":
            found["frequency"] = _real(tag.value)
        elif key == "rx_rate" and 1 <= (_real(tag.value) or 0) <= 1e12:
            found["rate"] = _real(tag.value)
        for name, value in found.items():
            if value is not None:
                news.setdefault(tag.offset, {})[name] = value
    return {offset: Tuning(**fields) for offset, fields in sorted(news.items())}


def entries(message: Any) -> dict[str, Any]:
    """A dictionary, or one (key . value) pair, by key. The values stay PMTs."""
    if pmt.is_pair(message) and pmt.is_symbol(pmt.car(message)):
        return {str(pmt.car(message)): pmt.cdr(message)}
    found: dict[str, Any] = {}
    while pmt.is_pair(message) and pmt.is_pair(pmt.car(message)):
        found.setdefault(str(pmt.caar(message)), pmt.cdar(message))
        message = pmt.cdr(message)
    return found
