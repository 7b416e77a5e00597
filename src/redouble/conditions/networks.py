"""The weights of a `Network`: two hidden layers of rectified units, all in whole numbers.

A table holds a row of first-layer weights for each input, and that layer's biases. Then come a row
for each unit of the second layer, its biases, the output's weights, and the output's bias. The core
evaluates it, in native/common/network.hpp.
"""

import numpy as np

from redouble.conditions.expressions import Constant, Expression, Network, Table

FIRST_WIDTH, SECOND_WIDTH = 64, 16
# The bits that each layer's sums lose.
LAYER_SHIFT, OUTPUT_SHIFT = 8, 12


def table_size(inputs: int) -> int:
    return (inputs + 1) * FIRST_WIDTH + (FIRST_WIDTH + 2) * SECOND_WIDTH + 1


def without_constants(table: Table, inputs: list[Expression]) -> Network:
    """The same network, with its constant inputs added to the biases."""
    size = (len(inputs) + 1) * FIRST_WIDTH
    rows = table[:size].reshape(-1, FIRST_WIDTH)
    fixed = {n: each.value for n, each in enumerate(inputs) if n and isinstance(each, Constant)}
    kept = [place for place in range(len(inputs)) if place not in fixed]
    biases = rows[-1] + np.array([*fixed.values()], dtype=np.int32) @ rows[[*fixed]]
    smaller = np.concatenate([rows[kept].ravel(), biases, table[size:]])
    return Network(smaller, *(inputs[place] for place in kept))
