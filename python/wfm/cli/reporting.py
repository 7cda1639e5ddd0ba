"""What the commands print."""

import json
import sys
from collections import Counter, defaultdict

from ..core.events import Event
from ..core.units import with_prefix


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
    if event.band is None:
        return ""
    if event.freq_lower_edge is None or event.freq_upper_edge is None:
        return f"{event.band[0]:+.4f} to {event.band[1]:+.4f} of the rate"
    return f"{event.freq_lower_edge / 1e6:.3f} to {event.freq_upper_edge / 1e6:.3f} MHz"


class Table:
    """A line for each event as it comes, and a summary of them all."""

    def __init__(self, title: str, rate: float | None, total: int = 0) -> None:
        self._rate, self._total = rate, total
        self._events: Counter[str] = Counter()
        self._samples: Counter[str] = Counter()
        self._areas: defaultdict[str, float] = defaultdict(float)
        about = [f"{total:,} samples"] if total else []
        print(f"{title}:", *about, f"at {with_prefix(rate, 'S/s')}" if rate else "at an unknown rate")

    def add(self, event: Event) -> None:
        label = event.label
        if not self._events:
            print(
                f"{'start':>16}{'length':>14}  {'label':<10}{'confidence':>11}{'power':>10}"
                + f"{'SNR':>9}  band" * bool(event.band)
            )
        self._events[label] += 1
        self._samples[label] += event.sample_count
        start, length = duration(event.sample_start, self._rate), duration(event.sample_count, self._rate)
        line = f"{start:>16}{length:>14}  {label:<10}{event.confidence:>11.2f}{event.power_db:>7.1f} dB"
        if event.band:
            self._areas[label] += event.sample_count * (event.band[1] - event.band[0])
            snr = "" if event.snr_db is None else f"{event.snr_db:.0f} dB"
            line += f"{snr:>9}  {band_text(event)}"
        print(line, flush=True)

    def summarise(self) -> None:
        if not self._events:
            print("  no signal")
        for label, samples in self._samples.most_common():
            count = self._events[label]
            line = (
                f"  {label}: {count} event{'s' * (count > 1)}, "
                f"{duration(samples, self._rate)}{'' if self._rate else ' samples'}"
            )
            if self._total and self._areas:
                line += f", occupancy {self._areas[label] / self._total:.2%} of time and band"
            elif self._total:
                line += f", {samples / self._total:.1%} of the time"
            print(line)
