"""Real 433 MHz devices, each taught from one recording and tried on its others."""

from collections.abc import Iterable

import numpy as np
import scipy.signal
from gnuradio import wfm
from gnuradio.wfm.core.card import Lesson
from gnuradio.wfm.core.events import transmissions
from gnuradio.wfm.synth.draw import gaussian, log_uniform
from gnuradio.wfm.synth.dsp import phasor

from trials.data import data_folder, recordings, strongest_label

BASE, COMMANDS = wfm.load(), (wfm.classify, wfm.scan)
RATE = 1e6
NOISE_DB = (10, 20)  # below the strongest half millisecond, over the whole 1 MHz


def answer(recognise, samples: np.ndarray, rate: float | None, model: wfm.Model) -> str | None:
    return strongest_label(transmissions(recognise(samples, rate, model)))


def impaired(samples: np.ndarray, rate: float, rng: np.random.Generator, noise_db: float) -> np.ndarray:
    """At 1 MS/s, anywhere in the band, at any gain, with noise."""
    samples = scipy.signal.resample_poly(samples - samples.mean(), round(RATE / rate), 1).astype(np.complex64)
    peak = np.mean(np.abs(samples[: len(samples) // 500 * 500].reshape(-1, 500)) ** 2, axis=1).max()
    shifted = samples * phasor(rng.uniform(-0.3, 0.3) * np.arange(len(samples)))
    return (shifted + gaussian(rng, len(samples)) * (peak / 10 ** (noise_db / 10)) ** 0.5) * log_uniform(rng, 0.01, 1)


def with_lessons(lessons: Iterable[Lesson]) -> wfm.Model:
    return BASE.with_card(BASE.card.with_lessons(lessons))


def device_lessons(turn: int) -> list[Lesson]:
    """Each from one of its recordings."""
    lessons = []
    for folder in sorted((data_folder() / "devices").iterdir()):
        if folder.name != "strangers":
            files = sorted(folder.glob("*.sigmf-meta"))
            lessons += wfm.teach(folder.name, files[turn % len(files)], BASE).model.card.lessons
    return lessons


def device_round(case: tuple[int, float]) -> list[tuple[str, str, str, str | None]]:
    """The command, the test, the device and the answer."""
    (turn, noise_db), rows = case, []
    lessons, rng = device_lessons(turn), np.random.default_rng([turn, noise_db])
    every, names = with_lessons(lessons), [lesson.label for lesson in lessons]
    for device in [*names, "strangers"]:
        files = list(recordings(f"devices/{device}/*"))
        others = with_lessons(lesson for lesson in lessons if lesson.label != device)
        for index, (_, samples, rate) in enumerate(files):
            heard = impaired(samples, rate, rng, noise_db)
            for command in COMMANDS:
                if device != "strangers" and index != turn % len(files):
                    rows.append((command.__name__, "own", device, answer(command, heard, RATE, every)))
                # Lessons are matched one by one, so one lesson claims no more than all of them do.
                claims = {part for e in command(heard, RATE, others) for part in others.tree.parts(e.label)} & {*names}
                rows.append((command.__name__, "untaught", device, min(claims, default=None)))
    return rows
