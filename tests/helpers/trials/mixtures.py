"""Real 433 MHz devices placed in a wider band, to be surveyed or taken out again."""

import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import scipy.signal
from gnuradio import blocks, gr, wfm
from gnuradio.wfm.recordings.writing import save_recording
from gnuradio.wfm.synth.draw import gaussian
from gnuradio.wfm.synth.dsp import phasor

from trials.data import data_folder, recordings

RATE, CENTRE, OWN_RATE = 2e6, 433.92e6, 250e3
NOISE_DB = -25  # over the whole band, from a device of full scale
SAME_PLACE = 30e3  # Hz


def placed(samples: np.ndarray, offset: float, rate: float = RATE) -> np.ndarray:
    """A recording in a wider band. Its own noise fades in and out, so that it is no click."""
    samples = (samples - samples.mean()) * scipy.signal.windows.tukey(len(samples), 2000 / len(samples))
    wide = scipy.signal.resample_poly(samples.astype(np.complex64), round(rate / 50e3), round(OWN_RATE / 50e3))
    return (wide * phasor(np.arange(len(wide)) * (offset / rate))).astype(np.complex64)


def own_frequency(samples: np.ndarray) -> float:
    """The middle of its power, by no code of the scanner's."""
    hertz, power = scipy.signal.welch(samples - samples.mean(), OWN_RATE, nperseg=1024, return_onesided=False)
    return float(np.average(hertz, weights=np.maximum(power - power.max() / 20, 0)))


def two_days(seed: int, folder: Path, seconds: float = 12) -> tuple[dict[str, float], set[str], set[str]]:
    """Each device's frequency, the newcomers and the leavers. Each day has other recordings of a device."""
    rng = np.random.default_rng([1616, seed])
    names = [
        str(name)
        for name in rng.permutation(
            sorted({path.name for path in (data_folder() / "devices").iterdir()} - {"strangers"})
        )
    ]
    steps = (np.arange(len(names)) + rng.uniform(0.25, 0.75, len(names))) / len(names) - 0.5
    places = dict(zip(names, CENTRE + rng.permutation(steps) * 0.8 * RATE, strict=True))
    for day, absent in enumerate((names[:3], names[3:5])):
        band = gaussian(rng, int(seconds * RATE)) * np.float32(10 ** (NOISE_DB / 20))
        for name in (name for name in names if name not in absent):
            files = [samples for _, samples, _ in recordings(f"devices/{name}/*")]
            gain, offset = 10 ** rng.uniform(-0.5, 0), places[name] - CENTRE - own_frequency(files[0])
            for turn in range(2):
                wide = placed(files[(2 * turn + day) % len(files)], offset) * np.float32(gain)
                start = int(turn * len(band) / 2 + rng.uniform(0, len(band) / 2 - len(wide)))
                band[start : start + len(wide)] += wide
        save_recording(folder / f"day{day + 1}", band, RATE, CENTRE)
    return places, set(names[:3]), set(names[3:5])


def described(emitter) -> str:
    profile = emitter.group.profile
    return f"{emitter.status} {emitter}, {profile.width / 1e3:.0f} kHz, {profile.measurements.measurements_text()};"


def days_trial(seed: int, seconds: float = 12) -> Counter[str]:
    """An emitter is the nearest device's. A stray one is near none, as other signals in those recordings are."""
    with tempfile.TemporaryDirectory() as folder:
        places, newcomers, leavers = two_days(seed, Path(folder), seconds)
        emitters = wfm.survey(f"{folder}/day2.sigmf-meta", since=f"{folder}/day1.sigmf-meta").emitters
    tally, present = Counter[str](), places.keys() - leavers
    own: dict[str | None, list] = {}
    for emitter in emitters:
        names = leavers if emitter.status == "gone" else present
        name = min(names, key=lambda name: abs(places[name] - emitter.centre))
        is_there = abs(places[name] - emitter.centre) < max(SAME_PLACE, emitter.group.profile.width / 2)
        own.setdefault(name if is_there else None, []).append(emitter)
    for name in places:
        statuses = [emitter.status for emitter in own.get(name, [])]
        if name in leavers:
            tally.update({"leavers": 1, "marked gone": bool(statuses)})
            continue
        tally.update({"devices": 1, "one emitter": len(statuses) == 1, "newcomers": name in newcomers})
        tally["marked new" if name in newcomers else "falsely new"] += "new" in statuses
        if statuses != ["new" if name in newcomers else "known"]:
            print(f"  seed {seed}, {name} at {places[name] / 1e6:.3f} MHz:", *map(described, own.get(name, [])))
    for emitter in own.get(None, []):
        tally[f"other emitters, {emitter.status}"] += 1
        print(f"  seed {seed}, no device:", described(emitter))
    return tally


def decoded(*files: Path) -> set[str]:
    """rtl_433's messages, without their times and levels."""
    command = ["rtl_433", *(part for file in files for part in ("-r", file.name)), "-F", "json"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True, cwd=files[0].parent).stdout.splitlines()
    return {json.dumps({**json.loads(line), "time": None}) for line in lines}


def through_channel(band: np.ndarray, rate: float, labels: str, file: Path) -> Path:
    graph, sink = gr.top_block(), blocks.file_sink(gr.sizeof_gr_complex, str(file))
    band.tofile(file.with_name("band"))
    source = blocks.file_source(gr.sizeof_gr_complex, str(file.with_name("band")))
    graph.connect(source, wfm.channel(labels, OWN_RATE, rate, CENTRE), sink)
    graph.run()
    sink.close()
    return file


def decoding_trial(path: Path, samples: np.ndarray, seed: int, rate: float = 2.4e6) -> dict[str, bool] | None:
    """Whether each way keeps all the messages of the original, if that has any."""
    rng = np.random.default_rng([seed, *path.parent.name.encode(), *path.stem.encode()])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.clip(np.rint(samples.view(np.float32) * 128 + 127.499), 0, 255).astype("u1").tofile(folder / "a_250k.cu8")
        if not (messages := decoded(folder / "a_250k.cu8")):
            return None
        band = np.pad(placed(samples, rng.uniform(-0.4, 0.4) * rate, rate), int(0.3 * rate))
        band += gaussian(rng, len(band)) * np.float32(10 ** (NOISE_DB / 20 - 0.5))
        saved = wfm.extract(
            save_recording(folder / "wide", band, rate, CENTRE), folder / "out", format="cu8", rate=OWN_RATE
        )
        ways = {
            "extract": [file for _, file in saved],
            "channel": [through_channel(band, rate, "ook, fsk, unknown", folder / "b_250k.cf32")],
        }
        return {way: messages <= decoded(*files) for way, files in ways.items()}
