"""One person's game with three robots, and the laws for its moves."""

from dataclasses import dataclass, field, replace
from typing import Literal

from redouble.bridge.annotations import Annotations, Remark
from redouble.bridge.auctions import CALL_SPELLINGS, IllegalCallError, is_over, outcome
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, Card, Seat
from redouble.bridge.errors import IllegalError
from redouble.bridge.views import PlayerView, controller
from redouble.robot.play.claims import is_sure
from redouble.web.schemas.common import Problem
from redouble.web.schemas.games import Result
from redouble.web.schemas.questions import Meaning


@dataclass
class Game:
    """`boards` are bare deals. `claimed` is declarer's total, if the play ended in a claim.
    `finished` has each finished board's record and result, by its place."""

    key: str
    boards: list[Board]
    seat: Seat
    scoring: str
    warnings: list[Problem]
    revision: int = 0
    place: int = 0
    calls: list[str] = field(default_factory=list)
    meanings: list[Meaning] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    claimed: int | None = None
    finished: dict[int, tuple[Board, Result]] = field(default_factory=dict)

    @property
    def board(self) -> Board:
        """With the calls so far, and their contract."""
        return replace(self.boards[self.place], auction=tuple(self.calls))

    @property
    def phase(self) -> Literal["bidding", "play", "over"]:
        if not is_over(self.calls):
            return "bidding"
        is_played = self.claimed is not None or len(self.cards) == 4 * HAND_SIZE
        return "over" if is_played or not self.board.contract else "play"

    @property
    def turn(self) -> Seat | None:
        if self.phase == "bidding":
            return self.board.dealer.after(len(self.calls))
        return self.view(self.seat).turn if self.phase == "play" else None

    @property
    def is_players_turn(self) -> bool:
        """A player who is dummy plays for declarer."""
        turn = self.turn
        if turn is None or self.phase == "bidding":
            return turn == self.seat
        return self._is_the_players(turn)

    def view(self, seat: Seat) -> PlayerView:
        return PlayerView.of(self.board, seat, self.cards)

    def legal_moves(self) -> list[str]:
        if not self.is_players_turn:
            return []
        if self.phase == "play":
            return list(map(str, self.view(self.seat).legal_cards()))
        return [call for call in dict.fromkeys(CALL_SPELLINGS.values()) if self._allows(call)]

    def record(self) -> Board:
        """Of a board that is over."""
        board, tricks = self.board, self.claimed
        if board.contract and tricks is None:
            tricks = self.view(self.seat).declarer_tricks
        notes = {n: Remark(each.meaning, each.artificial) for n, each in enumerate(self.meanings)}
        names = {seat.label: "Human" if seat == self.seat else "Redouble" for seat in Seat}
        if board.declarer == self.seat.after(2):
            names[self.seat.after(2).label] = "Redouble + Human"
        return replace(
            board,
            play=tuple(self.cards),
            result=tricks,
            tags={**board.tags, **names},
            annotations=Annotations(calls=notes),
        )

    def call(self, call: str) -> None:
        self.check_turn("bidding")
        outcome([*self.calls, call], self.board.dealer)
        self.calls.append(call)

    def play(self, card: Card) -> None:
        self.check_turn("play")
        # A view's objections give nothing away.
        self.view(self.seat).after(card)
        self.cards.append(card)

    def claim(self, tricks: int) -> None:
        self.check_turn("play")
        view = self.view(self.seat)
        if tricks > view.tricks_left:
            raise IllegalError(f"you can claim at most the {view.tricks_left} left")
        if not is_sure(view, tricks):
            raise IllegalError(
                f"no line is proven to take {tricks} more wherever the unseen cards lie, so play on"
            )
        self.claimed = view.total_after_claim(tricks)

    def last_own_move(self) -> tuple[int, int] | None:
        """How many calls and cards came before it."""
        if self.claimed is not None:
            return len(self.calls), len(self.cards)
        players = self.view(self.seat).history.players if self.cards else ()
        if own := [place for place, seat in enumerate(players) if self._is_the_players(seat)]:
            return len(self.calls), own[-1]
        own_calls = range((self.seat - self.board.dealer) % 4, len(self.calls), 4)
        return (own_calls[-1], 0) if own_calls else None

    def undo(self) -> None:
        if not (before := self.last_own_move()):
            raise IllegalError("you have made no call and played no card to take back")
        self._go_back(*before)
        self.finished.pop(self.place, None)

    def next_board(self) -> None:
        if self.place + 1 == len(self.boards):
            raise IllegalError("this is the last board")
        self.place += 1
        self._go_back(0, 0)

    def check_turn(self, phase: str) -> None:
        if self.phase != phase:
            reasons = {
                "bidding": "the auction is not over",
                "play": "the auction is over",
                "over": "this board is over",
            }
            raise IllegalError(reasons[self.phase])
        if not self.is_players_turn:
            raise IllegalError("it is a robot's turn")

    def _go_back(self, calls: int, cards: int) -> None:
        del self.calls[calls:], self.meanings[calls:], self.cards[cards:]
        self.claimed = None

    def _is_the_players(self, seat: Seat) -> bool:
        declarer = self.board.declarer
        assert declarer is not None
        return controller(seat, declarer) == controller(self.seat, declarer)

    def _allows(self, call: str) -> bool:
        try:
            outcome([*self.calls, call], self.boards[self.place].dealer)
        except IllegalCallError:
            return False
        return True
