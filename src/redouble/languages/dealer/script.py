"""A parsed script."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeAlias

from redouble.bridge.boards import Numbering
from redouble.bridge.cards import Seat
from redouble.conditions.expressions import Expression
from redouble.conditions.logic import TRUE
from redouble.conditions.predeal import Predeal
from redouble.languages.dealer.source import Source, Span
from redouble.simulation.statistics import Average, Frequency

# Text, a value, or the hands of some seats.
Item: TypeAlias = str | Expression | tuple[Seat, ...]


class Layout(Enum):
    ALL = auto()
    EAST_WEST = auto()
    SIDE = auto()
    PBN = auto()
    COMPACT = auto()
    ONE_LINE = auto()
    # `printes`
    TEXT = auto()
    # `printrpt` and `csvrpt`
    ROW = auto()
    CSV_ROW = auto()
    # `print`: a seat's hands of all the deals, when the run ends
    BY_SEAT = auto()


@dataclass(frozen=True, eq=False)
class Print:
    layout: Layout
    items: tuple[Item, ...] = ()
    seats: tuple[Seat, ...] = ()

    @property
    def values(self) -> list[Expression]:
        return [item for item in self.items if isinstance(item, Expression)]


class BucketFrequency(Frequency):
    """`bktfreq`, which prints a little differently."""


Action: TypeAlias = Print | Average | Frequency


@dataclass
class Script:
    """`prints` is whether Dealer would take it for a script that prints deals."""

    source: Source
    spans: dict[Expression, Span]
    condition: Expression = TRUE
    predeal: Predeal = field(default_factory=Predeal)
    predeal_span: Span = Span(0, 0)  # noqa: RUF009
    actions: list[Action] = field(default_factory=lambda: [Print(Layout.ALL)])
    prints: bool = True
    produce: int | None = None
    generate: int | None = None
    seed: int | None = None
    title: str = ""
    numbering: Numbering = field(default_factory=Numbering)

    @property
    def measures(self) -> list[Average | Frequency]:
        return [action for action in self.actions if not isinstance(action, Print)]

    def print_actions(self, without: Layout | None) -> list[Print]:
        return [a for a in self.actions if isinstance(a, Print) and a.layout is not without]

    def action_values(self) -> list[Expression]:
        """In the order that Dealer evaluates them."""
        values: list[Expression] = []
        for action in self.actions:
            if isinstance(action, Print):
                values += action.values
            elif isinstance(action, Average):
                values.append(action.value)
            else:
                values += [axis.value for axis in action.axes]
        return values
