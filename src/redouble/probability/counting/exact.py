"""Counts the deals that match a condition, by the values of some expressions."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial, reduce

import numpy as np

from redouble.bridge.cards import Seat
from redouble.bridge.deals import PartialDeal
from redouble.conditions.arithmetic import Values
from redouble.conditions.expressions import (
    Expression,
    Op,
    Operation,
    ShapeValue,
    Term,
    Total,
    walk,
)
from redouble.conditions.folding import Folder
from redouble.conditions.holdings import LENGTHS
from redouble.conditions.logic import conjuncts
from redouble.conditions.shapes import ShapeSet, by_length
from redouble.generator.plan.bounds import ImpossibleError, SeatBounds
from redouble.generator.plan.suit_counts import Integers, TooBigError
from redouble.probability.counting.budget import CountingBudget
from redouble.probability.counting.classes import alike_rows, distinct, sums_of, with_dead
from redouble.probability.counting.halves import Half, SuitWays
from redouble.probability.counting.pairing import LinkedRows, Pairing, ShapeHalves, portions
from redouble.probability.counting.stages import CountQuery, Known, Stage, Verdicts
from redouble.probability.counting.tallies import Tallies

_PRODUCT_NS = 20_000


class Count:
    """One exact count.

    `shapes` are, by seat, at least those that can match. It raises TooBigError, and may raise
    ImpossibleError for a count of 0.
    """

    def __init__(
        self,
        question: CountQuery,
        cards: PartialDeal,
        shapes: Sequence[ShapeSet],
        budget: CountingBudget,
    ) -> None:
        self._rest, self._cards, self._possible, self._budget = question, cards, shapes, budget
        self._seats = question.seats
        budget.pay(5e6 + 2e5 * len(walk(question.roots)))

        self._suit_stages = [self._stage(partial(_is_within_suit, suit)) for suit in range(4)]
        self._half_stages = [self._joining(self._suit_stages[at : at + 2]) for at in (0, 2)]
        seat_stages = {seat: self._stage(partial(_is_shape_of, seat)) for seat in self._seats}
        self._seat_stages = {seat: stage for seat, stage in seat_stages.items() if stage.inputs}
        self._row_stage = self._joining([*self._half_stages, *self._seat_stages.values()])
        self._key_stage = self._stage(lambda node: isinstance(node, Total))

    def by_outputs(self) -> Counter[tuple[int, ...]]:
        shapes = [ShapeHalves(each, self._possible[s]) for s, each in self._seat_stages.items()]
        halves = [self._half(number, shapes) for number in range(2)]
        counts: Counter[tuple[int, ...]] = Counter()
        pending = portions(halves, self._budget)
        while pending:
            with suppress(ImpossibleError), self._budget.share(len(pending)):
                pairing = Pairing(halves, pending.pop(), shapes, self._row_stage, self._budget)
                counts.update(self._counted(halves, pairing))
        return counts

    def _counted(self, halves: list[Half], pairing: Pairing) -> dict[tuple[int, ...], int]:
        key_classes = self._key_classes(*map(Half.find_keys, halves, pairing.useful_rows))
        verdicts = Verdicts(self._rest, self._row_stage, self._key_stage, self._budget)
        key_classes = _merge_keys(halves, with_dead(verdicts.of_keys)[key_classes])
        tallies = Tallies(key_classes, verdicts.outcomes)
        blocks = pairing.blocks(verdicts.of_rows)
        self._pay_for_counting(blocks, halves, tallies)
        for block in blocks:
            for product in block.products(*halves):
                tallies.add(*product)
        others = self._cards.ways_to_fill([seat for seat in Seat if seat not in self._seats])
        totals = zip(verdicts.outputs, tallies.totals(), strict=True)
        return {outputs: ways * others for outputs, ways in totals if ways}

    def _stage(self, is_input: Callable[[Expression], bool]) -> Stage:
        stage = Stage(self._rest, is_input, self._budget)
        self._rest = stage.rest
        return stage

    def _joining(self, earlier: Sequence[Stage]) -> Stage:
        return self._stage(lambda node: isinstance(node, Known) and node.stage in earlier)

    def _half(self, number: int, shapes: Sequence[ShapeHalves]) -> Half:
        common = self._key_stage.inputs, self._seats, self._cards, self._budget
        suits = [SuitWays(s, self._suit_stages[s], *common) for s in (2 * number, 2 * number + 1)]
        tables = {
            self._seats.index(seat): each.half_classes[number]
            for seat, each in zip(self._seat_stages, shapes, strict=True)
        }
        return Half(suits, self._half_stages[number], tables, self._budget)

    def _key_classes(self, major_keys: Integers, minor_keys: Integers) -> Values:
        """By the two halves' keys."""
        totals = self._key_stage.inputs
        self._budget.pay_for_array(len(major_keys) * len(minor_keys), 40 + 10 * len(totals))
        sums, sum_of = sums_of(major_keys, minor_keys)
        values = dict(zip(totals, sums.T, strict=True))
        return self._key_stage.classify(len(sums), lambda leaf, piece: values[leaf][piece])[sum_of]

    def _pay_for_counting(
        self, blocks: list[LinkedRows], halves: list[Half], tallies: Tallies
    ) -> None:
        terms = [block.terms()[0] for block in blocks]
        sizes = np.array([block.verdicts.shape for block in blocks])
        for half, merged_rows in zip(halves, sizes.T, strict=True):
            self._budget.pay_for_array(int(merged_rows.max()) * half.key_count, 0)
            self._budget.pay(half.counting_ns(int(merged_rows.sum())))
        pairs = sum(len(each) * int(size) for each, size in zip(terms, sizes[:, 1], strict=True))
        products = sum(len(distinct(each)) for each in terms)
        self._budget.pay(_PRODUCT_NS * products + pairs * (2 + 0.05 * halves[1].key_count))
        self._budget.pay(tallies.work_ns(np.bincount(np.concatenate(terms))))


