"""Odds and distributions, as text and as JSON."""

import json

from redouble.bridge.wording import counted
from redouble.generator.statistics import Moments
from redouble.probability.chances import (
    Odds,
    OddsAnswer,
    Spread,
    fraction_text,
    interval_text,
    one_in,
    percent,
)
from redouble.reports import charts
from redouble.reports.columns import indented_table
from redouble.stats.intervals import mean_interval

# Longer ones are left to the JSON.
_LONGEST_FRACTION = 24


def _rows(answer: OddsAnswer) -> list[tuple[list[int | str], Odds]]:
    """Numbers in order; shapes from the commonest."""
    shares = list(answer.spread.shares().items()) if answer.spread else []
    labels = [column.label for column in answer.columns]
    if any(labels):
        shares.sort(key=lambda share: -share[1].probability)
    return [
        ([label(n) if label else n for label, n in zip(labels, values, strict=True)], odds)
        for values, odds in shares
    ]


def _moments(answer: OddsAnswer) -> Moments | None:
    """Of a single number."""
    if answer.spread is None or len(answer.columns) > 1 or answer.columns[0].label:
        return None
    counts = answer.spread.counts.items()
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
            f"{'About ' if odds.probability else ''}{headline}\n"
            f"Sampled: 95 % interval {interval_text(odds)}, from {counted(odds.samples, 'deal')}\n"
        )
    remark = "" if odds.fraction else ": no deal can match"
    return f"{headline}{remark}\nExact: {fraction_text(odds.fraction)}\n"


def _distribution(answer: OddsAnswer, spread: Spread, block: str) -> str:
    rows, size = _rows(answer), sum(spread.counts.values())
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
    return f"{method}{among}:\n{table}{_mean(_moments(answer), spread.exact, size)}"


def _mean(moments: Moments | None, exact: bool, size: int) -> str:
    if moments is None:
        return ""
    if exact:
        return f"Mean: {moments.total / size:.6g}\n"
    mean, interval = charts.mean_and_interval(moments, size)
    return f"Mean: {mean}{' ' if interval[0] == '(' else ', 95 % interval '}{interval}\n"


def as_json(answer: OddsAnswer) -> str:
    fields = _fields(answer.odds)
    if answer.columns:
        fields["by"] = [column.title for column in answer.columns]
        fields["distribution"] = [
            {"value": values if len(values) > 1 else values[0], **_fields(odds)}
            for values, odds in _rows(answer)
        ]
    if answer.spread and (moments := _moments(answer)):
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


def with_texts(odds: Odds) -> dict[str, object]:
    """The JSON's fields, and their wording for a page to show."""
    return {
        "fraction": None,
        "interval": None,
        "samples": 0,
        **_fields(odds),
        "percent": percent(odds),
        "one_in": one_in(odds) if odds.probability else "",
        "interval_text": interval_text(odds) if odds.interval else "",
    }
