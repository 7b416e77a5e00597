"""What an auction means, which lead, and which contract."""

from typing import Annotated, Literal

from pydantic import Field

from redouble.services.lead import DEFAULT_SAMPLES
from redouble.web.limits import MAX_SAMPLES
from redouble.web.schemas.common import (
    AtMost,
    Auction,
    Card,
    Hand,
    Problem,
    Reply,
    Seat,
    SeatLetter,
    Seed,
    Text,
    Vulnerability,
    Words,
)
from redouble.web.schemas.systems import Systems

_MOST_EXPLANATIONS = 50


class Bidding(Systems):
    auction: Auction = Field(default=[])
    dealer: Seat = "N"
    vulnerability: Vulnerability = "None"


class Meaning(Reply):
    """Each range is the least and the most that fit all the seat's calls so far."""

    seat: SeatLetter
    call: str
    meaning: str
    forcing: bool
    game_forcing: bool
    artificial: bool
    hcp: tuple[int, int]
    spades: tuple[int, int]
    hearts: tuple[int, int]
    diamonds: tuple[int, int]
    clubs: tuple[int, int]
    caution: str = Field(description="How a call outside the book was read")


class Meanings(Reply):
    calls: list[Meaning]


class Question(Bidding):
    """A `system` sharpens the reading of the calls. If it is left out, it is unknown."""

    where: Text = Field(default="", description="What else is known, in Dealer's language")
    explain: dict[Words, Words] = Field(
        default={},
        max_length=_MOST_EXPLANATIONS,
        description="What some calls were said to show, by call or by number from 1",
        examples=[{"1NT": "12-14"}],
    )
    exact: bool = Field(default=False, description="Take each call to mean just what the book does")
    samples: Annotated[int, Field(ge=1), AtMost(MAX_SAMPLES, "deals")] = DEFAULT_SAMPLES
    seed: Seed = None


class LeadQuestion(Question):
    hand: Hand
    played: Card | None = Field(default=None, description="The lead that was made at the table")
    contract: Words | None = Field(
        default=None, description="In place of an auction: `3NT by South`"
    )
    scoring: Literal["imps", "matchpoints", "defeats", "tricks"] = "imps"


class ContractQuestion(Question):
    hand: Text = Field(
        description="Or a class of hands", examples=["K83.Q94.K762.J65", "any flat 9"]
    )
    options: list[Text] = Field(max_length=40, examples=[["pass", "2NT", "play 3NT"]])
    opening: bool = Field(default=False, description="With no calls: the options are the dealer's")
    seat: Seat | None = Field(default=None, description="By default, the seat whose turn it is")
    scoring: Literal["imps", "matchpoints", "total"] = "imps"


class Option(Reply):
    name: str
    samples: int
    out: bool
    gain: float = Field(description="Over the first option on the same deals, by the scoring")
    interval: tuple[float, float] = Field(description="The gain's, at 95 %")
    success: float = Field(description="How often a lead beats the contract, or a contract makes")
    mean: float = Field(description="A lead's tricks for the defence, or a contract's score")
    kind: Literal["lead", "call", "contract", "strategy"]
    meaning: str = Field(default="", description="What partner takes a call to mean")
    contracts: dict[str, float] = Field(
        default={}, description="The share of the deals that end in each"
    )
    cautions: list[str] = Field(
        default=[], description="If a call misleads partner, or often ends badly"
    )


class PlayedLead(Reply):
    card: str
    place: int = Field(description="From 1")
    out: bool
    cost: float = Field(description="Against the first lead, by the scoring")
    interval: tuple[float, float] = Field(description="The cost's, at 95 %")


class CallMeaning(Reply):
    seat: SeatLetter
    call: str
    meaning: str = Field(description="What is true of the hands dealt. It may be empty for a pass")


class Ranking(Reply):
    seat: SeatLetter
    verdict: str = Field(description="Empty until the run is over")
    clear: bool
    scoring: str
    samples: int
    seed: str
    options: list[Option] = Field(description="From the best")
    played: PlayedLead | None
    reading: dict[str, Literal["unknown", "named", "exact"]] = Field(
        description="How the calls of NS and of EW were read"
    )
    hands: dict[SeatLetter, dict[str, list[float]]] = Field(
        description="By hidden seat, then hcp or a suit such as spades: shares by value from 0"
    )
    meanings: list[CallMeaning]
    warnings: list[Problem]
