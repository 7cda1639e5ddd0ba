"""`survey` and `extract` on bands mixed from real 433 MHz devices, and `survey` on a log of a million events.

Usage: surveying.py [days|decoding|large-log]... The first two need WFM_DATA, and the second rtl_433 too.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import datetime, timezone
from pathlib import Path

import numpy as np
from common import recordings
from trials.mixtures import (
    CENTRE,
    days_trial,
    decoding_trial,
)


def days(*seeds: int) -> None:
    print("real devices, mixed:", dict(sum(map(days_trial, seeds or range(100, 110)), Counter())))


def decoding(seed: int = 100) -> None:
    trials = {
        f"{path.parent.name}/{path.stem}": decoding_trial(path, samples, seed)
        for path, samples, _ in recordings("devices/*/*")
    }
    for way in ("extract", "channel"):
        kept = {name: trial[way] for name, trial in trials.items() if trial}
        print(
            f"{way} (real): {sum(kept.values())} of {len(kept)} recordings decode;",
            "lost:",
            [n for n in kept if not kept[n]],
        )


def write_log(path: Path, count: int, emitters: int = 300, strays: float = 0.1) -> None:
    """Synthetic: three sensors for a day. A share of the events are at random, and like no other."""
    rng = np.random.default_rng(0)
    centres, units = CENTRE + rng.uniform(-1e6, 1e6, emitters), rng.uniform(2e-4, 1e-3, emitters)
    with path.open("w") as file:
        for id, second in enumerate(np.sort(rng.uniform(0, 86400, count)).tolist(), 1):
            which, (error, chance, place) = int(rng.integers(emitters)), rng.random(3).tolist()
            centre, width, unit = (
                centres[which] + 500 * error,
                4e3 + 500 * error,
                round(units[which] * (1 + error / 50), 7),
            )
            kind = {"label": "ook", "family": "ook", "pulse_widths": [unit, 3 * unit], "gap_widths": [3 * unit, unit]}
            if chance < strays:
                centre, width, kind = CENTRE + (place - 0.5) * 2e6, 1e3 * 100**error, {"label": "unknown"}
            elif which % 2:
                kind = {"label": "fsk", "family": "fsk", "symbol_rate": round(4 / unit), "levels": 2, "deviation": 2e3}
            logged = datetime.fromtimestamp(1.8e9 + second, timezone.utc).isoformat(timespec="milliseconds")
            fields = {"logged": logged, "sensor": f"mast {id % 3}", **kind, "confidence": 0.99, "id": id}
            fields |= {
                "sample_start": int(second * 2.4e6),
                "sample_count": 48_000,
                "sample_rate": 2.4e6,
                "frequency": CENTRE,
            }
            fields |= {
                "power_db": round(-20 - which % 30 - error, 2),
                "snr_db": 20.0,
                "unix_time": round(1.8e9 + second, 6),
            }
            fields |= {"freq_lower_edge": round(centre - width / 2, 1), "freq_upper_edge": round(centre + width / 2, 1)}
            file.write(json.dumps(fields) + "\n")


def large_log() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for count in (100_000, 1_000_000):
            write_log(log := Path(folder, "a.jsonl"), count)
            began, report = time.perf_counter(), Path(folder, "a.html")
            summary = subprocess.check_output(
                [sys.executable, "-m", "gnuradio.wfm.cli", "survey", log, "-o", report], text=True
            )
            seconds, memory = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e3
            print(
                f"{count:,} synthetic events: {seconds:.1f} s, {memory:.0f} MB,",
                f"a page of {report.stat().st_size / 1e6:.1f} MB;",
                summary.splitlines()[-2],
            )


if __name__ == "__main__":
    parts = {"days": days, "decoding": decoding, "large-log": large_log}
    for name in sys.argv[1:] or parts:
        parts[name]()
