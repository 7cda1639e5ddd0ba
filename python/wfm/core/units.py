"""Rates and frequencies as people type and read them."""

import re

from .types import WfmError

_QUANTITY = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,2})?)\s*([kmg]?)(?:hz|sps|s/s)?", re.IGNORECASE)
_PREFIXES = {"": 1, "k": 1e3, "m": 1e6, "g": 1e9}


def parse_hertz(text: str) -> float:
    match = _QUANTITY.fullmatch(text.strip())
    if not match:
        raise WfmError(f"{text!r} is not a rate or frequency; write it like 2.4M, 2.4e6 or 2400000")
    return round(float(match[1]) * _PREFIXES[match[2].lower()], 6)


def with_prefix(value: float, unit: str, digits: int = 7) -> str:
    prefix, scale = next(((p, s) for p, s in (("G", 1e9), ("M", 1e6), ("k", 1e3)) if abs(value) >= s), ("", 1))
    return f"{value / scale:.{digits}g} {prefix}{unit}"


def seconds_text(seconds: float) -> str:
    unit, scale = next(((u, s) for u, s in (("s", 1), ("ms", 1e-3)) if seconds >= 0.9995 * s), ("µs", 1e-6))
    return f"{seconds / scale:.3g} {unit}"
