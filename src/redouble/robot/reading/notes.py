"""What an alert or an explanation, such as "15-17" or "5+ hearts", promises of the caller's hand.

To be wrong is far worse than to understand nothing. So each phrase is read from the left, only for
as long as every word is a known one, and of alternatives only what holds in all of them is kept.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from redouble.bridge.annotations import Remark
from redouble.bridge.auctions import Call
from redouble.bridge.cards import HAND_SIZE, Suit
from redouble.bridge.scoring import Strain, suit_named

_MOST_POINTS = 37
# A longer note is commentary, which may be about any hand.
_LONGEST_NOTE = 400
# How many of the "points", and of GIB's "total points", may be for distribution.
_SLACK, _TOTAL_SLACK = 2, 4


class Promise(NamedTuple):
    """High-card points and lengths, with both ends of each range included.

    An artificial bid is no offer to play in its strain. Only `lengths` says what it holds there.
    """

    points: tuple[int, int] | None
    lengths: dict[Suit, tuple[int, int]]
    is_balanced: bool
    is_artificial: bool


def promise_of(remark: Remark, call: Call) -> Promise:
    """What the table may rely on. A note that contradicts itself promises nothing."""
    text = _standard_spelling(remark.note) if len(remark.note) <= _LONGEST_NOTE else ""
    ranges = _ranges(text, call, remark.alert)
    lengths = {suit: ranges[suit.label] for suit in Suit if suit.label in ranges}
    promise = Promise(ranges.get("points"), lengths, "balanced" in ranges, False)
    return promise._replace(is_artificial=_is_artificial(text, call, remark.alert, promise))


# Spelling

_SUIT = "(?:spades|hearts|diamonds|clubs)"
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SUIT_SIGNS = {"spades": "♠♤", "hearts": "♥♡", "diamonds": "♦♢", "clubs": "♣♧"}
# In order. Afterwards a range is `5-9`, `5+` or `5-`, an exact number `5=`, and a suit its name.
_RESPELLINGS = (
    ("[\ufe0e\ufe0f\"'*]", ""),
    ("[\u2010-\u2014\u2212]", "-"),
    (r"\s+", " "),
    # In GIB's lists a bare length is exact. People who write "5 hearts" often mean five or more.
    (r"(?<=[-;] )(\d) (?=![shdc](?:;|$))(?=.*(?:hcp|total points))", r"\1= "),
    # 4♠ may be a length, but 2♠ is a bid.
    (r"\b([1-3])(?:![shdc]|[♠♥♦♣])", r"\1bid"),
    *(
        (rf"[{signs}]|[!\\]{name[0]}(?![a-z])|\b{name}?\b|(?<=\d[+=]) ?{name[0]}\b", f" {name} ")
        for name, signs in _SUIT_SIGNS.items()
    ),
    (r"\bweak (?:two|2)\b", "weak"),
    (r"\b(?:two|2)(?: over |-over-|/)(?:one|1)\b", "forcing"),
    *((rf"\b{word}(?=\b|card)", str(number)) for number, word in enumerate(_NUMBERS, 1)),
    (r"\bw/o\b", "without"),
    (r"\bw/|&", " and "),
    (r"(?:\b|(?<=\d))(?:hcps?|high[- ]card points?)\b", " hcp"),
    (r"(?:\b|(?<=\d))(?:pts?|points?)\b", " points"),
    (r"\b(?:total|dummy|support|playing) +points|\btp\b", "total"),
    (r"(?<=\d)-(?=card)|(?<=\d[+=])-?(?=[a-z])|(?<=\d)(?=card)", " "),
    (r"\s+", " "),
    (" (?=[,;])", ""),
    (r"(?<=\d)(?: to | - )(?=\d)", "-"),
    (r"\b(\d+)( hcp| points| cards)? or (?:more|longer|better)\b", r"\1+\2"),
    (r"\b(\d+)( hcp| points| cards)? or (?:fewer|less)\b(?! with)", r"\1-\2"),
    (r"\b(?:at least|min\.?|minimum of) (\d+)\b(?![-+])", r"\1+"),
    (r"\b(?:at most|up to|maximum of|no more than) (\d+)\b(?![-+])", r"\1-"),
    # "Max 4 hearts" may be a maximum with four.
    (r"\bmax\.? ([12]|\d+(?= hcp| points))\b(?![-+])", r"\1-"),
    (r"\bexactly (\d+)\b(?![-+])", r"\1="),
    (r"\b(?:singleton ?(?:or|/) ?(?:a )?void|void ?(?:or|/) ?(?:a )?singleton)\b", "splinter"),
    (rf"\b(\d) or (\d)(?= {_SUIT})", r"\1-\2"),
    (r"\b([4-7])\+?[-/]?([4-7])\+?(?= (?:in )?(?:the |both )?m(?:aj|in)ors)", r"\1-\2"),
    # "Four spades, or three and a singleton", and "12+ points, or fewer with good shape".
    (rf"({_SUIT}),? or (\d)(?= with| and| good|$)", r"\1 or \2 \1,"),
    (r"\d+\+ (?:points|hcp),? or (?:fewer|less)\b[^,;]*", "opening"),
)
_COMPILED_RESPELLINGS = tuple((re.compile(old), new) for old, new in _RESPELLINGS)


@lru_cache(maxsize=4096)
def _standard_spelling(note: str) -> str:
    text = re.sub(r"\b([45])(\+?) ?M\b", r"\1\2 card major", note).lower()
    for pattern, replacement in _COMPILED_RESPELLINGS:
        text = pattern.sub(replacement, text)
    return text.strip(" .!")


# Terms

# By "points" or a suit's name. "balanced" is a key too, so that it is combined in the same way.
_Ranges = dict[str, tuple[int, int]]
_MAJORS, _MINORS = ("spades", "hearts"), ("diamonds", "clubs")


class _Context(NamedTuple):
    """What settles the meaning of a term that names no suit, or no kind of points."""

    call: Call
    is_alerted: bool
    text: str

    @property
    def suit(self) -> str | None:
        strain = self.call.strain
        return suit_named(strain).label if strain and strain is not Strain.NOTRUMP else None


def _range(text: str, most: int, *, is_exact: bool = False) -> tuple[int, int]:
    numbers = [int(each) for each in re.findall(r"\d+", text)]
    if text.endswith("-"):
        return 0, numbers[0]
    is_open = text.endswith("+") or (text.isdigit() and not is_exact)
    return numbers[0], most if is_open else min(numbers[-1], most)


def _points(match: re.Match[str], context: _Context) -> _Ranges | None:
    low, high = _range(match[1], _MOST_POINTS, is_exact=True)
    if low > high:
        return None
    unit = match[2]
    if unit is None and not _can_only_be_points(match[1], low, high, context.call):
        return None
    is_notrump = context.call.strain is Strain.NOTRUMP
    is_raise = re.search(r"\b(?:raise|support|fit|splinter)\b", context.text)
    if unit == "total":
        low -= _TOTAL_SLACK
    elif (unit == "points" and not is_notrump) or (is_raise and not unit):
        low -= _SLACK
    return {"points": (max(low, 0), high)}


def _can_only_be_points(text: str, low: int, high: int, call: Call) -> bool:
    """Not a shape such as 4-6, a length such as 6+, or key cards such as 0-3 and 14-30."""
    if text.endswith("+"):
        return low >= (8 if call.level < 3 else 9)
    if not re.fullmatch(r"(?:0|[1-9]\d?)-[1-9]\d?", text) or text == "14-30":
        return False
    return low < high and high >= (5 if low == 0 else 8 if call.level < 3 else 10)


def _length(match: re.Match[str], context: _Context) -> _Ranges | None:
    # "Strong two clubs" names the bid.
    if (match[1], match[2]) == (str(context.call.level), context.suit):
        return {}
    low, high = _range(match[1], HAND_SIZE)
    return {match[2]: (low, high)} if low <= high else None


def _two_suits(match: re.Match[str], _: _Context) -> _Ranges:
    """Whichever suit is the longer."""
    least = min(map(int, re.findall(r"\d", match[0])), default=4)
    suits = re.findall(_SUIT, match[0]) or (_MAJORS if "major" in match[0] else _MINORS)
    return dict.fromkeys(suits, (least, HAND_SIZE))


def _denial(match: re.Match[str], _: _Context) -> _Ranges:
    suits = {"major": _MAJORS, "minor": _MINORS}.get(match[2], (match[2],))
    return dict.fromkeys(suits, (0, int(match[1]) - 1))


def _own_length(match: re.Match[str], context: _Context) -> _Ranges | None:
    # An alerted 2C or 2D often shows a long suit somewhere else.
    is_doubtful = context.is_alerted and context.suit in _MINORS
    if not context.suit or is_doubtful or _CONVENTION.search(context.text):
        return None
    if re.search(rf"{_SUIT}|major|minor|support|raise|fit", context.text):
        return None
    return {context.suit: _range(match[1], HAND_SIZE)}


def _shortage(match: re.Match[str], context: _Context) -> _Ranges | None:
    kind, suit = match[1], match[2]
    # "A singleton" after other words may be anywhere.
    if not suit and re.match(rf"(?:alert\W+|a |mini-?)?{kind}", context.text):
        suit = context.suit
    # A "short club" is an opening that may be made on two cards, or on seven.
    if not suit or (kind == "short" and (context.call.level == 1 or not match[2])):
        return None
    most = {"void": 0, "singleton": 1, "splinter": 1}.get(kind, 2)
    return {suit: (0, most)}


def _transfer(match: re.Match[str], context: _Context) -> _Ranges | None:
    suit = match[1] or {"diamonds": "hearts", "hearts": "spades"}.get(context.suit or "")
    if not suit or suit == context.suit:
        return {}
    # The note's own account of the suits is better than a guess.
    if re.search(rf"\d[-+=]? (?:cards? )?(?:{suit if match[1] else _SUIT})", context.text):
        return {}
    return {suit: (4 if context.call.level < 2 else 5, HAND_SIZE)}


def _biddable(match: re.Match[str], _: _Context) -> _Ranges:
    """GIB's words for length with strength."""
    least = {"biddable": 3, "rebiddable": 5}.get(match[1], 6)
    return {match[2]: (least, HAND_SIZE)}


