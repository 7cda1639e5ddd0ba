"""A model file, loaded: its card, its network on ONNX Runtime, `predict` and `embed`."""

import copy
import hashlib
import math
import os
import threading
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeAlias
from zipfile import is_zipfile

import numpy as np
import numpy.typing as npt
import onnxruntime

from .card import CARD_KEY, Card
from .decisions import Decider, Extent, count_feature
from .files import replacing
from .front_ends import Described, FrontEnd, FrontEndSpec
from .labels import Labels
from .lessons import Lessons
from .threads import WorkQueue
from .types import Array, WfmError
from .windows import as_windows, checked_rate

BUNDLED = Path(__file__).parents[1] / "models"
LARGEST_FILE = 64 << 20
SHORTEST = 32  # samples; less is no evidence
# A batch is small enough for the cache, and large enough that threads seldom meet at the GIL.
BATCH_SAMPLES, BATCH_WINDOWS = 1 << 18, 128

ModelLike: TypeAlias = "Model | str | os.PathLike[str]"


def bundled_models() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.onnx"))


def load(name_or_file: ModelLike = "technology", provider: str | None = None) -> "Model":
    """A bundled model by name, or a model file. `provider` names an ONNX Runtime execution provider."""
    if isinstance(name_or_file, Model):
        return name_or_file
    bundled = name_or_file in bundled_models()
    path = BUNDLED / f"{name_or_file}.onnx" if bundled else Path(name_or_file).expanduser()
    if not path.is_file():
        raise WfmError(f"{str(name_or_file)!r} is neither a model file nor one of {', '.join(bundled_models())}")
    if path.stat().st_size > LARGEST_FILE:
        raise WfmError(f"{path} is not a usable model: it is larger than {LARGEST_FILE >> 20} MiB")
    if is_zipfile(path):
        raise WfmError(f"{path} is not a model. If it is an encoder, make one from it with `wfm finetune --start`")
    providers = _providers(provider)
    try:
        return Model(path.read_bytes(), providers)
    except ValueError as error:
        raise WfmError(f"{path} is not a usable model: {error}") from None


def _providers(provider: str | None) -> tuple[str, ...]:
    available = {name.lower().removesuffix("executionprovider"): name for name in onnxruntime.get_available_providers()}
    available.pop("azure", None)  # a remote service, not a processor
    wanted = (provider or "cpu").lower().removesuffix("executionprovider")
    if wanted not in available:
        raise WfmError(
            f"this ONNX Runtime has no {provider!r} provider, only {', '.join(available)}; "
            "CUDA and TensorRT need onnxruntime-gpu in place of onnxruntime"
        )
    return tuple(dict.fromkeys([available[wanted], available["cpu"]]))


