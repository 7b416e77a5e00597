"""What `redouble odds` prints."""

import json
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from redouble.bridge.cards import Seat
from redouble.bridge.wording import counted
from redouble.conditions.expressions import Expression, ShapeValue
from redouble.conditions.shapes import SHAPES
from redouble.generator.statistics import Moments
from redouble.probability.chances import Odds, Spread, fraction_text, interval_text, one_in, percent
from redouble.reports import charts
from redouble.reports.columns import indented_table
from redouble.reports.statistics import mean_and_interval
from redouble.stats.intervals import mean_interval

# Longer ones are left to the JSON.
_LONGEST_FRACTION = 24


class Column(NamedTuple):
    """A value to tabulate. One that is not a number has a `label` for each of its codes."""

    title: str
    value: Expression
    label: Callable[[int], str] | None = None

    def shown(self, value: int) -> int | str:
        return self.label(value) if self.label else value


def shape_column(word: str, seat: str) -> Column:
    """`word` is `shape`, from spades to clubs, or `pattern`, from the longest suit."""
    is_pattern = word.lower() == "pattern"
    lengths = np.sort(SHAPES)[:, ::-1] if is_pattern else SHAPES
    rows, codes = np.unique(lengths, axis=0, return_inverse=True)
    labels = [("-" if is_pattern else "=").join(map(str, row)) for row in rows]
    value = ShapeValue(Seat.parse(seat), codes.ravel().astype(np.int32))
    return Column(f"{word}({seat})", value, labels.__getitem__)


class OddsAnswer(NamedTuple):
    """`is_asked` is false if only a distribution is wanted. `spread` is None if nothing matches."""

    odds: Odds
    is_asked: bool
    columns: list[Column]
    spread: Spread | None
    seed: int

    @property
    def is_exact(self) -> bool:
        return self.odds.exact and (self.spread is None or self.spread.exact)

    def rows(self) -> list[tuple[list[int | str], Odds]]:
        """Numbers in order; shapes from the commonest."""
        shares = list(self.spread.shares().items()) if self.spread else []
        if any(column.label for column in self.columns):
            shares.sort(key=lambda share: -share[1].probability)
        return [(list(map(Column.shown, self.columns, values)), odds) for values, odds in shares]

    def moments(self) -> Moments | None:
        """Of a single number."""
        if self.spread is None or len(self.columns) > 1 or self.columns[0].label:
            return None
        counts = self.spread.counts.items()
        return Moments(*(sum(value**power * n for (value,), n in counts) for power in (1, 2)))


def as_text(answer: OddsAnswer, block: str) -> str:
    parts = [_chance(answer.odds)] if answer.is_asked else []
    if answer.spread:
        parts.append(_distribution(answer, answer.spread, block))
    return "\n".join(parts)


def _chance(odds: Odds) -> str:
    headline = f"{percent(odds)}, or {one_in(odds)}" if odds.probability else "0 %"
    if odds.fraction is None:
        return (
            f"{'About ' * bool(odds.probability)}{headline}\n"
            f"Sampled: 95 % interval {interval_text(odds)}, from {counted(odds.samples, 'deal')}\n"
        )
    remark = "" if odds.fraction else ": no deal can match"
    return f"{headline}{remark}\nExact: {fraction_text(odds.fraction)}\n"


def _distribution(answer: OddsAnswer, spread: Spread, block: str) -> str:
    rows, size = answer.rows(), sum(spread.counts.values())
    longest = max(odds.probability for _, odds in rows)
    titles = [column.title for column in answer.columns]
    cells = [[*titles, "Chance", "1 in", "Fraction" if spread.exact else "95 % interval", ""]]
    for values, odds in rows:
        detail = interval_text(odds) if odds.fraction is None else fraction_text(odds.fraction)
        times = one_in(odds).removeprefix("1 in ")
        bar = charts.bar(odds.probability, longest, block)
        cells.append([*map(str, values), percent(odds), times, detail, bar])
    if spread.exact and max(len(row[-2]) for row in cells) > _LONGEST_FRACTION:
        cells = [[*row[:-2], row[-1]] for row in cells]

    method = "Exact" if spread.exact else f"Sampled from {counted(size, 'deal')}"
    among = ", among the deals that match" if answer.is_asked else ""
    table = indented_table(cells, ">" * (len(cells[0]) - 1) + "<")
    return f"{method}{among}:\n{table}{_mean(answer.moments(), spread.exact, size)}"


def _mean(moments: Moments | None, exact: bool, size: int) -> str:
    if moments is None:
        return ""
    if exact:
        return f"Mean: {moments.total / size:.6g}\n"
    mean, interval = mean_and_interval(moments, size)
    return f"Mean: {mean}{' ' if interval[0] == '(' else ', 95 % interval '}{interval}\n"


def as_json(answer: OddsAnswer) -> str:
    fields = _fields(answer.odds)
    if answer.columns:
        fields["by"] = [column.title for column in answer.columns]
        fields["distribution"] = [
            {"value": values if len(values) > 1 else values[0], **_fields(odds)}
            for values, odds in answer.rows()
        ]
    if answer.spread and (moments := answer.moments()):
        size = sum(answer.spread.counts.values())
        fields["mean"] = moments.total / size
        if not answer.spread.exact and size > 1:
            fields["mean_interval"] = mean_interval(size, *moments)
    if not answer.is_exact:
        fields["seed"] = str(answer.seed)
    return json.dumps(fields)


def _fields(odds: Odds) -> dict[str, object]:
    fields: dict[str, object] = {"probability": odds.probability, "exact": odds.exact}
    if odds.fraction is None:
        return fields | {"interval": odds.interval, "samples": odds.samples}
    return fields | {"fraction": fraction_text(odds.fraction)}
