"""The bidding systems that a request may name, and their convention cards."""

from typing import Annotated

from pydantic import AfterValidator, Field

from redouble.services.bid import STANDARD
from redouble.web.schemas.common import Reply, Request, whole_characters

CardText = Annotated[
    str,
    Field(max_length=2000, examples=["acol, multi, no stayman, notrump 15-17"]),
    AfterValidator(whole_characters),
]


class Systems(Request):
    """Each is a bundled system or a card on one line, and never a file."""

    system: CardText = STANDARD
    east_west: CardText | None = Field(default=None, description="If they play another system")


class CardQuestion(Request):
    system: CardText = STANDARD
    change: CardText = Field(
        default="", description="More items, which overrule those of `system`", examples=["landy"]
    )


class Convention(Reply):
    name: str
    title: str
    summary: str
    systems: list[str] = Field(description="Those that play it unless told not to")
    replaces: list[str]
    needs: list[list[str]] = Field(description="One from each group")
    not_for: dict[str, str] = Field(description="Why a system cannot play it")


class Offer(Reply):
    """What a card may choose from."""

    systems: dict[str, str] = Field(description="Their titles, by name")
    notrump_ranges: list[tuple[int, int]]
    conventions: list[Convention]


class ConventionCard(Reply):
    name: str = Field(description="The card on one line, which any `system` takes")
    system: str
    title: str
    notrump: tuple[int, int]
    openings: dict[str, str] = Field(description="Of a dealer who is not vulnerable")
    conventions: list[Convention] = Field(description="Those that are on")
