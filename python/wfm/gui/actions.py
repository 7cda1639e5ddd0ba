"""What can be done with a selected signal. Each returns a line for the user."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..core.model import ModelLike, load
from ..core.units import with_prefix
from ..extracting.passband import edges, passband_of, usual_rate
from ..extracting.saving import save_signal
from ..teaching.storing import teach_into
from .history import Clip, History


@dataclass(frozen=True)
class Actions:
    history: History
    model: ModelLike  # to teach
    teach_file: Path
    folder: Path
    on_taught: Callable[[Path], None]
    on_tune: Callable[[float], None]

    def teach(self, label: str, clip: Clip) -> str:
        from ..teaching.lesson import teach

        band = edges(clip.event) if clip.event.band else None
        learn = partial(teach, label, clip.samples, sample_rate=clip.event.sample_rate, freq_range=band)
        outcome = teach_into(self.teach_file, learn, load(self.model))
        self.on_taught(self.teach_file)
        return f"{outcome} Saved {self.teach_file}"

    def save(self, clip: Clip) -> str:
        rate, others = usual_rate(clip.event), (event for _, event in self.history.snapshot().boxes)
        passband = passband_of(clip.event, others, rate)
        return f"Saved {save_signal(clip.event, [clip.samples], clip.span, passband, rate, self.folder, 'sigmf')}"

    def tune(self, frequency: float) -> str:
        self.on_tune(frequency)
        return f"Sent {with_prefix(frequency, 'Hz', 9)} to the tune port."
