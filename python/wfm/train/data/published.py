"""Published datasets, in their own layouts. docs/datasets.md says where to get them."""

import pickle
import re
import zlib
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar
from zipfile import BadZipFile

import numpy as np

from ...core.files import files_below
from ...core.types import Array, WfmError
from ...recordings.opening import naming
from ...recordings.responses import Responses, labels_and_links, read_responses
from ...recordings.tables import read_table
from .clips import Clip, Source, files_identity

ROWS = 512  # in a part
CLIP = 4 * 4096
RADIOML_2018 = [
    *("OOK", "4ASK", "8ASK", "BPSK", "QPSK", "8PSK", "16PSK", "32PSK", "16APSK", "32APSK", "64APSK", "128APSK"),
    *("16QAM", "32QAM", "64QAM", "128QAM", "256QAM", "AM-SSB-WC", "AM-SSB-SC", "AM-DSB-WC", "AM-DSB-SC"),
    *("FM", "GMSK", "OQPSK"),
]


class Published(Source):
    """Files that match `pattern` below a folder, or one file; each gives one or more parts."""

    pattern: str

    def __init__(self, path: Path) -> None:
        self.files = [path] if path.is_file() else [file for file in files_below(path) if file.match(self.pattern)]
        if not self.files:
            raise WfmError(f"{path} holds no {self.pattern} files")
        found: set[str] = set()
        self._parts: list[tuple[int, int]] = []
        for index, file in enumerate(self.files):
            with naming(file):
                labels, parts = self.survey(file)
            found.update(labels)
            self._parts += [(index, part) for part in range(parts)]
        self.labels = tuple(sorted(found))

    @abstractmethod
    def survey(self, file: Path) -> tuple[list[str], int]:
        """The file's labels, and its number of parts."""

    @abstractmethod
    def read(self, file: Path, part: int, group: int) -> list[Clip]: ...

    def __len__(self) -> int:
        return len(self._parts)

    def identity(self) -> str:
        return repr((type(self).__name__, files_identity(self.files)))

    def clips(self, index: int, window: int) -> list[Clip]:
        file, part = self._parts[index]
        with naming(self.files[file]):
            return self.read(self.files[file], part, file)


