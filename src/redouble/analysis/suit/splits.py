"""The table of how the missing cards may lie, and what each line takes."""

from collections.abc import Sequence
from typing import NamedTuple

from redouble.analysis.suit.combination import TEN, each_card, highest, holding_with_x
from redouble.analysis.suit.lines import LineFinder, Tricks


class SuitSplit(NamedTuple):
    """One way that the missing cards may lie, with all the `cases` that differ only in equals.

    `tricks` has what each line takes.
    """

    west: str
    east: str
    cases: int
    chance: float
    tricks: tuple[int, ...]


class _Row(NamedTuple):
    cases: int
    deals: int
    tricks: tuple[int, ...]


def split_table(finder: LineFinder, lines: Sequence[Tricks]) -> tuple[list[SuitSplit], list[str]]:
    """The splits from West's longest down, and the named cards that count as equals, such as QJ."""
    groups = list(finder.groups)
    rows = {
        layout: _Row(finder.cases[place], finder.deals[place], tuple(tricks))
        for place, (layout, *tricks) in enumerate(zip(finder.layouts, *lines, strict=True))
        if finder.deals[place]
    }
    place = 0
    while place < len(groups) - 1:
        # Small cards are not merged with honours, which a player expects to see by name.
        are_alike = (groups[place] >= TEN) == (groups[place + 1] >= TEN)
        if are_alike and (merged := _merged(rows, place)):
            rows, groups[place : place + 2] = merged, [groups[place] | groups[place + 1]]
        else:
            place += 1
    small = groups[0] if groups and (groups[0] < TEN or groups[0] & TEN >> 1) else 0
    splits = []
    for layout in sorted(rows, key=lambda each: (sum(each), each[::-1]), reverse=True):
        west = sum(sum(each_card(g)[::-1][:count]) for g, count in zip(groups, layout, strict=True))
        holdings = holding_with_x(west, small), holding_with_x(sum(groups) ^ west, small)
        cases, deals, tricks = rows[layout]
        splits.append(SuitSplit(*holdings, cases, deals / finder.all_deals, tricks))
    equals = [group for group in reversed(groups) if group not in (small, highest(group))]
    return splits, [holding_with_x(group, 0) for group in equals]


def _merged(rows: dict[tuple[int, ...], _Row], place: int) -> dict[tuple[int, ...], _Row] | None:
    """With two neighbouring groups as one, if no line's tricks depend on which is which."""
    merged: dict[tuple[int, ...], _Row] = {}
    for layout, row in rows.items():
        key = (*layout[:place], layout[place] + layout[place + 1], *layout[place + 2 :])
        cases, deals, tricks = merged.get(key, (0, 0, row.tricks))
        if tricks != row.tricks:
            return None
        merged[key] = _Row(cases + row.cases, deals + row.deals, tricks)
    return merged
