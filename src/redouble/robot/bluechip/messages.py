"""The protocol's messages. Each is written in one way, and read in all that programs are known to
use. A reader gives None for a message of another kind."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from redouble.bridge.auctions import DOUBLE, PASS, REDOUBLE, Call
from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import (
    HAND_SIZE,
    RANKS,
    Card,
    Seat,
    Suit,
    cards_of,
    holding_in,
    holding_text,
    parse_holding,
)
from redouble.bridge.errors import InputError
from redouble.robot.bidding.bidders import ExplainedCall
from redouble.robot.bluechip.connection import ProtocolError, quoted

VERSION = 18
START_OF_BOARD, END_OF_SESSION = "Start of board", "End of session"
ILLEGAL_BID, ILLEGAL_CARD = "Illegal bid", "Illegal card"
DUMMY = "Dummy"
OUR_TEAM = "Redouble"
LONGEST_NAME = 100

_SEAT = "north|east|south|west"
_RANK = "(?:10|[2-9TJQKA])"
_VERBS = {PASS: "passes", DOUBLE: "doubles", REDOUBLE: "redoubles"}
_CALLS = {verb: call for call, verb in _VERBS.items()}
_VULNERABLE = dict(zip(Vulnerability, ("Neither", "N/S", "E/W", "Both"), strict=True))
_LONGEST_MEANING = 200


class Greeting(NamedTuple):
    """A program's request for a seat. `seat` is as it was sent."""

    team: str
    seat: str
    version: int


def says(text: str, *messages: str) -> bool:
    """Whether it is one of them, whatever its case, spacing and punctuation."""
    return _letters(text) in map(_letters, messages)


def connecting(team: str, seat: Seat) -> str:
    return f'Connecting "{team}" as {seat.label} using protocol version {VERSION}'


def read_connecting(text: str) -> Greeting | None:
    found = _match(r'connecting ?"?(.*?)"? ?as (\w+) using protocol version (\d{1,9})\b', text)
    return Greeting(found[1].strip(), found[2], int(found[3])) if found else None


def seated(seat: Seat, team: str) -> str:
    return f'{seat.label} ("{team}") seated'


def read_seated(text: str) -> Seat | None:
    found = _match(rf"({_SEAT})\b.*\bseated\W*$", text)
    return Seat.parse(found[1]) if found and not _match(r".*\balready seated", text) else None


def teams(north_south: str, east_west: str, *, at_matchpoints: bool = False) -> str:
    # BEN cannot read a full stop between the two.
    text = f'Teams : N/S : "{north_south}" E/W : "{east_west}"'
    return f"{text}. Playing MP" if at_matchpoints else text


def is_teams(text: str) -> bool:
    return bool(_match(r"teams\b", text))


def says_matchpoints(teams: str) -> bool:
    """Some tables add the form of scoring to the teams."""
    return bool(_match(r'.*playing mp[^"]*$', teams))


def ready(seat: Seat, what: str) -> str:
    """`what` is such as "for deal" or "to start"."""
    return f"{seat.label} ready {what}"


def for_bid(bidder: Seat) -> str:
    return f"for {bidder.label}'s bid"


def for_card(player: str, trick: int) -> str:
    return f"for {player}'s card to trick {trick}"


def board(number: int, dealer: Seat, who: Vulnerability) -> str:
    return f"Board number {number}. Dealer {dealer.label}. {_VULNERABLE[who]} vulnerable."


def read_board(text: str) -> tuple[int, Seat, Vulnerability] | None:
    who = "neither|none|both|all|n[/-]?s|e[/-]?w"
    pattern = rf"board number\W*(\d{{1,18}})\W+dealer\W+({_SEAT})\W+({who}) vulnerable"
    if not (found := _match(pattern, text)):
        return None
    return int(found[1]), Seat.parse(found[2]), Vulnerability.parse(found[3])


def cards(owner: str, hand: int) -> str:
    holdings = (" ".join(holding_text(holding_in(hand, suit))) or "-" for suit in Suit)
    suits = (f"{suit.letter} {ranks}." for suit, ranks in zip(Suit, holdings, strict=True))
    return f"{owner}'s cards : {' '.join(suits)}"


def read_cards(text: str, *owners: str) -> int | None:
    if not (found := _match(rf"(?:{'|'.join(owners)})\W?s cards ?:?(.*)", text)):
        return None
    before, *parts = re.split("([SHDC])", re.sub("[ .-]", "", found[1].upper()))
    holdings = dict(zip(parts[::2], parts[1::2], strict=True))
    try:
        hand = sum(cards_of(parse_holding(holdings.get(suit.letter, "")), suit) for suit in Suit)
    except InputError as error:
        raise ProtocolError(f"sent {quoted(text)}: {error}") from None
    if before or 2 * len(holdings) != len(parts) or hand.bit_count() != HAND_SIZE:
        raise ProtocolError(f"sent {quoted(text)}, which is not a hand of {HAND_SIZE} cards")
    return hand


def call(seat: Seat, made: ExplainedCall, *, alerts: bool) -> str:
    text = f"{seat.label} {_VERBS.get(Call(made.call)) or f'bids {made.call}'}"
    if alerts and made.is_alert:
        return f"{text} Alert. {made.meaning[:_LONGEST_MEANING]}".rstrip()
    return text


def read_call(text: str, seat: Seat) -> ExplainedCall | None:
    verbs = "|".join(_CALLS)
    found = _match(rf"{seat.label} (?:({verbs})|bids ?([1-7] ?(?:NT|[SHDCN])))(?!\d)(.*)", text)
    if not found:
        return None
    name = _CALLS[found[1].lower()] if found[1] else Call.parse(found[2].replace(" ", ""))
    meaning = re.sub(r"(?i)^(?:[ .,:]|alert\b!?|infos?\b)*", "", found[3])
    return ExplainedCall(name, meaning, is_alert=bool(_match(r"\W*alert\b", found[3])))


def to_lead(leader: str) -> str:
    return f"{leader} to lead"


def is_to_lead(text: str) -> bool:
    return bool(_match(rf"(?:{_SEAT}|dummy) to lead\W*$", text))


def card(seat: Seat, played: Card) -> str:
    return f"{seat.label} plays {RANKS[played.rank - 2]}{played.suit.letter}"


def read_card(text: str, *players: str) -> Card | None:
    pattern = rf"(?:{'|'.join(players)}) plays ({_RANK} ?[SHDC]|[SHDC] ?{_RANK})\b"
    return Card.parse(found[1]) if (found := _match(pattern, text)) else None


def timing(this_board: Sequence[float], totals: Sequence[float]) -> str:
    """Of North-South's and East-West's seconds."""
    sides = []
    for side, now, total in zip(("N/S", "E/W"), this_board, totals, strict=True):
        minutes, seconds = divmod(round(total), 60)
        sides.append(
            f"{side} : this board  {round(now) // 60:02}:{round(now) % 60:02},  "
            f"total  {minutes // 60}:{minutes % 60:02}:{seconds:02}."
        )
    return f"Timing - {'  '.join(sides)}"


def is_timing(text: str) -> bool:
    return bool(_match(r"timing\b", text))


def is_end(text: str) -> bool:
    # Bridge Moniteur may end with the score instead.
    return says(text, END_OF_SESSION) or text.startswith("NS:")


def refusal(cause: str) -> str:
    return f"Error: {cause}"


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.match(pattern, text, re.IGNORECASE | re.ASCII)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
