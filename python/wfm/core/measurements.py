"""What is measured of a signal, apart from its place and power."""

from dataclasses import dataclass, fields
from typing import Any

from .units import seconds_text, with_prefix

RATE_ERROR = 0.02  # of a measured symbol rate, in a brief burst


@dataclass(frozen=True, kw_only=True)
class Measurements:
    """In SI units. What is not sure is None."""

    symbol_rate: float | None = None
    deviation: float | None = None  # of an FSK's outer tones from its centre
    levels: int | None = None  # an FSK's tones
    pulse_widths: tuple[float, ...] | None = None  # the commonest first
    gap_widths: tuple[float, ...] | None = None
    spreading_factor: int | None = None
    chirp_bandwidth: float | None = None
    subcarrier_spacing: float | None = None
    modulation: str | None = None  # of PSK and QAM

    def measured(self) -> dict[str, Any]:
        values = vars(self)
        return {name: values[name] for name in MEASURED if values[name] is not None}

    def measurements_text(self) -> str:
        """Such as "4-FSK, 4800 Bd, ±1.9 kHz"."""
        rate = self.symbol_rate
        parts = (
            self.levels and f"{self.levels}-FSK",
            self.modulation and self.modulation.upper(),
            rate and (f"{rate:.4g} Bd" if rate < 9999 else with_prefix(rate, "Bd", 4)),
            self.deviation and f"±{with_prefix(self.deviation, 'Hz', 3)}",
            self.pulse_widths and f"pulses {' / '.join(map(seconds_text, self.pulse_widths[:3]))}",
            self.gap_widths and f"gaps {' / '.join(map(seconds_text, self.gap_widths[:3]))}",
            self.spreading_factor and f"SF{self.spreading_factor}",
            self.chirp_bandwidth and f"{with_prefix(self.chirp_bandwidth, 'Hz', 3)} chirps",
            self.subcarrier_spacing and f"{with_prefix(self.subcarrier_spacing, 'Hz', 4)} subcarriers",
        )
        return ", ".join(part for part in parts if isinstance(part, str))


MEASURED = tuple(field.name for field in fields(Measurements))
