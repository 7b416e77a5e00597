"""Twenty clients at once on the web app: their answers, its memory, and how promptly it replies."""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from bench.measuring import heading, marked, row, run_parts
from tests.support.web_crowd import crowd
from tests.support.web_server import Server, wait_until

ERRANDS = 10
# Memory afterwards, as a multiple of that before the first request.
TARGET = 1.2


def clients(rounds: int) -> bool:
    outcomes = ["answered", "cancelled", "refused", "busy"]
    memory = ["Peak, MB", "After, MB", "After / at start"]
    heading("Round", *map(str.title, outcomes), "Status, ms: median, worst", *memory)
    ratios = []
    with Server() as server, ThreadPoolExecutor(1) as pool:
        size, level = len(server.family()), server.megabytes()
        for number in range(1, rounds + 1):
            running, peak, waits = pool.submit(crowd, server, ERRANDS, number), level, []
            while not running.done():
                started = time.perf_counter()
                server.jobs()
                waits.append(1000 * (time.perf_counter() - started))
                peak = max(peak, server.megabytes())
                time.sleep(0.1)
            counts = running.result()
            wait_until(lambda: len(server.family()) == size)
            time.sleep(1)
            ratios.append((after := server.megabytes()) / level)
            row(
                str(number),
                *(str(counts[outcome]) for outcome in outcomes),
                f"{statistics.median(waits):.0f}, {max(waits):.0f}",
                f"{peak:.0f}",
                f"{after:.0f}",
                marked(f"{ratios[-1]:.2f}", ratios[-1] <= TARGET),
            )
    print(f"\nAt the start: {level:.0f} MB in {size} processes.")
    return max(ratios) <= TARGET and server.ending == (0, "")


if __name__ == "__main__":
    sys.exit(run_parts(__doc__, [clients]))
