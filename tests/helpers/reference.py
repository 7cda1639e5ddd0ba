"""The invariant front end in plain numpy and double precision, a whole stream at a time."""

import numpy as np

WINDOW, PATCH, MEMORY, TINY = 4096, 256, 16, 1e-20


def closeness(correlation):
    return -np.log(1.002 - np.clip(correlation, -1, 1))


def delayed(values, lag):
    return np.r_[np.zeros(lag), values][: len(values)]


def sums(values, size):
    return values.reshape(-1, size).sum(axis=1)


def bound(x, lag):
    energy, part = sums(np.abs(x) ** 2, PATCH), lag % PATCH / PATCH
    return (
        np.sqrt(energy * ((1 - part) * delayed(energy, lag // PATCH) + part * delayed(energy, lag // PATCH + 1))) + TINY
    )


def level(x, coarse, power, block):
    """The seven features of a time scale, and its lag products: for each patch, or each window."""
    lagged = x if block <= PATCH else coarse
    group, gain = max(PATCH, block if block <= PATCH else WINDOW) // block, np.repeat(power, WINDOW // block)
    d, e = sums(lagged * delayed(lagged, block).conj(), block), sums(np.abs(x) ** 2, block)

    def earlier(values, blocks):  # at the gain of the window that looks back
        return delayed(values * gain, blocks) / gain

    def ratio(over, under):
        return sums(over, group) / (sums(under, group) + TINY)

    turns = {j: d * earlier(d, j).conj() for j in (1, 2, 4)}
    limit = bound(lagged, block)
    correlation = (
        np.abs(sums(d, group)) / limit if block <= PATCH else np.minimum(sums(np.abs(d), group) / sums(limit, 16), 1)
    )
    features = [
        closeness(correlation),
        *(closeness(ratio(turn.real, np.abs(turn))) for turn in turns.values()),
        ratio(turns[2].imag, np.abs(turns[2])),
        np.log(ratio(turns[2].imag ** 2, np.abs(turns[2]) ** 2) + 1e-3),
        np.log(ratio((e - earlier(e, 1)) ** 2, e**2 + earlier(e, 1) ** 2) + 1e-4),
    ]
    return (
        features,
        np.abs(sums(d, WINDOW // block)) / WINDOW,
        correlation * ratio(np.abs(turns[1]) - turns[1].real, np.abs(turns[1])),
    )


def recent(values, reduce):
    return np.array([reduce(values[max(n + 1 - MEMORY, 0) : n + 1]) for n in range(len(values))])


def describe(samples, lags, hint, steps=511):
    """(windows, 16, 84) patches and (windows, 72) context, for whole windows.

    The long lags and the delays see samples rounded to `steps` to the unit.
    """
    windows = samples.astype(complex).reshape(-1, WINDOW)
    mean, power, index = windows.mean(axis=1), windows.var(axis=1), np.arange(len(windows))
    x = ((windows - mean[:, None]) / np.sqrt(power)[:, None]).ravel()
    coarse = np.round(x * steps) / steps
    energy, dc = sums(np.abs(x) ** 2, PATCH), np.abs(mean) ** 2 / power
    share, whole = energy / PATCH, np.abs(windows) ** 2 / np.mean(np.abs(windows) ** 2, axis=1, keepdims=True)
    patches = [
        np.log(share + 1e-5),
        np.log(sums(np.abs(x) ** 4, PATCH) / PATCH / share**2 + 1e-3),
        closeness(np.abs(sums(x, PATCH)) / PATCH / np.sqrt(share)),
        np.log(sums(whole, PATCH) / PATCH + 1e-3),
    ]
    levels = {2**n: level(x, coarse, power, 2**n) for n in range(13)}
    patches += [feature for block in levels if block <= PATCH for feature in levels[block][0]]
    products = [coarse * delayed(coarse, lag).conj() * (lag > 0) for lag in (3, 6, 12, 24, *lags)]
    patches += [
        closeness(np.abs(sums(p, PATCH)) / bound(coarse, lag))
        for p, lag in zip(products, (3, 6, 12, 24, *lags), strict=True)
    ]
    patches.append(np.full(len(energy), hint))

    coherent, log_power = [sums(product, WINDOW) / WINDOW for product in products[4:]], np.log(power)
    relative, neighbour = patches[0].reshape(-1, 16), closeness(levels[1][1])
    rises = (
        log_power - recent(log_power + relative.min(axis=1), np.min),
        log_power - recent(log_power, np.min),
        recent(log_power + relative.max(axis=1), np.max) - log_power,
    )
    step = np.log(np.clip(np.abs(np.diff(mean, prepend=mean[0])) / np.sqrt(power), 0.02, 1e3))
    context = [
        np.log(dc + 1e-3),
        *(np.log(levels[block][1] + 0.01) for block in (4, 16, 64, 256)),
        *(feature for block in levels if block > PATCH for feature in levels[block][0]),
        *(np.log(np.abs(r) + 0.005) for r in coherent),
        *(np.log(np.abs(recent(r, np.mean)) + 0.005) for r in coherent),
        *(np.log(np.clip(rise, 0, 12) + 0.1) for rise in rises),
        *(neighbour, neighbour - recent(neighbour, np.mean), step, recent(step, np.max)),
        *(np.log(recent(levels[block][2], np.mean) + 0.003) for block in (512, 4096)),
        recent(np.where(index > 0, levels[4096][0][-1], np.log(1e-4)), np.mean),
        *(np.log(np.minimum(index + 1, MEMORY)), index == 0, 0 * index, hint + 0 * index, (hint != 0) + 0 * index),
    ]
    return np.stack(patches, axis=1).reshape(len(windows), 16, -1), np.stack(context, axis=1)