def _merge_keys(halves: Sequence[Half], key_classes: Values) -> Values:
    """Drops the keys that cannot match, and merges those that act alike."""
    classes = alike_rows(key_classes), alike_rows(key_classes.T)
    for half, merged in zip(halves, classes, strict=True):
        half.merge_keys(merged.of)
    return key_classes[np.ix_(*(merged.examples for merged in classes))]


def _is_within_suit(suit: int, node: Expression) -> bool:
    return isinstance(node, Total) and all(term.suit == suit for term in node.terms)


def _is_shape_of(seat: int, node: Expression) -> bool:
    return isinstance(node, ShapeValue) and node.seat == seat


_SIDES = ((Seat.EAST, Seat.WEST), (Seat.NORTH, Seat.SOUTH))
# Past these, a sample is the better answer.
_PATIENCE_NS, _TWO_SEATS_NS = 10e9, 40e9


def count_deals(
    condition: Expression,
    values: Sequence[Expression],
    cards: PartialDeal,
    *,
    however_slow: bool = False,
) -> Counter[tuple[int, ...]] | None:
    """Among the deals that hold the cards. None if it cannot be done, or not soon."""
    question = _folded(condition, values)
    if any(root.is_learnt or root.is_random or root.needs_solver for root in question.roots):
        return None
    patience = _TWO_SEATS_NS if len(question.seats) <= 2 else _PATIENCE_NS
    budget = CountingBudget(math.inf if however_slow else patience)
    try:
        bounds = SeatBounds(question.tests, cards, budget)
        for wording in _wordings(question):
            with suppress(TooBigError):
                return Count(wording, bounds.cards, bounds.shapes, budget).by_outputs()
            budget.ns = budget.ns if however_slow else min(budget.ns, _PATIENCE_NS)
    except ImpossibleError:
        return Counter()
    return None


def _folded(condition: Expression, values: Sequence[Expression]) -> CountQuery:
    """Over as few seats as may be."""
    question = CountQuery([condition], list(values)).folded(Folder())
    for side in _SIDES:
        if len(question.seats) > 2:
            moved = question.folded(Folder(avoid=side))
            question = moved if len(moved.seats) < len(question.seats) else question
    return CountQuery(conjuncts(*question.tests), question.outputs)


def _wordings(question: CountQuery) -> Iterator[CountQuery]:
    """The same question in the forms worth trying, in turn.

    Keys multiply with each total. So if they are too many, the totals with the fewest values are
    written suit by suit, which moves them from the keys to the rows.
    """
    nodes = walk(question.roots)
    changes: dict[Expression, Expression] = {
        node: _as_holding(node) for node in nodes if isinstance(node, ShapeValue)
    }
    yield _replaced(question, changes)
    totals = [node for node in nodes if isinstance(node, Total)]
    totals = sorted((each for each in totals if len(_by_suit(each)) > 1), key=_value_count)
    for total in totals[:-1]:
        changes[total] = reduce(lambda a, b: Operation(Op.ADD, a, b), _by_suit(total))
        if total in (totals[len(totals) // 2 - 1], totals[-2]):
            yield _replaced(question, changes)


def _as_holding(shape: ShapeValue) -> Expression:
    """One suit's length can be settled with that suit, before the shape is known."""
    for suit in range(4):
        if (table := by_length(shape.table, suit)) is not None:
            return Total([Term(shape.seat, suit, table[LENGTHS])])
    return shape


def _by_suit(total: Total) -> list[Expression]:
    suits = dict.fromkeys(term.suit for term in total.terms)
    return [Total(term for term in total.terms if term.suit == suit) for suit in suits]


def _value_count(total: Total) -> int:
    return sum(len(distinct(term.table)) for term in total.terms)


def _replaced(question: CountQuery, leaves: Mapping[Expression, Expression]) -> CountQuery:
    copies = dict(leaves)
    for node in walk(question.roots):
        if any(operand in copies for operand in node.operands):
            copies[node] = node.with_operands(*(copies.get(each, each) for each in node.operands))
    return CountQuery(*([copies.get(root, root) for root in roots] for roots in question))
