"""One signal as a recording of its own."""

import re
import tempfile
import wave
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from itertools import count
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..core.events import Event
from ..core.files import replacing
from ..core.types import Array, WfmError
from ..recordings import open_recording
from ..recordings.annotations import annotating, new_metadata, write_metadata
from ..recordings.recording import PIECE
from ..recordings.sigmf_files import DATA, META
from .downconverter import Downconverter
from .passband import Passband

FORMATS = ("sigmf", "cu8", "cs16", "cf32", "wav")
PEAK = 0.9  # of an integer's full scale
LARGEST_WAV = (1 << 30) - 16  # samples


def _new_file(folder: Path, event: Event, rate: float, frequency: float | None, ending: str) -> Path:
    """An empty file with a name that nothing else has.

    The label is joined to the id, since rtl_433 takes a lone `ook`, `am` or `fm` in a name for a file type.
    """
    label = re.sub(r"[\W_]", "", event.label)[:40]
    tuning = f"{frequency / 1e6:.4f}MHz_" if frequency and frequency > 0 else ""
    folder.mkdir(parents=True, exist_ok=True)
    for copy in count():
        stem = f"id{event.id or 0:04}{label}{f'Copy{copy}' * bool(copy)}_{tuning}{rate / 1e3:.10g}ksps"
        if not (folder / (stem + META)).exists():
            with suppress(FileExistsError):
                (folder / (stem + ending)).touch(exist_ok=False)
                break
    return folder / (stem + ending)


def _as_integers(pieces: Iterable[Array], full_scale: float, zero: float, kind: str) -> Iterator[bytes]:
    """Scaled to their peak, which a weak signal needs."""
    with tempfile.SpooledTemporaryFile(1 << 26) as floats:
        peak = 0.0
        for piece in pieces:
            peak = max(peak, float(np.abs(piece).max(initial=0)))
            floats.write(piece.tobytes())
        floats.seek(0)
        while len(values := np.frombuffer(floats.read(8 * PIECE), np.float32)):
            yield np.rint(values / (peak or 1) * (PEAK * full_scale) + zero).astype(kind).tobytes()


def _write(file: BinaryIO, pieces: Iterable[Array], format: str, rate: float) -> None:
    if format == "wav":
        with wave.open(file, "wb") as sound:
            sound.setparams((2, 2, round(rate), 0, "NONE", ""))
            for data in _as_integers(pieces, 32767, 0, "=i2"):
                sound.writeframesraw(data)
    elif format == "cu8":
        file.writelines(_as_integers(pieces, 127, 127.5, "u1"))
    elif format == "cs16":
        file.writelines(_as_integers(pieces, 32767, 0, "<i2"))
    else:
        file.writelines(piece.astype("<c8").tobytes() for piece in pieces)


def save_signal(
    event: Event, pieces: Iterable[Array], span: range, passband: Passband, rate: float, folder: Path, format: str
) -> Path:
    """`pieces` are the stream's samples in `span`. SigMF metadata beside the file holds the event."""
    old_rate, old_frequency = event.sample_rate or rate, event.frequency
    converter, frequency = Downconverter(old_rate, rate, passband), old_frequency and old_frequency + passband.centre
    if format == "wav" and len(span) * converter.ratio > LARGEST_WAV:
        raise WfmError(f"signal {event.id} is too long for the 4 GiB of a WAV file: choose another format")

    def converted() -> Iterator[Array]:
        yield from map(converter.feed, pieces)
        yield converter.flush()

    path = _new_file(folder, event, rate, frequency, DATA if format == "sigmf" else f".{format}")
    try:
        with replacing(path) as file:
            _write(file, converted(), format, rate)
    except BaseException:
        path.unlink()
        raise
    lead = (event.sample_start - span.start) / old_rate
    if format == "sigmf":
        metadata, path = new_metadata("cf32_le", rate, frequency), path.with_suffix(META)
        if event.rx_time:
            since = timedelta(seconds=event.rx_time[0]) + timedelta(seconds=event.rx_time[1] - lead)
            time = datetime.fromtimestamp(0, timezone.utc) + since
            metadata["captures"][0]["core:datetime"] = time.strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        write_metadata(path, metadata)
    low, high = (min(max((edge * old_rate - passband.centre) / rate, -0.5), 0.5) for edge in event.band or (-0.5, 0.5))
    samples = min(event.sample_count, span.stop - event.sample_start) * converter.ratio
    moved = event.updated(sample_start=round(lead * rate), sample_count=int(samples), band=(low, high))
    deque(annotating(open_recording(path, rate=rate, frequency=frequency), [moved]), 0)
    return path
