"""Building blocks that several waveforms share."""

import numpy as np
import scipy.fft
import scipy.signal

from ..core.types import Array, Rng


def phasor(turns: Array) -> Array:
    """exp(2 pi j turns), in single precision however large `turns` grows."""
    angle = ((turns - np.rint(turns)) * (2 * np.pi)).astype(np.float32)
    out = np.empty(angle.shape, np.complex64)
    out.real, out.imag = np.cos(angle), np.sin(angle)
    return out


def occupied_band(samples: Array) -> tuple[float, float]:
    """The frequencies (cycles a sample) that hold nine tenths of a clean signal's power, widened by a ninth."""
    size = scipy.fft.next_fast_len(len(samples))
    power = np.cumsum(np.abs(scipy.fft.fftshift(scipy.fft.fft(samples, size))) ** 2, dtype=float)
    low, high = (
        np.searchsorted(power, [0.05 * power[-1], 0.95 * power[-1]]) + np.array([-0.5, 0.5]) - size // 2
    ) / size
    return max(float(low - (high - low) / 18), -0.5), min(float(high + (high - low) / 18), 0.5)


def constellation(order: int) -> Array:
    """BPSK or square QAM, at unit power."""
    side = np.arange(1 - round(order**0.5), round(order**0.5), 2)
    points = np.array([-1, 1]) if order == 2 else (side[:, None] + 1j * side).ravel()
    return (points / np.sqrt(np.mean(np.abs(points) ** 2))).astype(np.complex64)


def qam(rng: Rng, order: int, shape: int | tuple[int, ...]) -> Array:
    return constellation(order)[rng.integers(0, order, shape, np.int16)]


def zadoff_chu(root: int, length: int) -> Array:
    n = np.arange(length)
    return phasor(-root * n * (n + 1) / (2 * length))


def ofdm(cells: Array, carriers: Array, size: int, prefix: int | Array) -> Array:
    """Symbols (rows of `cells`, on signed `carriers`), each behind its cyclic prefix."""
    grid = np.zeros((len(cells), size), np.complex64)
    grid[:, carriers] = cells
    symbols = scipy.fft.ifft(grid, norm="forward", overwrite_x=True) / np.float32(len(carriers) ** 0.5)
    longest = int(np.max(prefix))
    extended = np.hstack([symbols[:, size - longest :], symbols])
    if np.ndim(prefix) == 0:
        return extended.ravel()
    return extended[np.arange(size + longest) >= longest - np.asarray(prefix)[:, None]]


def either_side(edge: int, hole: int = 1) -> Array:
    """Carriers -edge to edge, without those nearer the centre than `hole`."""
    return np.r_[-edge : 1 - hole, hole : edge + 1]


def root_raised_cosine(rolloff: float, sps: int, span: int = 8) -> Array:
    frequency = np.abs(np.fft.fftfreq(2 * span * sps, 1 / sps))
    edge = np.clip((frequency - (1 - rolloff) / 2) / rolloff, 0, 1)
    taps = np.fft.fftshift(np.fft.ifft(np.cos(np.pi / 2 * edge)).real)
    return (taps * np.sqrt(sps / np.sum(taps**2))).astype(np.float32)


def shape_pulses(symbols: Array, taps: Array, sps: int) -> Array:
    shaped = scipy.signal.upfirdn(taps, symbols.astype(np.complex64), sps)
    return shaped[len(taps) // 2 :][: len(symbols) * sps]


def keyed(levels: Array, position: Array, blur: float) -> Array:
    """A staircase of `levels`, read at `position` (in symbols), with Gaussian edges.

    `blur` is the Gaussian's standard deviation in symbols: 0.1325 / BT for GFSK.
    """
    fine = int(np.clip(2 / blur, 16, 128))
    first = max(int(position[0]) - 3, 0)
    steps = np.repeat(levels[first : int(position[-1]) + 4].astype(np.float32), fine)
    reach = int(4 * blur * fine) + 1
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / (blur * fine)) ** 2)
    smooth = np.convolve(np.pad(steps, reach, "edge"), kernel / kernel.sum(), "valid")
    return np.interp((position - first) * fine - 0.5, np.arange(len(smooth)), smooth)


def band_noise(rng: Rng, count: int, low: float, high: float, tilt: float = 0) -> Array:
    """Noise of unit power between two frequencies (cycles a sample), falling as f^-tilt."""
    size = scipy.fft.next_fast_len(count)
    bins = np.arange(int(low * size), int(high * size) + 2)
    spectrum = np.zeros(size, np.complex64)
    values = (rng.standard_normal(len(bins)) + 1j * rng.standard_normal(len(bins))) / (np.abs(bins) + 1.0) ** tilt
    spectrum[bins] = values / np.linalg.norm(values)
    return scipy.fft.ifft(spectrum, norm="forward")[:count]
