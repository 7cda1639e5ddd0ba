"""SigMF metadata for a file of another form, which stays as it is: a non-conforming dataset, in SigMF's words."""

import time
from pathlib import Path
from typing import Any

from ..core.types import WfmError
from .recording import Recording
from .sigmf_files import ARCHIVES, DATA, META, SAMPLE_TYPE, datatype_of

EARLIEST, LATEST = 10**9, 10**10  # seconds; other times count from a radio's start, or are damaged


def new_sidecar(dataset: Path) -> Path:
    """bell.sigmf-meta for bell.cu8, or bell.cu8.sigmf-meta if another recording has that name."""
    for meta in (dataset.with_suffix(META), Path(f"{dataset}{META}")):
        if not meta.exists() and not meta.with_suffix(DATA).exists():
            return meta
    raise WfmError(f"{meta} is damaged or describes another recording, so it is not replaced")


def sidecar_layout(recording: Recording) -> dict[str, Any]:
    """Where the samples lie in the file, and of what type they are."""
    datatype = datatype_of(recording.captures[0])
    if not SAMPLE_TYPE.fullmatch(datatype) or recording.files[0].name.lower().endswith(ARCHIVES):
        raise WfmError(
            "SigMF metadata cannot describe a pipe, an archive, a MATLAB file, or integers of 24 or 64 bits: "
            "to annotate it, unpack it or save it as a raw file"
        )
    about: dict[str, Any] = {"core:datatype": datatype, "core:dataset": recording.files[0].name}
    captures, position = [], 0
    for capture in recording.captures:
        assert capture.component is not None
        sample = capture.segment.first_sample
        for index, (offset, size) in enumerate(capture.extents):
            if size and (offset > position or not index):
                entry: dict[str, Any] = {"core:sample_start": sample}
                if offset > position:
                    entry["core:header_bytes"] = offset - position
                if not index and (stamp := capture.segment.time) and EARLIEST < stamp[0] < LATEST:
                    fraction = f"{min(stamp[1], 1 - 1e-9):.9f}"[1:]
                    entry["core:datetime"] = time.strftime(f"%Y-%m-%dT%H:%M:%S{fraction}Z", time.gmtime(stamp[0]))
                captures.append(entry)
            position = offset + size if size else position
            sample += size // (2 * capture.component.itemsize)
    if (trailing := recording.files[0].stat().st_size - position) > 0:
        about["core:trailing_bytes"] = trailing
    return {"global": about, "captures": captures}
