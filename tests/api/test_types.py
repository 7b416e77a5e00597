"""What a type checker makes of a user's program."""

import pytest

PROGRAM = """
from typing import Any, assert_type

from numpy.typing import NDArray

from redouble import (
    Batch, Condition, Deal, Hand, Value, batches, deals, holding_function, north, shape_function,
    solve_tables, south,
)

@holding_function
def stoppers(ace: int, king: int, length: int) -> int:
    return ace + (king and length > 1)

@holding_function
def long(length: int) -> bool:
    return length > 4

@holding_function
def size(length: int) -> str:
    return "long" if length > 4 else "short"

@shape_function
def majors(spades: int, hearts: int) -> bool:
    return min(spades, hearts) > 3

opening = south.balanced & south.hcp.between(15, 17) & (north.hearts >= 5) & "hcp(west) < 9"
assert_type(~opening | (south.pattern == (4, 4, 3, 2)) ^ (5 != north["S"]), Condition)
assert_type(2 * abs(north.hearts.losers - 0.5) / 3 + opening.choose(1, south.tricks("NT")), Value)
assert_type((stoppers(south) >= 3) & long(south.hearts) & long(north).any(), Condition)
assert_type(majors(north) & (size(north).count("long") > 1), Condition)

for deal in deals(opening.where(lambda deal: deal.north.losers < 8), 10, seed=1):
    assert_type(deal, Deal)
    assert_type(deal["N"], Hand)
    assert_type(stoppers(deal.south) + stoppers(deal.south.hearts), int)
    assert_type((long(deal.south), long(deal.south.clubs)), tuple[list[str], bool])
    assert_type((size(deal.south), size(deal.south.clubs)), tuple[list[str], str])
    assert_type(majors(deal.north), bool)

for batch in batches(opening, 100, size=10):
    assert_type(batch[north.hcp], NDArray[Any])
    assert_type(stoppers(batch.hands), NDArray[Any])
    assert_type((batch[3], batch[:3], batch[batch[north.hcp] > 10]), tuple[Deal, Batch, Batch])
    solve_tables(batch)
assert_type(deals().seed, int)

south.balanced & south.hcp  # type: ignore[operator]
south.hpc  # type: ignore[attr-defined]
"""


@pytest.mark.slow
def test_mypy_infers_the_types(tmp_path):
    mypy = pytest.importorskip("mypy.api")
    options = ["--strict", "--config-file=", f"--cache-dir={tmp_path}", "--follow-imports=silent"]
    report, errors, status = mypy.run([*options, "-c", PROGRAM])
    assert status == 0, report + errors