class NamedStreams(Published):
    """Each file is one recording, and the start of its name gives its label."""

    prefixes: ClassVar[dict[str, str]]

    def label(self, file: Path) -> str:
        for prefix, label in self.prefixes.items():
            if file.name.lower().startswith(prefix):
                return label
        raise WfmError(f"its name starts with none of {', '.join(self.prefixes)}")

    def survey(self, file: Path) -> tuple[list[str], int]:
        return [self.label(file)], 1

    def stream(self, samples: Array, rate: float, file: Path, group: int) -> list[Clip]:
        pieces = samples[: len(samples) // CLIP * CLIP].reshape(-1, CLIP) if len(samples) >= CLIP else [samples]
        label = self.labels.index(self.label(file))
        return [Clip(piece, rate, label, group) for piece in pieces]


def _named_rate(file: Path) -> float | None:
    match = re.search(r"(\d+(?:\.\d+)?)msps", file.name, re.IGNORECASE)
    return float(match[1]) * 1e6 if match else None


class Ghent(NamedStreams):
    """The rate is the paper's 10 MS/s. The dataset's README says 1 MS/s, which its DVB-T symbols contradict."""

    pattern = "*.bin"
    prefixes: ClassVar = {"lte": "lte", "wf": "wifi", "dvbt": "dvbt"}

    def read(self, file: Path, part: int, group: int) -> list[Clip]:
        samples = np.fromfile(file, "<c8")[100_000:]  # the authors skip the receiver's start
        if not len(samples):
            raise WfmError("it holds no more than the 100,000 samples that are skipped")
        return self.stream(samples, _named_rate(file) or 10e6, file, group)


class SubGigahertz(NamedStreams):
    pattern = "*.mat"
    prefixes: ClassVar = {
        "80211ah": "halow",
        "sunofdm": "wisun",
        "zigbee": "wisun",
        "lora": "lora",
        "sigfox": "sigfox",
        "noise": "noise",
    }

    def read(self, file: Path, part: int, group: int) -> list[Clip]:
        import scipy.io

        with _layout("MATLAB 5 with IQ_samples", scipy.io.matlab.MatReadError):
            samples = scipy.io.loadmat(file, variable_names=["IQ_samples"])["IQ_samples"]
        return self.stream(samples.ravel(), 2.048e6, file, group)


class Girmay(Published):
    """One file is one recording of one class, so its last fifth stands in for another."""

    pattern = "*.mat"
    names: ClassVar = {
        "LTE": "lte",
        "Five_G": "nr",
        "ITSG5": "its-g5",
        "CV2X": "c-v2x",
        "WiFi": "wifi",
        "Noise": "noise",
    }

    def survey(self, file: Path) -> tuple[list[str], int]:
        import h5py

        with _layout(f"MATLAB 7.3 with one of {', '.join(self.names)}"), h5py.File(file) as content:
            return [self.names[min(self.names.keys() & content.keys())]], 1

    def read(self, file: Path, part: int, group: int) -> list[Clip]:
        import h5py

        with h5py.File(file) as content:
            name = min(self.names.keys() & content.keys())
            i, q = np.split(content[name][()].T, 2, axis=1)
        label, hertz = self.labels.index(self.names[name]), _named_rate(file)
        tests = np.arange(len(i)) >= 0.8 * len(i)
        return [
            Clip(row, hertz, label, 2 * group + test, test=test)
            for row, test in zip(i + 1j * q, tests.tolist(), strict=True)
        ]


class _Pickled:
    """Stands in for a pickled numpy array or dtype, and only keeps what the pickle hands it."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def array(self) -> Array:
        _, shape, dtype, fortran, data = self.state
        if dtype.arguments[0] not in ("f4", "f8"):
            raise WfmError("it holds an array that is not of floats")
        values = np.frombuffer(
            data.encode("latin1") if isinstance(data, str) else data, dtype.state[1] + dtype.arguments[0]
        )
        return values.reshape(shape, order="F" if fortran else "C")


class _ArraysOnly(pickle.Unpickler):
    """A pickle can name any function to call. Nothing that this one names is called."""

    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] == "numpy" and name in ("_reconstruct", "ndarray", "dtype"):
            return _Pickled
        if (module, name) == ("_codecs", "encode"):
            return lambda text, _: text
        raise WfmError(f"it asks for {module}.{name}, and only numpy arrays are admitted")


class RadioMl2016(Published):
    """The pickle, or an .npz of `iq`, `label`, `snr` and perhaps `test`. Each frame is a group."""

    pattern = "*.pkl"

    def survey(self, file: Path) -> tuple[list[str], int]:
        if len(self.files) > 1:
            raise WfmError("name one RadioML file, not a folder of several")
        with (
            _layout("RadioML 2016", pickle.UnpicklingError, EOFError, AttributeError, BadZipFile),
            file.open("rb") as content,
        ):
            if file.suffix == ".npz":
                self._data = dict(np.load(content))
            else:
                sets = {key: value.array() for key, value in _ArraysOnly(content, encoding="latin1").load().items()}
                label, snr = (
                    np.repeat(column, [len(rows) for rows in sets.values()]) for column in zip(*sets, strict=True)
                )
                self._data = {"iq": np.concatenate(list(sets.values())), "label": label, "snr": snr}
            self._data.setdefault("test", np.zeros(len(self._data["snr"]), bool))
            return np.unique(self._data["label"]).tolist(), -(-len(self._data["iq"]) // ROWS)

    def read(self, file: Path, part: int, group: int) -> list[Clip]:
        iq, label, snr, test = (self._data[key] for key in ("iq", "label", "snr", "test"))
        rows = range(len(iq))[part * ROWS :][:ROWS]
        return [
            Clip(iq[n, 0] + 1j * iq[n, 1], None, self.labels.index(label[n]), n, snr[n], test=test[n]) for n in rows
        ]


class RadioMl2018(Published):
    """The dataset's own classes.txt is in the wrong order, so it is not read."""

    pattern = "*.hdf5"

    def survey(self, file: Path) -> tuple[list[str], int]:
        import h5py

        with _layout("HDF5 with X, Y and Z"), h5py.File(file) as content:
            return RADIOML_2018, -(-min(len(content[key]) for key in "XYZ") // ROWS)

    def read(self, file: Path, part: int, group: int) -> list[Clip]:
        import h5py

        with h5py.File(file) as content:
            x, y, z = (content[key][part * ROWS : (part + 1) * ROWS] for key in "XYZ")
        labels = [self.labels.index(RADIOML_2018[index]) for index in y.argmax(axis=1)]
        return [
            Clip(x[n, :, 0] + 1j * x[n, :, 1], None, labels[n], part * ROWS + n, z[n].item()) for n in range(len(x))
        ]


class Links(Published):
    """Labelled impulse responses in a table or an .npz: eWINE, the flat, or a user's own."""

    pattern = "*.csv"

    def load(self, file: Path) -> Responses:
        return read_responses(file)

    def survey(self, file: Path) -> tuple[list[str], int]:
        if self.load(file).nlos is None:
            raise WfmError("it has no NLOS column to learn from")
        return ["los", "nlos"], 1

    def read(self, file: Path, part: int, group: int) -> list[Clip]:
        """A link is one group in all the files that name it. Where rows name none, the file is the group."""
        data = self.load(file)
        assert data.nlos is not None
        links = [f"file {group}"] * len(data.taps) if data.links is None else data.links
        groups = [zlib.crc32(str(link).encode()) >> 5 for link in links]
        return [
            Clip(taps, None, int(nlos), link) for taps, nlos, link in zip(data.taps, data.nlos, groups, strict=True)
        ]


class Fontaine(Links):
    """CIRsV2.hdf5, with a meta_*.csv beside it for each environment to be used."""

    pattern = "meta_*.csv"

    @staticmethod
    def _archives(file: Path) -> list[Path]:
        return [folder / "CIRsV2.hdf5" for folder in file.absolute().parents[:2] if (folder / "CIRsV2.hdf5").is_file()]

    def identity(self) -> str:
        return super().identity() + repr(files_identity(self._archives(file)[0] for file in self.files))

    def load(self, file: Path) -> Responses:
        import h5py

        def plain(name: str) -> str:
            return re.sub(r"meta|full|_", "", name.lower())

        with (
            _layout("a table beside a CIRsV2.hdf5 that has its environment", IndexError),
            h5py.File(self._archives(file)[0]) as content,
        ):
            taps = content[{plain(key): key for key in content}[plain(file.stem)]][()]
        nlos, links = labels_and_links(read_table(file))
        if nlos is not None and len(nlos) != len(taps):
            raise WfmError(f"it has {len(nlos)} rows for {len(taps)} responses")
        return Responses(taps, nlos, links)


@contextmanager
def _layout(wanted: str, *more: type[Exception]) -> Iterator[None]:
    faults: tuple[type[Exception], ...] = (KeyError, ValueError, TypeError, OSError, *more)
    try:
        yield
    except WfmError:
        raise
    except faults as error:
        raise WfmError(f"it is not {wanted} ({type(error).__name__}: {error})") from None
