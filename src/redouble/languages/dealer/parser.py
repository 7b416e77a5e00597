"""Parses a script's statements. `parse_script` is the way into the language."""

import re
from collections.abc import Mapping
from dataclasses import replace

from redouble.bridge.cards import HAND_SIZE, Seat, Suit
from redouble.bridge.errors import IllegalError
from redouble.conditions.evaluators import HIGH_CARD_POINTS, MAX_CARD_VALUE
from redouble.conditions.predeal import Predeal
from redouble.languages.dealer import vocabulary
from redouble.languages.dealer.actions import ActionParser
from redouble.languages.dealer.expressions import PRECEDENCE, ExpressionParser
from redouble.languages.dealer.functions import SUIT_LETTERS
from redouble.languages.dealer.lexer import LineEnds, Token, has_unpaired_quote, tokenize
from redouble.languages.dealer.limits import MAX_SCRIPT_BYTES
from redouble.languages.dealer.reader import Reader
from redouble.languages.dealer.script import AllContracts, Counts, Print, Script
from redouble.languages.dealer.vocabulary import SEATS, SUITS
from redouble.languages.source import ScriptError, ScriptText, Span

_MAX_GIVENS = 100
_STANDARD_COUNTS = {"hcp": HIGH_CARD_POINTS, **vocabulary.ALTERNATE_COUNTS}
# What each `altcount N` changes in Dealer itself.
_COUNTS_IN_DEALER = ("hcp", "controls", *(f"pt{number}" for number in range(10)))
_HOLDING = re.compile("[SHDC](?:10|[2-9TJQKAX])*")
_PREDEAL_HINT = "For example: predeal north SAKQ, HT9, C2   or   predeal north AKQ.T9xx.xxx.J32"


def parse_script(
    source: ScriptText,
    parameters: Mapping[str, str] | None = None,
    *,
    earlier: Script | None = None,
) -> Script:
    """Raises ScriptError. Warnings collect in `source.warnings`.

    Text that follows an `earlier` script may use its definitions and counts, and adds to its
    predeal.
    """
    if len(source.text) > MAX_SCRIPT_BYTES:
        raise too_long(source.name)
    # Dealer's strings run over lines and DealerV2's do not, so the first reading that parses is
    # taken. Only DealerV2 has titles, so its rule for them comes first.
    errors, warned = [], len(source.warnings)
    for line_ends in LineEnds if has_unpaired_quote(source.text) else [LineEnds.NONE]:
        del source.warnings[warned:], source.complaints[warned:]
        try:
            tokens = tokenize(source, parameters or {}, line_ends)
            reader = Reader(source, tokens, earlier.definitions if earlier else ())
            return _Parser(reader, earlier).parse()
        except ScriptError as error:
            errors.append(error)
    raise errors[0]


def too_long(name: str) -> ScriptError:
    return ScriptError(f"{name}: error: a script may have {MAX_SCRIPT_BYTES:,} bytes")


