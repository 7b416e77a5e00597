"""What a review of one player finds: a judgement of each call and card."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from redouble.bridge.auctions import Call
from redouble.bridge.boards import Board
from redouble.bridge.cards import Card, Seat

Verdict: TypeAlias = Literal["mistake", "close", "unlucky", "sound", "unjudged"]

_WORST = 3


class Assessment(NamedTuple):
    """A `Judgement` without its place on the board."""

    verdict: Verdict
    why: str = ""
    alternative: Call | Card | None = None
    cost: float | None = None
    margin: float | None = None
    samples: int = 0
    actual_cost: int | None = None


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """One call or card, at its `place` in the board's auction or play, from 0.

    `seat` made the call or held the card. `alternative` is the better choice, or after bad luck
    the one that would have worked. `cost` is what it would gain on average over `samples` layouts,
    in IMPs or percent of the matchpoints, give or take the 95 % `margin`. `actual_cost` is its gain
    on the real deal, double dummy.
    """

    board: Board = field(repr=False)
    place: int
    seat: Seat
    choice: Call | Card
    verdict: Verdict
    why: str
    alternative: Call | Card | None
    cost: float | None
    margin: float | None
    samples: int
    actual_cost: int | None

    @property
    def trick(self) -> int | None:
        """From 1, or None for a call."""
        return self.place // 4 + 1 if isinstance(self.choice, Card) else None


@dataclass(frozen=True, kw_only=True)
class JudgedBoard:
    """The calls and cards of the player in `seat`, less the cards that left no real choice.
    `note` says what the record lacks."""

    board: Board
    seat: Seat
    judgements: tuple[Judgement, ...]
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class PlayerReview:
    """One player's boards. `scoring` is "imps" or "matchpoints"."""

    player: str
    scoring: str
    boards: tuple[JudgedBoard, ...] = field(repr=False)

    def having(self, verdict: Verdict) -> tuple[Judgement, ...]:
        """In the order of the boards."""
        every = (each for board in self.boards for each in board.judgements)
        return tuple(each for each in every if each.verdict == verdict)

    @property
    def mistakes(self) -> tuple[Judgement, ...]:
        """The most costly first."""
        return tuple(sorted(self.having("mistake"), key=lambda each: -(each.cost or 0)))

    @property
    def worst(self) -> tuple[Judgement, ...]:
        """The three mistakes that cost most."""
        return self.mistakes[:_WORST]

    @property
    def decisions(self) -> int:
        """How many calls and cards were judged."""
        return sum(len(board.judgements) for board in self.boards) - len(self.having("unjudged"))

    @property
    def cost(self) -> float:
        """Of all the mistakes."""
        return sum(each.cost or 0.0 for each in self.mistakes)
