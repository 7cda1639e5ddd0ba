"""Front ends: windows of samples to a network's inputs. They learn nothing."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from . import _kernels, features, impulse
from .resampling import nearest_rate, resampled, span_at
from .simd import simd_target
from .types import Array, WfmError

SLICES = _kernels.PATCHES
RATES = (8e3, 61.44e6)  # those of training; the hint saturates outside a model's own

# Seconds after which a technology repeats itself: the 802.11b symbol; the useful OFDM symbols of
# 802.11a and ax; the 802.15.4 symbol; a third of an LTE symbol (its reference comb); and the
# useful symbols of 802.11ah, NR at 30 kHz, LTE, SUN-OFDM, and DVB-T 2k, 8k and 8k in 7 MHz.
DELAYS = (1e-6, 3.2e-6, 12.8e-6, 16e-6, 1 / 45e3, 32e-6, 1 / 30e3, 1 / 15e3, 96e-6, 224e-6, 896e-6, 1024e-6)
CORRELATION_LAGS = (1, *features.WINDOW_LAGS)
_CORRELATION_NAMES = ("neighbour_correlation", *(f"window_correlation@{lag}" for lag in features.WINDOW_LAGS))
_CORRELATIONS = [features.CONTEXT.index(name) for name in _CORRELATION_NAMES]


@dataclass(frozen=True)
class FrontEndSpec:
    """`raw` is the paper's, and standardises I and Q apart. `iq` scales them together.

    `cir` takes one channel impulse response in each window. With `rates`, a window is resampled to the
    nearest of them, and the network is told which that is.
    """

    kind: Literal["invariant", "raw", "iq", "cir"] = "invariant"
    window: int = _kernels.WINDOW
    delays: tuple[float, ...] = DELAYS
    rates: tuple[float, ...] = field(default=(), repr=False)  # checkpoints are named for the repr

    def __post_init__(self) -> None:
        if self.window % 16 or not 16 <= self.window <= 65536:
            raise WfmError("window must be a multiple of 16, up to 65536")
        if self.kind == "invariant" and (self.window, len(self.delays)) != (_kernels.WINDOW, _kernels.DELAYS):
            raise WfmError(f"the invariant front end takes a window of {_kernels.WINDOW} and {_kernels.DELAYS} delays")
        if self.rates and not (self.kind in ("raw", "iq") and len(self.rates) <= 16 and min(self.rates) >= 1):
            raise WfmError("rates are up to 16 sample rates in Hz, for the raw or iq front end")

    def span(self, rate: float | None) -> int:
        """The samples of a stream at this rate that make one window."""
        return span_at(self.rates, rate, self.window) if self.rates and rate else self.window

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The network's inputs, for one window."""
        if self.kind == "invariant":
            return {"patches": (SLICES, _kernels.PATCH_FEATURES), "context": (_kernels.CONTEXT_FEATURES,)}
        if self.kind == "cir":
            return {"patches": (SLICES, impulse.FEATURES)}
        return {"channels": (2, self.window)} | ({"nearest_rate": (len(self.rates),)} if self.rates else {})


class Described(NamedTuple):
    inputs: dict[str, Array]
    power: Array  # of each window before normalisation; 0 if it is silent or broken
    slices: Array  # the power of each sixteenth of each window

    @property
    def correlations(self) -> Array | float:
        """Each window's at CORRELATION_LAGS; 0 where the front end takes none."""
        if "context" not in self.inputs:
            return 0.0
        logs = self.inputs["context"][:, _CORRELATIONS]
        logs[:, 0] *= -1
        sizes = np.exp(logs) - np.float32(0.01)
        sizes[:, 0] = np.float32(0.992) - sizes[:, 0]
        return sizes


class FrontEnd:
    """Describes one stream. The invariant kind remembers the windows before."""

    def __init__(
        self, spec: FrontEndSpec, rate: float | None, target: str | None = None, rates: tuple[float, float] = RATES
    ) -> None:
        self.spec, self._target = spec, target or simd_target()
        self.reach = 0  # the earlier windows that can change a window's description
        self._rate = np.zeros(len(spec.rates), np.float32)  # 1 at the nearest of the rates, if the stream's is known
        if spec.rates and rate:
            self._rate[nearest_rate(spec.rates, rate)] = 1
        if spec.kind == "invariant":
            lags = [round(delay * (rate or 0)) for delay in spec.delays]
            lags = [lag if 2 <= lag <= _kernels.LONGEST_LAG else 0 for lag in lags]
            hint = math.log10(min(max(rate, rates[0]), rates[1]) / 1e3) / 2 if rate else 0.0
            self.reach = _kernels.MEMORY + max(max(lags) // spec.window, 2)
            self._invariant = _kernels.Invariant(lags, hint, self._target)

    def describe(self, windows: Array, valid: int | None = None, run: int | None = None) -> Described:
        """The next (N, window or span) samples, of which the last window holds `valid`.

        With `run`, every `run` windows are a stream of their own, and each ends that way.
        """
        valid, length = valid or windows.shape[1], run or max(len(windows), 1)
        if self.spec.kind == "invariant":
            patches, context, power, slices = self._invariant.describe(windows, valid, length, run is not None)
            return Described({"patches": patches, "context": context}, power, slices)
        if self.spec.kind == "cir":
            patches, power = impulse.describe_responses(windows)
            return Described({"patches": patches}, power, np.repeat(power[:, None], SLICES, axis=1))
        settings, window = (length, self.spec.kind == "iq", self._target), self.spec.window
        channels, power, slices = _kernels.standardise(windows, valid, *settings)
        if windows.shape[1] != window:  # the powers stay those of the whole band
            channels, *_ = _kernels.standardise(
                resampled(windows, window), -(-valid * window // windows.shape[1]), *settings
            )
        rate = {"nearest_rate": np.tile(self._rate, (len(windows), 1))} if self.spec.rates else {}
        return Described({"channels": channels, **rate}, power, slices)
