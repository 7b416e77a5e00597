"""Bases, spellings and errors that all the routes share."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    model_validator,
)
from pydantic_core import CoreSchema, core_schema

from redouble.bridge import auctions, boards, cards
from redouble.bridge.errors import InputError
from redouble.web.limits import MAX_MESSAGE_CHARACTERS, MAX_TEXT_CHARACTERS

# The longest auction that the laws allow.
_MOST_CALLS = 319
_MOST_KEYS, _LONGEST_NAME = 50, 80


class Request(BaseModel):
    # A misspelt key must not quietly leave a condition out.
    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _is_small(cls, value: object) -> object:
        if isinstance(value, dict) and len(value) > _MOST_KEYS:
            raise ValueError(f"no object of the API has {len(value):,} keys")
        return value


class Reply(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    def as_json(self) -> bytes:
        return self.model_dump_json().encode()


def _spelt(canonical: Callable[[str], str]) -> BeforeValidator:
    """Takes any spelling that the toolkit reads."""

    def read(value: object) -> object:
        if isinstance(value, str) and len(value) > _LONGEST_NAME:
            raise ValueError("this is too long for a seat, a vulnerability, a card or a call")
        try:
            return canonical(whole_characters(value)) if isinstance(value, str) else value
        except InputError as error:
            raise ValueError(str(error)) from None

    return BeforeValidator(read)


def whole_characters(text: str) -> str:
    """JSON can carry half a character, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


class AtMost:
    """Limits a number or a length, before any item is looked at."""

    def __init__(self, limit: int, what: str) -> None:
        self._limit, self._what = limit, what

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self._check, handler(source))

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        described = handler(schema)
        keywords = {"integer": "maximum", "string": "maxLength", "array": "maxItems"}
        return described | {keywords[described["type"]]: self._limit}

    def _check(self, value: object) -> object:
        size = len(value) if isinstance(value, str | list) else value
        if isinstance(size, int) and size > self._limit:
            raise ValueError(f"the limit is {self._limit:,} {self._what}, and this is {size:,}")
        return value


def _abridged(message: str) -> str:
    """A message may quote its input. The place comes before the quotation, and the cause after."""
    if len(message) > MAX_MESSAGE_CHARACTERS:
        half = MAX_MESSAGE_CHARACTERS // 2
        message = f"{message[: half - 1]}…{message[-half:]}"
    return whole_characters(message)


def _digits(value: object) -> object:
    return str(value) if type(value) is int else value


SeatLetter: TypeAlias = Literal["N", "E", "S", "W"]
VulnerabilityName: TypeAlias = Literal["None", "NS", "EW", "All"]

Seat = Annotated[SeatLetter, _spelt(lambda text: cards.Seat.parse(text).letter)]
Vulnerability = Annotated[
    VulnerabilityName, _spelt(lambda text: boards.Vulnerability.parse(text).value)
]
Card = Annotated[str, _spelt(lambda text: str(cards.Card.parse(text))), Field(examples=["SK"])]
Call = Annotated[str, _spelt(auctions.Call.parse), Field(examples=["1NT", "P", "X"])]
Auction = Annotated[list[Call], Field(max_length=_MOST_CALLS, description="From the dealer")]
Words = Annotated[str, Field(max_length=200)]
Hand = Annotated[Words, Field(examples=["AKQ2.J93.T84.Q76"])]
Text = Annotated[str, AtMost(MAX_TEXT_CHARACTERS, "characters"), AfterValidator(whole_characters)]
Seed = Annotated[
    Annotated[str, Field(pattern=r"^-?[0-9]{1,100}$")] | None,
    BeforeValidator(_digits, json_schema_input_type=str | int | None),
    Field(description="Repeats a run. Give a long one as text, so that no digit is lost"),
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

    message: Annotated[str, AfterValidator(_abridged)]
    hint: Annotated[str, AfterValidator(_abridged)] = ""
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