_COUNT = r"(\d\d?(?:-\d\d?\+?|[-+=])?)"
_CARDS = r"(?:good )?(?:cards? )?(?:in |of )?"
_PAIR = r"(?:in )?(?:the |both )?m(?:aj|in)ors"
# Words that promise nothing here, and do not change the meaning of those around them.
_PLAIN_WORDS = (
    "a|an|and|with|but|shows?|showing|promises?|alert|any|hand|shape|suit|natural|nat|nt|notrump"
    "|weak|strong|good|solid|light|intermediate|constructive|positive|negative|minimum|maximum"
    "|(?:game[- ]|non[- ]?|not )?forcing|gf|fg|nf|f1|inv|invite|invitational|pre-?empt(?:ive)?"
    "|opening|overcall|jump|limit|raise|take-?out|penalty|artificial|art|unbalanced|unbal|as well"
    "|michaels|landy|unusual|precision|jacoby|texas|min|max|(?:[23]|two|three)[- ]?suite[rd]"
)
_Reader = Callable[[re.Match[str], _Context], _Ranges | None]
_TERMS: tuple[tuple[str, _Reader], ...] = (
    (rf"(?:denies|no|not|without) (?:a )?([3-6])\+? {_CARDS}({_SUIT}|m(?:aj|in)or)s?", _denial),
    (rf"[4-7]\+?[-/][4-7]\+? (?:in )?{_SUIT} and (?:{_SUIT}|a minor|a major|another)", _two_suits),
    (rf"[4-7]-[4-7] {_PAIR}|{_PAIR}(?: [4-7]\+?[-/]?[4-7]\+?)?", _two_suits),
    (
        rf"[4-7]\+ (?:cards )?(?:of|in) each m(?:aj|in)or|\d\+ each of {_SUIT} and {_SUIT}",
        _two_suits,
    ),
    (rf"{_COUNT} {_CARDS}({_SUIT})", _length),
    (rf"{_COUNT} (?:cards?(?: suit)?|suit)", _own_length),
    (rf"((?:twice |strong )?(?:re)?biddable) ({_SUIT})", _biddable),
    (rf"(splinter|singleton|void|shortness|shortage|short)(?: (?:in )?({_SUIT}))?", _shortage),
    (rf"(?:transfer|xfer|trf|trsf)(?: (?:to |for )?({_SUIT}))?", _transfer),
    (rf"{_COUNT}(?: (hcp|points|total))?", _points),
    ("bal|balanced", lambda *_: {"balanced": (1, 1)}),
    (_PLAIN_WORDS, lambda *_: {}),
)
_COMPILED_TERMS = tuple((re.compile(f"(?:{term})(?: |$)"), read) for term, read in _TERMS)
_CONJUNCTION = re.compile(r"(?:and|with|without|but) ")


