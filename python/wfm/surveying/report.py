"""A survey as one HTML page that needs no other file."""

import base64
import dataclasses
import json
import os
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from ..core.catalogue import colour, kind_of
from ..core.files import check_writable, replacing
from ..core.fingerprint import Fingerprint
from ..core.intervals import union
from ..core.lessons import Comparison
from ..core.model import Model
from ..core.schema import parse
from ..core.types import WfmError
from ..core.units import with_prefix
from ..teaching.candidates import MOST_VIEWS
from ..teaching.storing import network_digest
from . import figures
from .emitters import Emitter, period_text, time_text
from .survey import Survey

MOST_ROWS, MOST_BANDS, MOST_TIMELINES, MOST_SOURCES, BUSIEST = 500, 6, 60, 40, 5
TIMELINE = 600  # cells
MARK = b'<meta name="generator" content="gr-wfm survey">'
LARGEST_REPORT = 1 << 26


def _data_url(content: bytes | None, kind: str) -> str | None:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}" if content else None


def _timeline(survey: Survey, emitter: Emitter, axis: figures.TimeAxis) -> str:
    """An SVG path."""
    own, rows = survey.events_of(emitter), survey.table.rows
    runs = union(*axis.cells(rows["start"][own], rows["stop"][own], TIMELINE))
    return "".join(f"M{first} 5H{last}" for first, last in zip(*runs, strict=True))


def _band(survey: Survey, band: tuple[float, float]) -> dict[str, Any]:
    busy = figures.occupancy(survey, band)
    busiest = (at for at in np.argsort(-np.nan_to_num(busy.shares), kind="stable")[:BUSIEST] if busy.shares[at] > 0)
    return {
        "edges": band,
        "figure": _data_url(figures.band_figure(survey, band, busy), "jpeg"),
        "channel": busy.width,
        "busiest": [(busy.centres[at], busy.shares[at], survey.listened(busy.centres[at])) for at in busiest],
    }


def fingerprints_of(survey: Survey, emitter: Emitter) -> list[Fingerprint]:
    """What `teach` would keep of it: the strongest that has timing, and others that are like that."""
    found = [sample.fingerprint for sample in survey.samples_of(emitter) if sample.fingerprint]
    found.sort(key=lambda one: one.basis == "shape")
    like = [one for one in found if one.basis == found[0].basis and Comparison(found[:1]).distances(one)[0] < 1]
    return (like or found[:1])[:MOST_VIEWS]


def page(survey: Survey) -> str:
    ranked = sorted(survey.emitters, key=lambda one: (one.status != "new", -one.duty_cycle))
    listed, heard = (
        sorted(ranked[:MOST_ROWS], key=lambda one: one.number),
        [one for one in ranked if one.status != "gone"],
    )
    bands, centres = figures.bands(survey), np.array([one.centre for one in heard])
    shown = sorted(bands, key=lambda band: -np.count_nonzero((band[0] <= centres) & (centres <= band[1])))[:MOST_BANDS]
    axis = figures.TimeAxis(survey.spans) if len(survey.spans) else None
    lessons = {one.number: [dataclasses.asdict(view) for view in fingerprints_of(survey, one)] for one in listed}
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        hertz=lambda value, digits=7: with_prefix(value, "Hz", digits),
        percent=lambda share: f"{100 * share:.3g}%" if share > 1e-5 else "under 0.001%",
        time=lambda time: time_text(time, survey.is_dated),
        seconds=period_text,
        colour=colour,
        kind=kind_of,
    )
    return environment.get_template("report.html").render(
        survey=survey,
        axis=axis,
        heard=heard,
        statuses=Counter(one.status for one in survey.emitters),
        labels=Counter(one.label for one in heard).most_common(60),
        rows=[(one, _data_url(figures.emitter_picture(survey, one), "png")) for one in listed],
        bands=[_band(survey, band) for band in sorted(shown)],
        more_bands=len(bands) - len(shown),
        timelines=[
            (one, _timeline(survey, one, axis))
            for one in sorted(heard[:MOST_TIMELINES], key=lambda one: one.number)
            if axis
        ],
        timeline_cells=TIMELINE,
        sources=list(dict.fromkeys(Path(source.name).name for source in survey.table.sources)),
        most_sources=MOST_SOURCES,
        has_logs=any(source.is_log for source in survey.table.sources),
        lessons={"network": survey.model and network_digest(survey.model), "emitters": lessons},
    )


def is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return MARK in file.read(500)


def check_replaceable(path: str | os.PathLike[str]) -> None:
    check_writable(path)
    if Path(path).is_file() and Path(path).stat().st_size and not is_report(Path(path)):
        raise WfmError(f"{os.fspath(path)} exists and is no report, so it is not replaced")


def write_report(survey: Survey, path: str | os.PathLike[str]) -> None:
    check_replaceable(path)
    content = page(survey).encode(errors="backslashreplace")
    with replacing(path) as file:
        file.write(content)


class _LessonFinder(HTMLParser):
    is_inside, text = False, ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.is_inside = tag == "script" and ("id", "lessons") in attrs

    def handle_data(self, data: str) -> None:
        self.text += data * self.is_inside


def stored_fingerprints(path: Path, number: int, model: Model) -> list[Fingerprint]:
    """The fingerprints that a report keeps of one of its emitters."""
    if path.stat().st_size > LARGEST_REPORT or not is_report(path):
        raise WfmError("it is no report of `wfm survey`")
    finder = _LessonFinder()
    finder.feed(path.read_text("utf-8", "replace"))
    try:
        stored = json.loads(finder.text)
        network, views = stored["network"], stored["emitters"].get(str(number))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise WfmError("it is damaged: run the survey again") from None
    if views is None:
        raise WfmError(f"it lists no emitter {number}")
    if views and network != network_digest(model):
        raise WfmError("its survey used another model: name that one with --model")
    return list(parse(tuple[Fingerprint, ...], views, f"emitter {number}"))
