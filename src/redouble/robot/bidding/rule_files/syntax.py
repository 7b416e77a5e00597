"""The syntax of a rule file: its statements, and among them the headings and the rules."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redouble.bridge.auctions import CALL_SPELLINGS, PASS
from redouble.bridge.cards import plain
from redouble.languages.source import ScriptText, Span, did_you_mean
from redouble.robot.bidding.patterns import ANY_CALL, VARIABLES, Element, Pattern, strain_spelling
from redouble.robot.bidding.rule_files.rules import (
    FLAGS,
    LATER_FLAGS,
    PLACEHOLDER,
    TRUMP,
    BundledText,
    CallForm,
    Force,
    RawExpression,
    Rule,
    RuleBlock,
)

# A low quote opens no text if another follows, or each of a long row would be tried to its end.
QUOTED = re.compile(r'(?:["“”]|„(?![^"“„”\n]*„))([^"“”\n]*)["“”]')

_COMMENT = re.compile(rf"{QUOTED.pattern}|(?P<comment>(?:#|//).*|/\*[\s\S]*?\*/)|(?P<open>/\*)")
_LINE = re.compile(r"^([^\S\n]*)(\S(?:.*\S)?)", re.MULTILINE)
_WORD = re.compile(r"\S+")
# Pasted text brings these along, and no editor shows them.
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")

DEFINITIONS = ("define", "let")
CARD_LINES = ("notrump", "use", "without")
CONVENTION_LINES = ("convention", "replaces", "needs", "not")
_NOT_HEADINGS = (*DEFINITIONS, *CARD_LINES, *CONVENTION_LINES)

DEFAULT_PRIORITY, DEFAULT_GENERAL_PRIORITY = 50, 20

_IF = re.compile(r"(?<!\S)if(?![^\s(])", re.IGNORECASE)
_HEADING_PRIORITY = re.compile(r"(?<=\s)priority\s+([0-9]{1,6})\s*$", re.IGNORECASE)
_COMMA = re.compile(",")
_HYPHENS = "–—-"
_PIECE = re.compile(rf"\.\.\.|…|\([^()]*\)|[^{re.escape(_HYPHENS)}\s()]+|\S")
_HEADING_FORM = "A heading is 'opening', or 'after' and patterns; then any 'priority N' and 'if'."
_PATTERN_FORM = (
    "A pattern is calls such as 1NT, 2M, ?x, X, * or [name], with the opponents' in brackets."
)
_HINTS = {
    r".*[|/].*": "Join alternatives with '|' and no spaces, as in 2H|2S or (X|2C).",
    r"\(.*\S[\s-]+\S.*\)": "Give each of the opponents' calls its own brackets.",
    r"\.\.\.|…": "'...' stands only at the start of a pattern.",
    r"\(?[1-7?](?i:[xyz]|om)\)?": "The variables are M, oM, m, om, x, y and z, in just that case.",
    r"\(?[1-7?]T\)?": "A pattern cannot name the trump suit: add 'if last_strain == trump'.",
    r"(?i:priority|when|if).*": _HEADING_FORM,
}

_CALL = re.compile(r"([1-7])(.+)|\?(.+?)(?:\+([1-6]))?")
_NUMBER = re.compile("[0-9]{1,6}")
_RULE_START = re.compile(rf"(\S+)[\w\s]*{QUOTED.pattern}")
_PRIORITY = "priority"
_ALL_FLAGS = (*FLAGS, *LATER_FLAGS)
# In a user's meaning, any other text in braces stays as it is written.
_FIGURE = re.compile(r"^\w+$|notrump_(?:low|high)|(?:least|most|mean|min|max)\(")
_RULE_FORM = 'A rule is a call, any priority and flags, a "meaning", and any condition.'
_CALL_FORMS = "A call is such as 2NT, 3M, P or X; ?x is the cheapest bid in x, ?x+1 a jump."


class Statement(NamedTuple):
    """A line with those that continue it. Only a rule is indented."""

    span: Span
    is_indented: bool


class IndentedText:
    """Cuts a rule file into statements, by its indentation. `text` has spaces for the comments, so
    that its positions are those of the source."""

    def __init__(self, source: ScriptText) -> None:
        self.source = source
        self.text = _COMMENT.sub(self._without_comment, _INVISIBLE.sub(" ", source.text))

    def _without_comment(self, match: re.Match[str]) -> str:
        if match["open"]:
            raise self.source.error(
                Span(*match.span()), "this comment is never closed", "Add '*/'."
            )
        return re.sub(".", " ", match[0]) if match["comment"] else match[0]

    def statements(self) -> Iterator[Statement]:
        """A line continues the statement above if it is indented further, unless it is a rule
        under a heading. A heading continues after a comma."""
        start = end = indent = 0
        takes_rules = False
        for line in _LINE.finditer(self.text):
            depth = len(line[1].expandtabs()) if end else 0
            after_comma = takes_rules and self.text[end - 1] == ","
            if not (end and (after_comma or (depth > indent and not takes_rules))):
                if end:
                    yield Statement(Span(start, end), indent > 0)
                start, indent = line.start(2), depth
                takes_rules = not depth and line[2].split()[0].lower() not in _NOT_HEADINGS
            end = line.end()
        if end:
            yield Statement(Span(start, end), indent > 0)

    def later_lines(self, span: Span) -> list[Span]:
        """All of a statement's lines but the first."""
        first_end = self.text.find("\n", *span)
        lines = _LINE.finditer(self.text, first_end, span.end) if first_end >= 0 else ()
        return [Span(*line.span(2)) for line in lines]

    def first_word(self, span: Span) -> tuple[str, Span, Span]:
        """With its span, and that of the rest. Empty if there is none."""
        match = _WORD.search(self.text, *span)
        if match is None:
            return "", Span(span.end, span.end), Span(span.end, span.end)
        return match[0], Span(*match.span()), Span(match.end(), span.end)


