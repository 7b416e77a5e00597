"""Tells the lines that hold hands from the titles, statistics and comments around them."""

import re

from redouble.bridge.cards import plain
from redouble.bridge.deal_text import FOUR_NAMED_SUITS
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError

PBN_TAG = re.compile(r'\s*\[\s*\w+\s*"')

_SIGNS = r"\w♠♥♦♣♤♡♢♧\ufe0f–—-"
DOTTED_HAND = re.compile(rf"(?<![.{_SIGNS}])(?:[{_SIGNS}]*\.){{3}}[.{_SIGNS}]*")
_RANKS = re.compile("[2-9tjqka]|10", re.IGNORECASE)
_SEAT = "(?:north|east|south|west|[nesw])"
LABELLED_HAND = re.compile(
    rf"(?<![.:{_SIGNS}])({_SEAT})(?::\s*|\s+)([{_SIGNS}]*\.[.{_SIGNS}]*)", re.IGNORECASE
)
# But not one of Dealer's averages, such as "north: 9.87".
_STARTS_A_DEAL = re.compile(
    r'\s*"?(?:[nesw]:[2-9tjqka.]+(?:[.\s]|$)'
    rf"|{_SEAT}(?::\s*|\s+)(?!-?\d+\.\d+(?:\s|$))(?:[2-9tjqka-]|10)*\.)",
    re.IGNORECASE,
)
_HOLDING = "[0-9TJQKAX–—-]*"
# In `plain` text, with dots or with suit letters.
_HAND = re.compile(
    rf"(?:[SHDC]?{_HOLDING}\.){{3}}[SHDC]?{_HOLDING}|"
    + "".join(f"(?:{suit}{_HOLDING})?" for suit in "SHDC")
)
_DOT_OR_SUIT = re.compile(r"\.|\b[SHDC]")
_STARTS_WITH_A_SUIT = re.compile(rf'\s*"?{_SEAT}:\s*[♠♥♦♣♤♡♢♧]', re.IGNORECASE)
_IN_ORDER = "A?K?Q?J?(?:T|10)?9?8?7?6?5?4?3?2?"
_START_OF_A_HAND = re.compile(
    rf"(n |[nesw]:)?(?=.)({_IN_ORDER}(?:\.{_IN_ORDER}){{0,3}})", re.IGNORECASE
)
_COLOUR = re.compile(r"\x1b(?:\[[0-9;:]*[mK]|\(B)")
_MOST_OF_A_PACK = 40
# One hand and its label, with room for damage.
_LONGEST_LONE_HAND = 32


def without_colours(text: str) -> str:
    """A terminal's codes, which come along when coloured output is saved."""
    return _COLOUR.sub("", text) if "\x1b" in text else text


def is_comment(text: str) -> bool:
    return text.lstrip().startswith(("%", "#", ";"))


def holds_a_hand(text: str) -> bool:
    """Sound or damaged. Such a line is never passed over, so that no deal is lost unseen."""
    text = without_colours(text)
    if _holds_dotted_hands(text) or (len(text) >= _MOST_OF_A_PACK and _is_a_pack_of_cards(text)):
        return True
    # Most of a PBN file's lines leave here, before the slower tests.
    if not _DOT_OR_SUIT.search(plain(text)):
        return False
    return (
        any(_RANKS.search(hand) for hand in FOUR_NAMED_SUITS.findall(text))
        or bool(_STARTS_WITH_A_SUIT.match(text))
        or _is_a_row_of_hands(text)
        or whole_deal(text) is not None
    )


def is_a_lone_hand(text: str) -> bool:
    return (
        len(text.strip()) <= _LONGEST_LONE_HAND and 0 < text.count(".") <= 4 and holds_a_hand(text)
    )


def is_the_start_of_a_hand(text: str, *, is_last_line: bool = False) -> bool:
    """Too little for `holds_a_hand`. A script may print numbers, even after a seat's letter."""
    if not (start := _START_OF_A_HAND.fullmatch(text.strip())):
        return False
    label, cards = start.groups()
    if cards.replace(".", "", 1).isdigit():
        return bool(label) and is_last_line
    # "A" may be a heading, and dots a rule.
    return bool(label) or (len(cards) > 1 and bool(cards.strip(".")))


def whole_deal(text: str) -> Deal | None:
    try:
        return one_line_deal(text)
    except InputError:
        return None


def one_line_deal(text: str) -> Deal:
    return Deal.parse(text.strip().rstrip(",;"))


def _is_a_row_of_hands(text: str) -> bool:
    """One or two may be chance: DATA and STACK are hands too."""
    words = re.findall(r'[^\s:,;"]+', plain(text))
    words = [word for word in words if not re.fullmatch(_SEAT, word, re.IGNORECASE)]
    are_hands = [bool(_HAND.fullmatch(word) and _RANKS.search(word)) for word in words]
    return sum(are_hands) >= 3 and (all(are_hands[:3]) or 2 * sum(are_hands) > len(words))


def _holds_dotted_hands(text: str) -> bool:
    if "." not in text and ":" not in text:
        return False
    words = DOTTED_HAND.findall(text)
    ranks = sum(len(_RANKS.findall(word)) for word in words if is_mostly_ranks(word))
    return ranks >= 10 or len(words) >= 4 or bool(_STARTS_A_DEAL.match(text))


def _is_a_pack_of_cards(text: str) -> bool:
    """Whatever stands between the suits. A row of numbers has no honours."""
    ranks = _RANKS.findall(text)
    honours = sum(map(str.isalpha, ranks))
    return len(ranks) >= _MOST_OF_A_PACK and honours >= 10 and is_mostly_ranks(text)


def is_mostly_ranks(text: str) -> bool:
    return 2 * len(_RANKS.findall(text)) > len("".join(text.split()))
