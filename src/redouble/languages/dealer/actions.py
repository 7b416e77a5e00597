"""Parses the list after `action`."""

from collections.abc import Sequence

from redouble.bridge.cards import Seat
from redouble.generator.statistics import Average, Axis, Frequency
from redouble.languages.dealer import vocabulary
from redouble.languages.dealer.expressions import PRECEDENCE, ExpressionParser
from redouble.languages.dealer.functions import parse_trix
from redouble.languages.dealer.limits import (
    MAX_ACTIONS,
    MAX_BUCKET_WIDTH,
    MAX_FREQUENCY_BOUND,
    MAX_FREQUENCY_CELLS,
)
from redouble.languages.dealer.script import (
    Action,
    AllContracts,
    BucketFrequency,
    Item,
    OneContract,
    Print,
    PrintLayout,
)

_PLAIN = {
    "printall": PrintLayout.ALL,
    "printew": PrintLayout.EAST_WEST,
    "printpbn": PrintLayout.PBN,
}
_WITH_VALUE = {"printcompact": PrintLayout.COMPACT, "printoneline": PrintLayout.ONE_LINE}
_ROWS = {"printrpt": PrintLayout.ROW, "csvrpt": PrintLayout.CSV_ROW}
_FREQUENCY_FORM = 'The form is: frequency "label" (value, lowest, highest)'
_CONTRACT_FORM = "For example: evalcontract(NS, x4S, vul)"


