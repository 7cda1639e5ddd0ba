"""One transmission while it lasts: its bursts, and what the model makes of them together."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.history import History
from ..core.types import CARRIER, UNKNOWN, Array
from ..detection.bursts import Burst
from ..measuring.pulses import NO_PULSES, Pulses

MEMORY = 3.0  # seconds over which the model's predictions are averaged
MODULATED_SHARE = 0.45  # of an event's time; with less it is a bare carrier, unless it was seen to begin
LONGEST_SILENCE = 10.0  # seconds for which a signal stays one while its carrier is bare
LONGEST_KEYING = 1.0  # seconds; a bare carrier that comes and goes sooner was keyed
CLEAR = 4  # times the noise of its box; a weaker carrier only seems to come and go


class Piece(NamedTuple):
    """A burst with the model's prediction, which a pure carrier is not asked for."""

    burst: Burst
    label: str
    probabilities: Array | None = None
    embedding: Array | None = None
    signature: Array | None = None
    windows: float = 0.0


def _has_clear_start(burst: Burst) -> bool:
    return burst.began and burst.power * (burst.band[1] - burst.band[0]) > CLEAR * (burst.noise or 0) * burst.width


@dataclass(eq=False, slots=True)
class Transmission:
    began: bool  # its start was seen
    last: Burst  # the latest that is no part of another
    label: str  # the network's
    start: int
    id: int | None = None  # once an event has gone out, after which its name can only become more specific
    probabilities: Array | None = None
    weight: float = 0.0  # seconds in `probabilities`
    windows: float = 0.0  # that the model has seen
    loudest: float = 0.0  # the power of its strongest burst
    until: float = 0  # the latest sample at which a further burst may start
    band: tuple[float, float] | None = None  # of the last event
    modulated_until: int = 0  # the end of the last event that was no bare carrier
    is_keyed: bool = False  # its last event was a bare carrier that came and went
    events: list[list[Piece]] = field(default_factory=list)  # the pieces of each event that has not gone out
    history: History = field(default_factory=History)
    pulses: Pulses = NO_PULSES  # its latest, since one event may hold too few to show a rhythm

    @classmethod
    def of(cls, piece: Piece) -> "Transmission":
        burst = piece.burst
        return cls(_has_clear_start(burst), burst, piece.label, burst.start)

    def add(self, piece: Piece, seconds: float) -> None:
        self.loudest = max(self.loudest, piece.burst.power)
        if piece.probabilities is None:
            return
        self.weight, self.windows = min(self.weight, MEMORY) + seconds, self.windows + piece.windows
        mean = piece.probabilities if self.probabilities is None else self.probabilities
        self.probabilities = mean + (piece.probabilities - mean) * (seconds / self.weight)

    def bare_label(self, pieces: list[Piece], rate: float) -> str | None:
        """`carrier` or `unknown` for an event that is an unmodulated tone; else None."""
        bursts = [piece.burst for piece in pieces]
        total = sum(burst.length for burst in bursts)
        bare = sum(burst.length for burst in bursts if burst.pure or (burst.spur_like and not self.began))
        if bare < (1 - MODULATED_SHARE / (1 + 2 * self.began)) * total:
            self.modulated_until = bursts[-1].stop
            return None
        if self.modulated_until and bursts[-1].stop - self.modulated_until < LONGEST_SILENCE * rate:
            return None
        has_ends = _has_clear_start(bursts[0]) and bursts[-1].ended
        keyed = (
            has_ends or (self.is_keyed and (bursts[0].began or bursts[-1].ended))
        ) and total < LONGEST_KEYING * rate
        self.is_keyed = keyed
        return UNKNOWN if keyed and not bursts[0].at_dc else CARRIER
