"""The synthesiser's transmitters, without a channel."""

import numpy as np


def device(kind, **wanted):
    emitters = (kind(np.random.default_rng(seed)) for seed in range(1000))
    return next(
        emitter for emitter in emitters if all(getattr(emitter, name) == value for name, value in wanted.items())
    )


def rendered(emitter, rate, seed=0):
    packet = emitter.packet(np.random.default_rng(seed), rate)
    return packet.render(np.arange(packet.count))


def frequency(samples, rate):
    return np.angle(samples[1:] * samples[:-1].conj()) * rate / (2 * np.pi)