def _terms(phrase: str, context: _Context) -> Iterator[_Ranges]:
    """Those before the first unknown word, but for one that the word may qualify."""
    pending: list[_Ranges] = []
    place = 0
    while place < len(phrase):
        if _CONJUNCTION.match(phrase, place):
            yield from pending
            pending = []
        for pattern, read in _COMPILED_TERMS:
            if match := pattern.match(phrase, place):
                ranges = read(match, context)
                break
        if not match or ranges is None:
            # A word such as "may" begins a new thought.
            if _NEW_THOUGHT.match(phrase, place):
                yield from pending
            return
        if ranges:
            yield from pending
            pending = [ranges]
        place = match.end()
    yield from pending


# Sentences

_HEDGE = (
    "(?:may|might|can|could)(?: be| have)?|maybe|perhaps|possibly|probably|usually|normally"
    "|typically|generally|mostly|often|sometimes|occasionally|rarely|in principle|in theory"
)
_NEW_THOUGHT = re.compile(r"(?:may|might|can|could) (?:be|have|hold|contain) \D*\d card")
# "Five hearts, rarely four" stretches the term before it, and "five hearts, usually" undoes it.
_AFTERTHOUGHT = re.compile(
    rf"(?:but )?(?:{_HEDGE})(?: with)?(?: only| just| a good)?"
    rf"(?:$| (?:less|fewer|more|shorter|weaker|stronger|lighter)\b| (\d\d?)\+?"
    rf"(?: (hcp|points|{_SUIT}))?$)"
)
# What follows is about partner's hand, or about another call.
_OTHER_HAND = re.compile(r"\b(?:asks?|asking|partner|pd|opposite|over|after|then)\b")
_CONDITION = re.compile(r"\?|\b(?:if|unless|when|except|otherwise|else)\b")
_DENIAL_OF_BOTH = re.compile(rf"\b(?:denies|no|not|without) (\d) {_SUIT}(?:,| and) \1 ")
_SENTENCE_END = re.compile(r";|--|\. ")
_OR = re.compile(r"\bor\b|/(?![4-7]\+? )|\|")
# The sentences themselves are alternatives, or a list of them.
_LIST = re.compile(r"(?:;|\.) ?or\b|\beither\b|\b[a-c1-3]\) .*\b[b-d2-4]\) ")
_MANY_MEANINGS = re.compile(r"\bmulti|\b[23][- ]?way\b|\bpolish\b")


