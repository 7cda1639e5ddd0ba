"""A digest of the code that makes examples, so that a cache goes stale when that code changes."""

import ast
import hashlib
import sys
from collections.abc import Iterator
from functools import cache
from importlib.machinery import all_suffixes
from pathlib import Path

# Files that a module finds by itself, and does not name.
FOUND_BY: dict[tuple[str, ...], str] = {
    ("waveforms", "__init__.py"): "waveforms/*.py",
    ("core", "catalogue.py"): "catalogue/*.yaml",
}


def _files(module: Path) -> list[Path]:
    """The source or the compiled extension of a module or package, given without its ending."""
    candidates = [module / "__init__.py", *(Path(f"{module}{ending}") for ending in all_suffixes())]
    return [file for file in candidates if file.is_file()]


def _imported(file: Path) -> Iterator[Path]:
    if pattern := FOUND_BY.get(file.parts[-2:]):
        yield from file.parents[1].glob(pattern)
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = file.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for name in node.names:
                yield from _files(base / name.name) or _files(base)


@cache
def code_digest(module: str) -> str:
    """Covers the module of this name, and all of the package that it imports, however indirectly."""
    pending, seen = [Path(str(sys.modules[module].__file__))], set[Path]()
    while pending:
        if (file := pending.pop()) not in seen:
            seen.add(file)
            pending += _imported(file) if file.suffix == ".py" else []
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(seen))).hexdigest()
