"""`redouble lead`: which opening lead."""

from redouble.analysis.lead import LeadQuestion, defence_of
from redouble.bridge.cards import Seat
from redouble.cli.options import questions as shared
from redouble.cli.options.system import read_by
from redouble.cli.question_runs import ask

_DESCRIPTION = """\
Rank a hand's opening leads, double dummy, on deals that fit what is known:

  --hand K973.Q8642.J5.T4 --auction "1NT P 3NT P P P"
  --hand K973.Q8642.J5.T4 --contract "4S by South" --where "spades(south) >= 6"
"""


def main(arguments: list[str]) -> int:
    parser = shared.question_parser("lead", _DESCRIPTION, LeadQuestion.SCORINGS)
    add = parser.add_argument_group("without an auction").add_argument
    add("--contract", help="such as 3NT, '4SX by East' or 6H-N")
    add("--declarer", type=read_by(Seat.parse), metavar="SEAT", help="if --contract names none")
    options = shared.parse_question(parser, arguments)
    if not options.auction and options.contract is None:
        parser.error("give the --auction, or a --contract such as '3NT by South'")
    defence = defence_of(options.auction, options.dealer, options.contract, options.declarer)
    situation = shared.situation_for(options, defence.declarer.after(), defence.calls)
    return ask(LeadQuestion(situation, shared.settings_for(options), defence), options)
