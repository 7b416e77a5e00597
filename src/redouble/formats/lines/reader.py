"""Reads the layouts that give a deal in a line or a few, among lines of other text."""

import re
from collections.abc import Iterable
from contextlib import suppress

from redouble.bridge.boards import Vulnerability
from redouble.bridge.cards import SEATS, Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError, MalformedError
from redouble.formats.gib import records as gib_records
from redouble.formats.lines import barred, pictures
from redouble.formats.lines.hand_spotting import (
    DOTTED_HAND,
    LABELLED_HAND,
    PBN_TAG,
    holds_a_hand,
    is_a_lone_hand,
    is_comment,
    is_the_start_of_a_hand,
    one_line_deal,
    whole_deal,
    without_colours,
)
from redouble.formats.lines.stream import Damaged, Finds, Found, LineStream
from redouble.formats.reading import Detail, Items, ReadContext, on_board
from redouble.formats.text import FileLine

_HAND = "([2-9TJQKA.]{16})"
_PBN_DEAL = re.compile(rf"[NESW]:{_HAND} {_HAND} {_HAND} {_HAND}")
_ONE_LINE = re.compile(rf"n {_HAND} e {_HAND} s {_HAND} w {_HAND}(?: -?\d*)?")
_COMPACT = [re.compile(f"{seat} {_HAND}") for seat in "nesw"]
_BARRED = re.compile(r"[2-9TJQKA. ]{16}\|")
_DDS_DEAL = re.compile(r'\s*PBN\s+([0-3])\s+([0-3])\s+[0-4]\s+[0-3]\s+"([^"]*)"\s*')
_DDS_VULNERABILITIES = tuple(map(Vulnerability.parse, ("none", "both", "NS", "EW")))
_WITHOUT_A_SEAT = re.compile(r"\s*[2-9tjqka.]\S*(?:\s+\S+){3}\s*", re.IGNORECASE)
_GIB_DEAL = re.compile(r"([^:.]*+\.[^:]*+):([^:.]*+)")


def starts_line_deals(text: str) -> bool:
    text = without_colours(text)
    return not is_comment(text) and (
        holds_a_hand(text) or barred.holds_a_barred_hand(text) or pictures.starts_a_picture(text)
    )


def line_items(lines: Iterable[FileLine], reading: ReadContext) -> Items:
    place = 0
    previous = None
    for found in _finds(LineStream(lines)):
        if isinstance(found, InputError):
            yield on_board(found, reading.numbering.first_board + place)
        elif isinstance(found, Damaged):
            yield on_board(*found)
        # A script may print each deal in several layouts.
        elif previous and found.layout != previous.layout and found.deal == previous.deal:
            continue
        else:
            board = reading.numbering.board(
                found.deal,
                place,
                number=found.number,
                dealer=found.dealer,
                vulnerability=found.vulnerability,
                tricks=found.tricks,
            )
            if fault := found.fault:
                fault.warn(f"{fault.text}; board {board.number} is read without its tricks")
            has_moves = found.moves and reading.detail > Detail.DEAL
            yield gib_records.with_moves(board, found.moves) if has_moves else board
            previous = found
        place += 1


def _finds(lines: LineStream) -> Finds:
    layout, follows_damage = "", False
    while (line := lines.peek()) is not None:
        if sound := _as_programs_write_it(line, lines):
            layout, follows_damage = sound.layout, False
            yield sound
            continue
        if (follows_damage or layout == "PBN") and _is_a_records_tail(line.text):
            _pass_over_tail(line, lines)
            continue
        for found in _finds_at(line, lines, layout):
            layout = found.layout if isinstance(found, Found) else layout
            follows_damage = not isinstance(found, Found)
            yield found


def _is_a_records_tail(text: str) -> bool:
    return gib_records.starts_with_conditions(text) and "." not in text


def _pass_over_tail(line: FileLine, lines: LineStream) -> None:
    line.warn(
        f"{line.quoted} is passed over, with any calls and cards after it. If it is a GIB hand "
        "record's dealer and vulnerability, join it to the line of four hands above"
    )
    lines.take()
    gib_records.skip_moves(lines)


def _as_programs_write_it(line: FileLine, lines: LineStream) -> Found | None:
    """The quick way, for a sound deal."""
    text, count = line.text, 1
    try:
        if _PBN_DEAL.fullmatch(text):
            found = Found("PBN", Deal.parse(text))
        elif hands := _ONE_LINE.fullmatch(text):
            found = Found("4 to a line", Deal.parse("N:" + " ".join(hands.groups())))
        elif _BARRED.match(text):
            found = barred.barred_deal(line)
        elif compact := _compact_hands(lines):
            found, count = Found("1 to a line", Deal.parse("N:" + compact)), len(SEATS)
        else:
            return None
    except InputError:
        return None
    lines.take(count)
    return found


def _compact_hands(lines: LineStream) -> str | None:
    hands = []
    for ahead, pattern in enumerate(_COMPACT):
        if not ((line := lines.peek(ahead)) and (hand := pattern.fullmatch(line.text))):
            return None
        hands.append(hand[1])
    return " ".join(hands)


