"""The core's networks, against the same sums in NumPy."""

import numpy as np
import pytest

from redouble.bridge.cards import Seat, Suit
from redouble.conditions.evaluators import length
from redouble.conditions.expressions import Constant, Network
from redouble.conditions.folding import Folder
from redouble.conditions.networks import table_size, without_constants
from redouble.generator.compile import CompiledExpressions
from redouble.generator.deal_arrays import DealArray
from redouble.robot.bidding.book import SystemPair
from redouble.robot.bidding.system import load_system
from tests.support.rule_files import random_hands, state_after

HANDS = random_hands(300, seed=1)
INPUTS = [
    length(Seat.NORTH, Suit.SPADES),
    Constant(-7),
    length(Seat.NORTH, Suit.CLUBS),
    Constant(9),
]


def by_numpy(table):
    spades, clubs = (np.bitwise_count(HANDS >> shift & 0x1FFF) for shift in (0, 48))
    inputs = np.array([spades, np.full(300, -7), clubs, np.full(300, 9), np.ones(300)], np.int32).T
    first, second, biases, last, bias = np.split(table, np.cumsum([5 * 64, 64 * 16, 16, 16]))
    hidden = np.maximum(inputs @ first.reshape(5, 64), 0) >> 8
    hidden = np.maximum(hidden @ second.reshape(16, 64).T + biases, 0) >> 8
    return spades + ((hidden @ last + bias) >> 12)


def by_the_generator(network):
    deals = DealArray(np.repeat(HANDS[:, None], 4, axis=1), np.arange(300, dtype=np.uint64))
    return CompiledExpressions([Folder().fold(network)]).values(deals)[0]


# The larger weights make the sums wrap.
@pytest.mark.parametrize("largest", [2_000, 2**30])
def test_the_generator_and_the_bidder_both_get_its_value(largest):
    table = np.random.default_rng(2).integers(-largest, largest, table_size(4), dtype=np.int32)
    network, expected, system = Network(table, *INPUTS), by_numpy(table), load_system()
    situation = state_after(SystemPair(system, system)).rules.situation
    assert len(set(expected)) > 20
    assert (by_the_generator(network) == expected).all()
    assert (by_the_generator(without_constants(table, INPUTS)) == expected).all()
    assert (situation.values(system.node(network), HANDS) == expected).all()
