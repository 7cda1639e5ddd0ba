"""SigMF archives. A compressed one cannot be read from the middle, so it is unpacked once, to a temporary file."""

import io
import lzma
import os
import shutil
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from gzip import BadGzipFile
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ..core.types import WfmError
from .binary import Opener, file_opener
from .recording import Recording
from .sigmf_files import DATA, META, described_recording, read_metadata

MOST_UNPACKED, MOST_MEMBERS = 16 << 30, 1000
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, BadGzipFile, EOFError, zlib.error, lzma.LZMAError)


@dataclass(frozen=True)
class _Member:
    name: str
    size: int
    open: Callable[[], Any]
    offset: int | None = None  # in the archive, if it lies there as it is


class _Unpacked:
    """The file has no name, so nothing is left of it however the process ends."""

    def __init__(self, source: AbstractContextManager[IO[bytes]], size: int) -> None:
        if size > shutil.disk_usage(tempfile.gettempdir()).free:
            raise WfmError(f"{tempfile.gettempdir()} has no room to unpack its {size:,} bytes: set TMPDIR")
        with tempfile.TemporaryFile() as file, source as member:
            shutil.copyfileobj(member, file, 1 << 20)
            self.descriptor = os.dup(file.fileno())
        weakref.finalize(self, os.close, self.descriptor)


class _Reader(io.RawIOBase):
    """Each keeps a position of its own, so threads and forked processes can share the file."""

    def __init__(self, unpacked: _Unpacked) -> None:
        self._unpacked, self._position = unpacked, 0

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset
        return offset

    def readinto(self, buffer: Any) -> int:
        count = os.preadv(self._unpacked.descriptor, [buffer], self._position)
        self._position += count
        return count


def _members(path: Path) -> Iterator[_Member]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as folder:
            for entry in folder.infolist():
                yield _Member(entry.filename, entry.file_size, partial(folder.open, entry))
        return
    with tarfile.open(path) as archive:
        plain = isinstance(archive.fileobj, io.BufferedReader)
        for info in archive:
            offset = info.offset_data if plain and not info.issparse() else None
            yield _Member(info.name if info.isfile() else "", info.size, partial(archive.extractfile, info), offset)


def _contents(path: Path) -> tuple[dict[str, Any], Opener, int, int]:
    """The metadata; and the samples' file, offset and size."""
    metas: list[dict[str, Any]] = []
    datas: list[tuple[Any, int, int]] = []
    unpacked = 0
    for count, member in enumerate(_members(path), 1):
        unpacked += member.size if member.offset is None else 0
        if unpacked > MOST_UNPACKED or count > MOST_MEMBERS:
            raise WfmError(
                f"the archive claims more than {MOST_UNPACKED >> 30} GiB or {MOST_MEMBERS:,} files: unpack it yourself"
            )
        if member.offset is not None and member.offset + member.size > path.stat().st_size:
            raise EOFError
        name = PurePosixPath(member.name.lower())
        if name.name.startswith("._"):  # macOS keeps a file's attributes in these
            continue
        if (name.suffix == META and metas) or (name.suffix == DATA and datas):
            raise WfmError("the archive holds more than one recording: unpack it")
        if name.suffix == META:
            with member.open() as file:
                metas.append(read_metadata(file))
        elif name.suffix == DATA and member.offset is None:
            datas.append((partial(_Reader, _Unpacked(member.open(), member.size)), 0, member.size))
        elif name.suffix == DATA:
            datas.append((file_opener(path), member.offset or 0, member.size))
    if not (metas and datas):
        raise WfmError(f"the archive holds no {DATA if metas else META} file")
    return metas[0], *datas[0]


def open_archive(name: str, path: Path, channel: int | None) -> Recording:
    try:
        contents = _contents(path)
    except _DAMAGE:
        raise WfmError("the archive is cut off or damaged") from None
    except RuntimeError as error:  # zipfile's, for a password or a method that it lacks
        raise WfmError(f"the archive cannot be unpacked ({error})") from None
    return replace(described_recording(name, *contents, channel), files=(path,))