class _Parser:
    def __init__(self, reader: Reader, earlier: Script | None = None) -> None:
        self._reader, self._source = reader, reader.source
        # Where each count's statement ends, by where its arguments start.
        self._count_ends: dict[int, int] = {}
        counts = self._card_values(earlier.counts if earlier else _STANDARD_COUNTS)
        place = earlier.place + 1 if earlier else 0
        self._expressions = ExpressionParser(reader, counts, place)
        self._actions = ActionParser(self._expressions)
        self._script = Script(
            reader.source, self._expressions.spans, self._expressions.definitions, counts, place
        )
        if earlier:
            self._script.definitions.update(earlier.definitions)
            self._script.predeal = earlier.predeal
        self._condition_span: Span | None = None
        self._has_actions = False

    def parse(self) -> Script:
        reader = self._reader
        while reader.peek().kind != "end":
            if reader.at_definition():
                self._define()
            elif name := self._statement_name():
                self._statement(name, reader.take())
            else:
                self._condition()
        return self._script

    def _card_values(self, defaults: Counts) -> Counts:
        """Read in a pass of their own, since they hold for the whole script wherever they stand."""
        reader = self._reader
        counts = dict(defaults)
        while reader.peek().kind != "end":
            name, is_definition, token = reader.key(), reader.at_definition(), reader.take()
            if name in ("pointcount", "altcount") and not is_definition:
                start = reader.position
                counted, values = self._count(name, token)
                counts[counted], self._count_ends[start] = values, reader.position
        reader.position = 0
        return counts

    def _count(self, statement: str, token: Token) -> tuple[str, tuple[int, ...]]:
        if statement == "pointcount":
            return "hcp", self._values_by_rank()
        number = self._reader.number_within(0, len(_COUNTS_IN_DEALER) - 1, "the count's number")
        values = self._values_by_rank()
        self._warn_of_altcount(number, token)
        return list(vocabulary.ALTERNATE_COUNTS)[number if number < 10 else number - 2], values

    def _values_by_rank(self) -> tuple[int, ...]:
        reader = self._reader
        values: list[int] = []
        while reader.at_number():
            if len(values) == 13:
                raise self._source.error(
                    reader.peek().span, "there are only 13 ranks to give values"
                )
            values.append(
                reader.number_within(-MAX_CARD_VALUE, MAX_CARD_VALUE, "a value", whole=False)
            )
        return tuple(values)

    def _statement_name(self) -> str | None:
        reader = self._reader
        if reader.key() in vocabulary.STATEMENTS:
            return reader.key()
        # These forms can mean nothing else, even where the script has defined the word.
        word = reader.peek().text.lower() if reader.peek().kind == "word" else ""
        if word in ("opener", "dealer") and reader.key(1) in vocabulary.SEATS:
            return word
        return word if word == "title" and reader.peek(1).kind == "string" else None

    def _statement(self, name: str, token: Token) -> None:
        reader, script = self._reader, self._script
        if script.place and name not in ("condition", "predeal"):
            raise self._source.error(token.span, f"'{token.text}' belongs in the script itself")
        if name == "condition":
            self._condition()
        elif name == "action":
            self._action_list()
        elif name == "predeal":
            script.predeal = _parse_predeal(reader, script.predeal)
            script.predeal_span = reader.since(token)
            if len(script.predeal.givens) > _MAX_GIVENS:
                raise self._source.error(token.span, "the predeal gives the same suits many times")
        elif name in ("pointcount", "altcount"):
            reader.position = self._count_ends[reader.position]
        elif name in ("dealer", "vulnerable", "startboard"):
            self._numbering(name)
        else:
            self._setting(name)

    def _setting(self, name: str) -> None:
        reader, script = self._reader, self._script
        if name in ("produce", "generate"):
            # The first of each wins, and 0 leaves it unset.
            count = reader.number_within(0, None, f"the number to {name}") or None
            if name == "produce":
                script.produce = script.produce or count
            else:
                script.generate = script.generate or count
        elif name == "seed":
            script.seed = reader.number_within(0, None, "the seed")
        elif name == "opener":
            script.opener = reader.seat()
        elif reader.peek().kind == "string":
            script.title = reader.take().text
        else:
            raise reader.unexpected("the title, in double quotes")

    def _numbering(self, name: str) -> None:
        reader, numbering = self._reader, self._script.numbering
        if name == "dealer":
            numbering = replace(numbering, dealer=reader.seat())
        elif name == "vulnerable":
            choice = reader.one_of(vocabulary.VULNERABILITIES, "none, NS, EW or all")
            numbering = replace(numbering, vulnerability=choice)
        else:
            first = reader.number_within(1, 10**9, "the first board")
            numbering = replace(numbering, first_board=first)
        self._script.numbering = numbering

    def _action_list(self) -> None:
        script = self._script
        script.actions = self._actions.parse()
        # Dealer remembers a print action even from a list that a later one replaces.
        printed_before = self._has_actions and script.prints
        prints = any(isinstance(each, Print | AllContracts) for each in script.actions)
        script.prints = printed_before or prints
        self._has_actions = True

    def _define(self) -> None:
        reader, definitions = self._reader, self._expressions.definitions
        name = reader.take()
        if name.text in vocabulary.RESERVED:
            is_statement = name.text in vocabulary.STATEMENTS
            hint = "Leave out the '='." if is_statement else "Choose another name."
            raise self._source.error(name.span, f"'{name.text}' is a reserved word", hint)
        if name.text in definitions:
            first = reader.names[name.text]
            line = self._source.line_of(first.start)
            where = "by the script" if first == name.span else f"on line {line}"
            hint = "Choose another name. To compare, write '=='."
            raise self._source.error(name.span, f"'{name.text}' is already defined {where}", hint)
        reader.take()
        definitions[name.text] = self._expressions.parse()

    def _condition(self) -> None:
        first = self._reader.peek()
        self._script.condition = self._expressions.parse_condition()
        if self._condition_span is not None:
            line = self._source.line_of(first.span.start)
            self._source.warn(
                self._condition_span,
                f"this condition is dropped: only the last counts, and line {line} has another",
                "To require both, join them with 'and'.",
            )
        self._condition_span = self._reader.since(first)

    def _warn_of_altcount(self, number: int, token: Token) -> None:
        in_dealer = _COUNTS_IN_DEALER[number]
        if number < 10:
            message = (
                f"this sets pt{number}, as the manual says; Dealer differs, and sets {in_dealer}"
            )
            hint = (
                f"If the script was tuned in Dealer, check that it reads this count as pt{number}."
            )
        else:
            message = f"this sets {in_dealer} as in Dealer, whose numbers are off by two"
            hint = f"Redouble follows the manual from 0 to 9: write 'altcount {number - 2}'."
        self._source.warn(self._reader.since(token), message, hint)


