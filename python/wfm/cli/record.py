"""wfm record"""

import argparse
import errno
import shutil
from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from gnuradio import gr

from ..blocks.stream_reader import ReadingBlock, StreamReader
from ..core.card import checked_label
from ..core.types import NOISE, Array, WfmError
from ..core.windows import Segment
from ..recognition.engine import Engine
from ..recordings import open_recording
from ..recordings.annotations import new_metadata, write_metadata
from ..recordings.playback import events_of
from ..recordings.writing import new_pair
from . import options, radio


def configure(parser: argparse.ArgumentParser) -> None:
    radio.add_radio(parser)
    parser.add_argument("--label", required=True, metavar="NAME", help="what is on the air")
    parser.add_argument("--seconds", type=options.seconds, default=2.0, help="default: %(default)s")
    parser.add_argument("-o", "--output", metavar="NAME", help="without an ending (default: LABEL/ and the time)")


class _Writer(StreamReader):
    """Writes the samples, and notes where the radio lost some."""

    def __init__(self, file: BinaryIO, rate: float, frequency: float) -> None:
        super().__init__("wfm_record", np.uint8, rate, frequency, settling=0)
        self._file, self._starts = file, {0: frequency}
        self._times: dict[int, float | None] = {}
        self.error: OSError | None = None

    def samples(self, samples: Array, out: Array) -> int:
        try:
            if self._file.write(samples.data) < samples.nbytes:
                raise OSError(errno.ENOSPC, "the disk is full")
        except OSError as error:
            self._file.truncate(self._file.tell() // 8 * 8)
            self.error, self.failed = error, True
            return -1
        return 0

    def boundary(self, segment: Segment | None, out: Array) -> int:
        if (start := max(self._starts)) < self.position:
            self._times[start] = self.wall_clock.unix_time(start)
        if segment:
            self._starts[segment.first_sample] = segment.frequency or 0
        return 0

    def captures(self) -> Iterator[dict[str, Any]]:
        """One for each unbroken stretch, with the time at which its first sample was on the air."""
        for start, frequency in self._starts.items():
            capture: dict[str, Any] = {"core:sample_start": start, "core:frequency": frequency}
            if seconds := self._times.get(start):
                when = datetime.fromtimestamp(seconds, timezone.utc)
                capture["core:datetime"] = when.strftime("%Y-%m-%dT%H:%M:%S.%fZ")
            if start < self.position or not start:
                yield capture


def run(arguments: argparse.Namespace) -> None:
    label, began = checked_label(arguments.label), datetime.now(timezone.utc)
    folder = "".join(letter if letter.isalnum() or letter in "-_ " else "_" for letter in label)
    data, meta = new_pair(arguments.output or Path(folder) / began.strftime("%Y%m%d-%H%M%S"))
    if (size := 8 * arguments.seconds * arguments.rate) > shutil.disk_usage(data.parent).free:
        raise WfmError(f"the recording would take {size / 1e9:,.1f} GB, which {data.parent} has no room for")
    source, rate = radio.open_radio(arguments, [arguments.freq])
    metadata = new_metadata("cf32_le", rate, arguments.freq)
    with data.open("xb", buffering=0) as file:
        write_metadata(meta, metadata)  # first, so that even a crash leaves a readable recording
        writer = _Writer(file, rate, arguments.freq)
        radio.run_for(
            source, ReadingBlock("record", writer, has_output=False), gr.top_block(), arguments.seconds * rate
        )
    if writer.error:
        raise WfmError(f"{data}: {writer.error.strerror}; what came before is kept")
    metadata["captures"] = list(writer.captures())
    write_metadata(meta, metadata)
    events = [] if label == NOISE else list(events_of(open_recording(meta), Engine()))
    metadata["annotations"] = [
        {"core:sample_start": e.sample_start, "core:sample_count": e.sample_count, "core:label": label} for e in events
    ]
    write_metadata(meta, metadata)
    print(f"Saved {meta}, with {len(events)} bursts labelled {label!r}")
    radio.report_overflows(writer.tuner.overflows)