def _finds_at(line: FileLine, lines: LineStream, last_layout: str) -> Finds:
    """Takes the line, and any more that belong to it."""
    text = line.text
    if PBN_TAG.match(text):
        raise line.error("here is a PBN tag, but the file began in another format")
    is_barred = barred.holds_a_barred_hand(text) or (
        last_layout in barred.LAYOUTS
        and barred.is_a_scrap(text)
        # A number is a title, unless the file was cut off there.
        and not (text.strip().isdigit() and lines.peek(1))
    )
    if pictures.starts_a_picture(text):
        yield from pictures.picture_finds(line, lines)
    elif not (holds_a_hand(text) or is_barred):
        lines.take()
        if last_layout and _is_cut_short(text, lines):
            yield line.error(f"{line.quoted} is a deal that is cut short")
    elif _starts_labelled_hands(line, lines):
        yield from _labelled_finds(line, lines)
    elif gib_records.starts_a_record(text):
        yield from gib_records.record_finds(lines)
    else:
        lines.take()
        try:
            with line.blamed():
                found = _on_one_line(line, last_layout)
        except InputError as error:
            yield error
        else:
            yield found


def _is_cut_short(text: str, rest: LineStream) -> bool:
    """It waits for the next line only if that decides."""
    return is_the_start_of_a_hand(text) or (
        is_the_start_of_a_hand(text, is_last_line=True) and rest.peek() is None
    )


def _on_one_line(line: FileLine, last_layout: str) -> Found:
    text = line.text
    if "|" in text or ("." not in text and barred.is_a_scrap(text)):
        return barred.barred_deal(line)
    if dds := _DDS_DEAL.fullmatch(text):
        dealer, vulnerability = SEATS[int(dds[1])], _DDS_VULNERABILITIES[int(dds[2])]
        return Found("DDS", Deal.parse(dds[3]), None, dealer, vulnerability)
    if gib := _GIB_DEAL.fullmatch(text):
        # It imports NumPy, which the other layouts can start without.
        from redouble.formats.gib.library import table_from_digits

        found = Found("GIB", Deal.parse("W:" + gib[1]))
        try:
            return found._replace(tricks=table_from_digits(gib[2].strip()))
        except InputError as error:
            return found._replace(fault=line._replace(text=str(error)))
    deal = one_line_deal(text)
    # Read from North, every hand would be in the wrong seat.
    if last_layout == "GIB" and _WITHOUT_A_SEAT.fullmatch(text):
        raise MalformedError(
            "a library's line ends in : and 20 digits of tricks. If this is another deal, "
            "put its first seat before it, as in N:"
        )
    return Found("PBN", deal)


def _is_labelled(text: str) -> bool:
    labels = len(LABELLED_HAND.findall(text))
    hands = len(DOTTED_HAND.findall(text))
    # Two lines that were joined have lost the second label.
    if not labels or (labels < hands and not (hands == 2 and ":" not in text)):
        return False
    # The hands without a label may be in a spelling that has no dots.
    return labels == len(SEATS) or whole_deal(text) is None


def _starts_labelled_hands(first: FileLine, lines: LineStream) -> bool:
    """Also if the first hand has lost its label."""
    if _is_labelled(first.text):
        return True
    second = lines.peek(1) if is_a_lone_hand(first.text) else None
    return second is not None and is_a_lone_hand(second.text) and _is_labelled(second.text)


def _labelled_finds(first: FileLine, lines: LineStream) -> Finds:
    """Four hands such as `n AK2.Q3.J8754.T92`, in any order, on one line or several."""
    try:
        found, count = _deal_ahead(first, lines)
    except InputError as error:
        yield error
        _skip_damaged_deal(first, lines)
    else:
        lines.take(count)
        yield found


def _deal_ahead(first: FileLine, lines: LineStream) -> tuple[Found, int]:
    """With how many lines it fills."""
    hands: dict[Seat, str] = {}
    count = on_first_line = 0
    while len(hands) < len(SEATS):
        if (line := lines.peek(count)) is None:
            raise first.error(f"the input ends too soon; {_lacking(hands)}")
        if not (labelled := _labelled(line)):
            raise line.error(
                f"{line.quoted} is not a seat and its hand, such as n AK2.Q3.J8754.T92"
                + (f"; {_lacking(hands)}" if hands else "")
            )
        for seat, hand in labelled:
            if seat in hands:
                raise line.error(f"{seat.label} has a second hand; {_lacking(hands)}")
            hands[seat] = hand
        count, on_first_line = count + 1, on_first_line or len(hands)
    with first.blamed():
        deal = Deal.parse("N:" + " ".join([hands[seat] for seat in SEATS]))
    return Found(f"{on_first_line} to a line", deal), count


def _skip_damaged_deal(first: FileLine, lines: LineStream) -> None:
    """It ends before a seat's second hand, a fifth hand, another layout or a sound deal."""
    seats = {seat for seat, _ in _labelled(first)}
    count, previous = max(1, len(seats)), first
    lines.take()
    while count < len(SEATS) and (line := lines.peek()):
        is_repeated, previous = line.text == previous.text, line
        if _is_labelled(line.text):
            more = {seat for seat, _ in _labelled(line)}
            more -= seats if is_repeated else set()
            if seats & more or count + len(more) > len(SEATS) or _starts_a_sound_deal(line, lines):
                return
            seats, count = seats | more, count + len(more)
        elif is_a_lone_hand(line.text):
            count += 1
        elif _starts_another_layout(line.text):
            return
        lines.take()


def _starts_a_sound_deal(line: FileLine, lines: LineStream) -> bool:
    with suppress(InputError):
        return bool(_deal_ahead(line, lines))
    return False


def _starts_another_layout(text: str) -> bool:
    return holds_a_hand(text) or pictures.starts_a_picture(text) or bool(PBN_TAG.match(text))


def _labelled(line: FileLine) -> list[tuple[Seat, str]]:
    return [(Seat.parse(label), hand) for label, hand in LABELLED_HAND.findall(line.text)]


def _lacking(hands: dict[Seat, str]) -> str:
    seats = " or ".join(seat.label for seat in SEATS if seat not in hands)
    return f"the deal has no hand for {seats}" if seats else "a deal has four"
