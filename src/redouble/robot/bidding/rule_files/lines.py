"""Reads one rule's call, priority, flags and meaning, and finds where its condition stands."""

import re

from redouble.bridge.auctions import BIDS, CALL_SPELLINGS
from redouble.bridge.cards import plain
from redouble.languages.source import Span, did_you_mean
from redouble.robot.bidding.patterns import strain_spelling
from redouble.robot.bidding.rule_files.statements import QUOTED, IndentedText
from redouble.robot.bidding.rules import FLAGS, TRUMP, CallForm, Force, RawExpression, Rule

_CALL = re.compile(r"([1-7])(.+)|\?(.+?)(?:\+([1-6]))?")
_NUMBER = re.compile("[0-9]{1,6}")
_RULE_START = re.compile(rf"(\S+)[\w\s]*{QUOTED.pattern}")
_PRIORITY = "priority"
_RULE_FORM = 'A rule is a call, any priority and flags, a "meaning", and any condition.'
_CALL_FORMS = "A call is such as 2NT, 3M, P or X; ?x is the cheapest bid in x, ?x+1 a jump."


def read_rule(layout: IndentedText, span: Span, default_priority: int) -> Rule:
    source = layout.source
    meaning = QUOTED.search(layout.text, *span)
    if meaning is None or not meaning[1].strip():
        is_rule = call_form(layout.first_word(span)[0]) is not None
        hint = _RULE_FORM if is_rule else "To continue the rule above, indent this line further."
        raise source.error(span, "this rule has no meaning in double quotes", hint)
    word, word_span, rest = layout.first_word(Span(span.start, meaning.start()))
    if (call := call_form(word)) is None:
        message = f"'{word[:40]}' is not a call" if word else "this rule has no call"
        raise source.error(word_span, message, _CALL_FORMS)
    after = Span(meaning.end(), span.end)
    flags = _flags(layout, rest)
    return Rule(
        source,
        span,
        call,
        meaning[1].strip(),
        RawExpression(source, after) if layout.first_word(after)[0] else None,
        int(flags.get(_PRIORITY, default_priority)),
        Force.GAME if "game" in flags else Force.ONE_ROUND if "forcing" in flags else Force.NONE,
        artificial="artificial" in flags,
        assumed="assumed" in flags,
        name=flags.get("as", ""),
        agrees=flags.get("agrees", ""),
    )


def call_form(word: str) -> CallForm | None:
    if match := _CALL.fullmatch(word):
        written = match[2] or match[3]
        strain = written if written == TRUMP else strain_spelling(written)
        level = int(match[1]) if match[1] else None
        return CallForm(strain, level, int(match[4] or 0)) if strain else None
    call = CALL_SPELLINGS.get(plain(word))
    return CallForm(call) if call and call not in BIDS else None


def starts_rule(line: str) -> bool:
    match = _RULE_START.match(line[:300])
    return match is not None and call_form(match[1]) is not None


def _flags(layout: IndentedText, span: Span) -> dict[str, str]:
    """Each with its value, if it takes one."""
    flags: dict[str, str] = {}
    while True:
        word, word_span, span = layout.first_word(span)
        flag, value = word.lower(), ""
        if not flag:
            return flags
        if _NUMBER.fullmatch(word):
            flag, value = _PRIORITY, word
        elif flag in ("as", "agrees"):
            value, _, span = layout.first_word(span)
            value = _value(layout, flag, value, word_span)
        elif flag not in FLAGS:
            hint = "Write the number alone." if flag == _PRIORITY else did_you_mean(word, FLAGS)
            message = f"'{word[:40]}' is not a priority or flag"
            raise layout.source.error(word_span, message, hint or _RULE_FORM)
        if flags.setdefault(flag, value) != value:
            raise layout.source.error(word_span, f"a rule has only one '{flag}'", _RULE_FORM)


def _value(layout: IndentedText, flag: str, value: str, span: Span) -> str:
    if flag == "as":
        if not re.fullmatch(r"\w+", value) or value in FLAGS:
            raise layout.source.error(span, "'as' needs a name, as in: as stayman")
        return value
    if (suit := strain_spelling(value)) in ("", "NT"):
        raise layout.source.error(span, "'agrees' needs a suit or a variable, as in: agrees M")
    return suit
