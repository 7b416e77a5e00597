"""The results of `lead` and `compare`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from redouble.bridge.boards import Board
from redouble.bridge.cards import Card, Seat
from redouble.bridge.scoring import Contract


class Figures(Mapping[str, float]):
    """Numbers by name, which cannot be changed. Unlike a mapping proxy, it pickles."""

    def __init__(self, figures: Mapping[str, float]) -> None:
        self._figures = dict(figures)

    def __getitem__(self, name: str) -> float:
        return self._figures[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)

    def __repr__(self) -> str:
        return repr(self._figures)


@dataclass(frozen=True, kw_only=True)
class Ranked:
    """One option's place in a ranking, from the first `samples` deals.

    `imps` and `matchpoints` are against the best option on those same deals, and so is `gain`,
    which is in the measure that ranks. `interval` is the gain's.
    """

    name: str
    samples: int
    out: bool
    imps: float
    matchpoints: float
    gain: float
    interval: tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Lead(Ranked):
    """How a lead fares: any of the touching `cards`, from `card` down. `tricks` are its side's."""

    card: Card
    cards: tuple[Card, ...]
    defeats: float
    defeats_interval: tuple[float, float]
    tricks: float


@dataclass(frozen=True, kw_only=True)
class Choice(Ranked):
    """How a contract or a strategy fares.

    `contracts` has the share of the deals that end in each. `makes` is the share on which the
    contract makes, whoever declares; `score` is the mean for the hand's side.
    """

    contracts: Mapping[str, float] = field(hash=False)
    makes: float
    makes_interval: tuple[float, float]
    score: float
    imps_against: Mapping[str, float] = field(hash=False)
    matchpoints_against: Mapping[str, float] = field(hash=False)


@dataclass(frozen=True, kw_only=True)
class Answer:
    """The verdict on a question, and what it rests on.

    `meanings` has the seat, call and meaning of each of the other seats' calls. `differences` are
    the deals on which the options scored differently, with the results as commentary.
    """

    verdict: str
    clear: bool
    scoring: str
    samples: int
    seed: int
    meanings: tuple[tuple[Seat, str, str], ...] = field(repr=False)
    warnings: tuple[str, ...] = field(repr=False)
    differences: tuple[Board, ...] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class LeadRanking(Answer):
    """A hand's opening leads against a contract, from the best."""

    contract: Contract
    declarer: Seat
    leads: tuple[Lead, ...] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Comparison(Answer):
    """Contracts or strategies, from the best."""

    choices: tuple[Choice, ...] = field(repr=False)
