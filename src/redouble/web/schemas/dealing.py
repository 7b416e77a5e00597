"""A set-up, which is what the generator's form says of each seat; dealing it; and its odds."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from redouble.web.limits import (
    MAX_BOARDS,
    MAX_MEASURED_DEALS,
    MAX_QUOTAS,
    MAX_SCRIPT_CHARACTERS,
    MAX_SHUFFLES,
)
from redouble.web.schemas.boards import Board
from redouble.web.schemas.common import (
    AtMost,
    Card,
    Hand,
    Odds,
    Problem,
    Reply,
    Request,
    Seat,
    Seed,
    Text,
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


class Prospect(Reply):
    odds: Odds = Field(description="With the predealt cards as given")
    clash: Problem | None = Field(description="Why no deal can match, if none can")
    warnings: list[Problem]
    has_predeal: bool


class Quota(Request):
    """One kind of deal in a mix."""

    share: int = Field(ge=1, le=10**6, description="Its boards, or with `count` its proportion")
    condition: Text


class Order(Subject):
    count: Annotated[int, Field(ge=1), AtMost(MAX_MEASURED_DEALS, "deals")] | None = Field(
        default=None,
        description="By default, the sum of any shares, or else as the set-up or script says",
    )
    seed: Seed = None
    rotation: Literal["none", "rotate", "alternate"] = "none"
    quotas: Annotated[list[Quota], AtMost(MAX_QUOTAS, "quotas")] = Field(default=[])


class Average(Reply):
    label: str
    mean: float
    mean_text: str
    interval: tuple[float, float] | None = Field(
        description="At 95 %, unless the value is constant"
    )
    interval_text: str


class Frequency(Reply):
    label: str
    rows: list[str]
    columns: list[str] = Field(description="Empty unless the table is two-way")
    counts: list[list[int]] = Field(description="By row and column")


class Statistics(Reply):
    kind: str = Field(description="Its name, in a mix")
    deals: int
    averages: list[Average]
    frequencies: list[Frequency]


class DealtSet(Reply):
    title: str
    seed: str = Field(description="It deals the whole set again, so it is in no file")
    deals: int
    shuffles: str | None = Field(description="How many plain shuffles they stand for")
    boards: list[Board] = Field(description="Empty for statistics on many deals, or with no count")
    pbn: str = Field(description="The same boards as a file, for `/api/convert`")
    statistics: list[Statistics]
    printed: str = Field(description="What the script's print actions wrote, but for `printall`")
    warnings: list[Problem]


class Analysis(Request):
    south: Hand
    north: Holding


class Simulation(Analysis):
    runs: Annotated[int, Field(ge=1), AtMost(MAX_SHUFFLES, "runs")] = 1_000_000
    seed: Seed = None


class Simulated(Reply):
    runs: int
    hits: int
    odds: Odds
    seed: str