def _parse_predeal(reader: Reader, predeal: Predeal) -> Predeal:
    while True:
        if reader.key() in SUITS:
            predeal = _with_length(reader, predeal)
        else:
            predeal = _with_cards(reader, predeal)
        ahead = int(reader.key() == ",")
        if reader.key(ahead) not in SEATS and not _at_length(reader, ahead):
            return predeal
        reader.accept(",")


def _at_length(reader: Reader, ahead: int) -> bool:
    """As opposed to a condition that starts with a suit's length."""
    return (
        reader.key(ahead) in SUITS
        and reader.key(ahead + 4) == "=="
        and reader.peek(ahead + 5).kind == "number"
        and reader.key(ahead + 6) not in PRECEDENCE
    )


def _with_length(reader: Reader, predeal: Predeal) -> Predeal:
    suit = reader.suit()
    opening = reader.expect("(")
    seat = reader.seat()
    reader.close(opening)
    reader.expect("==", "A predeal gives an exact length. Put a range in the condition.")
    return predeal.with_length(seat, suit, reader.number_within(0, HAND_SIZE, "a suit's length"))


def _with_cards(reader: Reader, predeal: Predeal) -> Predeal:
    seat = reader.seat()
    reader.accept(",")
    if reader.peek().kind == "hand":
        with reader.blaming(token := reader.take()):
            return _with_hand(predeal, seat, token.text)
    if not _at_holding(reader, 0):
        raise reader.unexpected("a suit letter and its cards", _PREDEAL_HINT)
    while True:
        with reader.blaming(token := reader.take()):
            predeal = predeal.with_holding(
                seat, SUIT_LETTERS[token.text[0].upper()], token.text[1:]
            )
        if reader.key() == "," and _at_holding(reader, 1):
            reader.take()
        elif reader.key() == "," and reader.key(1) not in (*SEATS, *SUITS):
            reader.take()
            raise reader.unexpected("a suit letter and its cards", _PREDEAL_HINT)
        elif not (reader.key() and _at_holding(reader, 0)):
            return predeal


def _at_holding(reader: Reader, ahead: int) -> bool:
    token = reader.peek(ahead)
    is_word = token.kind == "word" and not reader.at_definition(ahead)
    return is_word and _HOLDING.fullmatch(token.text.upper()) is not None


def _with_hand(predeal: Predeal, seat: Seat, text: str) -> Predeal:
    holdings = text.replace("-", "").split(".")
    size = sum(len(holding.replace("10", "T")) for holding in holdings)
    if size != HAND_SIZE:
        raise IllegalError(f"this hand has {size} cards. Give part of a hand as in: SAK, H2")
    for suit, holding in zip(Suit, holdings, strict=True):
        predeal = predeal.with_holding(seat, suit, holding, whole=True)
    return predeal
