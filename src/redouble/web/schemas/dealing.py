"""Dealing a set, and counting odds."""

from typing import Annotated, Literal

from pydantic import Field

from redouble.web.limits import MAX_MEASURED_DEALS, MAX_QUOTAS, MAX_SHUFFLES
from redouble.web.schemas.boards import Board
from redouble.web.schemas.common import AtMost, Hand, Odds, Problem, Reply, Request, Seed, Text
from redouble.web.schemas.setups import Holding, Subject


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
