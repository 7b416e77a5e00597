"""`redouble suit`: how to play one suit, and the chance of each number of tricks."""

import argparse

from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.cli.options.parser import OptionParser, add_number, read_by
from redouble.reports import suit as reports
from redouble.services.suit import parse_combination, suit


def _options(arguments: list[str]) -> argparse.Namespace:
    parser = OptionParser("suit", "The best lines in one suit, against the best defence.")
    add = parser.add_argument
    add("north", metavar="NORTH", help="such as AJ9xx; an x is below all the defenders' cards")
    add("south", metavar="SOUTH", help="such as K10x, or - for a void")
    for hand in ("North", "South"):
        help = f"{hand} has only N entries in other suits (default: plenty)"
        add_number(parser, f"--{hand.lower()}-entries", help, 0)
    help = "the hand that is on lead at the start, N or S (default: whichever is better)"
    add("--leader", type=read_by(Seat.parse), metavar="SEAT", help=help)
    for defender in ("West", "East"):
        help = f"{defender} has N cards that are not known to be in other suits (default: 13)"
        add_number(parser, f"--{defender.lower()}-vacant", help, 0, HAND_SIZE, default=HAND_SIZE)
    add("--full", action="store_true", help="also give each line's rarer cases, and every split")
    add("--json", action="store_true", help="print one JSON object")
    return parser.parse_args([word for word in arguments if word.lower() != "opposite"])


def main(arguments: list[str]) -> int:
    options = _options(arguments)
    entries = (options.north_entries, options.south_entries)
    vacant = (options.west_vacant, options.east_vacant)
    combination = parse_combination(options.north, options.south, entries, vacant, options.leader)
    answer = suit(combination)
    if options.json:
        print(reports.as_json(answer))
    else:
        print(reports.as_text(combination, answer, options.full), end="")
    return 0
