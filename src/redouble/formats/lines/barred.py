"""Reads Deal's `line` and `ddline`: four hands from North, with bars between them.

In `line`, a space parts the suits, so a void shows only as one space more. `ddline` has dots, and
goes on with each declarer's tricks from North, in spades, hearts, diamonds, clubs and notrump.
"""

import re

from redouble.bridge.cards import HAND_SIZE, SEATS
from redouble.bridge.deals import Deal
from redouble.bridge.errors import MalformedError
from redouble.bridge.tables import TrickTable, unchecked_table
from redouble.bridge.wording import plural
from redouble.formats.lines.stream import Found
from redouble.formats.text import FileLine

LAYOUTS = ("line", "ddline")

_HOLDING = "(?:[2-9tjqka-]|10)*+"
_HAND = re.compile(rf"{_HOLDING}(?:[ .]{_HOLDING}){{0,3}}", re.IGNORECASE)
_SCRAP = re.compile(r"[ .|]*+[0-9tjqka][0-9tjqka .|]*", re.IGNORECASE)
_PART_OF_A_HAND = re.compile(r"[TJQKA][2-9TJQKA]|\.[^.]*+\.")
_TRICKS = {str(tricks): tricks for tricks in range(HAND_SIZE + 1)}
_STRAINS = 5


def holds_a_barred_hand(text: str) -> bool:
    """Even if the line is cut short."""
    return "|" in text and any(
        _HAND.fullmatch(field) and len(re.sub("[ .0-]", "", field)) == HAND_SIZE
        for field in map(str.strip, text.split("|", 4)[:4])
        if not field.isdigit()
    )


def is_a_scrap(text: str) -> bool:
    """Less than a hand, so it means something only among lines of these layouts."""
    return bool(_SCRAP.fullmatch(text))


def barred_deal(line: FileLine) -> Found:
    fields = line.text.strip().split("|")
    # Hands among the tricks are those of a second line, which must not be lost.
    if len(fields) < 4 or _PART_OF_A_HAND.search("".join(fields[4:])):
        raise MalformedError(
            "a line of Deal's has four hands with | between, and in ddline four lists of tricks; "
            f"this has {len(fields)} {plural(len(fields), 'part')}"
        )
    hands = [field.replace(" ", ".") for field in fields[:4]]
    if any(hand.count(".") != 3 for hand in hands):
        hands = _mended_hands(fields[:4])
    deal = Deal.parse("N:" + " ".join(hands))
    if deal.size != HAND_SIZE:
        raise MalformedError(f"a hand in a line of Deal's has 13 cards, not {deal.size}")
    if len(fields) == 4:
        return Found("line", deal)
    try:
        return Found("ddline", deal, tricks=_table(fields[4:]))
    except MalformedError as error:
        return Found("ddline", deal, fault=line._replace(text=str(error)))


def _mended_hands(fields: list[str]) -> list[str]:
    """Spaces beside the bars go. Those at the line's ends, which stood for voids, come back."""
    # East has a bar on each side, so its spare spaces show how the bars are padded.
    if bar := {4: "| ", 5: " | "}.get(fields[1].count(" ")):
        unpadded = "|".join(fields).split(bar)
        fields = unpadded if len(unpadded) == len(SEATS) else fields
    hands = []
    for seat, field in zip(SEATS, fields, strict=True):
        words = field.split()
        suits = words if len(words) == 4 else field.split(" ")
        if "." in field:
            suits = field.strip().split(".")
        voids = [""] * (4 - len(suits))
        suits = {0: voids + suits, 3: suits + voids}.get(seat, suits)
        if len(suits) != 4:
            raise MalformedError(f"{seat.label}'s hand '{field[:40]}' is not four suits")
        hands.append(".".join(suits))
    return hands


def _table(fields: list[str]) -> TrickTable | None:
    if len(fields) != len(SEATS):
        raise MalformedError("ddline has four lists of tricks after the hands, with | between")
    entries: list[int | None] = [None] * (_STRAINS * len(SEATS))
    for seat, field in zip(SEATS, fields, strict=True):
        tricks = list(map(_TRICKS.get, field.split()))
        if len(tricks) != _STRAINS or None in tricks:
            raise MalformedError(
                f"{seat.label}'s tricks are five numbers from 0 to 13, not '{field[:40]}'"
            )
        entries[seat::4] = tricks
    # No deal has a table of zeros.
    return unchecked_table(tuple(entries)) if any(entries) else None
