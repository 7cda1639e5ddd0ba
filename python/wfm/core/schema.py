"""Plain data, from JSON or YAML, to frozen dataclasses, with errors that name the key.

pydantic would add a quarter to the start of every command, and msgspec lets a misspelt key of a dataclass pass.
"""

import dataclasses
import difflib
import math
import types
from contextlib import suppress
from functools import cache
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from .types import WfmError
from .units import parse_hertz

T = TypeVar("T")
_hints = cache(get_type_hints)
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_WORDS = {int: "a whole number", float: "a number", str: "text", bool: "true or false"}


def parse(kind: type[T], data: object, where: str) -> T:
    return cast(T, _convert(kind, data, where))


def _convert(kind: Any, data: Any, where: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return data
    if origin in (Union, types.UnionType):
        return None if data in (None, "", "~", "null") else _convert(arguments[0], data, where)
    if origin is Literal:
        _expect(data in arguments, where, "one of " + ", ".join(arguments), data)
        return data
    if origin is tuple:
        _expect(isinstance(data, list | tuple), where, "a list", data)
        kinds = arguments[:1] * len(data) if arguments[-1] is ... else arguments
        _expect(len(kinds) == len(data), where, f"a list of {len(kinds)}", data)
        return tuple(_convert(item_kind, item, where) for item_kind, item in zip(kinds, data, strict=True))
    if origin is dict:
        _expect(isinstance(data, dict), where, "a mapping", data)
        return {str(key): _convert(arguments[1], value, f"{where}.{key}") for key, value in data.items()}
    if dataclasses.is_dataclass(kind):
        return _record(kind, data, where)
    return _scalar(kind, data, where)


def _scalar(kind: type, data: Any, where: str) -> Any:
    value = data
    if kind is int and type(data) is int:
        return data
    if kind is bool and isinstance(data, str):
        value = _TRUTH.get(data.lower())
    elif kind in (int, float) and type(data) in (str, int, float):
        value = None
        with suppress(ValueError, OverflowError):
            number = parse_hertz(data.replace("_", "")) if str(data)[-1:] in ("k", "M", "G") else float(data)
            value = kind(number) if math.isfinite(number) and kind(number) == number else None
    _expect(type(value) is kind, where, _WORDS[kind], data)
    return value


def _record(kind: Any, data: Any, where: str) -> Any:
    _expect(isinstance(data, dict), where, "a mapping", data)
    fields = {field.name: field for field in dataclasses.fields(kind)}
    for key in data:
        if key not in fields:
            close = difflib.get_close_matches(str(key), fields, 1)
            hint = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(fields)}"
            raise WfmError(f"{where}: unknown key {key!r}; {hint}")
    for name, field in fields.items():
        if name not in data and field.default is field.default_factory is dataclasses.MISSING:
            raise WfmError(f"{where}: the key {name!r} is missing")
    values = {key: _convert(_hints(kind)[key], value, f"{where}.{key}") for key, value in data.items()}
    try:
        return kind(**values)
    except WfmError as error:
        raise WfmError(f"{where}: {error}") from None


def _expect(holds: bool, where: str, wanted: str, data: object) -> None:
    if not holds:
        raise WfmError(f"{where} must be {wanted}, not {data!r:.60}")
