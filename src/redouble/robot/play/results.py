"""What `play` and `plan` give."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from redouble.bridge.boards import Board
from redouble.bridge.cards import Card, Seat
from redouble.robot.play.decisions import Candidate, CardDecision
from redouble.robot.single_dummy.results import Target

Source: TypeAlias = Literal["robot", "record", "double-dummy", "human"]


@dataclass(frozen=True, kw_only=True)
class PlayedCard:
    """`seat` held the card. `candidates` are those that the robot weighed on `samples` layouts,
    best first. A card that is `planned` follows declarer's line."""

    seat: Seat
    card: Card
    source: Source
    planned: bool = False
    samples: int = 0
    candidates: tuple[Candidate, ...] = ()

    @classmethod
    def by_robot(cls, seat: Seat, decision: CardDecision) -> "PlayedCard":
        return cls(
            seat=seat,
            card=decision.card,
            source="robot",
            planned=decision.is_planned,
            samples=decision.samples,
            candidates=decision.candidates,
        )


@dataclass(frozen=True, kw_only=True)
class Play:
    """`board` has the new play and result. If it could not be played, `reason` says why."""

    board: Board
    cards: tuple[PlayedCard, ...] = ()
    claimer: Seat | None = None
    reason: str = ""

    @property
    def tricks(self) -> int | None:
        """Declarer's."""
        return None if self.reason else self.board.result


@dataclass(frozen=True, kw_only=True)
class Line:
    """Declarer's line after the cards `played`. It starts with `card`, and aims at `tricks`.

    It was chosen on `samples` layouts, and its `chance` measured on `fresh_samples` others.
    `coverage` is the share of that chance that lies in the `layouts`. If there is no line, `reason`
    says why, and any `card` is that of Monte Carlo play.
    """

    board: Board
    played: tuple[PlayedCard, ...] = ()
    card: Card | None = None
    tricks: int | None = None
    chance: float | None = None
    interval: tuple[float, float] | None = None
    samples: int = 0
    fresh_samples: int = 0
    layouts: tuple[Target, ...] = ()
    coverage: float | None = None
    exhaustive: bool = False
    reason: str = ""

    @property
    def exact(self) -> bool:
        """Whether the chance is a count of every possible layout."""
        return self.interval is not None and self.interval[0] == self.interval[1]