def read_heading(indented: IndentedText, span: Span) -> RuleBlock:
    """Such as `after 1M (X) 2NT, 1M 2NT priority 60 if not passed(me)`."""
    source, text = indented.source, indented.text
    word, word_span, rest = indented.first_word(span)
    if is_general := word.lower() == "general":
        word, word_span, rest = indented.first_word(rest)
    condition = None
    if found := _IF.search(text, *rest):
        condition = RawExpression(source, Span(found.end(), rest.end))
        rest = Span(rest.start, found.start())
    priority = DEFAULT_GENERAL_PRIORITY if is_general else DEFAULT_PRIORITY
    if found := _HEADING_PRIORITY.search(text, *rest):
        priority, rest = int(found[1]), Span(rest.start, found.start())
    if word.lower() == "opening" and not indented.first_word(rest)[0]:
        patterns = [Pattern((), is_tail=False, span=word_span)]
    elif word.lower() == "after":
        commas = [found.start() for found in _COMMA.finditer(text, *rest)]
        spans = zip([rest.start, *(at + 1 for at in commas)], [*commas, rest.end], strict=True)
        patterns = [_pattern(indented, Span(*each)) for each in spans]
    else:
        raise source.error(Span(word_span.start, rest.end), "this is no heading", _HEADING_FORM)
    return RuleBlock(source, span, patterns, condition, priority, is_general)


def _pattern(indented: IndentedText, span: Span) -> Pattern:
    words = _without_hyphens(indented, list(_PIECE.finditer(indented.text, *span)))
    if not words:
        raise indented.source.error(span, "a pattern is missing here", _PATTERN_FORM)
    is_tail = words[0][0] in ("...", "…")
    elements: list[Element] = []
    last_was_theirs = None
    for word in words[is_tail:]:
        element, is_theirs = _element(indented, word), word[0].startswith("(")
        elements += [(PASS,), element] if is_theirs == last_was_theirs else [element]
        last_was_theirs = is_theirs
    if last_was_theirs is False:
        elements.append((PASS,))
    if not is_tail and elements[0] == (PASS,):
        message = "a pattern starts at the opening bid"
        hint = "To ask who has passed, test passed(me), passed(partner) or position."
        raise indented.source.error(Span(*words[0].span()), message, hint)
    return Pattern(tuple(elements), is_tail, Span(words[0].start(), words[-1].end()))


def _without_hyphens(indented: IndentedText, pieces: list[re.Match[str]]) -> list[re.Match[str]]:
    """Some write a hyphen for a pass, so it is taken only between two calls."""
    for place, piece in enumerate(pieces):
        if piece[0] in _HYPHENS and (
            place in (0, len(pieces) - 1) or pieces[place - 1][0] in _HYPHENS
        ):
            message = "a hyphen stands only between two calls"
            raise indented.source.error(Span(*piece.span()), message, "For a pass, write P or (P).")
    return [piece for piece in pieces if piece[0] not in _HYPHENS]


