"""What LIN records of the table: auction, play, result and commentary.

A fault here is a warning, and the board keeps what comes before it.
"""

import re
from itertools import groupby
from typing import Any

from redouble.bridge.annotations import Annotations, Remark
from redouble.bridge.auctions import CALL_SPELLINGS, Outcome
from redouble.bridge.boards import Board
from redouble.bridge.cards import HAND_SIZE, WHOLE_PACK, Card, Seat, cards_in, parse_cards, plain
from redouble.bridge.errors import InputError
from redouble.bridge.positions import Position
from redouble.bridge.scoring import BOOK, Contract
from redouble.formats.lin.commands import STRAY, TEXTS, Command
from redouble.formats.lin.drafts import Draft
from redouble.formats.lin.spelling import unescaped
from redouble.formats.reading import Detail, closing_passes, legal_auction, legal_play, what_is_kept
from redouble.formats.text import FileLine

_CALLS = CALL_SPELLINGS | {spelling.lower(): call for spelling, call in CALL_SPELLINGS.items()}
_CARDS = {
    name: card
    for card in cards_in(WHOLE_PACK)
    for name in (str(card), str(card).lower(), str(card).capitalize().swapcase())
}
_LONGEST_FIRST = "|".join(sorted([*CALL_SPELLINGS, "AP"], key=len, reverse=True))
# A dash stands for a seat before the dealer, and a question mark for the one whose turn it is.
_CALL = re.compile(rf"({_LONGEST_FIRST})(!*)|[\s,-]+|\?\Z|(.+)", re.DOTALL)
_SHOWN_CONTRACT = re.compile("P([1-7][SHDCN])([NESW])")
_LISTED_RESULT = re.compile("([1-7][SHDCN])T?([NESW])(X{0,2})(=|[+-][0-9]{1,2})?")
_NO_REMARK = Remark()


