"""A set-up: what the generator's form says of each seat."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from redouble.web.limits import MAX_BOARDS, MAX_SCRIPT_CHARACTERS
from redouble.web.schemas.common import (
    AtMost,
    Card,
    Reply,
    Request,
    Seat,
    Vulnerability,
    Words,
    whole_characters,
)

Wildcard = Annotated[
    str,
    Field(
        pattern=r"^[SHDC*][?Hx]$",
        description="A suit, or `*` for any; then `?` any card, `H` an honour or `x` a small card",
    ),
]
ScriptText = Annotated[
    str,
    AtMost(MAX_SCRIPT_CHARACTERS, "characters"),
    AfterValidator(whole_characters),
    Field(description="In Dealer's language"),
]


class Range(Request):
    min: int | None = Field(default=None, ge=0, le=99)
    max: int | None = Field(default=None, ge=0, le=99)


class Holding(Request):
    """Some of a hand's cards, each named or a wildcard."""

    cards: list[Card] = Field(default=[], max_length=13)
    wildcards: list[Wildcard] = Field(default=[], max_length=13)


class SeatSetup(Holding):
    spades: Range = Range()
    hearts: Range = Range()
    diamonds: Range = Range()
    clubs: Range = Range()
    hcp: Range = Range()
    distribution: Range = Range()


class Setup(Request):
    north: SeatSetup = SeatSetup()
    east: SeatSetup = SeatSetup()
    south: SeatSetup = SeatSetup()
    west: SeatSetup = SeatSetup()
    distribution_by: Literal["shortness", "length"] = Field(
        default="shortness",
        description="Void 3, singleton 2 and doubleton 1; or 1 for each card beyond the fourth",
    )
    title: Words = ""
    count: Annotated[int, Field(ge=1), AtMost(MAX_BOARDS, "boards")] = 16
    dealer: Seat | None = Field(default=None, description="By default, that of each board's number")
    vulnerability: Vulnerability | None = None
    first_board: int = Field(default=1, ge=1, le=10**9)


class Subject(Request):
    """Give either a set-up or a script."""

    setup: Setup | None = None
    script: ScriptText | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        names = [name for name in ("setup", "script", "file") if name in type(self).model_fields]
        if sum(getattr(self, name) is not None for name in names) != 1:
            raise ValueError(f"give exactly one of {', '.join(names)}")
        return self


class Script(Reply):
    script: str
