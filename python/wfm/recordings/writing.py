"""Saving samples as a new SigMF recording."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ..core.files import replacing
from ..core.types import Array, WfmError
from .annotations import new_metadata, write_metadata
from .sigmf_files import DATA, META


def new_pair(name: str | Path) -> tuple[Path, Path]:
    """The data and metadata paths for a recording, which must not exist yet."""
    base = str(name).removesuffix(META).removesuffix(DATA)
    data, meta = Path(base + DATA), Path(base + META)
    if data.exists() or meta.exists():
        raise WfmError(f"the recording {base} exists already: choose another name, or remove it")
    data.parent.mkdir(parents=True, exist_ok=True)
    return data, meta


def save_recording(
    name: str | Path,
    samples: Array,
    rate: float | None,
    frequency: float | None = None,
    annotations: Iterable[dict[str, Any]] = (),
) -> Path:
    data, meta = new_pair(name)
    with replacing(data) as file:
        file.write(np.ascontiguousarray(samples, "<c8").data)
        write_metadata(meta, {**new_metadata("cf32_le", rate, frequency), "annotations": list(annotations)})
    return meta
