"""What an auction means, which lead, and which contract."""

from typing import Annotated, Literal

from pydantic import Field

from redouble.services.lead import DEFAULT_SAMPLES
from redouble.web.limits import MAX_SAMPLES
from redouble.web.schemas.common import (
    AtMost,
    Auction,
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
    hand: Hand
    where: Text = Field(default="", description="What else is known, in Dealer's language")
    samples: Annotated[int, Field(ge=1), AtMost(MAX_SAMPLES, "deals")] = DEFAULT_SAMPLES
    seed: Seed = None


class LeadQuestion(Question):
    contract: Words | None = Field(
        default=None, description="In place of an auction: `3NT by South`"
    )
    scoring: Literal["imps", "matchpoints", "defeats", "tricks"] = "imps"


class ContractQuestion(Question):
    options: list[Text] = Field(max_length=40, examples=[["pass", "3NT"]])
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


class Ranking(Reply):
    seat: SeatLetter
    verdict: str = Field(description="Empty until the run is over")
    clear: bool
    scoring: str
    samples: int
    seed: str
    options: list[Option] = Field(description="From the best")
    warnings: list[Problem]
