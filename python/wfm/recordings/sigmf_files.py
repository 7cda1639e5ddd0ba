"""SigMF: a pair of files, given by either or by their bare name."""

import json
import math
import re
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path
from typing import IO, Any

from ..core.types import WfmError
from ..core.windows import Segment, checked_rate
from .binary import Binary, Opener, checked_channel, file_opener
from .recording import Capture, Recording

META, DATA = ".sigmf-meta", ".sigmf-data"
ARCHIVES = (".sigmf", ".sigmf.gz", ".sigmf.xz", ".sigmf.zip")
GENERATOR = "gr-wfm"
SAMPLE_TYPE = re.compile(r"[cr](f32|f64|[iu](8|16|32))(_[lb]e)?")
LARGEST_METADATA = 256 << 20


def meta_path(path: Path) -> Path | None:
    """The metadata file that `path` stands for, if it names a SigMF pair."""
    if path.suffix.lower() == META:
        return path
    if path.suffix.lower() == DATA:
        return path.with_suffix(META.upper() if path.suffix.isupper() else META)
    beside = Path(f"{path}{META}")
    return beside if not path.is_file() and beside.is_file() else None


def read_metadata(file: IO[bytes]) -> dict[str, Any]:
    text = file.read(LARGEST_METADATA + 1)
    if len(text) > LARGEST_METADATA:
        raise WfmError(f"its metadata is larger than {LARGEST_METADATA >> 20} MiB")
    try:
        metadata = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise WfmError(f"its metadata is not valid JSON: {error}") from None
    if not isinstance(metadata, dict) or not isinstance(metadata.get("global"), dict):
        raise WfmError("its metadata has no `global` object")
    for key in ("captures", "annotations"):
        items = metadata.setdefault(key, [])
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            raise WfmError(f"its metadata's `{key}` is not a list of objects")
    return metadata


def open_pair(name: str, meta: Path, channel: int | None) -> Recording:
    from sigmf.sigmffile import get_sigmf_filenames

    with meta.open("rb") as file:
        metadata = read_metadata(file)
    dataset = metadata["global"].get("core:dataset")
    data = meta.parent / str(dataset) if dataset else get_sigmf_filenames(meta.with_suffix(META))["data_fn"]
    if not dataset and meta.suffix.isupper():
        data = data.with_suffix(DATA.upper())
    recording = described_recording(name, metadata, file_opener(data), 0, data.stat().st_size, channel)
    return replace(recording, files=(meta, data), metadata=meta)


def _about_dataset(meta: Path) -> dict[str, Any]:
    """The `global` object of metadata that has no .sigmf-data file. Damage is reported when that file is opened."""
    try:
        if not meta.is_file() or meta.with_suffix(DATA).exists():
            return {}
        with meta.open("rb") as file:
            return dict(read_metadata(file)["global"])
    except (WfmError, OSError):
        return {}


def describing(path: Path) -> Path | None:
    """The metadata beside a file that names it as its dataset."""
    metas = (path.parent / f"{name}{META}" for name in (path.name, path.stem))
    return next((meta for meta in metas if _about_dataset(meta).get("core:dataset") == path.name), None)


def annotated_file(meta: Path) -> Path | None:
    """The file that `meta` was written beside, if it is a sidecar of gr-wfm's."""
    about = _about_dataset(meta)
    dataset = meta.parent / str(about.get("core:dataset"))
    return dataset if about.get("core:recorder") == GENERATOR and describing(dataset) == meta else None


def datatype_of(capture: Capture) -> str:
    """As SigMF writes it; empty if the samples do not lie in a file."""
    if (component := capture.component) is None:
        return ""
    return f"c{component.kind}{8 * component.itemsize}" + {"<": "_le", ">": "_be", "|": ""}[component.str[0]]


def number(fields: dict[str, Any], key: str) -> float | None:
    value = fields.get(key)
    if value is not None and (type(value) not in (int, float) or not abs(value) < math.inf):
        raise WfmError(f"its {key} must be a number, not {value!r:.40}")
    return value


def whole_number(fields: dict[str, Any], key: str, default: int = 0) -> int:
    value = number(fields, key)
    if value is not None and (value < 0 or value % 1):
        raise WfmError(f"its {key} must be a whole number from 0, not {value!r}")
    return default if value is None else int(value)


def _time(text: object) -> tuple[int, float] | None:
    """`datetime` would round the fraction to microseconds. A time that is not SigMF's is left out."""
    match = re.fullmatch(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d+)?(Z|\+00:00)", str(text))
    try:
        return match and (
            int(datetime.fromisoformat(match[1]).replace(tzinfo=timezone.utc).timestamp()),
            float(match[2] or 0),
        )
    except ValueError:
        return None


def described_recording(
    name: str, metadata: dict[str, Any], opener: Opener, offset: int, size: int, channel: int | None
) -> Recording:
    """The dataset is `size` bytes from `offset` in the file that `opener` gives."""
    from sigmf.sigmffile import dtype_info

    about = metadata["global"]
    datatype = str(about.get("core:datatype")).lower()
    if not SAMPLE_TYPE.fullmatch(datatype):
        raise WfmError(f"its core:datatype, {about.get('core:datatype')!r:.40}, is not a SigMF sample type")
    if datatype.startswith("r"):
        raise WfmError(f"its samples are real ({datatype}), and complex I/Q is needed")
    channels = whole_number(about, "core:num_channels", 1)
    binary = Binary(opener, dtype_info(datatype)["component_dtype"], channels, checked_channel(channel, channels))
    checked = replace(binary, remedy="correct its core:datatype" if channels == 1 else None)
    rate, end = (
        checked_rate(number(about, "core:sample_rate")),
        offset + size - whole_number(about, "core:trailing_bytes"),
    )

    entries = sorted(metadata["captures"] or [{}], key=lambda entry: whole_number(entry, "core:sample_start"))
    starts = [whole_number(entry, "core:sample_start") for entry in entries]
    # Indices are absolute where a recording is split over files, and core:offset is this file's first.
    origin = whole_number(about, "core:offset") if starts[0] >= whole_number(about, "core:offset") else 0
    if starts[0] > origin:
        entries, starts = [{}, *entries], [origin, *starts]
    captures = list[Capture]()
    for entry, start, following in zip(entries, starts, [*starts[1:], None], strict=True):
        offset += whole_number(entry, "core:header_bytes")
        length = max(end - offset, 0) if following is None else (following - start) * binary.frame
        if length and offset + length > end:
            length = max(end - offset, 0) // binary.frame * binary.frame + 1  # reading reports the cut
        segment = Segment(start, rate, number(entry, "core:frequency"), _time(entry.get("core:datetime")))
        captures.append((binary if captures else checked).capture(segment, offset, length))
        offset += length
    return Recording(name, captures, metadata["annotations"])
