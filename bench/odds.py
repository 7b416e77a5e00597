"""Times exact odds beside Debian's Dealer. Run it on an idle Linux machine.

Every figure is for the whole process on one core, and is the median of interleaved rounds.
"""

import json
import sys
from statistics import median

from bench.generator import WORKLOADS, dealer
from bench.measuring import REDOUBLE, heading, marked, row, run_parts, timed

DEALER_TRIES = 5_000_000


def speed(rounds: int) -> bool:
    """Dealer's time for its tries over Redouble's for the exact odds."""
    heading("Workload", "Probability", "Seconds", "Dealer's", "Ratio")
    results = []
    for each in WORKLOADS:
        command = [*REDOUBLE, "odds", "--json", str(each.path)]
        pairs = [(timed(command, 1), dealer(each.path, DEALER_TRIES)) for _ in range(rounds)]
        answer = json.loads(pairs[0][0].output.splitlines()[-1])
        if not answer["exact"] or pairs[0][1].count("Generated") != DEALER_TRIES:
            sys.exit(f"{each.name} was not counted exactly, or Dealer stopped early")
        ratio = median(theirs.seconds / ours.seconds for ours, theirs in pairs)
        results.append(ratio > 1)
        times = (f"{median(run.seconds for run in runs):.2f}" for runs in zip(*pairs, strict=True))
        row(each.name, f"{answer['probability']:.6e}", *times, marked(f"{ratio:.1f}", results[-1]))
    return all(results)


if __name__ == "__main__":
    sys.exit(run_parts(__doc__, [speed]))