class ActionParser:
    """Reads a script's actions, and holds them to their limits."""

    def __init__(self, expressions: ExpressionParser) -> None:
        self._expressions, self._reader = expressions, expressions.reader
        self._cells = self._entries = 0

    def parse(self) -> list[Action]:
        """The list may be empty, and may end in a comma."""
        reader = self._reader
        actions: list[Action] = []
        while reader.key() in vocabulary.ACTIONS and not reader.at_definition():
            self._count_entry()
            actions.append(self._action())
            if not reader.accept(","):
                break
        return actions

    def _action(self) -> Action:
        reader = self._reader
        name, token = reader.key(), reader.take()
        if name in _PLAIN:
            return Print(_PLAIN[name])
        if name in _WITH_VALUE:
            return Print(_WITH_VALUE[name], self._optional_value())
        if name in _ROWS:
            groups = reader.bracketed_list(self._row_items)
            return Print(_ROWS[name], tuple(item for group in groups for item in group))
        if name == "evalcontract":
            return self._evaluation()
        if name == "printes":
            return Print(PrintLayout.TEXT, self._text_items())
        if name == "print":
            return Print(
                PrintLayout.BY_SEAT, seats=tuple(sorted(set(reader.bracketed_list(reader.seat))))
            )
        if name in ("printns", "printside"):
            return Print(PrintLayout.SIDE, seats=self._side(name))
        if name in vocabulary.REFUSED:
            raise reader.source.error(token.span, f"'{token.text}' {vocabulary.REFUSED[name]}")
        label = reader.take().text if reader.peek().kind == "string" else None
        if name == "average":
            return Average(label, self._expressions.parse())
        return self._frequency(label, in_buckets=name == "bktfreq")

    def _count_entry(self, entries: int = 1) -> None:
        self._entries += entries
        if self._entries > MAX_ACTIONS:
            message = f"a script may have {MAX_ACTIONS:,} actions and printed items"
            raise self._reader.source.error(self._reader.peek().span, message)

    def _optional_value(self) -> tuple[Item, ...]:
        """What starts on a later line is the condition, unless Dealer would print it."""
        reader = self._reader
        if self._ends_at_bracket():
            opening = reader.take()
            value = self._expressions.parse()
            reader.close(opening)
            return (value,)
        if reader.on_same_line() and self._expressions.at_start():
            return (self._expressions.parse(),)
        return ()

    def _ends_at_bracket(self) -> bool:
        """Whether a bracket opens here that holds all of the action's arguments."""
        reader = self._reader
        if reader.key() != "(":
            return False
        after = reader.past_brackets()
        # As in Dealer, a negative number on a new line starts the condition.
        starts_condition = reader.key(after) == "-" and not reader.on_same_line(after)
        return starts_condition or reader.key(after) not in PRECEDENCE

    def _text_items(self) -> tuple[Item, ...]:
        reader = self._reader
        if self._ends_at_bracket():
            items = reader.bracketed_list(self._text_item)
            if reader.key() != "," or reader.peek(1).kind != "string":
                return tuple(items)
        else:
            items = [self._text_item()]
        while reader.accept(","):
            if reader.peek().kind != "string" and not self._expressions.at_start():
                reader.position -= 1
                break
            items.append(self._text_item())
        return tuple(items)

    def _text_item(self) -> Item:
        self._count_entry()
        if self._reader.peek().kind == "string":
            return self._reader.take().text
        return self._expressions.parse()

    def _row_items(self) -> Sequence[Item]:
        reader = self._reader
        if (
            reader.peek().kind == "word"
            and reader.peek().text.lower() == "trix"
            and reader.key(1) == "("
        ):
            reader.take()
            opening = reader.take()
            values = parse_trix(reader)
            reader.close(opening)
            self._count_entry(len(values))
            return values
        if reader.key() not in vocabulary.HANDS:
            return [self._text_item()]
        self._count_entry()
        return [vocabulary.HANDS[reader.take().text.lower()]]

    def _evaluation(self) -> AllContracts | OneContract:
        """A bracket on a later line starts the condition, unless a side follows it."""
        reader = self._reader
        if reader.key() != "(" or not (reader.on_same_line() or reader.key(1) in vocabulary.SIDES):
            return AllContracts()
        opening = reader.take()
        _, declarer = reader.one_of(vocabulary.SIDES, "NS or EW")
        reader.expect(",", _CONTRACT_FORM)
        contract = reader.contract(_CONTRACT_FORM)
        reader.expect(",", _CONTRACT_FORM)
        vulnerable = reader.vulnerable()
        reader.close(opening)
        return OneContract(declarer, contract, vulnerable)

    def _side(self, name: str) -> tuple[Seat, ...]:
        """South or West is on the left."""
        if name == "printns":
            return vocabulary.SIDES["ns"][::-1]
        opening = self._reader.expect("(")
        seats = self._reader.one_of(vocabulary.SIDES, "NS or EW")
        self._reader.close(opening)
        return seats[::-1]

    def _frequency(self, label: str | None, *, in_buckets: bool) -> Frequency:
        reader = self._reader
        opening = reader.expect("(", _FREQUENCY_FORM)
        axes = [self._axis(in_buckets)]
        if reader.accept(","):
            axes.append(self._axis(in_buckets))
        reader.close(opening)
        table = (BucketFrequency if in_buckets else Frequency)(label, tuple(axes))
        self._cells += table.cell_count
        if self._cells > MAX_FREQUENCY_CELLS + 2:
            raise reader.source.error(
                reader.since(opening),
                f"a script's frequency tables may have {MAX_FREQUENCY_CELLS:,} cells in all",
                "Narrow the range, or group the values with bktfreq.",
            )
        return table

    def _axis(self, in_buckets: bool) -> Axis:
        reader = self._reader
        value = self._expressions.parse()
        low = self._bound(-MAX_FREQUENCY_BOUND, MAX_FREQUENCY_BOUND, "the lowest value")
        high = self._bound(low - 1, MAX_FREQUENCY_BOUND, "the highest value")
        if not in_buckets:
            return Axis(value, low, high)
        reader.expect(",", 'The form is: bktfreq "label" (value, lowest, highest, width)')
        return Axis(
            value, low, high, reader.number_within(1, MAX_BUCKET_WIDTH, "the width", whole=False)
        )

    def _bound(self, low: int, high: int, what: str) -> int:
        self._reader.expect(",", _FREQUENCY_FORM)
        return self._reader.number_within(low, high, what, whole=False)
