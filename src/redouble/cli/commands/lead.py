"""`redouble lead`: which opening lead."""

from functools import partial

from redouble.bridge.cards import Seat
from redouble.cli.options.parser import read_by
from redouble.cli.questions import ask, parse_question, question_parser
from redouble.services.lead import LeadQuestion, lead

_DESCRIPTION = """\
Rank a hand's opening leads, double dummy, on deals that fit what is known:

  --hand K973.Q8642.J5.T4 --auction "1NT P 3NT P P P"
  --hand K973.Q8642.J5.T4 --contract "4S by South" --where "spades(south) >= 6"
"""


def main(arguments: list[str]) -> int:
    parser = question_parser("lead", _DESCRIPTION, LeadQuestion.SCORINGS)
    add = parser.add_argument_group("without an auction").add_argument
    add("--contract", help="such as 3NT, '4SX by East' or 6H-N")
    add("--declarer", type=read_by(Seat.parse), metavar="SEAT", help="if --contract names none")
    options = parse_question(parser, arguments)
    if not options.auction and options.contract is None:
        parser.error("give the --auction, or a --contract such as '3NT by South'")
    return ask(partial(lead, contract=options.contract, declarer=options.declarer), options)
