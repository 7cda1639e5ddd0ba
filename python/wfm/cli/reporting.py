"""What the commands print."""

import json
import sys
from collections import Counter, defaultdict

from ..core.catalogue import kind_of
from ..core.events import Event, band_text, joined
from ..core.types import UNKNOWN
from ..core.units import with_prefix

BAND = 30  # characters
REMEMBERED = 5000  # transmissions, which may yet have an update


def complain(error: Exception | str, subject: str | None = None) -> None:
    """One line on standard error, with a list below it if the message has one."""
    text = str(error)
    if isinstance(error, OSError) and error.strerror:
        text = error.strerror if error.filename in (None, subject) else f"{error.filename}: {error.strerror}"
    lines = (" ".join(line.split()) for line in text.split("\n  id "))
    print("wfm:", *([f"{subject}:"] if subject else []), "\n  id ".join(lines), file=sys.stderr)


def print_json(event: Event, **more: object) -> None:
    print(json.dumps({**more, **event.to_dict()}), flush=True)


def duration(samples: int, rate: float | None) -> str:
    return f"{samples / rate * 1e3:,.3f} ms" if rate else f"{samples:,}"


def _width(event: Event) -> float:
    return event.band[1] - event.band[0] if event.band else 0


def next_step(label: str) -> str:
    """What it is, and what to do with it."""
    if label == UNKNOWN:
        return "To give one a name of your own, use `wfm teach`."
    kind = kind_of(label)
    return " ".join(
        filter(None, (kind.description and f"{kind.description}.", kind.decoder and f"Try {kind.decoder}."))
    )


class Table:
    """A line for each transmission, and a summary of them all.

    Where the `total` of samples is known, lines wait for their transmission's end. On a live stream
    they come at once, and a `+` after the length says that the signal goes on. A more specific
    label gets a line of its own there.
    """

    def __init__(self, title: str, rate: float | None, total: int = 0) -> None:
        self._rate, self._total, self._has_heading = rate, total, False
        self._open: dict[object, Event] = {}  # by id, the latest last
        self._use: defaultdict[object, Counter[str]] = defaultdict(Counter)  # by id: samples, area in millionths
        self._totals: defaultdict[str, Counter[str]] = defaultdict(Counter)  # likewise, by each one's last label
        about = [f"{total:,} samples"] if total else []
        print(f"{title}:", *about, f"at {with_prefix(rate, 'S/s')}" if rate else "at an unknown rate")

    def add(self, event: Event) -> None:
        key = object() if event.id is None else event.id
        earlier = self._open.pop(key, None)
        self._open[key] = joined(earlier, event) if earlier else event
        self._use[key].update(samples=event.sample_count, area=round(1e6 * event.sample_count * _width(event)))
        if not self._total and not (earlier and earlier.label == event.label):
            self._print(event)
        if len(self._open) > 2 * REMEMBERED:
            self.print_rows(REMEMBERED)

    def print_rows(self, keep: int = 0) -> None:
        """Of all transmissions but the last `keep` to be heard."""
        ended = {key: self._open.pop(key) for key in list(self._open)[: len(self._open) - keep]}
        for key, event in ended.items():
            self._totals[event.label].update(self._use.pop(key), count=1)
        for event in sorted(ended.values(), key=lambda event: event.sample_start) if self._total else ():
            self._print(event)

    def _print(self, event: Event) -> None:
        if not self._has_heading:
            heading = f"{'start':>16}{'length':>16}  {'label':<13}{'confidence':>10}{'power':>10}"
            print(heading + f"{'SNR':>9}  {'band':<{BAND}}" * bool(event.band) + "  measured")
            self._has_heading = True
        start, length = duration(event.sample_start, self._rate), duration(event.sample_count, self._rate)
        more = "+" if event.ongoing else " "
        line = f"{start:>16}{length:>16}{more} {event.label:<13}{event.confidence:>10.2f}{event.power_db:>7.1f} dB"
        if event.band:
            snr = "" if event.snr_db is None else f"{event.snr_db:.0f} dB"
            line += f"{snr:>9}  {band_text(event):<{BAND}}"
        print(f"{line}  {event.measurements_text()}".rstrip(), flush=True)

    def summarise(self) -> None:
        self.print_rows()
        if not self._totals:
            print("  no signal")
        for label, use in sorted(self._totals.items(), key=lambda item: -item[1]["samples"]):
            line = (
                f"  {label}: {use['count']} transmission{'s' * (use['count'] > 1)}, "
                f"{duration(use['samples'], self._rate)}{'' if self._rate else ' samples'}"
            )
            if self._total and use["area"]:
                line += f", occupancy {use['area'] / 1e6 / self._total:.2%} of time and band"
            elif self._total:
                line += f", {use['samples'] / self._total:.1%} of the time"
            print(line + (f"\n    {step}" if (step := next_step(label)) else ""))
