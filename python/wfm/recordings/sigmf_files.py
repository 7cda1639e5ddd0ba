"""SigMF: a pair of files, given by either or by their bare name, or an archive."""

import json
import math
import re
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timezone
from functools import partial
from pathlib import Path
from typing import IO, Any

from ..core.types import WfmError
from ..core.windows import Segment, checked_rate
from .binary import Binary, Opener, checked_channel, file_opener
from .recording import Recording

META, DATA = ".sigmf-meta", ".sigmf-data"
ARCHIVES = (".sigmf", ".sigmf.gz", ".sigmf.xz")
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
    return _recording(name, metadata, file_opener(data), data.stat().st_size, channel)


def open_archive(name: str, path: Path, channel: int | None) -> Recording:
    @contextmanager
    def member(info: tarfile.TarInfo) -> Iterator[IO[bytes]]:
        with _archive(path) as archive:
            file = archive.extractfile(info)
            assert file is not None
            yield file

    with _archive(path) as archive:
        files = [info for info in archive if info.isfile() and not Path(info.name).name.startswith("._")]
    metas, datas = ([info for info in files if info.name.endswith(ending)] for ending in (META, DATA))
    if len(metas) != 1 or len(datas) != 1:
        raise WfmError(
            f"the archive holds {len(metas)} metadata and {len(datas)} data files, not one of each: unpack it with tar"
        )
    with member(metas[0]) as file:
        metadata = read_metadata(file)
    return _recording(name, metadata, partial(member, datas[0]), datas[0].size, channel)


@contextmanager
def _archive(path: Path) -> Iterator[tarfile.TarFile]:
    import lzma
    import zlib

    try:
        with tarfile.open(path) as archive:
            yield archive
    except (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError):
        raise WfmError("the archive is cut off or damaged") from None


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


def _recording(name: str, metadata: dict[str, Any], opener: Opener, size: int, channel: int | None) -> Recording:
    from sigmf.sigmffile import dtype_info

    about = metadata["global"]
    datatype = str(about.get("core:datatype")).lower()
    if not re.fullmatch(r"[cr](f32|f64|[iu](8|16|32))(_[lb]e)?", datatype):
        raise WfmError(f"its core:datatype, {about.get('core:datatype')!r:.40}, is not a SigMF sample type")
    if datatype.startswith("r"):
        raise WfmError(f"its samples are real ({datatype}), and complex I/Q is needed")
    channels = whole_number(about, "core:num_channels", 1)
    binary = Binary(opener, dtype_info(datatype)["component_dtype"], channels, checked_channel(channel, channels))
    rate, end = checked_rate(number(about, "core:sample_rate")), size - whole_number(about, "core:trailing_bytes")

    entries = sorted(metadata["captures"] or [{}], key=lambda entry: whole_number(entry, "core:sample_start"))
    starts = [whole_number(entry, "core:sample_start") for entry in entries]
    # Indices are absolute where a recording is split over files, and core:offset is this file's first.
    origin = whole_number(about, "core:offset") if starts[0] >= whole_number(about, "core:offset") else 0
    if starts[0] > origin:
        entries, starts = [{}, *entries], [origin, *starts]
    captures, offset = [], 0
    for entry, start, following in zip(entries, starts, [*starts[1:], None], strict=True):
        offset += whole_number(entry, "core:header_bytes")
        length = max(end - offset, 0) if following is None else (following - start) * binary.frame
        segment = Segment(start, rate, number(entry, "core:frequency"), _time(entry.get("core:datetime")))
        captures.append(binary.capture(segment, offset, length))
        offset += length
    return Recording(name, captures, metadata["annotations"])
