"""`redouble compare`: which call, contract or strategy."""

from functools import partial

from redouble.bridge.cards import Seat
from redouble.cli.options.parser import read_by
from redouble.cli.questions import ask, parse_question, question_parser
from redouble.services.compare import ContractQuestion, compare, hand_or_class

_DESCRIPTION = """\
Rank calls, contracts or strategies, double dummy, on deals that fit what is known:

  --hand K83.Q94.K762.J65 --auction "1NT P" pass 2NT 3NT
  --hand "any flat 9" --auction "1NT P" pass 2NT 3NT
  --hand KJ83.Q94.K72.J65 --auction "1NT P" "play 3NT" "4S by North" \\
      "invite: 3NT if hcp(partner) >= 16 else 2NT"
"""


def main(arguments: list[str]) -> int:
    parser = question_parser("compare", _DESCRIPTION, ContractQuestion.SCORINGS)
    parser.add_argument(
        "--hand",
        type=read_by(hand_or_class),
        action="append",
        required=True,
        help="your hand, or a class such as 'any flat 9' or 'hcp(me) == 9 and spades(me) >= 5'",
    )
    parser.add_argument(
        "choices",
        nargs="*",
        metavar="OPTION",
        help="a call such as pass, 2NT or X, after which the auction goes on; a final contract "
        "such as 'play 4S' or '5DX by West'; passout; or "
        "'NAME: CONTRACT if CONDITION else CONTRACT'",
    )
    parser.add_argument(
        "--seat",
        type=read_by(Seat.parse),
        help="who holds the hand (default: whose turn it is, or with no auction South)",
    )
    options = parse_question(parser, arguments)
    opening = options.auction == ()
    service = partial(compare, options=options.choices, seat=options.seat, opening=opening)
    return ask(service, options)
