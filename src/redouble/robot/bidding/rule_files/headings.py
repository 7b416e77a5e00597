"""Reads a heading, such as `after 1M (X) 2NT, 1M 2NT priority 60 if not passed(me)`."""

import re

from redouble.bridge.auctions import CALL_SPELLINGS, PASS
from redouble.bridge.cards import plain
from redouble.languages.source import Span
from redouble.robot.bidding.patterns import ANY_CALL, Element, Pattern, strain_spelling
from redouble.robot.bidding.rule_files.statements import IndentedText
from redouble.robot.bidding.rules import RawExpression, RuleBlock

DEFAULT_PRIORITY, DEFAULT_GENERAL_PRIORITY = 50, 20

_IF = re.compile(r"(?<!\S)if(?![^\s(])", re.IGNORECASE)
_PRIORITY = re.compile(r"(?<=\s)priority\s+([0-9]{1,6})\s*$", re.IGNORECASE)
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


def read_heading(layout: IndentedText, span: Span) -> RuleBlock:
    source, text = layout.source, layout.text
    word, word_span, rest = layout.first_word(span)
    if is_general := word.lower() == "general":
        word, word_span, rest = layout.first_word(rest)
    condition = None
    if found := _IF.search(text, *rest):
        condition = RawExpression(source, Span(found.end(), rest.end))
        rest = Span(rest.start, found.start())
    priority = DEFAULT_GENERAL_PRIORITY if is_general else DEFAULT_PRIORITY
    if found := _PRIORITY.search(text, *rest):
        priority, rest = int(found[1]), Span(rest.start, found.start())
    if word.lower() == "opening" and not layout.first_word(rest)[0]:
        patterns = [Pattern((), is_tail=False, span=word_span)]
    elif word.lower() == "after":
        commas = [found.start() for found in _COMMA.finditer(text, *rest)]
        spans = zip([rest.start, *(at + 1 for at in commas)], [*commas, rest.end], strict=True)
        patterns = [_pattern(layout, Span(*each)) for each in spans]
    else:
        raise source.error(Span(word_span.start, rest.end), "this is no heading", _HEADING_FORM)
    return RuleBlock(source, span, patterns, condition, priority, is_general)


def _pattern(layout: IndentedText, span: Span) -> Pattern:
    words = _without_hyphens(layout, list(_PIECE.finditer(layout.text, *span)))
    if not words:
        raise layout.source.error(span, "a pattern is missing here", _PATTERN_FORM)
    is_tail = words[0][0] in ("...", "…")
    elements: list[Element] = []
    last_was_theirs = None
    for word in words[is_tail:]:
        element, is_theirs = _element(layout, word), word[0].startswith("(")
        elements += [(PASS,), element] if is_theirs == last_was_theirs else [element]
        last_was_theirs = is_theirs
    if last_was_theirs is False:
        elements.append((PASS,))
    if not is_tail and elements[0] == (PASS,):
        message = "a pattern starts at the opening bid"
        hint = "To ask who has passed, test passed(me), passed(partner) or position."
        raise layout.source.error(Span(*words[0].span()), message, hint)
    return Pattern(tuple(elements), is_tail, Span(words[0].start(), words[-1].end()))


def _without_hyphens(layout: IndentedText, pieces: list[re.Match[str]]) -> list[re.Match[str]]:
    """Some write a hyphen for a pass, so it is taken only between two calls."""
    for place, piece in enumerate(pieces):
        if piece[0] in _HYPHENS and (
            place in (0, len(pieces) - 1) or pieces[place - 1][0] in _HYPHENS
        ):
            message = "a hyphen stands only between two calls"
            raise layout.source.error(Span(*piece.span()), message, "For a pass, write P or (P).")
    return [piece for piece in pieces if piece[0] not in _HYPHENS]


def _element(layout: IndentedText, word: re.Match[str]) -> Element:
    written = word[0][1:-1].strip() if word[0].startswith("(") else word[0]
    element = tuple(dict.fromkeys(map(_spelling, written.split("|"))))
    if not all(element):
        span = Span(*word.span())
        hints = (hint for form, hint in _HINTS.items() if re.fullmatch(form, word[0][:100]))
        message = f"'{layout.source.quote(span)}' is not a call of a pattern"
        raise layout.source.error(span, message, next(hints, _PATTERN_FORM))
    return element


def _spelling(text: str) -> str:
    if text == ANY_CALL or re.fullmatch(r"\[\w+\]", text):
        return text
    if text[:1] and text[0] in "1234567?":
        strain = "?" if text[1:] == "?" else strain_spelling(text[1:])
        return strain and text[0] + strain
    return CALL_SPELLINGS.get(plain(text), "")
