"""Finding files, and writing one whole or not at all."""

import fcntl
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .types import WfmError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once the block has ended without an error."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename, error.filename2 = os.fspath(path), None
        raise
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(path: str | os.PathLike[str]) -> Iterator[None]:
    """Wait for any other thread or process that is changing the file. Hold this from reading it to replacing it."""
    target = Path(path).resolve()
    lock = target.with_name(f".{target.name}.lock")
    while True:
        with lock.open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if os.fstat(file.fileno()).st_nlink:  # else its last holder removed it, and another may have made a new one
                try:
                    yield
                finally:
                    lock.unlink(missing_ok=True)
                return


def check_writable(path: str | os.PathLike[str], ending: str = "") -> None:
    """Fail before the work that would fill the file, not after it.

    An existing file with another `ending` is kept: it is likelier a recording than the output.
    """
    target = Path(path).resolve()
    if target.is_file() and not target.name.lower().endswith(ending):
        raise WfmError(f"{os.fspath(path)} exists and is no {ending} file, so it is not replaced")
    if target.is_dir() or not os.access(target.parent, os.W_OK):
        raise WfmError(f"{os.fspath(path)} cannot be written: it is a folder, or its folder is missing or read-only")


def files_below(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """In order of name, through links to folders, and without hidden files. A broken link counts as a file."""
    above |= {folder.resolve()}
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            yield path
        elif not any(place.is_relative_to(path.resolve()) for place in above):  # else it is a loop
            yield from files_below(path, above)
