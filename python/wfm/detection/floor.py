"""The noise floor: a shape across the band, times a gain for each row.

The shape is the lower envelope of the quietest rows, so it follows the passband. A signal wider
than FLOOR_SPAN would be part of it, so its highest plateau must prove to be a receiver's noise:
around 0 Hz, and without structure. A rise of the whole band must prove the same, to be a gain step.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..core._kernels import low_ranks
from ..core.fft import fast_size
from ..core.series import runs
from ..core.types import Array
from .regions import Region
from .spectrogram import GROUPS, Spectrogram, fill_with_noise
from .structure import is_signal
from .thresholds import DRIFT, FLOOR_SPAN, GAIN_DRIFT, GAIN_STEP, PLATEAU, QUIET_SHARE, STOPBAND

TESTED_SAMPLES = 1 << 17
FEWEST_TESTED_ROWS = 7
DYNAMIC_RANGE = 1e-10  # below the strongest bin there is only rounding


def _sliding(values: Array, reach: int, combine: np.ufunc) -> Array:
    """Combines each value with those within `reach`, by doubling."""
    values, width = np.concatenate([values[:1].repeat(reach), values, values[-1:].repeat(reach)]), 1
    while width < 2 * reach + 1:
        shift = min(width, 2 * reach + 1 - width)
        values, width = combine(values[shift:], values[:-shift]), width + shift
    return values


def _opened(values: Array, reach: int) -> Array:
    """The morphological opening: the values without peaks that are narrower than twice `reach`."""
    return _sliding(_sliding(values, reach, np.minimum), reach, np.maximum)


def _plateau(shape: Array, depth: float = PLATEAU) -> range:
    top = int(shape.argmax())
    return next(run for run in runs(shape > shape[top] / depth) if top in run)


def _foot(slope: Array, shelf: int) -> float:
    """The level at which a fall first pauses for `shelf` bins."""
    for place in range(0, len(slope), max(shelf // 4, 1)):
        if slope[place] < DRIFT * (lowest := float(slope[place : place + shelf].min())):
            return (lowest + float(slope[place])) / 2
    return float(slope[-1])


@dataclass(frozen=True, slots=True)
class Floor:
    """The noise of some rows: a cell's is its row's gain times its bin's share of the shape."""

    shape: Array
    first: int  # the row of the first gain
    gains: Array
    hidden: bool  # a signal fills the band, so the shape is a guess

    def during(self, region: Region, bins: range) -> Array:
        """The floor of these bins, which may wrap around the band, in the middle row of a region."""
        inside = bins.start >= 0 and bins.stop <= len(self.shape)
        shape = self.shape[bins.start : bins.stop] if inside else self.shape.take(bins, mode="wrap")
        return shape * self.gains[(region.start + region.stop) // 2 - self.first]


class FloorEstimator:
    def __init__(self, spectrogram: Spectrogram) -> None:
        self._spectrogram = spectrogram
        self._shape: Array = np.ones(spectrogram.bins, np.float32)
        self._hidden = False
        self._envelope = self._shape  # the shape before any plateau was taken out
        self._proven: Array = np.zeros(spectrogram.bins, np.float32)  # the last envelope that was all noise
        self._coarse: Array = np.ones(GROUPS, np.float32)  # of the quietest rows
        self._passband: Array = np.ones(GROUPS, bool)  # the groups whose noise follows the gain

    def update(self, rows: range) -> None:
        """Take the shape from these rows."""
        spectrogram = self._spectrogram
        coarse = spectrogram.coarse.cut(rows) + np.float32(1e-37)
        # The total counts too, since a receiver's noise falls while a strong signal saturates it.
        levels = (np.log(coarse).mean(axis=1) + np.log(coarse.sum(axis=1))) / 2
        order = np.argsort(levels, kind="stable")
        order = order[levels[order] > levels.max() + math.log(DYNAMIC_RANGE)]  # not digital silence
        chosen = order[len(order) // 32 :][: max(int(QUIET_SHARE * len(order)), 4)] + rows.start
        quiet = spectrogram.power.cells[chosen % len(spectrogram.power.cells)].mean(axis=0)
        quiet = np.maximum(quiet, max(DYNAMIC_RANGE * quiet.max(), 1e-35))
        self._coarse = quiet.reshape(GROUPS, -1).sum(axis=1, dtype=float)
        smooth = low_ranks(quiet[:, None], min(int(48 / (len(chosen) * spectrogram.dof)), spectrogram.bins // 32), 0)
        envelope = _opened(smooth, int(FLOOR_SPAN * spectrogram.bins / 2))
        envelope = -_opened(-envelope, spectrogram.bins // 64)  # without a notch at 0 Hz
        above = np.sort(smooth / envelope)  # an envelope lies below the mean of the noise
        self._envelope = envelope * above[np.searchsorted(above, 2) // 2]
        self._shape, self._hidden, self._passband = self._envelope, False, np.ones(GROUPS, bool)
        if not np.all(np.abs(self._proven / self._envelope - 1) < DRIFT - 1):
            steady = max(runs(levels < levels[order[len(chosen) - 1]] + math.log(DRIFT)), key=len, default=range(0))
            self._take_out_signals(smooth, rows[steady.start : steady.stop])
        self._shape = np.maximum(self._shape, self._shape.max() / STOPBAND)
        lowest = self._shape.reshape(GROUPS, -1).min(axis=1)
        self._passband = lowest > lowest.max() / PLATEAU

    def _take_out_signals(self, quiet: Array, rows: range) -> None:
        bins, free = len(quiet), np.ones(len(quiet), bool)
        for _ in range(8):
            plateau = _plateau(self._shape)
            own, top = slice(plateau.start, plateau.stop), float(self._shape.max())
            if 2 * np.count_nonzero(free[own]) < len(plateau):
                break
            sides = [
                side for side in (self._shape[: plateau.start][::-1], self._shape[plateau.stop :]) if len(side) > 1
            ]
            foot = min(max((_foot(side, bins // 12) for side in sides), default=0), top / PLATEAU)
            off_centre = 3 * min(bins // 2 - plateau.start, plateau.stop - bins // 2) < len(plateau)
            # The envelope passes below a signal's peak, or through its fades.
            peaks = [len(run) for run in runs(free[own] & (quiet[own] > 2 * self._shape[own]))]
            peak = (sum(peaks) if off_centre else max(peaks, default=0)) > len(plateau) / 2
            has_edges = len(plateau) < bins * (1 - FLOOR_SPAN)
            high = top > 2 * PLATEAU * foot
            hill = free & (self._shape > DRIFT * foot * has_edges)
            by_shape = peak or (off_centre and high)
            if not (
                by_shape
                or self._holds_signal(rows, self._shape * hill, has_edges and len(sides) == 2, has_edges and not high)
            ):
                break
            if not has_edges:
                self._shape, self._hidden = np.minimum(self._shape, top / (2 * PLATEAU)), True
                break
            hill = next(run for run in runs(self._shape > foot) if plateau.start in run)
            self._shape = self._shape.copy()
            self._shape[hill.start : hill.stop], free[hill.start : hill.stop] = foot, False
        if self._shape is self._envelope:
            self._proven = self._shape

    def _holds_signal(self, rows: range, shape: Array, has_edges: bool = False, is_low: bool = False) -> bool:
        """Whether the highest plateau of `shape` is a signal and not the receiver's noise.

        Under a far stronger signal it is taken for that one's splatter.
        """
        spectrogram, plateau, bins = self._spectrogram, _plateau(shape), _plateau(shape, PLATEAU**2.5)
        rows = rows[: TESTED_SAMPLES * spectrogram.bins // len(bins) // spectrogram.row]
        if len(rows) < 2:
            return False
        floor, spectrum = shape[bins.start : bins.stop], spectrogram.spectrum(rows, bins)
        if spectrum.sum() > PLATEAU ** (1 + has_edges) * floor.sum():
            return False
        # Spurs, and bursts in a part of the band, give way to noise.
        spurs = spectrum > 2 * PLATEAU * _opened(spectrum, 3)
        rises = spectrogram.coarse.cut(rows) / self._coarse
        bursts = rises > PLATEAU * np.median(rises, axis=1, keepdims=True)
        others = _sliding(spurs, 1, np.logical_or) | bursts[:, np.array(bins) * GROUPS // spectrogram.bins]
        size = 2 * fast_size(len(bins) * 5 // 8 + 1, real=True)
        frames, spare = spectrogram.copied_frames(rows, bins, size), (0, size - len(bins))
        fill_with_noise(frames, np.pad(others, ((0, 0), spare)), np.pad(floor, spare))
        samples = spectrogram.to_samples(frames, bins.start + size // 2)
        low, high = ((edge - bins.start) / size - 0.5 for edge in (plateau.start, plateau.stop - 1))
        return is_signal(samples[size // 2 : -size // 2], (low, high), has_edges, is_low)

    def _rise(self, rows: range) -> Array:
        """How far all of the passband, but for an edge, lies above the quietest rows, for each row."""
        spectrogram = self._spectrogram
        ratios = (spectrogram.coarse.cut(rows) / self._coarse).compress(self._passband, axis=1)
        reach = min(512 // spectrogram.bins, len(rows))
        scatter = (spectrogram.dof * spectrogram.bins / GROUPS * (2 * reach + 1)) ** -0.5
        return np.minimum(low_ranks(ratios, reach, ratios.shape[1] // 12), 1e30) / max(1 - 1.3 * scatter, 0.5)

    def over(self, rows: range, final: bool) -> Floor:
        """The shape with each row's gain. Unless `final`, a rise that has not ended is left to stand as a signal."""
        rise = self._rise(rows)
        gains = np.maximum(_opened(rise, 2), 1)  # a brief rise is a burst
        for run in runs(rise > DRIFT) if rise.max() > GAIN_DRIFT else ():
            part = rise[run.start : run.stop]
            if max(part.tolist()) < GAIN_DRIFT:
                continue
            ended = run.stop < len(rows) - 2  # the last may be padding
            lasting = 2 * len(run) > self._spectrogram.step if ended else final and len(run) > FEWEST_TESTED_ROWS
            level = float(np.sort(part)[len(run) // 2]) if lasting else 0.0
            step = lasting and (level < GAIN_STEP or not (run.start and ended))
            if step and not self._holds_signal(rows[run.start : run.stop][2:-2], level * self._shape):
                # A step of gain may change the passband a little too.
                most = np.sort(self._spectrogram.coarse.cut(rows[run.start : run.stop]).mean(axis=0) / self._coarse)
                gains[run.start : run.stop] = np.maximum(part, 1) * min(max(most[3 * GROUPS // 4] / level, 1), 2)
                edges = slice(max(run.start - 2, 0), run.start + 2), slice(max(run.stop - 2, 0), run.stop + 2)
                for edge in edges:  # the rows around a step hold some of both gains
                    gains[edge] = np.maximum(gains[edge], level)
            else:
                gains[run.start : run.stop] = 1
        return Floor(self._shape, rows.start, gains.astype(np.float32), self._hidden)
