"""A survey's pictures and occupancy. Time that nobody listened to is left out of their axes."""

import io
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from PIL import Image

from ..core.intervals import total, union
from ..core.types import Array
from .emitters import Emitter, time_text
from .survey import Survey
from .surveyor import PICTURE

ROWS, COLUMNS, RANGE_DB = 320, 900, 40
MOST_CHANNELS, MOST_NUMBERED = 200, 60
RASTERS = [step * 10.0**power for power in range(10) for step in (1, 2.5, 5)] + [12.5e3]  # Hz
SHADES = 16


class Occupancy(NamedTuple):
    centres: Array
    width: float
    shares: Array  # NaN where nobody listened


def bands(survey: Survey) -> list[tuple[float, float]]:
    """The ranges of frequency that were listened to. Those with a gap narrower than either are one."""
    tunings = np.unique(survey.spans["low"] + 1j * survey.spans["high"])
    found: list[tuple[float, float]] = []
    for low, high in zip(*union(tunings.real, tunings.imag), strict=True):
        if found and low - found[-1][1] < max(high - low, found[-1][1] - found[-1][0]):
            low = found.pop()[0]
        found.append((float(low), float(high)))
    return found


class TimeAxis:
    """From a time to the share of all listening that came before it."""

    def __init__(self, spans: Array) -> None:
        starts, stops = union(spans["start"], spans["stop"])
        self.seconds, before = float((stops - starts).sum()), np.cumsum(np.append(0, stops - starts))
        self._times, self._shares = np.c_[starts, stops].ravel(), np.repeat(before, 2)[1:-1] / (before[-1] or 1)

    def cells(self, starts: Array, stops: Array, count: int) -> tuple[Array, Array]:
        """The first of so many cells that each stretch touches, and the one after its last."""
        first, last = (np.interp(times, self._times, self._shares) * count for times in (starts, stops))
        first = np.minimum(first.astype(int), count - 1)
        return first, np.maximum(np.ceil(last).astype(int), first + 1)

    def time(self, share: float) -> float:
        return float(np.interp(share, self._shares, self._times))


def occupancy(survey: Survey, band: tuple[float, float]) -> Occupancy:
    """The share of the time listened to each channel in which an event was on in it."""
    width = min(raster for raster in RASTERS if raster * MOST_CHANNELS >= band[1] - band[0] or raster > 1e9)
    centres = np.arange(np.ceil(band[0] / width), np.floor(band[1] / width) + 1)[: MOST_CHANNELS + 1] * width
    events = survey.table.rows
    inside = np.flatnonzero((events["high"] > band[0]) & (events["low"] < band[1]))
    inside = inside[np.argsort(events["start"][inside])]
    start, stop, low, high = (events[name][inside] for name in ("start", "stop", "low", "high"))
    shares = []
    for centre in centres:
        on = np.flatnonzero((low < centre + width / 2) & (high > centre - width / 2))
        shares.append(min(total(start[on], stop[on]) / (survey.listened(centre) or np.nan), 1))
    return Occupancy(centres, width, np.array(shares))


def _paint(levels: Array, rows: tuple[Array, Array], columns: tuple[Array, Array], values: Array) -> None:
    """Each cell takes the highest value of the boxes on it."""
    boxes = np.ravel_multi_index((*rows, *columns), [max(levels.shape) + 1] * 4)
    order = np.argsort(-values)
    kept = order[np.unique(boxes[order], return_index=True)[1]]
    for top, bottom, left, right, value in zip(*(one[kept].tolist() for one in (*rows, *columns, values)), strict=True):
        cells = levels[top:bottom, left:right]
        np.fmax(cells, value, out=cells)


def _columns(low: Array, high: Array, band: tuple[float, float], count: int) -> tuple[Array, Array]:
    first, last = (np.clip((edge - band[0]) / (band[1] - band[0]) * count, 0, count) for edge in (low, high))
    first = np.minimum(first.astype(int), count - 1)
    return first, np.maximum(np.ceil(last).astype(int), first + 1)


def _density(events: Array) -> Array:
    """The events' power densities, in dB over full scale in 1 Hz."""
    return np.nan_to_num(events["power"]) - 10 * np.log10((events["high"] - events["low"]).clip(1))


def _levels(survey: Survey, band: tuple[float, float], axis: TimeAxis) -> tuple[Array, Array]:
    """The waterfall and the mean spectrum, as densities in dB. A log gives only its events' boxes."""
    levels, means = np.full((ROWS, COLUMNS), np.nan, np.float32), np.zeros((2, COLUMNS))
    hertz = np.linspace(*band, 2 * COLUMNS + 1)[1::2]
    for one in (one for one in survey.waterfalls if band[0] <= one.low < band[1] and one.frames):
        columns, bins = np.flatnonzero((one.low <= hertz) & (hertz < one.high)), len(one.total)
        if not len(columns):
            continue
        # Where a column is wider than a bin, it takes the highest.
        firsts = (
            ((hertz[columns] - (hertz[1] - hertz[0]) / 2 - one.low) / (one.high - one.low) * bins).astype(int).clip(0)
        )
        scale = 8 / 3 / bins / (one.high - one.low)  # the Hann window's power, and the rate
        means[:, columns] += np.maximum.reduceat(one.total, firsts) * scale, np.full(len(columns), one.frames)
        rows = 10 * np.log10(np.maximum.reduceat(one.rows, firsts, axis=1) * scale + 1e-30)
        for top, bottom, row in zip(*axis.cells(one.times[:, 0], one.times[:, 1], ROWS), rows, strict=True):
            levels[top:bottom, columns] = np.fmax(levels[top:bottom, columns], row)
    events, is_log = survey.table.rows, np.array([source.is_log for source in survey.table.sources])
    events = events[["start", "stop", "low", "high", "power"]][
        is_log[events["source"].astype(int)] & (events["high"] > band[0]) & (events["low"] < band[1])
    ]
    sides = _columns(events["low"], events["high"], band, COLUMNS)
    _paint(levels, axis.cells(events["start"], events["stop"], ROWS), sides, _density(events))
    with np.errstate(all="ignore"):
        return levels, 10 * np.log10(means[0] / means[1])


