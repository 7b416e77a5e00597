"""Reads four hands such as `n AK2.Q3.J8754.T92`, in any order, on one line or several."""

from contextlib import suppress

from redouble.bridge.cards import SEATS, Seat
from redouble.bridge.deals import Deal
from redouble.bridge.errors import InputError
from redouble.formats.lines import pictures
from redouble.formats.lines.hand_spotting import (
    DOTTED_HAND,
    LABELLED_HAND,
    PBN_TAG,
    holds_a_hand,
    is_a_lone_hand,
    whole_deal,
)
from redouble.formats.lines.stream import Finds, Found, LineStream
from redouble.formats.text import FileLine


def is_labelled(text: str) -> bool:
    labels = len(LABELLED_HAND.findall(text))
    hands = len(DOTTED_HAND.findall(text))
    # Two lines that were joined have lost the second label.
    if not labels or (labels < hands and not (hands == 2 and ":" not in text)):
        return False
    # The hands without a label may be in a spelling that has no dots.
    return labels == len(SEATS) or whole_deal(text) is None


def starts_labelled_hands(first: FileLine, lines: LineStream) -> bool:
    """Also if the first hand has lost its label."""
    if is_labelled(first.text):
        return True
    second = lines.peek(1) if is_a_lone_hand(first.text) else None
    return second is not None and is_a_lone_hand(second.text) and is_labelled(second.text)


def labelled_finds(first: FileLine, lines: LineStream) -> Finds:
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
        if is_labelled(line.text):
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