def _ranges(text: str, call: Call, is_alerted: bool) -> _Ranges:
    context = _Context(call, is_alerted, text)
    if _LIST.search(text):
        sentences = [_SENTENCE_END.sub(" or ", re.sub(r"\b[b-d2-4]\) ", " or ", text))]
    elif _MANY_MEANINGS.search(text) and "--" not in text:
        sentences = [re.sub(r"[;,]|\. ", " or ", text.partition(":")[2] or text)]
    else:
        sentences = _SENTENCE_END.split(text)
    ranges = _all_of([_sentence(each, context) for each in sentences])
    # "Weak, 20-22 balanced" lists two meanings.
    is_two_way = re.search(r"\bweak\b", text) and ranges.get("points", (0, 0))[0] >= 15
    return {} if is_two_way else ranges


def _sentence(text: str, context: _Context) -> _Ranges:
    if _CONDITION.search(text) or _DENIAL_OF_BOTH.search(text):
        return {}
    # Giving each "or" the widest scope can only lose what is promised, never add to it.
    alternatives = [each for each in _OR.split(text) if each.strip(" ,")]
    return _any_of([_alternative(each, context) for each in alternatives])


def _alternative(text: str, context: _Context) -> _Ranges:
    terms: list[_Ranges] = []
    for phrase in filter(None, map(str.strip, re.split(r"[,:()]| - ", text))):
        if terms and (hedge := _AFTERTHOUGHT.match(phrase)):
            terms[-1] = _stretched(terms[-1], hedge[1], hedge[2])
        else:
            terms += _terms(phrase, context)
        if _OTHER_HAND.search(phrase):
            break
    return _all_of(terms)


