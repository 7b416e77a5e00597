"""A script in Dealer's language, once parsed: its condition, settings and actions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeAlias

from redouble.bridge.boards import Numbering
from redouble.bridge.cards import HAND_SIZE, Seat
from redouble.bridge.scoring import Contract, Strain
from redouble.conditions.expressions import Expression, Tricks
from redouble.conditions.logic import TRUE
from redouble.conditions.predeal import Predeal
from redouble.generator.seeds import fresh_seed
from redouble.generator.statistics import Average, Axis, Frequency
from redouble.languages.source import ScriptText, Span

# Text, a value, or the hands of some seats.
Item: TypeAlias = str | Expression | tuple[Seat, ...]
# Card values from the ace down, by function.
Counts: TypeAlias = Mapping[str, tuple[int, ...]]


class PrintLayout(Enum):
    """The ways in which a print action shows a deal."""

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
    """An action that prints each deal."""

    layout: PrintLayout
    items: tuple[Item, ...] = ()
    seats: tuple[Seat, ...] = ()

    @property
    def values(self) -> list[Expression]:
        return [item for item in self.items if isinstance(item, Expression)]


class BucketFrequency(Frequency):
    """`bktfreq`, which prints a little differently."""


def _trick_counts(declarer: Seat, strain: Strain) -> Frequency:
    return Frequency(None, (Axis(Tricks.of(declarer, strain.trump), 0, HAND_SIZE),))


class AllContracts:
    """Dealer's `evalcontract`. `tables` count North's and South's tricks."""

    def __init__(self) -> None:
        self.by_strain = {
            strain: [_trick_counts(declarer, strain) for declarer in (Seat.NORTH, Seat.SOUTH)]
            for strain in Strain
        }
        self.tables = [table for pair in self.by_strain.values() for table in pair]


class OneContract:
    """DealerV2's `evalcontract`."""

    def __init__(self, declarer: Seat, contract: Contract, vulnerable: bool) -> None:
        self.contract, self.vulnerable = contract, vulnerable
        self.side = declarer.partner.letter + declarer.letter
        self.tables = [_trick_counts(declarer, contract.strain)]


Action: TypeAlias = Print | Average | Frequency | AllContracts | OneContract


@dataclass
class Script:
    """What a script says: which deals it wants, and what to do with them.

    `prints` is whether Dealer would take it for a script that prints deals. `place` is how many
    texts came before this one. `addition` is a later text whose condition and predeal are joined
    to this one's. `auction` names the calls that some parts of the condition stand for.
    """

    source: ScriptText
    spans: dict[Expression, Span]
    definitions: dict[str, Expression]
    counts: Counts
    place: int
    condition: Expression = TRUE
    predeal: Predeal = field(default_factory=Predeal)
    predeal_span: Span = Span(0, 0)  # noqa: RUF009
    actions: list[Action] = field(default_factory=lambda: [Print(PrintLayout.ALL)])
    prints: bool = True
    produce: int | None = None
    generate: int | None = None
    seed: int | None = None
    title: str = ""
    numbering: Numbering = field(default_factory=Numbering)
    opener: Seat | None = None
    addition: "Script | None" = None
    auction: "Script | None" = None

    @property
    def texts(self) -> list["Script"]:
        return [text for text in (self, self.addition, self.auction) if text]

    @property
    def first_speaker(self) -> Seat | None:
        """The seat whose hand goes to each board's dealer, if the hands are turned."""
        return self.opener if self.numbering.dealer is None else self.numbering.dealer

    def chosen_seed(self, given: int | None) -> int:
        return next(seed for seed in (given, self.seed, fresh_seed()) if seed is not None)

    def place_of(self, node: Expression) -> tuple[ScriptText, Span] | None:
        return next(((t.source, t.spans[node]) for t in self.texts if node in t.spans), None)

    def label_of(self, measure: Average | Frequency) -> str:
        """The script's own, or else the text of what is measured."""
        parts = [measure] if isinstance(measure, Average) else measure.axes
        written = " by ".join(self.source.quote(self.spans[part.value]) for part in parts)
        return " ".join((measure.label or "").split()) or written

    @property
    def averages(self) -> list[Average]:
        return [action for action in self.actions if isinstance(action, Average)]

    @property
    def frequencies(self) -> list[Frequency]:
        return [action for action in self.actions if isinstance(action, Frequency)]

    @property
    def measures(self) -> list[Average | Frequency]:
        """With the tables behind `evalcontract`."""
        measures: list[Average | Frequency] = []
        for action in self.actions:
            if isinstance(action, AllContracts | OneContract):
                measures += action.tables
            elif not isinstance(action, Print):
                measures.append(action)
        return measures

    @property
    def needs_solver(self) -> bool:
        return any(value.needs_solver for value in [self.condition, *self.action_values()])

    def print_actions(self, without: PrintLayout | None) -> list[Print]:
        return [a for a in self.actions if isinstance(a, Print) and a.layout is not without]

    def action_values(self, *, in_buckets: bool = False) -> list[Expression]:
        """In the order that Dealer evaluates them. A table needs only a value's bucket."""
        values: list[Expression] = []
        for action in self.actions:
            if isinstance(action, Print):
                values += action.values
            elif isinstance(action, Average):
                values.append(action.value)
            else:
                tables = [action] if isinstance(action, Frequency) else action.tables
                axes = [axis for table in tables for axis in table.axes]
                values += [axis.bucket() if in_buckets else axis.value for axis in axes]
        return values
