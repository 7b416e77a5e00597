"""What a PBN game records of the table: auction, contract, play, result and commentary.

Real records have revokes and slips, and their deals are still good. So a fault here is a warning,
the board's fields have what comes before it, and the section is kept whole beside them.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from redouble.bridge.annotations import Annotations, Remark
from redouble.bridge.auctions import Auction, Outcome
from redouble.bridge.cards import HAND_SIZE, Card, Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.bridge.positions import recorded_position
from redouble.bridge.scoring import Contract, Strain
from redouble.formats.pbn.auction import (
    AuctionSection,
    auction_section,
    bare_auction,
    first_caller,
    read_auction,
    with_opening_passes,
)
from redouble.formats.pbn.play import PlaySection, bare_play, play_section, read_play
from redouble.formats.pbn.sections import Fault, Section, word_offsets
from redouble.formats.pbn.spelling import MANDATORY, comments_and_rows
from redouble.formats.pbn.syntax import Note, PbnGame
from redouble.formats.pbn.values import (
    PASSED_OUT,
    UNKNOWN,
    counted_tricks,
    read_contract,
    read_result,
    read_seat,
    taken,
)
from redouble.formats.reading import NO_CONTRACT, Detail
from redouble.formats.text import warn

_Value = TypeVar("_Value")
_Texts = dict[str, tuple[str, ...]]

_NOTE = re.compile(r"\s*([0-9]{1,9})\s*:(.*)")
_SCORE = re.compile("[0-9]{1,4}")
_SEATS = {seat.letter: seat for seat in Seat}
_RESULT_READERS = {seat: partial(read_result, seat) for seat in (*Seat, None)}
_NOUNS = {"Auction": "call", "Play": "card"}


def commentary(trailers: Mapping[str, str], notes: Iterable[Note]) -> tuple[_Texts, _Texts]:
    """The comments and the sections, by tag. Notes that explain nothing become comments."""
    comments, sections = {}, {}
    for name, trailer in trailers.items():
        texts, rows = comments_and_rows(trailer)
        if name in MANDATORY and rows:
            texts += ("\n".join(rows),)
        elif name and rows:
            sections[name] = rows
        if texts:
            comments[name] = texts
    _add_by_owner(comments, ((note, (f"Note {note.value}", *_after(note))) for note in notes))
    return comments, sections


def _add_by_owner(comments: _Texts, texts: Iterable[tuple[Note, tuple[str, ...]]]) -> None:
    """All at once, since a tuple is copied to grow."""
    by_owner: dict[str, list[str]] = {}
    for note, more in texts:
        by_owner.setdefault(note.owner, []).extend(more)
    for owner, whole in by_owner.items():
        _extend(comments, _end_of(owner), whole)


def _after(note: Note) -> tuple[str, ...]:
    comments, rows = comments_and_rows(note.trailer)
    return (*comments, *rows)


def _end_of(name: str) -> str:
    return name and f"{name} end"


def _extend(texts: _Texts, key: str, more: Iterable[str]) -> None:
    if whole := (*texts.get(key, ()), *more):
        texts[key] = whole


class RecordReader:
    """Reads one game's auction, contract, play, result and annotations.

    It takes from `tags`, and from the game's trailers, what it puts in a field.
    """

    def __init__(self, game: PbnGame, tags: dict[str, str], detail: Detail, number: int) -> None:
        self._game, self._tags, self._detail, self._number = game, tags, detail, number
        self._comments: _Texts = {}
        self._sections: _Texts = {}
        self._remarks: dict[str, dict[int, Remark]] = {}
        self._notes_used: set[Note] = set()
        # The Result tag may count only the tricks so far.
        self._is_unfinished = False

    def fields(self, deal: Deal, dealer: Seat) -> dict[str, Any]:
        tags = self._tags
        auction = self._auction(deal, dealer) if "Auction" in tags else Auction(dealer)
        contract, declarer = self._contract(auction)
        cards, won = self._play(deal, contract, declarer) if "Play" in tags else ((), 0)
        fields: dict[str, Any] = {"auction": auction.calls, "play": cards}
        fields["contract"], fields["declarer"] = contract, declarer
        if self._detail is Detail.ALL:
            if contract and "Result" in tags and not self._is_unfinished:
                fields["result"] = self._result(declarer, won, len(cards) // 4)
            if annotations := self._annotations():
                fields["annotations"] = annotations
        return fields

    def _auction(self, deal: Deal, dealer: Seat) -> Auction:
        trailers = self._game.trailers
        if _SEATS.get(self._tags["Auction"]) is dealer and (
            bare := bare_auction(trailers.get("Auction", ""), dealer)
        ):
            if _SEATS.get(self._tags.get("Declarer", "")) is not bare.declarer:
                bare = self._completed(AuctionSection(bare, {}, None), deal, dealer).auction
            del self._tags["Auction"], trailers["Auction"]
            return bare
        section, notes = self._section("Auction", auction_section)
        column, fault = self._column("Auction", section)
        if column is None:
            self._keep("Auction", section, notes, {}, 0, fault)
            return Auction(dealer)
        read = read_auction(section, column, first_caller(column, section))
        read = self._completed(read, deal, dealer)
        if read.auction.dealer != dealer:
            read = read_auction(section, column, dealer)
        self._keep("Auction", section, notes, read.remarks, len(read.auction.calls), read.fault)
        return read.auction

    def _completed(self, read: AuctionSection, deal: Deal, dealer: Seat) -> AuctionSection:
        """With the opening passes, if the game shows that it leaves some out."""
        auction = read.auction
        if read.fault or not auction.calls or not auction.calls[0].is_bid:
            return read
        opener, declarer = auction.dealer, auction.declarer
        tagged = _SEATS.get(self._tags.get("Declarer", "").strip().upper())
        if declarer is not None and tagged is not None and tagged != declarer:
            if opener != dealer or not self._is_tagged(auction):
                return read
            opener = dealer.after(tagged - declarer)
            if not (self._game.is_from_an_archive or self._bears_out(opener, tagged, deal, dealer)):
                return read
        if opener == dealer:
            return read
        if not self._game.is_from_an_archive:
            self._warn(
                "Auction",
                f"{opener.label} opens, so passes are put in from {dealer.label}, who deals",
            )
        return with_opening_passes(read, (opener - dealer) % 4, dealer)

    def _is_tagged(self, auction: Auction) -> bool:
        """Whether the Contract tag allows the last bid."""
        text = self._tags.get("Contract", "").strip().upper()
        return text in UNKNOWN or text.startswith(str(auction.last_bid)[:2])

    def _bears_out(self, opener: Seat, declarer: Seat, deal: Deal, dealer: Seat) -> bool:
        """The Declarer tag may be wrong instead, or a later call be missing. So the lead must be
        against that declarer, and the opener's hand be better than those that would have passed."""
        from redouble.bridge.evaluators import kaplan_rubens

        leader = declarer.after()
        *passed, opening = [deal.hands[dealer.after(n)] for n in range((opener - dealer) % 4 + 1)]
        if _SEATS.get(self._tags.get("Play", "")) is not leader or not all((*passed, opening)):
            return False
        if kaplan_rubens(opening) <= max(map(kaplan_rubens, passed)):
            return False
        section = play_section(self._game.trailers.get("Play", ""), {})
        return bool(read_play(section, leader, deal, Strain.NOTRUMP, declarer).cards)

    def _contract(self, auction: Auction) -> Outcome:
        """The tags have the last word, since the play follows them."""
        tags, bid = self._tags, auction.outcome
        contract = self._taken("Contract", read_contract)
        says_pass = not contract and bool(PASSED_OUT.fullmatch(tags.get("Contract", "").strip()))
        if not contract and not bid.contract:
            if says_pass or auction.has_ended:
                for name in ("Declarer", "Result", "Contract"):
                    tags.pop(name, None)
                tags |= {} if auction.has_ended else {"Contract": "Pass"}
            return Outcome()
        declarer = self._taken("Declarer", read_seat)
        if declarer is None and contract in (None, bid.contract):
            declarer = bid.declarer
        if declarer is not None and not tags.get("Declarer", "^").startswith("^"):
            del tags["Declarer"]
        tags.pop("Contract", None)
        if (
            self._game.is_from_an_archive
            and contract
            and str(bid.contract).startswith(f"{contract}X")
        ):
            self._warn("Contract", f"the Contract tag lacks a double; {bid.contract} is as bid")
            contract = bid.contract
        played = Outcome(contract or bid.contract, declarer)
        if (says_pass or played != bid) and auction.has_ended and "Declarer" not in tags:
            tagged = _described(Outcome() if says_pass else played)
            self._warn(
                "Contract", f"the tags say {tagged}, but the auction gives {_described(bid)}"
            )
        return played

    def _play(
        self, deal: Deal, contract: Contract | None, declarer: Seat | None
    ) -> tuple[tuple[Card, ...], int]:
        trailers, column = self._game.trailers, _SEATS.get(self._tags["Play"])
        if column is not None and contract and declarer is not None:
            bare = bare_play(trailers.get("Play", ""), column, deal, contract.strain, declarer)
            if bare and ("*" in trailers["Play"] or len(bare.cards) == 4 * deal.size):
                del self._tags["Play"], trailers["Play"]
                return bare.cards, bare.won
        section, notes = self._section("Play", play_section)
        column, fault = self._column("Play", section)
        play = PlaySection((), 0, {}, fault)
        if column is not None and contract and declarer is not None:
            play = read_play(section, column, deal, contract.strain, declarer)
        elif column is not None and deal.size == HAND_SIZE:
            play = play._replace(fault=Fault(-1, NO_CONTRACT))
        if "+" in section.words:
            self._is_unfinished = True
        elif not section.is_closed and contract and declarer is not None:
            self._is_unfinished = self._may_be_running(section, play, deal, contract, declarer)
            if self._is_unfinished:
                self._warn(
                    "Result",
                    "the play stops with no *, so the Result tag counts the tricks so far and is "
                    "not the result; if it is final, end the play with *",
                )
        self._keep("Play", section, notes, play.remarks, len(play.cards), play.fault)
        return play.cards, play.won

    def _may_be_running(
        self, section: Section, play: PlaySection, deal: Deal, contract: Contract, declarer: Seat
    ) -> bool:
        """By PBN 2.1, 3.4.15, the Result of a play that stops with no * is the tricks so far.

        But many files just omit the *. More tricks than have been won can only be final.
        """
        counted = counted_tricks(declarer, self._tags.get("Result", ""))
        if not counted or (not section.words and self._tags["Play"].strip() in UNKNOWN):
            return False
        (count, is_declarers), followed = counted, len(play.cards) // 4
        unchecked = max(0, len(section.words) // 4 - followed) if play.fault else 0
        won = play.won if is_declarers else followed - play.won
        is_played_out = len(section.words) >= 4 * deal.size and set(section.words[-4:]) != {"-"}
        if count > won + unchecked or is_played_out:
            return False
        tricks = count if is_declarers else HAND_SIZE - count
        if followed == HAND_SIZE - 1 and not deal.is_partial:
            # The last trick plays itself.
            position = recorded_position(deal, contract.strain, declarer.after(), play.cards)
            while position.tricks_left:
                position = position.play(position.legal_cards())
            if position.tricks_won(declarer) == tricks:
                return False
        scores = {str(abs(contract.score(tricks, vulnerable=each))) for each in (False, True)}
        return scores.isdisjoint(_SCORE.findall(self._tags.get("Score", ""))[:1])

    def _result(self, declarer: Seat | None, won: int, tricks: int) -> int | None:
        result = self._taken("Result", _RESULT_READERS[declarer])
        is_possible = result is None or won <= result <= won + HAND_SIZE - tricks
        if not is_possible and "Result" not in self._tags:
            self._warn(
                "Result", f"the result is {result}, but declarer wins {won} of the {tricks} played"
            )
        return result

    def _taken(self, name: str, parse: Callable[[str], _Value | None]) -> _Value | None:
        try:
            return taken(self._game, self._tags, name, parse)
        except InputError as error:
            warn(f"{error}, on board {self._number}")
            return None

    def _warn(self, name: str, message: str) -> None:
        if self._detail is Detail.ALL:
            self._game.line(name).warn(f"{message}, on board {self._number}")

    def _section(
        self, name: str, read: Callable[[str, Mapping[int, str]], Section]
    ) -> tuple[Section, dict[int, Note]]:
        """Some programs put all notes last, so the other section's serve if it lacks its own."""
        notes: dict[int, Note] = {}
        texts = {}
        for note in self._game.notes:
            if not (match := _NOTE.fullmatch(note.value)):
                continue
            number = int(match[1])
            if number not in notes or notes[number].owner != name == note.owner:
                notes[number], texts[number] = note, match[2].strip()
        return read(self._game.trailers.get(name, ""), texts), notes

    def _column(self, name: str, section: Section) -> tuple[Seat | None, Fault | None]:
        if not section.has_entries:
            return None, None
        try:
            return Seat.parse(self._tags[name]), None
        except InputError as error:
            return None, Fault(-1, str(error))

    def _keep(
        self,
        name: str,
        section: Section,
        notes: dict[int, Note],
        remarks: dict[int, Remark],
        count: int,
        fault: Fault | None,
    ) -> None:
        """What the section says besides its first `count` calls or cards."""
        trailer = self._game.trailers.get(name, "")
        used = [notes[number] for number in dict.fromkeys(section.notes_used) if number in notes]
        self._notes_used.update(used)
        if fault and (name == "Play" or self._detail is Detail.ALL):
            offsets = word_offsets(trailer)
            offset = 0 if fault.entry < 0 else offsets[min(fault.entry, len(offsets) - 1)]
            self._game.line(name, offset).warn(
                f"{fault.cause}; board {self._number} keeps the {count} {_NOUNS[name]}s before it"
            )
        is_blank = not section.words and self._tags[name].strip() in UNKNOWN
        is_irregular = fault or section.has_strays or (name == "Play" and self._is_unfinished)
        if is_irregular or not (count or is_blank):
            section.opening, (comments, rows) = [], comments_and_rows(trailer)
            section.closing = list(comments)
            _extend(self._sections, name, rows)
            _extend(self._sections, f"{name} notes", (note.value for note in used))
            remarks = {
                n: each._replace(comments=()) for n, each in remarks.items() if any(each[:3])
            }
        else:
            del self._tags[name]
            if "{" not in trailer:
                self._game.trailers.pop(name, None)
        if remarks:
            self._remarks[name] = remarks
        if section.opening or section.closing:
            _extend(self._comments, name, section.opening)
            _extend(self._comments, _end_of(name), section.closing)

    def _annotations(self) -> Annotations | None:
        game, comments, sections = self._game, self._comments, self._sections
        for line in game.repeats:
            line.warn(f"board {self._number} has a second {line.text[:40]} tag, which is ignored")
        unused = [note for note in game.notes if note not in self._notes_used]
        if used := [n for n in game.notes if n.trailer.strip() and n in self._notes_used]:
            _add_by_owner(comments, ((note, _after(note)) for note in used))
        if game.trailers or unused:
            trailers = {name: text for name, text in game.trailers.items() if name not in _NOUNS}
            more_comments, more_sections = commentary(trailers, unused)
            sections |= more_sections
            for name, texts in more_comments.items():
                _extend(comments, name, texts)
        if not (comments or sections or self._remarks):
            return None
        calls, cards = self._remarks.get("Auction", {}), self._remarks.get("Play", {})
        return Annotations(calls, cards, comments, sections)


def _described(played: Outcome) -> str:
    if played.contract is None:
        return "no contract"
    return f"{played.contract}{'' if played.declarer is None else f' by {played.declarer.label}'}"
