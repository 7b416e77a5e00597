"""The learnt networks that the bundled rules use. tools/bidding_training trains them."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from redouble.conditions.expressions import Expression, Network, Table

FOLDER = Path(__file__).parent.with_name("networks")


class Inputs(Expression):
    """A list of values, which stands only among a network's inputs."""

    __slots__ = ()

    def __init__(self, values: Iterable[Expression]) -> None:
        lists = (each.operands if isinstance(each, Inputs) else (each,) for each in values)
        super().__init__(*(value for each in lists for value in each))


def network(name: str, inputs: Inputs) -> Network:
    return Network(weights(name), *inputs.operands)


@cache
def weights(name: str) -> Table:
    return np.asarray(np.load(FOLDER / f"{name}.npy"), dtype=np.int32)
