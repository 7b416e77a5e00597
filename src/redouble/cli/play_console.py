"""A person at the terminal, in `redouble play`. The talk goes to standard error."""

import sys

from redouble.bridge.boards import Board
from redouble.bridge.cards import RANKS, Card, plain
from redouble.bridge.errors import IllegalError, InputError, MalformedError
from redouble.bridge.hands import Hand
from redouble.bridge.views import PlayerView
from redouble.bridge.wording import counted
from redouble.cli.messages import tell
from redouble.formats.input_files import input_chunks
from redouble.formats.text import decoded_lines
from redouble.reports.play import decision_lines
from redouble.reports.review import wording
from redouble.robot.play.claims import is_sure
from redouble.robot.play.results import PlayedCard
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import Seats
from redouble.robot.table import Claim

_HELP = (
    "Type a card such as SK, or just its rank to follow suit. Enter plays your only legal card.\n"
    "Or type: claim, claim N (of the tricks left), concede, hint, undo, quit."
)


class QuitError(Exception):
    """The person has left."""


class Console:
    """`adviser` gives the hints."""

    def __init__(self, seats: Seats, adviser: Robot) -> None:
        self.seats, self._adviser = seats, adviser
        self._lines = iter(decoded_lines(input_chunks("-"), "standard input"))
        self._tricks_told = 0
        tell(_HELP)

    def start(self, board: Board) -> None:
        self._tricks_told = 0
        tell(f"\n{wording.heading(board)}: {wording.terms(board)}")
        if board.auction:
            tell(f"Auction: {' '.join(board.auction)}")
        tell(f"{board.contract} by {'' if board.declarer is None else board.declarer.label}")

    def act(self, view: PlayerView, can_undo: bool) -> Card | Claim | None:
        self._show(view)
        while True:
            try:
                match self._ask(view).split():
                    case ["quit" | "exit"]:
                        raise QuitError
                    case ["help" | "?"]:
                        tell(_HELP)
                    case ["hint"]:
                        self._hint(view)
                    case ["undo"] if can_undo:
                        return None
                    case ["undo"]:
                        tell("You have played no card to take back.")
                    case ["concede"]:
                        return Claim(0)
                    case ["claim", *words]:
                        return _claim(view, " ".join(words))
                    case words:
                        return _card(view, "".join(words))
            except IllegalError as error:
                tell(f"{error}.")
            except InputError as error:
                tell(f"{error}. Type 'help' for the other commands.")

    def _ask(self, view: PlayerView) -> str:
        print(f"{view.turn.label}'s card: ", end="", file=sys.stderr, flush=True)
        if (line := next(self._lines, None)) is None:
            tell("\nThe input has ended, so this board is not finished.")
            raise QuitError
        return line.text.lower()

    def _show(self, view: PlayerView) -> None:
        players, winners = view.history.players, view.history.winners
        cards = [f"{seat.letter} {card}" for seat, card in zip(players, view.played, strict=True)]
        for trick in range(self._tricks_told, len(winners)):
            played = ", ".join(cards[4 * trick : 4 * trick + 4])
            tell(f"Trick {trick + 1}: {played}. {winners[trick].label} wins.")
        self._tricks_told, ours = len(winners), view.declarer_tricks
        tell(f"\nDeclarer has {counted(ours, 'trick')}, and the defence {len(winners) - ours}.")
        if view.dummy:
            tell(f"  {view.dummy_seat.label:5}  {Hand(view.held(view.dummy_seat))}  (dummy)")
        tell(f"  {view.seat.label:5}  {Hand(view.held(view.seat))}")
        if view.trick:
            tell(f"On the table: {', '.join(cards[4 * len(winners) :])}")

    def _hint(self, view: PlayerView) -> None:
        advice = PlayedCard.by_robot(view.turn, self._adviser.decide(view))
        lines = decision_lines(advice, self._adviser.settings.scoring.value)
        tell("\n".join([f"The robot would play {advice.card}.", *lines]))


def _card(view: PlayerView, text: str) -> Card:
    legal = view.legal_cards()
    if not text and len(legal) == 1:
        return legal[0]
    if not text:
        raise MalformedError(f"You may play {' '.join(map(str, legal))}")
    if plain(text) in (*RANKS, "10") and legal[0].suit == legal[-1].suit:
        text = legal[0].suit.letter + text
    card = Card.parse(text)
    view.after(card)
    return card


def _claim(view: PlayerView, text: str) -> Claim:
    left = view.tricks_left
    if text not in ("", *map(str, range(left + 1))):
        raise IllegalError(f"Claim 0 to {left} of the tricks left, with the one on the table")
    tricks = int(text or left)
    if not is_sure(view, tricks):
        raise IllegalError(
            f"No line is proven to take {counted(tricks, 'trick')} on every layout, so play on"
        )
    return Claim(tricks)
