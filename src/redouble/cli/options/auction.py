"""`--auction`, as a condition of `deal` and `odds`. It imports the robot only if it is used."""

from argparse import Namespace
from dataclasses import replace

from redouble.bridge.auctions import parse_calls
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import Seat
from redouble.cli.messages import tell
from redouble.cli.options.parser import OptionParser
from redouble.cli.options.system import add_board_options, add_system_options, read_by, systems_for
from redouble.conditions.logic import TRUE, all_of
from redouble.languages.dealer.script import Script
from redouble.languages.source import ScriptText, Span
from redouble.services.scripts import AuctionCondition

_COMPANIONS = ("dealer", "vul", "system", "ns_system", "ew_system")


def add_auction_options(parser: OptionParser, summary: str) -> None:
    parser.add_argument(
        "--auction", type=read_by(parse_calls), action="append", metavar="CALLS", help=summary
    )
    add_board_options(parser, "the script's")
    add_system_options(parser)


def check_auction_options(parser: OptionParser, options: Namespace) -> None:
    if options.auction is None:
        for name in _COMPANIONS:
            if getattr(options, name) is not None:
                parser.error(f"--{name.replace('_', '-')} goes with --auction")
    elif len(options.auction) > 1:
        parser.error("give --auction once")
    elif not options.auction[0]:
        parser.error('--auction needs some calls, such as "1NT P 3NT"')


def chosen_auction(options: Namespace) -> AuctionCondition | None:
    if not options.auction:
        return None
    return AuctionCondition(options.auction[0], systems_for(options), options.dealer, options.vul)


class AuctionOption:
    """Reads the auction once for each dealer and vulnerability that scripts give it."""

    def __init__(self, options: Namespace) -> None:
        self._options, self._table = options, systems_for(options)
        self._texts: dict[tuple[Seat, Vulnerability], Script] = {}

    def seat(self, script: Script) -> None:
        """Fixes the script's dealer and vulnerability, since the calls depend on them."""
        options, own = self._options, script.numbering
        dealers = (options.dealer, script.first_speaker, Seat.NORTH)
        script.numbering = replace(
            own,
            dealer=next(seat for seat in dealers if seat is not None),
            vulnerability=options.vul or own.vulnerability or Vulnerability.NONE,
        )

    def joined(self, script: Script) -> Script:
        """For a script that is seated."""
        board = script.numbering.dealer_on(1), script.numbering.vulnerability_on(1)
        if board not in self._texts:
            self._texts[board] = self._as_text(*board)
        text = self._texts[board]
        # First, so that the script's divisions and searches meet only deals that fit the auction.
        parts = [text.condition, *[script.condition] * (script.condition is not TRUE)]
        return replace(script, condition=all_of(parts), auction=text)

    def _as_text(self, dealer: Seat, vulnerability: Vulnerability) -> Script:
        """A script of the calls' names, for messages to point into."""
        from redouble.robot.bidding.inference import inferences

        calls = inferences(self._table.turn(dealer, vulnerability, self._options.auction[0]))
        spans, start = {}, 0
        for call in calls:
            if call.warning:
                tell(f"warning: {call.warning}")
            spans[call.condition] = Span(start, start + len(call.name))
            start += len(call.name) + len(", ")
        source = ScriptText("<--auction>", ", ".join(call.name for call in calls))
        return Script(source, spans, {}, {}, 0, all_of(spans))
