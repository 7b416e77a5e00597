"""PBN's Auction section."""

from collections.abc import Mapping
from typing import NamedTuple

from redouble.bridge.annotations import Remark
from redouble.bridge.auctions import (
    CALL_SPELLINGS,
    PASS,
    Auction,
    Call,
    IllegalCallError,
)
from redouble.bridge.boards import Board
from redouble.bridge.cards import Seat
from redouble.bridge.errors import InputError
from redouble.formats.pbn.sections import Fault, Section, read_section, section_lines
from redouble.formats.reading import closing_passes, legal_auction

_CALLS = {**CALL_SPELLINGS, "Pass": PASS}
_IRREGULARITIES = {"^I": "an insufficient bid", "^S": "a call out of rotation"}


class AuctionSection(NamedTuple):
    """The calls before any fault, and their remarks."""

    auction: Auction
    remarks: dict[int, Remark]
    fault: Fault | None


def auction_section(trailer: str, notes: Mapping[int, str]) -> Section:
    return read_section(trailer, notes, first_glyph=1)


def bare_auction(trailer: str, dealer: Seat) -> Auction | None:
    """The quick way, for a section that has legal calls and nothing else."""
    try:
        words = trailer.split()
        return Auction(dealer, map(_CALLS.__getitem__, words)) if words else None
    except (KeyError, IllegalCallError):
        return None


def is_bare(words: list[str]) -> bool:
    return all(map(_CALLS.__contains__, words))


def first_caller(column: Seat, section: Section) -> Seat:
    """The import format may start in any column, with a dash for each seat before the dealer."""
    return column.after(_dashes(section))


def _dashes(section: Section) -> int:
    return next((place for place, word in enumerate(section.words) if word != "-"), 0)


def with_opening_passes(section: AuctionSection, count: int, dealer: Seat) -> AuctionSection:
    auction = Auction(dealer, (PASS,) * count + section.auction.calls)
    remarks = {place + count: each for place, each in section.remarks.items()}
    return AuctionSection(auction, remarks, section.fault)


def read_auction(section: Section, column: Seat, dealer: Seat) -> AuctionSection:
    start = _dashes(section) if section.words[:1] == ["-"] else 0
    calls, fault = _calls(section.words, start)
    if calls and (first := column.after(start)) != dealer:
        calls, fault = [], Fault(start, f"{first.label} calls first, but {dealer.label} deals")
    auction, cause = legal_auction(calls, dealer)
    count = len(auction.calls)
    if cause:
        fault = Fault(start + count, cause)
    remarks = section.remarks
    if start or fault:
        remarks = {at - start: each for at, each in remarks.items() if at - start < count}
    return AuctionSection(auction, remarks, fault)


def _calls(words: list[str], start: int) -> tuple[list[str], Fault | None]:
    if is_bare(words):
        return list(map(_CALLS.__getitem__, words)), None
    calls: list[str] = []
    for place, word in enumerate(words[start:], start):
        if call := _CALLS.get(word):
            calls.append(call)
        elif word.upper() == "AP":
            calls += closing_passes(calls)
        elif word.upper() == "ALL" and "".join(words[place + 1 : place + 2]).upper() == "PASS":
            calls += closing_passes(calls)[1:]
        elif word in "-+" and set(words[place:]) <= {"-", "+"}:
            break
        elif irregularity := _IRREGULARITIES.get(word.upper()):
            return calls, Fault(place, f"call {len(calls) + 1} is {irregularity}")
        else:
            try:
                calls.append(Call.parse(word))
            except InputError as error:
                return calls, Fault(place, str(error))
    return calls, None


def auction_lines(board: Board) -> list[str]:
    words = ["Pass" if call == PASS else call for call in board.auction]
    # A board's calls are legal, and making an Auction of them again would slow the writer.
    has_ended = len(words) > 3 and words[-3:] == ["Pass"] * 3
    end = "" if has_ended else "*" if board.contract else "+"
    return section_lines(words, board.annotations.calls, end)
