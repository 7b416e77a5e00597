"""Bases, spellings and errors that all the routes share."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from redouble.bridge import boards, cards
from redouble.bridge.auctions import parse_call
from redouble.bridge.errors import InputError
from redouble.web.limits import MAX_TEXT_CHARACTERS

# The longest auction that the laws allow.
_MOST_CALLS = 319


class Request(BaseModel):
    # A misspelt key must not quietly leave a condition out.
    model_config = ConfigDict(extra="forbid", strict=True)


class Reply(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    def as_json(self) -> bytes:
        return self.model_dump_json().encode()


def _spelt(canonical: Callable[[str], str]) -> BeforeValidator:
    """Takes any spelling that the toolkit reads."""

    def read(value: object) -> object:
        try:
            return canonical(whole_characters(value[:80])) if isinstance(value, str) else value
        except InputError as error:
            raise ValueError(str(error)) from None

    return BeforeValidator(read)


def whole_characters(text: str) -> str:
    """JSON can carry half a character, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def at_most(limit: int, what: str) -> AfterValidator:
    """Of a number, or of a length."""

    def check(value: Any) -> Any:
        if (size := value if isinstance(value, int) else len(value)) > limit:
            raise ValueError(f"the limit is {limit:,} {what}, and this is {size:,}")
        return value

    return AfterValidator(check)


def _digits(value: object) -> object:
    return str(value) if type(value) is int else value


SeatLetter: TypeAlias = Literal["N", "E", "S", "W"]
VulnerabilityName: TypeAlias = Literal["None", "NS", "EW", "All"]

Seat = Annotated[SeatLetter, _spelt(lambda text: cards.Seat.parse(text).letter)]
Vulnerability = Annotated[
    VulnerabilityName, _spelt(lambda text: boards.Vulnerability.parse(text).value)
]
Card = Annotated[str, _spelt(lambda text: str(cards.Card.parse(text))), Field(examples=["SK"])]
Call = Annotated[str, _spelt(parse_call), Field(examples=["1NT", "P", "X"])]
Auction = Annotated[list[Call], Field(max_length=_MOST_CALLS, description="From the dealer")]
Words = Annotated[str, Field(max_length=200)]
Hand = Annotated[Words, Field(examples=["AKQ2.J93.T84.Q76"])]
Text = Annotated[str, at_most(MAX_TEXT_CHARACTERS, "characters"), AfterValidator(whole_characters)]
Seed = Annotated[
    Annotated[str, Field(pattern=r"^-?[0-9]{1,100}$")] | None,
    BeforeValidator(_digits),
    Field(description="Repeats a run. It is text, since it may be too long for a JSON number"),
]


class Mark(Reply):
    """A place in the request's script. Lines and characters count from 1, and the end is just past
    the place."""

    line: int
    column: int
    end_line: int
    end_column: int


class Problem(Reply):
    """An error or a warning."""

    message: Annotated[str, AfterValidator(whole_characters)]
    hint: str = ""
    marks: list[Mark] = Field(default=[])


class Failure(Reply):
    error: Problem


class Odds(Reply):
    probability: float
    exact: bool
    fraction: str | None = Field(description="If exact, such as `2/19`")
    interval: tuple[float, float] | None = Field(description="If sampled, at 95 %")
    samples: int
    percent: str = Field(description="Rounded to the digits that are known")
    one_in: str
    interval_text: str


class Status(Reply):
    version: str
    long_jobs: int = Field(description="Those under way")
    short_jobs: int
    games: int
    limits: dict[str, int]