def _element(indented: IndentedText, word: re.Match[str]) -> Element:
    written = word[0][1:-1].strip() if word[0].startswith("(") else word[0]
    element = tuple(dict.fromkeys(map(_spelling, written.split("|"))))
    if not all(element):
        span = Span(*word.span())
        hints = (hint for form, hint in _HINTS.items() if re.fullmatch(form, word[0][:100]))
        message = f"'{indented.source.quote(span)}' is not a call of a pattern"
        raise indented.source.error(span, message, next(hints, _PATTERN_FORM))
    return element


def _spelling(text: str) -> str:
    if text == ANY_CALL or re.fullmatch(r"\[\w+\]", text):
        return text
    if text[:1] and text[0] in "1234567?":
        strain = "?" if text[1:] == "?" else strain_spelling(text[1:])
        return strain and text[0] + strain
    return CALL_SPELLINGS.get(plain(text), "")


def read_rule(indented: IndentedText, span: Span, default_priority: int) -> Rule:
    """Its call, priority, flags and meaning. The condition is left as text."""
    source = indented.source
    meaning = QUOTED.search(indented.text, *span)
    if meaning is None or not meaning[1].strip():
        is_rule = call_form(indented.first_word(span)[0]) is not None
        hint = _RULE_FORM if is_rule else "To continue the rule above, indent this line further."
        raise source.error(span, "this rule has no meaning in double quotes", hint)
    word, word_span, rest = indented.first_word(Span(span.start, meaning.start()))
    if (call := call_form(word)) is None:
        message = f"'{word[:40]}' is not a call" if word else "this rule has no call"
        raise source.error(word_span, message, _CALL_FORMS)
    after = Span(meaning.end(), span.end)
    flags = _flags(indented, rest)
    return Rule(
        source,
        span,
        call,
        meaning[1].strip(),
        RawExpression(source, after) if indented.first_word(after)[0] else None,
        int(flags.get(_PRIORITY, default_priority)),
        Force.GAME if "game" in flags else Force.ONE_ROUND if "forcing" in flags else Force.NONE,
        artificial="artificial" in flags,
        assumed="assumed" in flags,
        name=flags.get("as", ""),
        agrees=flags.get("agrees", ""),
        passable="passable" in flags,
        judged="judged" in flags,
        figures={
            braces[1]: RawExpression(source, Span(*braces.span(1)))
            for braces in PLACEHOLDER.finditer(indented.text, *meaning.span(1))
            if braces[1] not in VARIABLES and braces[1] != TRUMP
            if isinstance(source, BundledText) or _FIGURE.search(braces[1])
        },
    )


def call_form(word: str) -> CallForm | None:
    if match := _CALL.fullmatch(word):
        written = match[2] or match[3]
        strain = written if written == TRUMP else strain_spelling(written)
        level = int(match[1]) if match[1] else None
        return CallForm(strain, level, int(match[4] or 0)) if strain else None
    call = CALL_SPELLINGS.get(plain(word))
    return CallForm(call) if call and not call.is_bid else None


def starts_rule(line: str) -> bool:
    match = _RULE_START.match(line[:300])
    return match is not None and call_form(match[1]) is not None


def _flags(indented: IndentedText, span: Span) -> dict[str, str]:
    """Each with its value, if it takes one."""
    flags: dict[str, str] = {}
    while True:
        word, word_span, span = indented.first_word(span)
        flag, value = word.lower(), ""
        if not flag:
            return flags
        if _NUMBER.fullmatch(word):
            flag, value = _PRIORITY, word
        elif flag in ("as", "agrees"):
            value, _, span = indented.first_word(span)
            value = _value(indented, flag, value, word_span)
        elif flag not in _ALL_FLAGS:
            hint = did_you_mean(word, _ALL_FLAGS)
            hint = "Write the number alone." if flag == _PRIORITY else hint
            message = f"'{word[:40]}' is not a priority or flag"
            raise indented.source.error(word_span, message, hint or _RULE_FORM)
        if flags.setdefault(flag, value) != value:
            raise indented.source.error(word_span, f"a rule has only one '{flag}'", _RULE_FORM)


def _value(indented: IndentedText, flag: str, value: str, span: Span) -> str:
    if flag == "as":
        if not re.fullmatch(r"\w+", value) or value in FLAGS:
            raise indented.source.error(span, "'as' needs a name, as in: as stayman")
        return value
    if (suit := strain_spelling(value)) in ("", "NT"):
        raise indented.source.error(span, "'agrees' needs a suit or a variable, as in: agrees M")
    return suit
