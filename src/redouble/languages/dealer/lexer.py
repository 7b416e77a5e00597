"""Splits a script into tokens. What a word means is left to the parser, which knows the context."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from redouble.languages.dealer.limits import MAX_DIGITS, MAX_SCRIPT_BYTES, MAX_TERMS
from redouble.languages.source import ScriptError, ScriptText, Span

_HOLDING = r"[-AKQJTXakqjtx0-9]{0,16}"
_TOKEN = re.compile(
    rf"""
      (?P<skip> [\s\ufeff\u200b\x1a]+ | (?:\#|//).* | /\*[\s\S]*?\*/ )
    | (?P<hand> {_HOLDING}(?:\.{_HOLDING}){{3}} )
    | (?P<decimal> [0-9]+\.[0-9]* | \.[0-9]+ )
    | (?P<word> (?=[0-9]{{1,3}}[xX])[0-9xX]{{4}}
              | (?:10|[2-9])[CDHScdhs♠♥♦♣](?![A-Za-z0-9_])
              | [A-Za-z_♠♥♦♣][A-Za-z0-9_♠♥♦♣]* )
    | (?P<number> [0-9]+ )
    | (?P<string> "[^"]*" | [“„”][^"“”]*["“”] | \\n )
    | (?P<braces> \{{[^{{}}]*\}} )
    | (?P<parameter> \$[0-9] )
    | (?P<symbol> && | \|\| | [=!<>]= | /(?!\*) | [-+*%?:!<>=(),–−≤≥≠] )
    """,
    re.VERBOSE,
)
_OPEN_STRING = re.compile(r'(?P<open>"[^"\n]*|[“„”][^"“”\n]*)$', re.MULTILINE)
_SUIT_LETTERS = str.maketrans("♠♥♦♣", "SHDC")
_SYMBOLS = {
    "&&": "and", "||": "or", "!": "not", "–": "-", "−": "-", "≤": "<=", "≥": ">=", "≠": "!=",
}  # fmt: skip
_CLOSE_IT = "Add a closing '\"'."
_STRAYS = {
    "/": ("this comment is never closed", "Add '*/'."),
    '"': ("this text is never closed", _CLOSE_IT),
    "“": ("this text is never closed", _CLOSE_IT),
    "{": ("this '{' is never closed", "Add '}'."),
    "&": ("'&' is not an operator", "Write '&&' or 'and'."),
    "|": ("'|' is not an operator", "Write '||' or 'or'."),
    ";": ("unexpected ';'", "Statements need nothing between them: remove it."),
    "'": ('unexpected "\'"', "Text goes in double quotes."),
    "[": ("unexpected '['", "Use round brackets."),
}


class LineEnds(Enum):
    """Which unclosed strings the end of a line closes: all in DealerV2, and none in Dealer."""

    TITLES = auto()
    ALL = auto()
    NONE = auto()


class Token(NamedTuple):
    """A word, number or symbol. `kind` is a group name in `_TOKEN`, or `end`."""

    kind: str
    text: str
    span: Span


def tokenize(
    source: ScriptText, parameters: Mapping[str, str], line_ends: LineEnds = LineEnds.NONE
) -> list[Token]:
    """`parameters` maps a digit to the text for its `$0` to `$9`."""
    room = MAX_SCRIPT_BYTES

    def value_of(name: str, span: Span) -> str:
        nonlocal room
        if name[1] not in parameters:
            raise source.error(span, f"{name} has no value", f"Give one: --param {name[1]}=VALUE")
        room -= len(parameters[name[1]])
        if room < 0:
            raise source.error(
                span, f"the parameters add more than {MAX_SCRIPT_BYTES:,} characters"
            )
        return parameters[name[1]]

    tokens: list[Token] = []
    for token in scan(source, source.text, line_ends=line_ends):
        if token.kind == "parameter":
            tokens += scan(source, value_of(token.text, token.span), token.span)
        elif token.kind == "braces":
            pieces = re.split(r"(\$[0-9])", token.text)
            pieces[1::2] = [value_of(name, token.span) for name in pieces[1::2]]
            tokens.append(token._replace(text="".join(pieces)))
        else:
            tokens.append(token)
        if len(tokens) > MAX_TERMS:
            raise too_many_terms(source, token.span)
    return tokens


def has_unpaired_quote(text: str) -> bool:
    """On some line."""
    return any(sum(map(line.count, '"“„”')) % 2 for line in text.split("\n"))


def too_many_terms(source: ScriptText, span: Span, hint: str = "") -> ScriptError:
    return source.error(span, f"a script may have {MAX_TERMS:,} words, numbers and symbols", hint)


def scan(
    source: ScriptText,
    text: str,
    blame: Span | None = None,
    *,
    within: Span | None = None,
    line_ends: LineEnds = LineEnds.NONE,
) -> Iterator[Token]:
    """Text that is not the source's own has the span `blame` throughout."""
    position, end = within or (0, len(text))
    long_string, closes = None, line_ends is LineEnds.ALL
    while position < end:
        match = _OPEN_STRING.match(text, position, end) if closes else None
        match = match or _TOKEN.match(text, position, end)
        if match is None:
            # With a quote missing, the slip is most likely where a string first ran past its line.
            place = long_string if long_string and text[position] == '"' else position
            raise _stray(source, text[position], blame or Span(place, place + 1))
        position, kind, word = match.end(), str(match.lastgroup), match[0]
        span = blame or Span(*match.span())
        if kind in ("number", "decimal") and len(word) > MAX_DIGITS:
            raise source.error(span, f"a number may have at most {MAX_DIGITS:,} digits")
        if line_ends is LineEnds.TITLES and kind != "skip":
            closes = word.lower() == "title"
        if kind == "open":
            source.warn(span, "this text is never closed, so it ends with its line", _CLOSE_IT)
            yield Token("string", word[1:].rstrip(), span)
        elif kind == "string":
            long_string = long_string or (match.start() if "\n" in word else None)
            yield Token(kind, "\n" if word == "\\n" else word[1:-1], span)
        elif kind == "word":
            yield Token(kind, word if word.isascii() else word.translate(_SUIT_LETTERS), span)
        elif kind != "skip":
            yield Token(kind, _SYMBOLS.get(word, word), span)


def _stray(source: ScriptText, character: str, span: Span) -> ScriptError:
    return source.error(span, *_STRAYS.get(character, (f"unexpected character {character!r}", "")))
