"""What a file's name says of its samples, as SDR programs write it."""

import re
from contextlib import suppress
from datetime import datetime, timezone

import numpy as np

from ..core.units import parse_hertz
from ..core.windows import Segment

_TYPES = {
    "<f4": "cf32 fc32 cfile complex",
    "<f8": "cf64 fc64",
    "<i4": "cs32 ci32",
    "<i2": "cs16 sc16 ci16 c16 complex32s",
    "<u2": "cu16 complex32u",
    "i1": "cs8 sc8 ci8 c8 complex16s",
    "u1": "cu8 complex16u",
}
RAW_FORMATS = {name: np.dtype(component) for component, names in _TYPES.items() for name in names.split()}
UNTYPED = (".bin", ".dat", ".data", ".iq", ".raw")  # endings of samples that tell no type
FASTEST = 61.44e6  # a larger number with no unit is a centre, and no sample rate
SLOWEST = 48e3  # a smaller one that stands alone is no rate: `dvbt_8k`

_GQRX = re.compile(r"gqrx_\d{8}_\d{6}_(?P<centre>\d+)_(?P<rate>\d+)_fc")
_SIGDIGGER = re.compile(r"sigdigger_(?:\d{8}_\d{6}Z_)?(?P<rate>\d+)_(?P<centre>\d+)_float32_iq")
# URH writes 433_92MHz for 433.92 MHz, and puts the bandwidth after the rate.
_URH = re.compile(r"-(?P<centre>\d+(?:[_.,]\d{1,3})?[kKMG]?)Hz-(?P<rate>\d+(?:[_.,]\d{1,3})?[kKMG]?)Sps")
_WITH_UNIT = re.compile(r"(?<![\d.])(?<!bw)(\d+(?:\.\d+)?[kmg]?)(hz|sps)(?![a-z])", re.IGNORECASE)
_BARE = re.compile(r"(?<![^\W_])(?<!\d\.)\d+(?:\.\d+)?[kKMG](?![^\W_])")
# In 868_3M or 868,3M, the number could be 868.3 or 3.
_DOUBTFUL = re.compile(r"(?<![^\W_])(?<![\d][-.])[1-9]\d{0,3}[_,]\d{1,3}[MG]")
_STAMP = re.compile(r"(?<!\d)(\d{8}_\d{6})(Z?)(?!\d)")
_SDRPP_STAMP = re.compile(r"\d\d-\d\d-\d\d_\d\d-\d\d-\d{4}")


def named_format(stem: str, ending: str) -> str | None:
    """The ending tells it. After one such as .raw, the program's name or a word in the name may."""
    if ending[1:] in RAW_FORMATS:
        return ending[1:]
    if ending not in UNTYPED:
        return None
    if _GQRX.search(stem) or _SIGDIGGER.search(stem):
        return "cf32"
    words = re.findall(r"[^\W_]+", stem.lower())
    return next((word for word in words if word in RAW_FORMATS and re.fullmatch(r"[a-z]{2}\d+", word)), None)


def _tuning(stem: str) -> tuple[float | None, float | None]:
    """The rate and the centre. Hz marks a centre and sps a rate; without either, rtl_433 reads M and k that way."""
    if match := _GQRX.search(stem) or _SIGDIGGER.search(stem) or _URH.search(stem):
        rate, centre = (parse_hertz(re.sub("[_,]", ".", match[name])) for name in ("rate", "centre"))
        return rate, centre
    stem = _DOUBTFUL.sub("", stem)
    rates, centres = (
        [parse_hertz(value) for value, its in _WITH_UNIT.findall(stem) if its.lower() == unit] for unit in ("sps", "hz")
    )
    kilo, mega, giga = (
        [parse_hertz(value) for value in _BARE.findall(stem) if value[-1].upper() == prefix] for prefix in "KMG"
    )
    centres = centres or [value for value in mega if value > FASTEST]
    if not centres and len(rates + kilo + mega) > (not giga):  # alone, 5G is a technology and 20M could be either
        centres = giga or mega[:1]
    centre = max(centres, default=0)
    rates += [value for value in kilo if value >= SLOWEST]
    if centre:
        rates += [value for value in mega if value != centre] + kilo
    return next(iter(rates), None), centre or None


def _time(stem: str) -> tuple[int, float] | None:
    """UTC where a Z or gqrx's name says so. SDR++ and URH write local time, which is taken for this machine's."""
    with suppress(ValueError, OverflowError):
        if match := _STAMP.search(stem):
            zone = timezone.utc if match[2] or _GQRX.search(stem) else None
            return int(datetime.strptime(match[1], "%Y%m%d_%H%M%S").replace(tzinfo=zone).timestamp()), 0.0
        if match := _SDRPP_STAMP.search(stem):
            return int(datetime.strptime(match[0], "%H-%M-%S_%d-%m-%Y").timestamp()), 0.0
    return None


def named_segment(stem: str) -> Segment:
    rate, centre = _tuning(stem)
    return Segment(0, rate if 1 <= (rate or 0) <= 1e12 else None, centre, _time(stem))
