"""A set of boards that one person bids and plays with three robots."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from redouble.web.limits import MAX_GAME_BOARDS
from redouble.web.schemas.boards import Board, Par, Upload
from redouble.web.schemas.common import (
    AtMost,
    Call,
    Card,
    Problem,
    Reply,
    Request,
    Seat,
    SeatLetter,
    VulnerabilityName,
)
from redouble.web.schemas.dealing import Order
from redouble.web.schemas.questions import Meaning
from redouble.web.schemas.systems import Systems


class NewGame(Order, Systems):
    """Give one of a set-up, a script and a file. Of a file's boards, the deals are used, with their
    numbers, dealers and vulnerability."""

    file: Upload | None = None
    count: Annotated[int, Field(ge=1), AtMost(MAX_GAME_BOARDS, "boards")] | None = None
    seat: Seat = "S"
    scoring: Literal["imps", "matchpoints"] = "imps"


class Move(Request):
    """After any move, the robots take their turns. `resume` lets them, and does nothing else."""

    action: Literal["call", "card", "claim", "undo", "next", "resume"]
    call: Call | None = None
    card: Card | None = None
    tricks: int | None = Field(
        default=None, ge=0, le=13, description="Claimed, of those that are left"
    )
    revision: int | None = Field(
        default=None, description="That of the view on which it was chosen. A stale move is refused"
    )

    @model_validator(mode="after")
    def _has_its_argument(self) -> Self:
        for action, name in (("call", "call"), ("card", "card"), ("claim", "tricks")):
            if (getattr(self, name) is None) == (self.action == action):
                raise ValueError(f"give {name} with the action {action}, and with no other")
        return self


class PlayedCard(Reply):
    seat: SeatLetter
    card: str


class Result(Reply):
    """`score` and `par_score` are for the player's side."""

    number: int
    contract: str | None
    declarer: SeatLetter | None
    tricks: int | None
    score: int
    par: Par
    par_score: int
    imps: int = Field(description="Against par")


class GameView(Reply):
    """All that the player may see."""

    id: str
    revision: int = Field(description="How many moves the player has made")
    seat: SeatLetter
    title: str
    system: str = Field(description="North-South's card")
    east_west: str
    place: int = Field(description="Of this board in the set, from 1")
    size: int
    number: int
    dealer: SeatLetter
    vulnerability: VulnerabilityName
    phase: Literal["bidding", "play", "over"]
    turn: SeatLetter | None
    hands: dict[SeatLetter, list[str]] = Field(description="What the open hands still hold")
    auction: list[str]
    meanings: list[Meaning] = Field(description="By the auction alone. They may lag behind it")
    contract: str | None
    declarer: SeatLetter | None
    played: list[PlayedCard]
    declarer_tricks: int
    legal: list[str] = Field(description="The calls or cards to choose from, at the player's turn")
    can_undo: bool
    board: Board | None = Field(description="The whole record, once it is over")
    results: list[Result]
    warnings: list[Problem]


class HintedCards(Reply):
    cards: list[str]
    tricks: float
    success: float = Field(description="How often the side makes the contract, or beats it")


class Hint(Reply):
    revision: int
    choice: str = Field(description="The call or card that a robot would choose")
    meaning: str
    candidates: list[HintedCards] = Field(description="With all later cards played double dummy")