def _stretched(term: _Ranges, number: str | None, unit: str | None) -> _Ranges:
    if number is None:
        return {}
    if unit and ("points" if unit == "hcp" else unit) not in term:
        return term
    return _any_of([term, dict.fromkeys(term.keys() - {"balanced"}, (int(number), int(number)))])


def _all_of(terms: list[_Ranges]) -> _Ranges:
    """Nothing, if no hand fits them all: they are then alternatives, or have been misread."""
    ranges: _Ranges = {}
    for term in terms:
        for key, (low, high) in term.items():
            least, most = ranges.get(key, (low, high))
            ranges[key] = max(low, least), min(high, most)
    shortest, longest = (2, 5) if "balanced" in ranges else (0, HAND_SIZE)
    lengths = [ranges.get(suit.label, (0, HAND_SIZE)) for suit in Suit]
    lows, highs = zip(*((max(a, shortest), min(b, longest)) for a, b in lengths), strict=True)
    bounds = (*ranges.values(), *zip(lows, highs, strict=True))
    is_possible = all(low <= high for low, high in bounds) and sum(lows) <= HAND_SIZE <= sum(highs)
    return ranges if is_possible else {}


def _any_of(alternatives: list[_Ranges]) -> _Ranges:
    ranges: _Ranges = {}
    for key in alternatives[0] if alternatives else ():
        if all(key in each for each in alternatives):
            lows, highs = zip(*(each[key] for each in alternatives), strict=True)
            if min(lows) > 0 or max(highs) < (_MOST_POINTS if key == "points" else HAND_SIZE):
                ranges[key] = min(lows), max(highs)
    return ranges


# Artificial bids

_CONVENTION = re.compile(
    r"(?<!not )(?<!non-)(?<!no )\b(?:artificial|art|conventional|relay|puppet|transfer|xfer|trf"
    r"|texas|stayman|smolen|splinter|cue(?:-?bid)?|control|blackwood|rkcb?|key ?cards?|gerber"
    r"|kickback|exclusion|multi|michaels|ghestem|landy|cappelletti|unusual|drury|bergen|jacoby"
    r"|jordan|lebensohl|ogust|check-?back|new minor|nmf|(?:fourth|4th) suit|fsf|gazzilli|namyats"
    r"|waiting|pass or correct|says nothing|any (?:shape|distribution|suit|\d))\b"
)
_NATURAL = re.compile(r"(?:alert\W+)?(?:nat|natural|to play|pre-?empt(?:ive)?)\b(?!.*\bor\b)")


def _is_artificial(text: str, call: Call, is_alerted: bool, promise: Promise) -> bool:
    """In doubt an alerted bid is artificial, since that only makes it say less."""
    if call.strain is None:
        return False
    lengths = dict(promise.lengths)
    if call.strain is Strain.NOTRUMP:
        low, high = promise.points or (0, _MOST_POINTS)
        is_natural = promise.is_balanced or (not lengths and high - low <= 4)
        shows_others = "--" not in text and any(low >= 4 for low, _ in lengths.values())
    else:
        low, high = lengths.pop(suit_named(call.strain), (0, HAND_SIZE))
        if low >= 3 or high <= 2:
            return high <= 2
        is_natural = False
        shows_others = sum(low for low, _ in lengths.values() if low >= 4) >= 5
    if _CONVENTION.search(text):
        return True
    return (is_alerted or shows_others) and not (is_natural or _NATURAL.match(text))
