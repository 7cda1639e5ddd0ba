"""A scanner that also keeps what a survey needs of the samples: when it listened, spectra, and small pictures."""

import math
import time
from dataclasses import dataclass, field

import numpy as np
import numpy.typing as npt

from ..core.events import Event
from ..core.model import Model
from ..core.signatures import unit
from ..core.spectra import BINS, frame_powers
from ..core.streams import Listener, checked_samples
from ..core.types import UNKNOWN, Array
from ..core.windows import Segment
from ..detection.extraction import Baseband
from ..scanning.scanner import Scanner
from .logs import EPOCH
from .sightings import NAN, Sample, Sightings, Source

ROW, MOST_ROWS = 16, 600  # frames in a waterfall's row at first; and its rows, past which pairs are joined
ALL_ROWS, FEWEST_ROWS = 20_000, 30  # of the waterfalls of a sweep together, and of each
PICTURE = (32, 112)  # bins, and columns
PICTURE_DB, PICTURE_SAMPLES = 35, 4096
MOST_PICTURES = 3000
LIKE_EXEMPLAR, MOST_EXEMPLARS = 0.8, 500  # the former is the cosine of two embeddings


@dataclass
class Waterfall:
    """The spectrogram of one source at one tuning.

    Each row holds the highest power of its time, so that brief bursts stay.
    """

    source: int
    low: float
    high: float
    total: Array = field(default_factory=lambda: np.zeros(BINS))
    frames: int = 0
    times: Array = field(default_factory=lambda: np.zeros((0, 2)))  # each row's start and stop
    rows: Array = field(default_factory=lambda: np.zeros((0, BINS), np.float32))

    def add(self, samples: Array, start: float, rate: float, most_rows: int) -> None:
        if not len(power := frame_powers(samples)):
            return
        self.total, self.frames = self.total + power.sum(axis=0, dtype=float), self.frames + len(power)
        firsts = np.arange(0, max(len(power) - ROW // 2, 1), ROW)
        ends = np.append(firsts, len(power))
        rows = np.add.reduceat(power, firsts) / np.diff(ends).astype(np.float32)[:, None]
        times = start + BINS / rate * np.c_[ends[:-1], ends[1:]]
        times, rows = np.concatenate([self.times, times]), np.concatenate([self.rows, rows])
        if len(rows) > most_rows:
            step = 2.0 ** math.ceil(math.log2(2 * (times.max() - times.min()) / most_rows))
            firsts = np.flatnonzero(np.diff(times[:, 0] // step, prepend=NAN) != 0)
            times, rows = (
                np.c_[times[firsts, 0], np.maximum.reduceat(times[:, 1], firsts)],
                np.maximum.reduceat(rows, firsts),
            )
        self.times, self.rows = times, rows


def small_picture(samples: Array) -> Array:
    """A spectrogram of the middle of a burst, with the highest frequency on top."""
    bins, columns = PICTURE
    samples = np.pad(samples[max(len(samples) - PICTURE_SAMPLES, 0) // 2 :][:PICTURE_SAMPLES], bins // 2)
    frames = samples[np.linspace(0, len(samples) - bins, columns).astype(int)[:, None] + np.arange(bins)]
    power = np.abs(np.fft.fftshift(np.fft.fft(frames * np.hanning(bins) ** 2), axes=1)) ** 2
    return np.clip(1 + 10 * np.log10(power / (power.max() or 1) + 1e-9) / PICTURE_DB, 0, 1).T[::-1].astype(np.float16)


class Surveyor(Listener):
    """`is_live` takes the time from this machine's clock."""

    def __init__(self, model: Model, sightings: Sightings, is_live: bool = False, carriers: bool = False) -> None:
        self._scanner = Scanner(model, on_burst=self._note, carriers=carriers, fingerprints=True)
        self._sightings, self._is_live = sightings, is_live
        self.waterfalls: dict[tuple[float, ...], Waterfall] = {}
        self._pictured: dict[object, tuple[float, int]] = {}  # of like events, the strongest one's energy and row
        self._name, self._sources = "", dict[bool, int]()
        self._segment, self._source, self._start, self._count = Segment(), 0, 0.0, 0

    def begin(self, name: str) -> None:
        """What follows is another source."""
        self._name, self._sources = name, {}

    def restart(self, segment: Segment) -> list[Event]:
        events = self._scanner.restart(segment)
        self._segment, self._count = segment, 0
        return events

    def flush(self) -> list[Event]:
        return self._scanner.flush()

    def feed(self, samples: npt.ArrayLike) -> list[Event]:
        samples, segment = checked_samples(samples), self._segment
        if len(samples) and (rate := segment.rate):
            edges = (segment.frequency or 0) - rate / 2, (segment.frequency or 0) + rate / 2
            with self._sightings.lock:
                if not self._count:
                    self._set_clock(rate, len(samples))
                    self._sightings.spans.extend((self._source, self._start, self._start, *edges, 1))
                key = self._source, *edges
                waterfall = self.waterfalls.get(key) or self.waterfalls.setdefault(key, Waterfall(*key))
                most_rows = min(max(ALL_ROWS // len(self.waterfalls), FEWEST_ROWS), MOST_ROWS)
                waterfall.add(samples, self._start + self._count / rate, rate, most_rows)
                self._count += len(samples)
                self._sightings.extend_last_span(self._start + self._count / rate)
        return self._scanner.feed(samples)

    def _set_clock(self, rate: float, waiting: int) -> None:
        stamp = sum(self._segment.time or ())
        has_clock = self._is_live or stamp > EPOCH
        self._start = time.time() - waiting / rate if self._is_live else stamp
        self._start = self._start if has_clock else self._segment.first_sample / rate
        if has_clock not in self._sources:
            self._sources[has_clock] = self._sightings.new_source(Source(self._name, has_clock))
        self._source = self._sources[has_clock]

    def _note(self, event: Event, baseband: Baseband) -> None:
        fields, sightings = event.to_dict(), self._sightings
        start = self._start + (event.sample_start - self._segment.first_sample) / fields["sample_rate"]
        low, high = fields["freq_lower_edge"], fields["freq_upper_edge"]
        octave = 2 ** round(math.log2(max(high - low, 1)))
        sizes = (event.symbol_rate, *(event.pulse_widths or ())[:1], *(event.gap_widths or ())[:1])
        key = event.label, octave, (low + high) // octave, *(size and round(8 * math.log(size)) for size in sizes)
        energy = event.sample_count * 10 ** (event.power_db / 10) * (1 if event.fingerprint else 1e-6)
        with sightings.lock:
            best, row = self._pictured.get(key, (0.0, -1))
            if energy > 1.5 * best and (best or len(self._pictured) < MOST_PICTURES):
                sightings.samples.pop(row, None)
                sightings.samples[len(sightings)] = Sample(small_picture(baseband.samples), event.fingerprint)
                self._pictured[key] = energy, len(sightings)
            sightings.add(fields, self._source, start, self._exemplar(event))

    def _exemplar(self, event: Event) -> float:
        """For an event that nothing else describes, the index of the exemplar embedding that is like its own."""
        exemplars = self._sightings.exemplars
        if event.signature is None or event.label != UNKNOWN or event.measured():
            return NAN
        likeness = np.reshape(exemplars, (len(exemplars), len(event.signature))) @ (signature := unit(event.signature))
        if likeness.max(initial=0) > LIKE_EXEMPLAR or len(exemplars) == MOST_EXEMPLARS:
            return float(likeness.argmax())
        exemplars.append(signature)
        return len(exemplars) - 1