def open_session(
    content: bytes, providers: tuple[str, ...] = ("CPUExecutionProvider",)
) -> onnxruntime.InferenceSession:
    """One thread, because ONNX Runtime's idle ones spin."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    onnxruntime.disable_telemetry_events()
    try:
        session = onnxruntime.InferenceSession(content, options, providers, enable_fallback=False)
    except Exception as error:  # ONNX Runtime's exceptions share no other base class
        raise WfmError(f"it is damaged or not ONNX ({str(error).splitlines()[0].split(' : ')[-1]})") from None
    if providers[0] not in session.get_providers():
        raise WfmError(f"ONNX Runtime could not start {providers[0]}; check its drivers and libraries")
    return session


def checked_rows(windows: npt.ArrayLike, spec: FrontEndSpec, rate: float | None) -> Array:
    """(N, length) samples for a front end, without a last window that is too short to be evidence."""
    rows, span = np.asarray(windows), spec.span(rate)
    if spec.kind == "cir":
        rows = rows.astype(np.complex64) if rows.dtype.kind in "fiu" else rows  # magnitudes will do
        if rows.ndim == 2 and rows.shape[1] > span:
            raise WfmError(f"an impulse response has at most {span} taps, not {rows.shape[1]}")
    if rows.dtype.kind != "c" or rows.ndim != 2 or rows.shape[1] < SHORTEST:
        raise WfmError(
            f"windows must be complex, of shape (N, {SHORTEST} or more), not {rows.dtype} of shape {rows.shape}"
        )
    return rows[:, : rows.shape[1] // span * span] if 0 < rows.shape[1] % span < SHORTEST else rows


def _mean_of(embeddings: Array, chosen: Array) -> Array:
    """The mean over the `chosen` (runs, windows) of each run; zeros where there is none."""
    weights = chosen / chosen.sum(axis=1, keepdims=True).clip(1)
    return np.einsum("nw,nwe->ne", weights.astype(np.float32), embeddings.reshape(*chosen.shape, -1))


class Model:
    """Safe to share between threads."""

    def __init__(self, content: bytes, providers: tuple[str, ...] = ("CPUExecutionProvider",)) -> None:
        self.content, self.providers = content, providers
        self.fingerprint = hashlib.sha256(content).digest()[:8]
        self._session = open_session(content, providers)
        metadata = self._session.get_modelmeta().custom_metadata_map
        if CARD_KEY not in metadata:
            raise WfmError("it is an ONNX file, but not one that gr-wfm made")
        self.card = Card.from_json(metadata[CARD_KEY])
        self._last = threading.local()
        self.window = self.card.front_end.window
        self.batch = min(BATCH_SAMPLES // self.window, BATCH_WINDOWS)
        self._no_windows = {
            name: np.zeros((0, *shape), np.float32) for name, shape in self.card.front_end.shapes.items()
        }
        try:
            self.embedding_size: int = self._session.get_outputs()[0].shape[1]
            self._no_groups = np.zeros((0, self.embedding_size + 1), np.float32)
            blank = {name: np.zeros((1, *shape), np.float32) for name, shape in self.card.front_end.shapes.items()}
            embeddings, logits, signatures = self._run(blank, self._no_groups)
            self.signature_size: int = signatures.shape[1]
            self.decider = Decider(self.card, self.signature_size)
            self.lessons = Lessons(self.card.lessons, self.signature_size) if self.card.lessons else None
            fits = (
                logits.shape[1] == len(self.card.classes)
                and np.isfinite(
                    self.decider.with_prototypes(self.decider.trained(logits), signatures, embeddings)
                ).all()
            )
        except Exception:  # as in open_session
            fits = False
        if not fits:
            raise WfmError("its network does not match its card")

    @property
    def labels(self) -> list[str]:
        """The columns of `predict`. A lesson needs measurements, so its column is 0."""
        return list(dict.fromkeys([*self.card.labels, *self.card.taught]))

    def at_rate(self, rate: float | None) -> "Model":
        """For a stream at this rate: `window` counts the stream's samples, which differ where they are resampled."""
        if (span := self.card.front_end.span(rate)) == self.window:
            return self
        view = copy.copy(self)
        view.window, view.tree = span, self.tree
        return view

    @cached_property
    def tree(self) -> Labels:
        return Labels(self.card)

    def _run(self, inputs: dict[str, Array], pooled: Array) -> list[Array]:
        """The embeddings, logits and signatures. Model files call the first `evidence`."""
        return self._session.run(["evidence", "logits", "signatures"], {**inputs, "pooled": pooled})

    def encode(self, inputs: dict[str, Array], power: Array) -> tuple[Array, Array]:
        """A front end's output to each window's embedding and probabilities (see `Decider`)."""
        embeddings, logits, _ = self._run(inputs, self._no_groups)
        probabilities = self.decider.trained(logits)
        if np.count_nonzero(power) < len(power):
            probabilities[power == 0] = 0
            probabilities[power == 0, -1 if self.decider.noise is None else self.decider.noise] = 1
        return embeddings, probabilities

    def classify_pooled(self, embeddings: Array, counts: Array) -> tuple[Array, Array]:
        """The mean embedding of groups of windows to each group's probabilities and signature."""
        pooled = np.empty((len(embeddings), self.embedding_size + 1), np.float32)
        pooled[:, :-1], pooled[:, -1] = embeddings, count_feature(counts)
        _, logits, signatures = self._run(self._no_windows, pooled)
        return self.decider.with_prototypes(self.decider.trained(logits), signatures, embeddings), signatures

    def active(self, probabilities: Array, power: Array) -> Array:
        """Which windows count as evidence of a signal."""
        return (self.decider.noise_probability(probabilities) < self.card.thresholds.window_noise) & (power > 0)

    def predict(self, windows: npt.ArrayLike, sample_rate: float | None = None) -> Array:
        """Complex (N, length) samples to (N, labels) probabilities.

        Each row is classified alone, and may be of any length from 32 samples. The probability of
        `unknown` is spread evenly over the labels, so no label stands out for a strange signal.
        """
        return self._classify_rows(windows, sample_rate).dot(self.decider.spread)

    def embed(self, windows: npt.ArrayLike, sample_rate: float | None = None) -> Array:
        """Complex (N, length) samples to (N, size) embeddings.

        A row of several windows gets the mean of those that hold a signal, as an event does; or of
        all, if none does. A row that is silent or broken gets zeros.
        """
        return self._for_rows(windows, sample_rate, self._embed_batch, self.embedding_size)

    def identify(self, windows: npt.ArrayLike, sample_rate: float | None = None) -> list[tuple[str, float]]:
        """The label and confidence of each row, decided as for events: `unknown` included."""
        probabilities = self._classify_rows(windows, sample_rate)
        if sample_rate:
            probabilities = self.decider.restricted(probabilities, Extent(sample_rate, sample_rate))
        choice, confidence = self.decider.decide(probabilities)
        return [
            (self.decider.names[index], sure) for index, sure in zip(choice.tolist(), confidence.tolist(), strict=True)
        ]

    def _classify_rows(self, windows: npt.ArrayLike, sample_rate: float | None) -> Array:
        return self._for_rows(windows, sample_rate, self._classify_batch, len(self.decider.names))

    def _for_rows(
        self, windows: npt.ArrayLike, sample_rate: float | None, work: Callable[[Array, float | None], Array], size: int
    ) -> Array:
        """`work` gives `size` values for each row of a batch. The cores share the batches."""
        rate = checked_rate(sample_rate)
        rows = checked_rows(windows, self.card.front_end, rate)
        if len(rows) == 1:
            return work(rows, rate)
        results = np.empty((len(rows), size), np.float32)

        def fill(batches: Iterator[slice]) -> None:
            for batch in batches:
                results[batch] = work(rows[batch], rate)

        WorkQueue(len(rows), max(self.batch // math.ceil(rows.shape[1] / self.card.front_end.span(rate)), 1)).run(fill)
        return results

    def new_front_end(self, rate: float | None) -> FrontEnd:
        return FrontEnd(self.card.front_end, rate, rates=self.card.rates)

    def front_end(self, rate: float | None) -> FrontEnd:
        """For runs that stand alone. Each thread keeps its last few, which take as long to make as to use."""
        if not hasattr(self._last, "front_end"):
            self._last.front_end = lru_cache(64)(self.new_front_end)
        return self._last.front_end(rate)

    def _describe(self, rows: Array, rate: float | None) -> Described:
        samples, valid = as_windows(rows, self.card.front_end.span(rate))
        return self.front_end(rate).describe(samples, valid, len(samples) // len(rows))

    def _classify_batch(self, rows: Array, rate: float | None) -> Array:
        inputs, power, _ = self._describe(rows, rate)
        if len(power) == len(rows) and not self.card.prototypes:
            return self.encode(inputs, power)[1]
        return self.pool(inputs, power.reshape(len(rows), -1))

    def _embed_batch(self, rows: Array, rate: float | None) -> Array:
        inputs, power, _ = self._describe(rows, rate)
        embeddings, probabilities = self.encode(inputs, power)
        active = self.active(probabilities, power).reshape(len(rows), -1)
        return _mean_of(
            embeddings, np.where(active.any(axis=1, keepdims=True), active, power.reshape(active.shape) > 0)
        )

    def pool(self, inputs: dict[str, Array], power: Array) -> Array:
        """The probabilities of runs of windows with (runs, windows) `power`. A quiet run gets their mean."""
        embeddings, probabilities = self.encode(inputs, power.ravel())
        active = self.active(probabilities, power.ravel()).reshape(power.shape)
        pooled, _ = self.classify_pooled(_mean_of(embeddings, active), active.sum(axis=1).clip(1))
        return np.where(active.any(axis=1, keepdims=True), pooled, probabilities.reshape(*power.shape, -1).mean(axis=1))

    def with_card(self, card: Card) -> "Model":
        import onnx

        graph = onnx.load_from_string(self.content)
        onnx.helper.set_model_props(graph, {CARD_KEY: card.to_json()})
        return Model(graph.SerializeToString(), self.providers)

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(path) as file:
            file.write(self.content)


def has_labels(model: ModelLike, labels: str) -> bool:
    """Whether the model opens, and has each of these labels, in any case. They are separated by commas."""
    try:
        return bool(load(model).tree.chosen(labels))
    except (WfmError, OSError):
        return False