class TableRecord:
    """Reads one board's auction, play and result. `board` has only the deal and its labels."""

    def __init__(self, draft: Draft, board: Board, detail: Detail) -> None:
        self._draft, self._board, self._detail = draft, board, detail
        self._calls: list[str] = []
        self._cards: list[Card] = []
        self._lines: dict[str, list[FileLine]] = {"call": [], "card": []}
        # By "call" or "card": why no more are read, and where.
        self._stops: dict[str, tuple[str, FileLine]] = {}
        self._claim: FileLine | None = None
        self._is_taken_back = False
        self._alerts: set[int] = set()
        self._notes: dict[int, list[str]] = {}
        # Each after so many calls and cards.
        self._comments: list[tuple[int, int, str]] = []

    def fields(self, listed: FileLine | None) -> dict[str, Any]:
        """`listed` is the board's entry in its match's results."""
        self._gather()
        auction, cause = legal_auction(self._calls, self._board.dealer)
        calls, bid = auction.calls, auction.outcome
        self._tell_stop("call", len(calls), cause)
        fields: dict[str, Any] = {"auction": calls}
        stated, result = self._listed(listed) if listed else (self._shown(), None)
        if not auction.has_ended:
            bid = stated or bid
            if stated == Outcome():
                fields["tags"] = {**self._board.tags, "Contract": "Pass"}
        elif listed and stated and stated != bid:
            self._warn(listed, f"the list of results has {listed.quoted}, unlike the auction")
            result = None
        position, cause = legal_play(self._cards, self._board.deal, bid)
        play = position.played if position else ()
        self._tell_stop("card", len(play), cause)
        fields |= {"contract": bid.contract, "declarer": bid.declarer, "play": play}
        fields["result"] = own = self._result(position, result)
        if listed and result not in (None, own):
            self._warn(listed, f"the list of results has {listed.quoted}, but {own} tricks are won")
        if self._alerts or self._notes or self._comments:
            fields["annotations"] = self._annotations(len(calls), len(play))
        return fields

    def _gather(self) -> None:
        record = self._draft.record
        lost = next((each for each in self._draft.strays if _may_be_a_call(each[1].text)), None)
        self._take(record[: lost[0]] if lost else record)
        if lost:
            # Without it, every later call would be another seat's.
            if closing_passes(self._calls):
                self._stops.setdefault("call", (f"{lost[1].quoted} may be a call", lost[1]))
            self._take(record[lost[0] :])

    def _take(self, record: list[Command]) -> None:
        for key, value, line in _mended(record):
            if key == "pc":
                self._add_cards(value, line)
            elif key == "mb":
                self._add_calls(value, line)
            elif key == "mc":
                self._claim = line._replace(text=value.strip()) if value.strip() else None
            elif key in ("ub", "up"):
                self._take_back(key, line)
            elif key == "an" and self._calls and "call" not in self._stops:
                if value.strip() == "!":
                    self._alerts.add(len(self._calls) - 1)
                elif value.strip():
                    self._notes.setdefault(len(self._calls) - 1, []).append(unescaped(value))
            elif value.strip():
                self._comments.append((len(self._calls), len(self._cards), unescaped(value)))

    def _add_calls(self, value: str, line: FileLine) -> None:
        if "call" in self._stops:
            return
        calls = self._calls
        if value in _CALLS:
            calls.append(_CALLS[value])
        else:
            for word, alert, unknown in _CALL.findall(plain(value)):
                if unknown:
                    cause = f"{unknown[:40]!r} is not a call such as 1N, p or d"
                    self._stops["call"] = cause, line
                elif word:
                    calls += closing_passes(calls) if word == "AP" else [_CALLS[word]]
                    self._alerts.update([len(calls) - 1] if alert else [])
        self._lines["call"] += [line] * (len(calls) - len(self._lines["call"]))

    def _add_cards(self, value: str, line: FileLine) -> None:
        if "card" in self._stops:
            return
        try:
            cards = (_CARDS[value],) if value in _CARDS else parse_cards(value)
        except InputError:
            self._stops["card"] = f"{value[:40]!r} is not a card such as SK or H10", line
            return
        self._cards += cards
        self._lines["card"] += [line] * len(cards)

    def _take_back(self, key: str, line: FileLine) -> None:
        """A movie goes back to show other lines, and nothing says which one was played."""
        self._is_taken_back = True
        noun = "call" if key == "ub" else "card"
        stop = f"{key}| takes back {noun}s, and what follows is not read", line
        self._stops.setdefault(noun, stop)
        self._stops.setdefault("card", stop)

    def _tell_stop(self, noun: str, count: int, cause: str) -> None:
        stop = (cause, self._lines[noun][count]) if cause else self._stops.get(noun)
        if stop and (noun == "card" or self._detail is Detail.ALL):
            stop[1].warn(what_is_kept(stop[0], self._board.number, count, noun))

    def _shown(self) -> Outcome | None:
        """The hand viewer can be given a contract in place of an auction."""
        match = _SHOWN_CONTRACT.fullmatch(self._draft.value("dt").upper())
        return Outcome(Contract.parse(match[1]), Seat.parse(match[2])) if match else None

    def _listed(self, entry: FileLine) -> tuple[Outcome | None, int | None]:
        if entry.text.upper() in ("P", "PASS"):
            return Outcome(), None
        if match := _LISTED_RESULT.fullmatch(entry.text.upper()):
            stated = Outcome(Contract.parse(match[1] + match[3]), Seat.parse(match[2]))
            if not match[4]:
                return stated, None
            tricks = BOOK + int(match[1][0]) + int(match[4].replace("=", "0"))
            if 0 <= tricks <= HAND_SIZE:
                return stated, tricks
        self._warn(entry, f"{entry.quoted} in the list of results is not understood")
        return None, None

    def _result(self, position: Position | None, listed: int | None) -> int | None:
        claim, result = self._claim, listed
        if self._is_taken_back or position is None:
            if claim and not self._is_taken_back:
                self._warn(claim, "tricks are claimed, but there is no contract")
            return listed
        won = position.tricks_won(position.leader.after(3))
        unplayed = HAND_SIZE - len(position.winners)
        if not unplayed:
            result = won
        if claim and claim.text.isdecimal() and len(claim.text) < 3 and int(claim.text) < 14:
            result = int(claim.text)
        elif claim:
            self._warn(claim, f"the claim {claim.quoted} is not a number of tricks")
        if result is not None and not won <= result <= won + unplayed:
            played = f"declarer wins {won} of the {len(position.winners)} played"
            self._warn(claim or self._draft.line, f"the result is {result}, but {played}")
        return result

    def _warn(self, line: FileLine, message: str) -> None:
        if self._detail is Detail.ALL:
            line.warn(f"{message}, on board {self._board.number}")

    def _annotations(self, call_count: int, card_count: int) -> Annotations:
        calls = {
            place: Remark("; ".join(dict.fromkeys(self._notes.get(place, ()))), is_alert)
            for place in sorted({*self._alerts, *self._notes})
            for is_alert in [place in self._alerts]
            if place < call_count
        }
        cards: dict[int, Remark] = {}
        opening = {}
        for (last_call, last_card), comments in groupby(
            self._comments, lambda each: (min(each[0], call_count), min(each[1], card_count))
        ):
            texts = tuple(text for *_, text in comments)
            remarks, count = (cards, last_card) if last_card else (calls, last_call)
            if count:
                old = remarks.get(count - 1, _NO_REMARK)
                remarks[count - 1] = old._replace(comments=old.comments + texts)
            else:
                opening["Deal"] = texts
        return Annotations(calls, cards, opening)


def _may_be_a_call(text: str) -> bool:
    return not any(unknown for *_, unknown in _CALL.findall(plain(text).strip().lstrip("MB")))


def _mended(record: list[Command]) -> list[Command]:
    """With each text that a bar has cut in one piece again."""
    mended: list[Command] = []
    for is_stray, commands in groupby(record, lambda command: command[0] == STRAY):
        if is_stray:
            key, text, line = mended.pop()
            assert key in TEXTS
            mended.append((key, "|".join([text, *(value for _, value, _ in commands)]), line))
        else:
            mended += commands
    return mended
