"""Each kind of signal at 15 dB in its own band, and families that no model has met. All of it is synthetic.

Usage: kinds.py [scan|classify] [CAPTURES] [MODEL] [LABEL...]. A capture is right if its label holds most of the
events' energy. The seeds are ones that no recipe uses.
"""

import sys
from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np
from common import energy, on_all_cores, strongest_label
from gnuradio import wfm
from gnuradio.wfm.core.catalogue import built_in, lineage
from gnuradio.wfm.core.events import transmissions
from gnuradio.wfm.synth.scene import draw_emitter
from gnuradio.wfm.synth.showcase import alone
from gnuradio.wfm.synth.waveforms import WAVEFORMS
from gnuradio.wfm.synth.waveforms.held_out import HELD_OUT

SEED, SNR, FEWEST_SYMBOLS = 7007, 15, 200
STRANGERS = {kind.__name__: kind for kind in HELD_OUT}


class Result(NamedTuple):
    label: str | None
    rate_is_right: bool | None  # None unless it has a symbol rate, and enough symbols


def trial(command: str, model: str, case: tuple[str, int]) -> Result:
    label, index = case
    rng = np.random.default_rng([SEED, index, *label.encode()])
    emitter = STRANGERS[label](rng) if label in STRANGERS else draw_emitter(rng, label)
    band = alone(rng, HELD_OUT[STRANGERS[label]] if label in STRANGERS else label, emitter, SNR)
    events = transmissions(getattr(wfm, command)(band.received(), band.rate, model))
    main = strongest_label(events)
    baud, longest = getattr(emitter, "baud", 0), max((box.stop - box.start for box in band.boxes), default=0)
    if longest / band.rate * baud < FEWEST_SYMBOLS:
        return Result(main, None)
    measured = max(events, key=energy).symbol_rate if events else None
    return Result(main, abs((measured or 0) / baud - 1) < 0.01)


def main(command: str = "scan", captures: str = "40", model: str = "technology", *labels: str) -> None:
    shares, rates = {}, []
    for label in labels or [*(label for label in built_in() if label in WAVEFORMS.keys() - {"unknown"}), *STRANGERS]:
        results = on_all_cores(partial(trial, command, model), ((label, index) for index in range(int(captures))))
        names = Counter(result.label for result in results)
        fair = {"unknown", HELD_OUT[STRANGERS[label]]} if label in STRANGERS else {label}
        is_family = label in built_in() and built_in()[label].is_family
        right = [name for name in names if name in fair or (is_family and name and label in lineage(name))]
        shares[label] = sum(names.pop(name) for name in right) / len(results)
        own = [result.rate_is_right for result in results if result.rate_is_right is not None]
        rates += own
        wrong = ", ".join(f"{name or 'nothing'} {count}" for name, count in names.most_common())
        print(
            f"{label:<13}{shares[label]:>5.0%}  {f'rate {sum(own)}/{len(own)}' if own else '':<12}{wrong}", flush=True
        )
    for title, group in (("kinds", shares.keys() - STRANGERS), ("held-out families", shares.keys() & STRANGERS)):
        if group:
            low = sorted(label for label in group if shares[label] < 0.9)
            print(f"{title}: {np.mean([shares[label] for label in group]):.1%}; under 90%: {', '.join(low) or 'none'}")
    print(f"symbol rate within 1%: {np.mean(rates or [0]):.1%} of {len(rates)} captures")


if __name__ == "__main__":
    main(*sys.argv[1:])
