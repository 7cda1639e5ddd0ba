"""Bits as standards frame them: sync words from the catalogue, checksums and HDLC."""

import numpy as np

from ..core.catalogue import bits_of, built_in
from ..core.types import Array, Rng
from .draw import pick


def alternating(count: int) -> Array:
    return np.arange(count) % 2


def manchester(bits: Array) -> Array:
    return np.column_stack([bits, 1 - bits]).ravel()


def bits(word: str) -> Array:
    return np.array([int(bit) for bit in bits_of(word)])


def number(value: int, length: int) -> Array:
    """The most significant bit first."""
    return np.array([value >> shift & 1 for shift in reversed(range(length))])


def sync_word(rng: Rng, label: str, evidence: int = 0) -> Array:
    return bits(pick(rng, built_in()[label].evidence[evidence].sync))


def four_levels(dibits: Array) -> Array:
    """01, 00, 10 and 11 to +1, +1/3, -1/3 and -1."""
    return np.array([1 / 3, 1, -1 / 3, -1])[dibits.reshape(-1, 2) @ [2, 1]]


def remainder(message: Array, polynomial: int, start: int = 0) -> Array:
    """A cyclic code's check bits. `polynomial` includes its highest term."""
    length, register = polynomial.bit_length() - 1, start
    for bit in message.tolist():
        register = register << 1 ^ bit << length
        register ^= polynomial * (register >> length)
    return number(register, length)


def hdlc(octets: bytes, lead: Array) -> Array:
    """The line levels of a frame behind `lead`: with its check sequence, stuffed, between flags, in NRZI."""
    message = np.unpackbits(np.frombuffer(octets, np.uint8), bitorder="little")
    body = "".join(map(str, np.r_[message, 1 - remainder(message, 0x11021, 0xFFFF)]))
    frame = np.r_[lead, bits("01111110" + body.replace("11111", "111110") + "01111110" * 2)]
    return np.cumsum(1 - frame) % 2
