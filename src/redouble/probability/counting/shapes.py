"""What a seat's lengths in the majors, and in the minors, say of its shape's class."""

import numpy as np

from redouble.conditions.arithmetic import Values
from redouble.conditions.expressions import Expression, ShapeValue
from redouble.conditions.shapes import SHAPES, ShapeSet
from redouble.generator.plan.suit_counts import COLUMNS
from redouble.probability.counting.classes import DEAD, alike_rows
from redouble.probability.counting.stages import Stage


class ShapeHalves:
    """A seat's classes of shape, split between the majors and the minors.

    `half_classes[half][14 * first length + second]` is a class of that half, and `classes[class of
    majors, class of minors]` is one of the `stage`.
    """

    def __init__(self, stage: Stage, possible: ShapeSet) -> None:
        self.stage = stage
        places = np.flatnonzero(possible)

        def value_of(leaf: Expression, piece: slice) -> Values:
            assert isinstance(leaf, ShapeValue)
            return leaf.table[places[piece]]

        by_halves = np.full((COLUMNS, COLUMNS), DEAD, dtype=np.int16)
        spades, hearts, diamonds, clubs = SHAPES[places].T
        by_halves[14 * spades + hearts, 14 * diamonds + clubs] = stage.classify(
            len(places), value_of
        )
        majors, minors = alike_rows(by_halves), alike_rows(by_halves.T)
        self.half_classes = majors.of, minors.of
        self.classes = by_halves[np.ix_(majors.examples, minors.examples)]
