"""The scanner on seeded bands of 2 to 8 emitters, synthetic and real, against their true boxes.

Usage: band_scenes.py [SCENES]. The real bursts and passbands come from WFM_DATA, if it is set.
"""

import sys
from collections import Counter
from functools import partial

from common import on_all_cores
from trials.scenes import score

FIRST = 1000  # the first seed; those below it served in development


def measure(scenes: int, snr: float | None = None, crowded: bool = False) -> dict[str, tuple[float, int]]:
    counts = sum(on_all_cores(partial(score, snr, crowded), range(FIRST, FIRST + scenes)), Counter())
    kinds = (kind for kind in sorted(counts) if not kind.endswith("passed"))
    return {kind: (counts[f"{kind} passed"] / counts[kind], counts[kind]) for kind in kinds}


if __name__ == "__main__":
    scenes = int(sys.argv[1]) if sys.argv[1:] else 120
    cases = {"10 to 30 dB": (scenes,), "crowded": (scenes // 2, None, True)} | {
        f"{snr} dB": (scenes // 2, snr) for snr in (3, 5, 10, 20, 50)
    }
    for title, case in cases.items():
        shares = (f"{kind} {share:.1%} of {count}" for kind, (share, count) in measure(*case).items())
        print(f"{title}:", ", ".join(shares), flush=True)