def band_figure(survey: Survey, band: tuple[float, float], busy: Occupancy) -> bytes:
    """A JPEG of the spectrum, the waterfall and the occupancy, on one axis of frequency."""
    axis = TimeAxis(survey.spans[(survey.spans["low"] >= band[0]) & (survey.spans["high"] <= band[1])])
    (levels, mean), megahertz = _levels(survey, band, axis), np.linspace(*band, 2 * COLUMNS + 1)[1::2] / 1e6
    figure = Figure(figsize=(12, 8), layout="constrained")
    spectrum, waterfall, bars = figure.subplots(3, sharex=True, height_ratios=(2, 4, 1.6))
    known, has_mean = levels[np.isfinite(levels)], np.isfinite(mean).any()
    top = float(known.max()) if len(known) else 0.0
    floor = float(np.percentile(known, 20)) - 3 if has_mean and len(known) else float(known.min(initial=top)) - 15
    peak = np.fmax.reduce(levels)
    spectrum.plot(
        megahertz, peak if has_mean else np.nan_to_num(peak, nan=floor), "#c2410c", linewidth=0.8, label="highest"
    )
    if has_mean:
        spectrum.plot(megahertz, mean, "#1d4ed8", linewidth=0.8, label="mean")
    spectrum.set(ylabel="dBFS in 1 Hz", ylim=(floor - 8, top + 0.25 * (top - floor) + 3))
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    here = [one for one in survey.emitters if band[0] <= one.centre <= band[1] and one.status != "gone"]
    taken: list[float] = []
    for one in sorted(here, key=lambda one: (one.status != "new", -one.duty_cycle))[:MOST_NUMBERED]:
        place = (one.centre - band[0]) / (band[1] - band[0])
        if (crowd := sum(abs(place - other) < 0.008 * len(str(one.number)) + 0.004 for other in taken)) < 2:
            style = {"color": "#b91c1c", "weight": "bold"} if one.status == "new" else {}
            spectrum.text(
                place, 0.98 - 0.09 * crowd, one.number, transform=spectrum.transAxes, ha="center", va="top", **style
            )
            taken.append(place)
    colours, extent = colormaps["viridis"].with_extremes(bad="#e5e7eb"), (band[0] / 1e6, band[1] / 1e6, 1, 0)
    highest = max(min(top, floor + 1.5 * RANGE_DB), floor + RANGE_DB / 2)
    waterfall.imshow(levels, colours, aspect="auto", extent=extent, vmin=floor, vmax=highest, interpolation="nearest")
    ticks = np.linspace(0, 1, 6)
    waterfall.set_yticks(
        ticks, [time_text(axis.time(tick), survey.is_dated).replace(" ", "\n", survey.is_dated) for tick in ticks]
    )
    bars.bar(busy.centres / 1e6, 100 * np.nan_to_num(busy.shares), 0.9 * busy.width / 1e6, color="#1d4ed8")
    bars.set(ylabel="occupancy (%)", xlabel="frequency (MHz)", xlim=extent[:2])
    bars.ticklabel_format(axis="x", useOffset=False)
    file = io.BytesIO()
    figure.savefig(file, format="jpg", dpi=100, pil_kwargs={"quality": 88, "subsampling": 0})
    return file.getvalue()


def _boxes_picture(survey: Survey, emitter: Emitter) -> Array:
    """Its first few events, in time and frequency."""
    events = survey.table.rows[survey.events_of(emitter)[: 40 if emitter.group.channels else 6]]
    (low, high), first, last = emitter.group.edges, events["start"][0], events["stop"].max()
    spare, picture = (high - low) * (0.1 if emitter.group.channels else 1), np.zeros(PICTURE, np.float32)
    rows = _columns(events["low"], events["high"], (low - spare, high + spare), PICTURE[0])
    pause = (last - first) / 20 or 1
    _paint(
        picture,
        rows,
        _columns(events["start"], events["stop"], (first - pause, last + pause), PICTURE[1]),
        np.ones(len(events)),
    )
    return picture[::-1]


def emitter_picture(survey: Survey, emitter: Emitter) -> bytes | None:
    """A small PNG: a spectrogram of it, or from a log its first events."""
    if emitter.status == "gone":
        return None
    samples = survey.samples_of(emitter)
    shades = samples[0].picture if samples else _boxes_picture(survey, emitter)
    image, file = Image.fromarray(np.rint(shades * (SHADES - 1)).astype(np.uint8)), io.BytesIO()
    image.putpalette(colormaps["viridis"](np.linspace(0, 1, SHADES), bytes=True)[:, :3].tobytes())
    image.save(file, "PNG", bits=4)
    return file.getvalue()
