"""What the commands print."""

import json
import math
import sys
from collections import Counter, defaultdict

from ..core.events import Event, joined
from ..core.units import with_prefix

REMEMBERED = 5000  # transmissions, which may yet have an update


def complain(error: Exception | str, subject: str | None = None) -> None:
    """One line on standard error."""
    text = str(error)
    if isinstance(error, OSError) and error.strerror:
        text = error.strerror if error.filename in (None, subject) else f"{error.filename}: {error.strerror}"
    print("wfm:", *([f"{subject}:"] if subject else []), " ".join(text.split()), file=sys.stderr)


def print_json(event: Event, **more: object) -> None:
    print(json.dumps({**more, **event.to_dict()}), flush=True)


def duration(samples: int, rate: float | None) -> str:
    return f"{samples / rate * 1e3:,.3f} ms" if rate else f"{samples:,}"


def band_text(event: Event) -> str:
    """The centre, to a tenth of the width; and the width."""
    if event.band is None:
        return ""
    if event.freq_lower_edge is None or event.freq_upper_edge is None:
        return f"{sum(event.band) / 2:+.4f} of the rate, {event.band[1] - event.band[0]:.2g} wide"
    centre, width = (event.freq_lower_edge + event.freq_upper_edge) / 2, event.freq_upper_edge - event.freq_lower_edge
    digits = 1 - math.floor(math.log10(max(width, 10)))
    sign = "+" if not event.frequency and centre > 0 else ""
    return f"{sign}{with_prefix(round(centre, digits) + 0, 'Hz', 12)}, {with_prefix(round(width, digits), 'Hz')} wide"


class Table:
    """A line for each transmission, and a summary of them all.

    Where the `total` of samples is known, lines wait for their transmission's end. On a live stream
    they come at once, and a `+` after the length says that the signal goes on.
    """

    def __init__(self, title: str, rate: float | None, total: int = 0) -> None:
        self._rate, self._total, self._has_heading = rate, total, False
        self._open: dict[object, Event] = {}  # by id, the latest last
        self._counts: Counter[str] = Counter()
        self._samples: Counter[str] = Counter()
        self._areas: defaultdict[str, float] = defaultdict(float)
        about = [f"{total:,} samples"] if total else []
        print(f"{title}:", *about, f"at {with_prefix(rate, 'S/s')}" if rate else "at an unknown rate")

    def add(self, event: Event) -> None:
        key = object() if event.id is None else event.id
        earlier = self._open.pop(key, None)
        self._open[key] = joined(earlier, event) if earlier else event
        self._counts[event.label] += not earlier
        self._samples[event.label] += event.sample_count
        if event.band:
            self._areas[event.label] += event.sample_count * (event.band[1] - event.band[0])
        if not self._total and not earlier:
            self._print(event)
        if len(self._open) > 2 * REMEMBERED:
            self.print_rows(REMEMBERED)

    def print_rows(self, keep: int = 0) -> None:
        """Of all transmissions but the last `keep` to be heard."""
        ended = [self._open.pop(key) for key in list(self._open)[: len(self._open) - keep]]
        for event in sorted(ended, key=lambda event: event.sample_start) if self._total else ():
            self._print(event)

    def _print(self, event: Event) -> None:
        if not self._has_heading:
            heading = f"{'start':>16}{'length':>16}  {'label':<10}{'confidence':>11}{'power':>10}"
            print(heading + f"{'SNR':>9}  band" * bool(event.band))
            self._has_heading = True
        start, length = duration(event.sample_start, self._rate), duration(event.sample_count, self._rate)
        more = "+" if event.ongoing else " "
        line = f"{start:>16}{length:>16}{more} {event.label:<10}{event.confidence:>11.2f}{event.power_db:>7.1f} dB"
        if event.band:
            snr = "" if event.snr_db is None else f"{event.snr_db:.0f} dB"
            line += f"{snr:>9}  {band_text(event)}"
        print(line, flush=True)

    def summarise(self) -> None:
        self.print_rows()
        if not self._counts:
            print("  no signal")
        for label, samples in self._samples.most_common():
            count = self._counts[label]
            line = (
                f"  {label}: {count} transmission{'s' * (count > 1)}, "
                f"{duration(samples, self._rate)}{'' if self._rate else ' samples'}"
            )
            if self._total and self._areas:
                line += f", occupancy {self._areas[label] / self._total:.2%} of time and band"
            elif self._total:
                line += f", {samples / self._total:.1%} of the time"
            print(line)
