"""A cursor over tokens, with the small parsers that every statement shares."""

from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from typing import TypeVar

from redouble.bridge.cards import Seat, Suit
from redouble.bridge.errors import InputError
from redouble.bridge.scoring import Contract
from redouble.languages.dealer import vocabulary
from redouble.languages.dealer.lexer import Token
from redouble.languages.source import ScriptError, ScriptText, Span, did_you_mean

_T = TypeVar("_T")
_SEATS = vocabulary.SEATS | vocabulary.SEAT_LETTERS
_SUIT_LETTERS = {suit.letter.lower(): suit for suit in Suit}


class Reader:
    """Steps through a text's tokens. `known` are names that were defined before this text."""

    def __init__(self, source: ScriptText, tokens: list[Token], known: Container[str] = ()) -> None:
        self.source = source
        end = tokens[-1].span.end if tokens else 0
        self._tokens = [*tokens, Token("end", "", Span(end, end))]
        self.token_count = len(tokens)
        self.position = 0
        # Where each name is first defined.
        self.names = {
            name.text: name.span
            for name, sign in reversed(list(pairwise(tokens)))
            if name.kind == "word" and sign[:2] == ("symbol", "=")
        }
        self._keys = [self._key(token, known) for token in self._tokens]

    def _key(self, token: Token, known: Container[str]) -> str:
        is_defined = token.text in self.names or token.text in known
        if token.kind == "word" and (token.text in vocabulary.RESERVED or not is_defined):
            return token.text.lower()
        return token.text if token.kind == "symbol" else ""

    def peek(self, ahead: int = 0) -> Token:
        place = self.position + ahead
        return self._tokens[place if place < self.token_count else -1]

    def key(self, ahead: int = 0) -> str:
        """A symbol, or a word in lower case; empty for the script's own names and all else."""
        place = self.position + ahead
        return self._keys[place if place < self.token_count else -1]

    @property
    def previous(self) -> Token:
        return self._tokens[self.position - 1]

    def take(self) -> Token:
        token = self._tokens[self.position]
        self.position += self.position < self.token_count
        return token

    def accept(self, key: str) -> bool:
        if found := self.key() == key:
            self.take()
        return found

    def expect(self, key: str, hint: str = "") -> Token:
        if self.key() != key:
            raise self.unexpected(f"'{key}'", hint)
        return self.take()

    def close(self, opening: Token) -> None:
        if not self.accept(")"):
            line = self.source.line_of(opening.span.start)
            raise self.unexpected(
                "')'", f"The bracket opened on line {line} is not closed: add ')'."
            )

    def since(self, first: Token) -> Span:
        return Span(first.span.start, self.previous.span.end)

    def on_same_line(self, ahead: int = 0) -> bool:
        """Whether a token is on the line of the one before it."""
        between = self.peek(ahead - 1).span.end, self.peek(ahead).span.start
        return self.peek(ahead).kind != "end" and self.source.text.find("\n", *between) < 0

    def at_definition(self, ahead: int = 0) -> bool:
        return self.peek(ahead).kind == "word" and self.key(ahead + 1) == "="

    def past_brackets(self) -> int:
        """How far ahead the token is that follows the bracket which opens here."""
        depth = ahead = 0
        while self.peek(ahead).kind != "end" and (depth or not ahead):
            depth += {"(": 1, ")": -1}.get(self.key(ahead), 0)
            ahead += 1
        return ahead

    def unexpected(self, expected: str, hint: str = "") -> ScriptError:
        token, span = self.peek(), self.peek().span
        if self.key() == "=":
            hint = {">": "Write '>='.", "<": "Write '<='."}.get(
                self.key(1), "To compare, write '=='."
            )
        elif self.position and not self.on_same_line():
            span = Span(self.previous.span.end, self.previous.span.end)
        found = f"'{self.source.quote(token.span)}'" if token.kind != "end" else "the end"
        return self.source.error(span, f"expected {expected}, but found {found}", hint)

    @contextmanager
    def blaming(self, token: Token) -> Iterator[None]:
        """Gives an error from the lower layers a place in the script."""
        try:
            yield
        except ScriptError:
            raise
        except InputError as error:
            raise self.source.error(token.span, str(error)) from None

    def one_of(self, words: Mapping[str, _T], expected: str) -> _T:
        token = self.peek()
        if token.kind == "word" and token.text.lower() in words:
            return words[self.take().text.lower()]
        whole_words = [word for word in words if len(word) > 1]
        hint = did_you_mean(token.text, whole_words) if token.kind == "word" else ""
        raise self.unexpected(expected, hint)

    def word_or_letter(self, words: dict[str, _T], letters: dict[str, _T], expected: str) -> _T:
        """A letter that the script defines, as in `n = 3`, stays the script's own."""
        return self.one_of(words | letters if self.key() else words, expected)

    def seat(self) -> Seat:
        expected = "north, east, south or west"
        if self.key() in vocabulary.SIDES:
            raise self.unexpected(expected, "One seat is needed here, not a side.")
        return self.one_of(_SEATS, expected)

    def suit(self) -> Suit:
        expected = "spades, hearts, diamonds or clubs"
        return self.word_or_letter(vocabulary.SUITS, _SUIT_LETTERS, expected)

    def vulnerable(self) -> bool:
        return self.one_of({"nv": False, "vul": True}, "nv or vul")

    def contract(self, example: str) -> Contract:
        if self.peek().kind != "word" or self.peek().text[0] not in "xXzZ":
            raise self.unexpected("a contract", example)
        with self.blaming(token := self.take()):
            return Contract.parse(token.text[1:])

    def at_number(self) -> bool:
        return self.peek(self.key() == "-").kind in ("number", "decimal")

    def number(self) -> int:
        """With its sign. A decimal counts in hundredths."""
        sign = -1 if self.accept("-") else 1
        if self.peek().kind not in ("number", "decimal"):
            raise self.unexpected("a number")
        token = self.take()
        whole, point, fraction = token.text.partition(".")
        if len(fraction.rstrip("0")) > 2:
            raise self.source.error(token.span, "a decimal counts in hundredths: use two places")
        return sign * int(whole + fraction.ljust(2, "0")[:2] if point else whole)

    def number_within(self, low: int, high: int | None, what: str, *, whole: bool = True) -> int:
        first = self.peek()
        value = self.number()
        if whole and self.previous.kind == "decimal":
            raise self.source.error(self.since(first), f"{what} must be a whole number")
        if value < low or (high is not None and value > high):
            allowed = f"at least {low:,}" if high is None else f"from {low:,} to {high:,}"
            raise self.source.error(self.since(first), f"{what} must be {allowed}")
        return value

    def bracketed_list(self, item: Callable[[], _T]) -> list[_T]:
        opening = self.expect("(")
        items = [item()]
        while self.accept(","):
            items.append(item())
        self.close(opening)
        return items
