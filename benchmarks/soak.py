"""A long run with retunes, model swaps and a slow consumer. Memory's peaks must not grow.

Usage: soak.py [recognizer|scanner] [SAMPLES]
"""

import sys
import time
from pathlib import Path

import numpy as np
from gnuradio import gr, wfm
from gnuradio.wfm.synth.showcase import bursts

RATE = 20e6


def resident() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def main(block: str, samples: float) -> bool:
    heard = {"count": 0, "last": None}

    def slowly(event: wfm.Event) -> None:
        heard.update(count=heard["count"] + 1, last=event)
        time.sleep(0.002 if heard["count"] % 2000 else 3)  # and now and then it stalls

    radio = wfm.simulated_radio(RATE, 2.4e9, bursts(("wifi", "ble", "zigbee"), RATE, 0.2), throttle=False)
    listener, sink, graph, memory = getattr(wfm, block)("technology", RATE), wfm.event_sink(slowly), gr.top_block(), []
    graph.connect(radio, listener)
    graph.msg_connect(listener, "events", sink, "events")
    graph.start()
    while radio.nitems_written(0) < samples:
        time.sleep(0.5)
        radio.set_center_freq(2.4e9 + 1e6 * (len(memory) % 50))
        if len(memory) % 4 == 0:
            listener.set_model(("technology", "short-range")[len(memory) // 4 % 2])
        memory.append(resident())
    graph.stop()
    graph.wait()
    warm, last = np.array(memory[len(memory) // 10 :]), heard["last"]
    error = last.rx_time[0] + last.rx_time[1] - last.sample_start / RATE
    print(f"{samples:.0e} samples, {len(memory)} retunes, {len(memory) // 4} swaps, {heard['count']} events read")
    peaks = [part.max() for part in np.array_split(warm, 4)]
    print(f"after the first tenth: from {warm.min():.0f} MB; each quarter's peak:", *(f"{peak:.0f}" for peak in peaks))
    print(f"the last event starts at sample {last.sample_start:,}, and its time is {error:.1e} s off")
    return peaks[-1] < 1.05 * peaks[0]


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1] if sys.argv[1:] else "scanner", float(sys.argv[2]) if sys.argv[2:] else 1e10))
