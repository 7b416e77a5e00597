"""Runs the checker on each bundled system, alone and with each convention switched on."""

import argparse
import sys
import time

from redouble import conventions
from redouble.robot.bidding.check.checker import check_system
from redouble.robot.bidding.rule_files.names import BUNDLED_SYSTEMS


def cards_of(system: str) -> list[str]:
    """Its own card, and then one for each other convention that it may play."""
    others = (c for c in conventions() if system not in c.systems and system not in c.not_for)
    return [system, *(f"{system}, {each.name}" for each in others)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", metavar="SYSTEM", help="default: all four")
    systems = parser.parse_args().systems or list(BUNDLED_SYSTEMS)
    if unknown := set(systems) - set(BUNDLED_SYSTEMS):
        parser.error(f"there is no bundled system {min(unknown)!r}")
    cards = [card for system in systems for card in cards_of(system)]
    faulty = 0
    for card in cards:
        started = time.process_time()
        # The system's own card has been searched in full, so a switch needs only its own rules.
        findings = check_system(card, switched_only=card not in BUNDLED_SYSTEMS)
        for finding in findings:
            print(finding.report)
        print(
            f"{card:40}{len(findings):3} findings{time.process_time() - started:6.1f} s", flush=True
        )
        faulty += bool(findings)
    print(f"{len(cards) - faulty} of {len(cards)} cards are clean. The target is all of them.")
    return int(faulty > 0)


if __name__ == "__main__":
    sys.exit(main())
