"""Boards, files of them, and double-dummy answers."""

import base64
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from redouble.web.limits import MAX_FILE_BYTES
from redouble.web.schemas.common import (
    Card,
    Problem,
    Reply,
    Request,
    Seat,
    SeatLetter,
    Vulnerability,
    VulnerabilityName,
    Words,
)

Deal = Annotated[Words, Field(examples=["N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 -"])]


class Upload(Request):
    """A file of boards in any format, or a hand-viewer link. Give `text` or `base64`."""

    name: str = Field(default="the file", max_length=255, description="Only for messages")
    text: str | None = None
    base64: str | None = None

    def content(self) -> bytes:
        if self.text is not None:
            return self.text.encode(errors="replace")
        return base64.b64decode("".join((self.base64 or "").split()), validate=True)

    @model_validator(mode="after")
    def _is_readable(self) -> Self:
        if (self.text is None) == (self.base64 is None):
            raise ValueError("give either text or base64")
        try:
            size = len(self.content())
        except ValueError:
            raise ValueError("base64 is not in Base64") from None
        if size > MAX_FILE_BYTES:
            raise ValueError(f"the limit is {MAX_FILE_BYTES:,} bytes, and this is {size:,}")
        return self


class Reading(Request):
    file: Upload


class Conversion(Reading):
    format: Literal["pbn", "lin", "pdf", "html", "dup", "bri", "handviewer", "jsonl", "csv"]
    double_dummy: bool = Field(
        default=False, description="Solve the boards, and add tables and par"
    )
    sheets: list[Words] = Field(
        default=["records"],
        min_length=1,
        max_length=9,
        description="A handout's pages: records, seats, partnerships, N, E, S, W, NS, EW",
    )
    paper: Literal["a4", "letter"] = "a4"


class Download(Reply):
    name: str
    base64: str
    warnings: list[Problem] = Field(description="Such as what the format cannot hold")


class Call(Reply):
    call: str
    note: str
    alert: bool


class Comment(Reply):
    subject: str = Field(description="The call or card that it is on, if any")
    text: str


class Board(Reply):
    number: int
    dealer: SeatLetter
    vulnerability: VulnerabilityName
    deal: str = Field(description="From North. A hand that is not known is -")
    hcp: dict[SeatLetter, int] = Field(description="Of the hands that are known")
    auction: list[Call]
    contract: str | None
    declarer: SeatLetter | None
    play: list[str]
    result: int | None = Field(description="Declarer's tricks")
    score: int | None = Field(description="North-South's")
    tags: dict[str, str] = Field(description="By their names in PBN")
    comments: list[Comment]


class Boards(Reply):
    boards: list[Board]
    warnings: list[Problem] = Field(description="Among them, each damaged board that was skipped")


class TableQuestion(Request):
    deal: Deal
    dealer: Seat = "N"
    vulnerability: Vulnerability = "None"


class ParContract(Reply):
    contract: str
    declarers: list[SeatLetter]
    tricks: int


class Par(Reply):
    score: int = Field(description="North-South's")
    contracts: list[ParContract]


class Table(Reply):
    tricks: dict[SeatLetter, dict[str, int]] = Field(description="By declarer and strain")
    par: Par | None = Field(description="An ending has none")


class PositionQuestion(Request):
    deal: Deal
    strain: Words = Field(examples=["NT"])
    leader: Seat = Field(description="To the first trick")
    played: list[Card] = Field(default=[], max_length=52)


class CardValues(Reply):
    turn: SeatLetter
    cards: dict[str, int] = Field(
        description="Each legal card, and the tricks that its side takes from this trick on"
    )


class Example(Reply):
    name: str
    kind: Literal["script", "boards"]
    title: str
    text: str
