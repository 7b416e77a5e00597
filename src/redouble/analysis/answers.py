"""The results of `lead` and `compare`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from redouble.bridge.boards import Board, Vulnerability
from redouble.bridge.cards import Card, Seat
from redouble.bridge.scoring import Contract

# How a meaning starts if it is not the book's.
TAKEN_TO_HAVE = "The hand is taken to have"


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
class PlayedLead:
    """How the lead made at the table ranks. Its `place` is from 1, and ties share one.

    `cost` is what it loses to the first lead, in the measure that ranks, and `interval` the cost's.
    """

    card: Card
    place: int
    out: bool
    cost: float
    interval: tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Choice(Ranked):
    """How an option fares, whose `kind` is call, contract or strategy.

    A call has the `meaning` that partner takes it to have, and `cautions` if that misleads partner
    or the auction often ends badly.

    `contracts` has the share of the deals that end in each. `makes` is the share on which the
    contract makes, whoever declares; `score` is the mean for the hand's side.
    """

    kind: str
    meaning: str
    cautions: tuple[str, ...]
    contracts: Mapping[str, float] = field(hash=False)
    makes: float
    makes_interval: tuple[float, float]
    score: float
    imps_against: Mapping[str, float] = field(hash=False)
    matchpoints_against: Mapping[str, float] = field(hash=False)


@dataclass(frozen=True, kw_only=True)
class Answer:
    """The verdict on a question, and what it rests on.

    `reading` says how each side's calls were read: as those of an `unknown` system, of a `named`
    one, or `exact`. `hands` has each hidden seat's points and lengths, as shares by value from 0.
    `meanings` has the seat, call and meaning of each of those seats' calls. `differences` are the
    deals on which the options scored differently, with the results as commentary.
    """

    hand: str = field(repr=False)
    seat: Seat = field(repr=False)
    dealer: Seat = field(repr=False)
    vulnerability: Vulnerability = field(repr=False)
    auction: tuple[str, ...] = field(repr=False)
    verdict: str
    clear: bool
    scoring: str
    samples: int
    seed: int
    reading: dict[str, str] = field(repr=False, hash=False)
    hands: dict[str, dict[str, list[float]]] = field(repr=False, hash=False)
    meanings: tuple[tuple[Seat, str, str], ...] = field(repr=False)
    warnings: tuple[str, ...] = field(repr=False)
    differences: tuple[Board, ...] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class LeadRanking(Answer):
    """A hand's opening leads against a contract, from the best, and any that was `played`."""

    contract: Contract
    declarer: Seat
    leads: tuple[Lead, ...] = field(repr=False)
    played: PlayedLead | None = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Comparison(Answer):
    """Calls, contracts or strategies, from the best."""

    choices: tuple[Choice, ...] = field(repr=False)
