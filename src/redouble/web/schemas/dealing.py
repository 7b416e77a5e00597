"""Dealing a set, and counting odds."""

from typing import Annotated, Literal

from pydantic import Field

from redouble.web.limits import MAX_MEASURED_DEALS, MAX_QUOTAS, MAX_SHUFFLES
from redouble.web.schemas.boards import Board
from redouble.web.schemas.common import Hand, Odds, Problem, Reply, Request, Seed, Text, at_most
from redouble.web.schemas.setups import Holding, Subject


class Prospect(Reply):
    odds: Odds = Field(description="With the predealt cards as given")
    clash: Problem | None = Field(description="Why no deal can match, if none can")
    warnings: list[Problem]
    has_predeal: bool


class Quota(Request):
    """One kind of deal in a mix."""

    share: int = Field(default=1, ge=1, le=10**6)
    condition: Text


class Order(Subject):
    count: Annotated[int, Field(ge=1), at_most(MAX_MEASURED_DEALS, "deals")] | None = Field(
        default=None, description="By default, as the set-up or script says"
    )
    seed: Seed = None
    rotation: Literal["none", "rotate", "alternate"] = "none"
    quotas: Annotated[list[Quota], at_most(MAX_QUOTAS, "quotas")] = Field(default=[])


class Average(Reply):
    label: str
    mean: float
    mean_text: str
    interval_text: str = Field(description="At 95 %")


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
    seed: str
    deals: int
    shuffles: str | None = Field(description="How many plain shuffles they stand for")
    boards: list[Board] = Field(description="Empty for a large run of statistics alone")
    pbn: str = Field(description="The same boards as a file, for `/api/convert`")
    statistics: list[Statistics]
    printed: str = Field(description="What the script's print actions wrote, but for `printall`")
    warnings: list[Problem]


class Analysis(Request):
    south: Hand
    north: Holding


class Simulation(Analysis):
    runs: Annotated[int, Field(ge=1), at_most(MAX_SHUFFLES, "runs")] = 1_000_000
    seed: Seed = None


class Simulated(Reply):
    runs: int
    hits: int
    odds: Odds
    seed: str
