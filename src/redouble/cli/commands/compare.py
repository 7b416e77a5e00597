"""`redouble compare`: which contract, or which strategy."""

from functools import partial

from redouble.bridge.cards import Seat
from redouble.cli.options.parser import read_by
from redouble.cli.questions import ask, parse_question, question_parser
from redouble.services.compare import ContractQuestion, compare

_DESCRIPTION = """\
Rank contracts or strategies, double dummy, on deals that fit what is known:

  --hand KJ83.Q94.K72.J65 --auction "1NT P" 3NT "4S by North"
  --hand K83.Q94.K762.J65 --auction "1NT P" pass "game: 3NT" \\
      "invite: 3NT if hcp(partner) >= 16 else 2NT"
"""


def main(arguments: list[str]) -> int:
    parser = question_parser("compare", _DESCRIPTION, ContractQuestion.SCORINGS)
    parser.add_argument(
        "choices",
        nargs="*",
        metavar="OPTION",
        help="a contract such as 4S or '5DX by West'; pass; X; XX; passout; or "
        "'NAME: CONTRACT if CONDITION else CONTRACT'",
    )
    parser.add_argument(
        "--seat",
        type=read_by(Seat.parse),
        help="who holds the hand (default: whose turn it is, or with no auction South)",
    )
    options = parse_question(parser, arguments)
    return ask(partial(compare, options=options.choices, seat=options.seat), options)
