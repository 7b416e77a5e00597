"""What the robot answers: a card with its reasons, a played board, and declarer's line."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from redouble.bridge.boards import Board
from redouble.bridge.cards import Card, Seat

PASSED_OUT = "it is passed out"
Source: TypeAlias = Literal["robot", "record", "double-dummy", "human"]


class Target(NamedTuple):
    """Layouts on which a line works, by the hand on declarer's left as it was dealt.

    `notation` is like "35C 35D 11H 44S + C9 SJ ST - CK CQ": the least and most cards of each suit,
    then cards held and cards not held. `words` is like "West has 2-3 spades and the ♣9".
    """

    notation: str
    words: str


class Alternative(NamedTuple):
    """One of several lines that were compared: the best found from the cards of its `start`.

    `loss` is how far it trails the best, with a 95 % `margin`: in chance, or at matchpoints in its
    share of the matchpoints between the two.
    """

    start: tuple[Card, ...]
    chance: float
    mean_tricks: float | None
    loss: float
    margin: float
    steps: tuple[str, ...]


class DeclarerPlan(NamedTuple):
    """What the planner found. The fields are those of a `Line`."""

    card: Card
    tricks: int
    chance: float
    interval: tuple[float, float]
    samples: int
    fresh_samples: int
    layouts: tuple[Target, ...]
    coverage: float
    exhaustive: bool
    proven: bool = True
    ceiling: float | None = None
    mean_tricks: float | None = None
    ceiling_tricks: float | None = None
    steps: tuple[str, ...] = ()
    why: str = ""
    alternatives: tuple[Alternative, ...] = ()


class CardCandidate(NamedTuple):
    """How some touching `cards`, from the highest, did over the layouts that were solved.

    `score` is the mean for the side that plays them: in IMPs or total points against the best card
    on each layout, or in percent at matchpoints and par. `tricks` is that side's mean for the whole
    deal, and `success` the share of layouts on which it makes the contract, or beats it.
    """

    cards: tuple[Card, ...]
    score: float
    tricks: float
    success: float


class CardDecision(NamedTuple):
    """The robot's card, and why. `candidates` are best first, or none if there was no choice."""

    card: Card
    candidates: tuple[CardCandidate, ...] = ()
    samples: int = 0
    is_planned: bool = False
    plan: DeclarerPlan | None = None


@dataclass(frozen=True, kw_only=True)
class PlayedCard:
    """One card of a played board, with the `seat` that held it and the `source` that chose it.

    `candidates` are those that the robot weighed on `samples` layouts, best first. A card that is
    `planned` follows declarer's line.
    """

    seat: Seat
    card: Card
    source: Source
    planned: bool = False
    samples: int = 0
    candidates: tuple[CardCandidate, ...] = ()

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
    """A board with its new play and result. If it could not be played, `reason` says why."""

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

    `steps` tell it in words, and `why` says what it needs. It was chosen on `samples` layouts, and
    its `chance` measured on `fresh_samples` others, beside the double-dummy `ceiling`. If it is
    `proven`, that chance holds against any defence. Unless it is `exhaustive`, a better line may
    exist. `coverage` is the share of the chance that lies in the `layouts`. `mean_tricks` and
    `ceiling_tricks` are for matchpoints. If there is no line, `reason` says why, and any `card` is
    that of Monte Carlo play.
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
    proven: bool = False
    ceiling: float | None = None
    mean_tricks: float | None = None
    ceiling_tricks: float | None = None
    steps: tuple[str, ...] = ()
    why: str = ""
    alternatives: tuple[Alternative, ...] = ()
    reason: str = ""

    @property
    def exact(self) -> bool:
        """Whether the chance is a count of every possible layout."""
        return self.interval is not None and self.interval[0] == self.interval[1]
