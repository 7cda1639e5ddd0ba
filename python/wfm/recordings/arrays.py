"""Arrays of samples, as NumPy and MATLAB save them."""

import math
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ..core.types import Array, WfmError
from ..core.windows import Segment, checked_rate
from .binary import Binary, file_opener, to_complex
from .recording import PIECE, Capture, overlaid

MOST_VALUES = 1 << 28  # in a MATLAB file before version 7.3, which is read whole
_NUMERIC = re.compile(r"double|single|u?int\d+")
_RATE = re.compile(r"fs|sr|(samp|sample|sampling)?rate|(sample|sampling)freq(uency)?")
_CENTRE = re.compile(r"fc|(cent(er|re)|carrier)freq(uency)?")


def npy_captures(path: Path, named: Segment) -> list[Capture]:
    try:
        array = np.lib.format.open_memmap(path, "r")
    except ValueError as error:
        raise WfmError(f"it is not a whole array of numbers: {error}") from None
    stream = array.dtype.kind == "c" and array.size == max(array.shape, default=0)
    pairs = array.dtype.kind in "fiu" and array.shape[1:] == (2,) and array.flags.c_contiguous
    if not (stream or pairs):
        raise WfmError(f"it holds {array.dtype} of shape {array.shape}; complex (N,), or I and Q as (N, 2), is needed")
    return [Binary(file_opener(path), array.real.dtype).capture(named, array.offset, array.nbytes)]


@contextmanager
def _matlab_errors() -> Iterator[None]:
    from scipy.io.matlab import MatReadError

    try:
        yield
    except WfmError:
        raise
    except (MatReadError, ValueError, TypeError, IndexError, KeyError, OSError, zlib.error) as error:
        raise WfmError(f"it is not a whole MATLAB file ({error})") from None


def _variables(path: Path) -> Mapping[str, Any]:
    """The numeric ones. Those of version 7.3 stay on disk, as HDF5 datasets."""
    import scipy.io

    if scipy.io.matlab.matfile_version(str(path))[0] == 2:
        try:
            import h5py
        except ImportError:
            raise WfmError("a MATLAB 7.3 file needs h5py: install that, or save the file with -v7") from None
        found = {name: item for name, item in h5py.File(path).items() if isinstance(item, h5py.Dataset)}
        if any(item.size and item.nbytes > 2000 * path.stat().st_size for item in found.values()):
            raise WfmError("it claims more samples than it can hold")
        return {name: item for name, item in found.items() if item.attrs.get("MATLAB_class") != b"char"}
    listed = [entry for entry in scipy.io.whosmat(path) if _NUMERIC.fullmatch(entry[2])]
    if sum(math.prod(shape) for _, shape, _ in listed) > MOST_VALUES:
        raise WfmError(f"it holds more than {MOST_VALUES:,} values: save it with -v7.3")
    loaded = scipy.io.loadmat(path, variable_names=[name for name, _, _ in listed])
    # MATLAB stores whole numbers in the smallest type that holds them, so the class decides the scale.
    return {
        name: loaded[name] if np.iscomplexobj(loaded[name]) else loaded[name].astype(kind) for name, _, kind in listed
    }


def _values(variable: Any, part: slice) -> Array:
    """(samples, 1 or 2) real values, from along a variable's longer side."""
    values = variable[part] if variable.shape[0] >= variable.shape[1] else variable[:, part].T
    if values.dtype.names:
        return np.hstack([values["real"], values["imag"]])
    return np.hstack([values.real, values.imag]) if values.dtype.kind == "c" else values


def _stream(variables: Mapping[str, Any]) -> list[Any]:
    """The one variable that holds the samples, or the two that hold I and Q."""
    long = {name: item for name, item in variables.items() if item.ndim == 2 and max(item.shape) > 2}
    vectors = {name: item for name, item in long.items() if min(item.shape) == 1}
    found = {name: [item] for name, item in vectors.items() if item.dtype.kind in "cV"}
    i, q = (vectors.get(name, vectors.get(name.lower())) for name in "IQ")
    if not found and i is not None and q is not None and i.size == q.size:
        return [i, q]
    found = found or {name: [item] for name, item in long.items() if min(item.shape) == 2 and item.dtype.kind in "fiu"}
    if len(found) > 1:
        raise WfmError(f"it holds several recordings ({', '.join(found):.200}): save each in a file of its own")
    if not found:
        held = ", ".join(f"{name} {item.shape}" for name, item in variables.items()) or "no array of numbers"
        raise WfmError(f"it holds {held:.200}; a complex vector, vectors I and Q, or an (N, 2) array is needed")
    return found.popitem()[1]


def _scalar(variables: Mapping[str, Any], named: Callable[[str], object]) -> float | None:
    for name, item in variables.items():
        if named(name.lower().replace("_", "")) and item.size == 1 and item.dtype.kind in "fiu":
            return value if math.isfinite(value := float(np.ravel(item)[0])) else None
    return None


def mat_captures(path: Path, named: Segment) -> list[Capture]:
    with _matlab_errors():
        variables = _variables(path)
        stream, rate, centre = _stream(variables), *(_scalar(variables, name.fullmatch) for name in (_RATE, _CENTRE))
    count = max(stream[0].shape)

    def read(skip: int = 0, most: int | None = None) -> Iterator[Array]:
        stop = count if most is None else min(skip + most, count)
        for start in range(skip, stop, PIECE):
            with _matlab_errors():
                values = np.hstack([_values(variable, slice(start, min(start + PIECE, stop))) for variable in stream])
            yield to_complex(values)

    return [Capture(overlaid(named, Segment(0, checked_rate(rate), centre or None)), count, read)]
