"""A session in which one person bids and plays a set of boards with three robots."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from redouble.bridge.annotations import Annotations, Remark
from redouble.bridge.auctions import Call
from redouble.bridge.boards import Board
from redouble.bridge.cards import SEATS, Card, Seat
from redouble.bridge.errors import IllegalError
from redouble.bridge.game import Claim, Game, Phase
from redouble.bridge.par import Par, par
from redouble.bridge.scoring import Scoring
from redouble.bridge.views import PlayerView, controller
from redouble.parallel.executor import Executor
from redouble.robot.bidding.book import BookCall
from redouble.robot.bidding.inference.explanation import Explanation
from redouble.robot.play.claims import is_sure
from redouble.robot.play.results import CardDecision
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import PlaySettings
from redouble.services.bid import NamedCard, SystemPair, explain_auction, load_systems
from redouble.services.solve import solve_tables

# For a whole deal. With a clock, a robot does not first think through the earlier tricks.
_SECONDS_FOR_HINTS = 120
_systems = lru_cache(maxsize=4)(load_systems)


class ScoredBoard(NamedTuple):
    """A finished board's record and its par. The scores are for the person's side."""

    record: Board
    par: Par
    score: int
    par_score: int


class Session:
    """The person has one `seat`, but as dummy plays for declarer. `boards` are bare deals, and
    `cards` are what North-South and East-West play.

    After each of the person's moves, call `step` for as long as the session `has_work`. It can be
    pickled between any two steps. `finished` is by a board's place.
    """

    def __init__(
        self, boards: list[Board], seat: Seat, scoring: Scoring, cards: tuple[NamedCard, NamedCard]
    ) -> None:
        self._cards = cards
        self.boards, self.seat, self._scoring = boards, seat, scoring
        self.finished: dict[int, ScoredBoard] = {}
        self.meanings: list[Explanation]
        # The places of the person's moves among the game's.
        self._own_moves: list[int]
        self._start(0)

    @property
    def board(self) -> Board:
        return self.boards[self.place]

    @property
    def systems(self) -> SystemPair:
        return _systems(*self._cards)

    @property
    def view(self) -> PlayerView:
        """The person's. Dummy takes over declarer's hand."""
        declarer = self.game.declarer
        return self.game.view(self.seat if declarer is None else controller(self.seat, declarer))

    @property
    def open_seats(self) -> list[Seat]:
        """Those whose cards the person may see. Dummy goes down after the lead."""
        if self.game.phase == "over":
            return list(SEATS)
        return [self.view.seat, self.view.dummy_seat] if self.game.played else [self.seat]

    @property
    def is_persons_turn(self) -> bool:
        return self.game.phase != "over" and self.game.controller == self.view.seat

    @property
    def can_undo(self) -> bool:
        return bool(self._own_moves)

    @property
    def has_work(self) -> bool:
        is_settled = self.is_persons_turn or self.place in self.finished
        return not is_settled or len(self.meanings) < len(self.game.auction.calls)

    def call(self, call: Call) -> None:
        self._check_turn("bidding")
        self._push_own(call)

    def play(self, card: Card) -> None:
        self._check_turn("play")
        # The objection comes from the person's own view, so it gives nothing away.
        self.view.after(card)
        self._push_own(card)

    def claim(self, tricks: int) -> None:
        self._check_turn("play")
        if tricks <= self.view.tricks_left and not is_sure(self.view, tricks):
            raise IllegalError(
                f"no line is proven to take {tricks} more wherever the unseen cards lie, so play on"
            )
        self._push_own(Claim(self.view.seat, tricks))

    def undo(self) -> None:
        """Takes back the person's last move, and the robots' since."""
        if not self.can_undo:
            raise IllegalError("you have made no call and played no card to take back")
        for _ in self.game.moves[self._own_moves.pop() :]:
            self.game.pop()
        del self.meanings[len(self.game.auction.calls) :]
        self.finished.pop(self.place, None)

    def next_board(self, executor: Executor) -> None:
        # The move that ended the board may have been broken off before it was scored.
        while self.game.phase == "over" and self.has_work:
            self.step(executor)
        if self.place + 1 == len(self.boards):
            raise IllegalError("this is the last board")
        self._start(self.place + 1)

    def step(self, executor: Executor) -> None:
        """Makes one robot's move, or explains the calls so far, or scores the board."""
        game = self.game
        if game.phase == "bidding" and not self.is_persons_turn:
            game.push(self._book_call().call)
        elif len(self.meanings) < len(game.auction.calls):
            # By the auction alone: the rule that a robot's hand met would tell too much.
            self.meanings = explain_auction(self.systems, game.auction, game.vulnerability)
        elif game.phase == "play":
            robot = _robot(self.systems, self._scoring, game.controller, executor.threads)
            game.push(robot.decide(game.view()).card)
        else:
            self.finished[self.place] = self._scored(executor)

    def call_hint(self) -> BookCall:
        self._check_turn("bidding")
        return self._book_call()

    def card_hint(self, executor: Executor) -> CardDecision:
        self._check_turn("play")
        robot = _robot(
            self.systems, self._scoring, self.view.seat, executor.threads, _SECONDS_FOR_HINTS
        )
        return robot.decide(self.view)

    def _start(self, place: int) -> None:
        self.place, self.game = place, Game.from_board(self.boards[place])
        self.meanings, self._own_moves = [], []

    def _check_turn(self, phase: Phase) -> None:
        self.game.check_phase(phase)
        if not self.is_persons_turn:
            raise IllegalError("it is a robot's turn")

    def _push_own(self, move: Call | Card | Claim) -> None:
        self.game.push(move)
        self._own_moves.append(len(self.game.moves) - 1)

    def _book_call(self) -> BookCall:
        """With no simulation, a robot's hand is always what its calls are said to mean."""
        view = self.game.view()
        return self.systems.state(view.dealer, view.vulnerability, view.calls).choose(view.hand)

    def _scored(self, executor: Executor) -> ScoredBoard:
        board, sign = self.game.to_board(self.board), -1 if self.seat.side else 1
        notes = {n: Remark(each.meaning, each.artificial) for n, each in enumerate(self.meanings)}
        names = {seat.label: "Human" if seat == self.seat else "Redouble" for seat in SEATS}
        if board.declarer == self.seat.partner:
            names[self.seat.partner.label] = "Redouble + Human"
        record = replace(board, tags={**board.tags, **names}, annotations=Annotations(calls=notes))
        [table] = solve_tables([board.deal], executor=executor)
        best = par(table, board.dealer, board.vulnerability)
        return ScoredBoard(record, best, sign * self.game.score, sign * best.score)


@lru_cache(maxsize=16)
def _robot(
    systems: SystemPair, scoring: Scoring, seat: Seat, threads: int, seconds: float | None = None
) -> Robot:
    """One for each seat, since a declarer keeps its line from card to card."""
    return Robot(PlaySettings(scoring, seconds=seconds, threads=threads), systems)
