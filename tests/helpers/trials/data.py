"""The real recordings, and what holds most of some events."""

import os
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from gnuradio import wfm

UNCERTAIN = "ue_dl_nr"  # a recording whose origin is not sure: reported, and never scored


def data_folder() -> Path:
    if "WFM_DATA" not in os.environ:
        sys.exit("set WFM_DATA to the folder of real recordings (see docs/accuracy.md)")
    return Path(os.environ["WFM_DATA"])


def recordings(pattern: str) -> Iterable[tuple[Path, np.ndarray, float | None]]:
    for path in sorted(data_folder().glob(f"{pattern}.sigmf-meta")):
        recording = wfm.open_recording(path)
        yield path, recording.samples(), recording.rate


def event_time(events: Iterable[Any]) -> Counter[str]:
    time: Counter[str] = Counter()
    for event in events:
        time[event.label] += event.sample_count
    return time


def energy(event: Any) -> float:
    return event.sample_count * 10 ** (event.power_db / 10)


def strongest_label(events: Iterable[Any]) -> str | None:
    """The one with the most energy."""
    total: Counter[str] = Counter()
    for event in events:
        total[event.label] += energy(event)
    return max(total, key=total.__getitem__, default=None)


def energetic(samples: np.ndarray, block: int = 256) -> np.ndarray:
    """A plain energy threshold, for each sample: 6 dB over the quietest twentieth, without DC."""
    power = samples[: len(samples) // block * block].reshape(-1, block).var(axis=1)
    return np.pad(np.repeat(power > 4 * np.percentile(power, 5), block), (0, len(samples) % block))
