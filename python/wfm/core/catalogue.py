"""What is known of each kind of signal apart from any model: one YAML file a label.

Ours are in `catalogue/`. A user's own are in `user_folder()`, where they may also replace ours.
"""

import math
import os
import re
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import yaml

from .card import Timing, checked_label
from .schema import parse
from .types import CARRIER, NOISE, UNKNOWN, WfmError

FOLDER = Path(__file__).parents[1] / "catalogue"
LARGEST_FILE = 1 << 16
_WORD = re.compile(r"0x[0-9A-Fa-f]{2,64}|[01x]{8,256}")


def bits_of(word: str) -> str:
    """A word such as `0x2DD4` or `0010x1`, as 0, 1 and x in the order that they are sent."""
    is_hex = word.startswith("0x") and "x" not in word[2:]
    return f"{int(word, 16):0{4 * len(word) - 8}b}" if is_hex else word


@dataclass(frozen=True)
class Evidence:
    """One way to know a kind: everything that is given must be found. Rates are in Hz, and times in seconds."""

    family: str | None = None  # of the signals that show it, if that is not the kind's usual one
    demodulate: Literal["frequency", "amplitude", "phase", "phase-steps", "audio"] = "frequency"
    symbol_rates: tuple[float, ...] = ()
    tolerance: float = 0.002  # of a symbol rate, as a share
    deviation: tuple[float, float] | None = None  # the limits of an FSK's
    sync: tuple[str, ...] = ()  # any of these words, or its inverse
    preamble: str = ""  # what comes just before the word, and may be damaged
    levels: int = 2  # with 4, the bits 01, 00, 10 and 11 are the symbols +3, +1, -1 and -3
    offset: bool = False  # for `phase`, whose four levels are QPSK: Q is half a symbol late
    differential: bool = False  # a 1 is a change from the symbol before
    place: tuple[float, float] | None = None  # the limits of where it begins, in symbols from a burst's start
    period: float = 0  # symbols; the word comes again at multiples of this
    spreading: bool = False  # one of the words comes in every period
    tones: tuple[float, ...] = ()  # any of these in the demodulated signal; or for `audio`, its two tones
    harmonics: int = 1  # of the tone, that must all show
    subcarrier_spacings: tuple[float, ...] = ()
    pulse_width: tuple[float, float] | None = None  # the limits of the shorter pulses
    pulse_ratio: float = 1  # the longer pulses over the shorter
    pulse_interval: tuple[float, float] | None = None  # the limits of a steady time from pulse to pulse

    def __post_init__(self) -> None:
        for word in (*self.sync, *filter(None, [self.preamble])):
            if not _WORD.fullmatch(word) or len(bits_of(word)) % (self.levels // 2 or 1):
                raise WfmError(f"write a word of 8 to 256 bits like '0x2DD4' or '0010110111', not {word!r:.60}")
        if not (self.symbol_rates or self.tones or self.subcarrier_spacings or self.pulse_width):
            raise WfmError("give `symbol_rates`, `tones`, `subcarrier_spacings` or `pulse_width`")
        if self.sync and not self.symbol_rates:
            raise WfmError("`sync` needs `symbol_rates`")
        if min((*self.symbol_rates, *self.tones, *self.subcarrier_spacings), default=1) <= 0 or self.period < 0:
            raise WfmError("rates, tones, spacings and the period must be above 0")
        if self.levels not in (2, 4) or not 0 <= self.tolerance < 0.5 or not 1 <= self.harmonics <= 32:
            raise WfmError("`levels` must be 2 or 4, `tolerance` from 0 to below 0.5, and `harmonics` 1 to 32")
        if (self.place and not -100 <= self.place[0] <= self.place[1] <= 5000) or self.period > 1e5:
            raise WfmError("`place` is [least, most], from -100 to 5000 symbols, and the `period` at most 100,000")
        if self.spreading and not (self.period >= 8 and self.period % 1 == 0):
            raise WfmError("`spreading` needs a `period` of 8 or more whole symbols")
        if self.demodulate == "audio" and (len(self.tones) != 2 or not self.sync):
            raise WfmError("`audio` needs `sync` and its two `tones`")
        known = min((len(bits_of(self.preamble) + bits_of(word).replace("x", "")) for word in self.sync), default=24)
        if known < (18 if self.place else 24) and not self.period:
            raise WfmError(f"{known} bits turn up by chance: add a `preamble` to make 24, or give the `period`")


@dataclass(frozen=True)
class Kind:
    """The limits are the standard's, with room for the error of a measurement. Times are in seconds."""

    description: str = ""
    parent: str | None = None  # the next less specific label
    other_families: tuple[str, ...] = ()  # where the standard has a second modulation
    is_family: bool = False  # a modulation and no standard, so it holds at any rate
    bands: tuple[tuple[float, float], ...] = ()  # Hz, where it is usually found
    decoder: str = ""
    passband: float = 0  # Hz that a decoder needs, where the signal is at times far narrower
    decoder_rate: float = 0  # the least S/s that its decoder works at
    bandwidth: tuple[float, float] = (0, math.inf)  # Hz
    duration: tuple[float, float] = (0, math.inf)  # of one burst
    burst_lengths: tuple[float, ...] = ()  # that the standard fixes, so that they tell no device from another
    fewest_cycles: float = 0  # bandwidth times duration, of the shortest burst
    lowest_rate: float = 0  # S/s at which it can be told
    symbol_rates: tuple[float, ...] = ()  # a signal that measures otherwise is not of this kind
    subcarrier_spacings: tuple[float, ...] = ()  # likewise, with those of its evidence
    hangover: float = Timing.hold  # a longer pause ends an event
    report_interval: float = Timing.update  # a longer signal is reported in parts
    fills_band: bool = False  # it may cover a whole band for long enough to pass for the noise floor
    repeat_gap: float = 0  # like bursts this close are one transmission
    is_voice: bool = False  # its power and width may come and go with speech
    evidence: tuple[Evidence, ...] = ()  # any one of these names it
    needs_evidence: bool = False  # the network is taught only its family
    tried_on_air: bool = False
    colour: str | None = None

    def __post_init__(self) -> None:
        if self.colour and not re.fullmatch("#[0-9a-fA-F]{6}", self.colour):
            raise WfmError(f"write a colour like '#80deea', not {self.colour!r:.40}")
        if not all(0 <= low <= high for low, high in (self.bandwidth, self.duration, *self.bands)):
            raise WfmError("a bandwidth, a duration and a band are each [least, most]")

    @property
    def spacings(self) -> tuple[float, ...]:
        return self.subcarrier_spacings + tuple(value for one in self.evidence for value in one.subcarrier_spacings)

    @property
    def timing(self) -> Timing:
        return Timing(self.hangover, self.report_interval, self.fills_band)


def user_folder() -> Path:
    default = Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config") / "gr-wfm" / "catalogue"
    return Path(os.environ.get("WFM_CATALOGUE") or default).expanduser()


def _read(file: Path) -> Kind:
    if file.stat().st_size > LARGEST_FILE:
        raise WfmError(f"{file}: an entry of the catalogue is at most {LARGEST_FILE >> 10} KiB")
    try:
        data = yaml.load(file.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        raise WfmError(f"{file} is not valid YAML: {error}") from None
    return parse(Kind, data, str(file))


@cache
def built_in() -> dict[str, Kind]:
    return {file.stem: _read(file) for file in sorted(FOLDER.glob("*.yaml"))}


@cache
def catalogue() -> dict[str, Kind]:
    kinds, files = dict(built_in()), sorted(user_folder().glob("[!.]*.y*ml"))
    kinds.update((checked_label(file.stem), _read(file)) for file in files)
    for file in files:
        chain = [file.stem]
        if file.stem in (NOISE, UNKNOWN, CARRIER):
            raise WfmError(f"{file}: the label {file.stem} is taken; rename the file")
        while (parent := kinds[chain[-1]].parent) is not None:
            if parent not in kinds or parent in (*chain, UNKNOWN, CARRIER):
                raise WfmError(f"{file}: {parent!r} cannot be a parent; `wfm signals` lists the labels")
            chain.append(parent)
    return kinds


def kind_of(label: str) -> Kind:
    """A class of the user's own model has no limits, and repeats as a remote does."""
    return catalogue().get(label) or Kind(is_family=True, repeat_gap=built_in()["ook"].repeat_gap)


def lineage(label: str) -> list[str]:
    """The label, its parent, and so on to the root."""
    parent = kind_of(label).parent
    return [label, *(lineage(parent) if parent else ())]


def family_of(label: str) -> str | None:
    """The modulation that a label is a kind of: its usual one, if it has two."""
    root = lineage(label)[-1]
    return root if root in catalogue() and catalogue()[root].is_family else None


def broader(label: str) -> set[str]:
    """The label and all the less specific ones that may be true of such a signal."""
    return {name for step in lineage(label) for name in (step, *kind_of(step).other_families)}


def colour(label: str) -> str:
    palette = [kind.colour for kind in built_in().values() if kind.colour and kind.parent]
    return kind_of(label).colour or palette[zlib.crc32(label.encode()) % len(palette)]
