"""Auctions as GIB's users type them, and files that describe their last calls."""

import re
from collections.abc import Mapping, Sequence
from itertools import dropwhile
from typing import NamedTuple

from redouble.bridge.auctions import PASS, Auction, Call, parse_calls
from redouble.bridge.cards import Seat, plain
from redouble.bridge.errors import InputError
from redouble.formats.input_files import input_chunks
from redouble.formats.text import decoded_lines

_JOINED_CALL = re.compile("[1-7](?:NT|[CDHSN])|PASS|XX|[PXDR]")


def joined_calls(text: str) -> tuple[Call, ...]:
    """They may also be parted by colons, or run together as in 1NP2C."""
    calls: list[str] = []
    for word in re.findall(r"[^\s,:-]+", text):
        joined = _JOINED_CALL.findall(plain(word))
        calls += joined if "".join(joined) == plain(word) else [word]
    if not calls:
        raise InputError("there are no calls before the ? or =")
    return parse_calls(calls)


class Descriptions(NamedTuple):
    """What a file says that the last call of each auction means."""

    by_auction: Mapping[tuple[str, ...], str]

    @classmethod
    def read(cls, path: str) -> "Descriptions":
        """Each line is like `1N P 2C = Stayman`."""
        by_auction: dict[tuple[str, ...], str] = {}
        for line in decoded_lines(input_chunks(path), path):
            if line.text.strip()[:1] in ("", "#"):
                continue
            auction, _, text = map(str.strip, line.text.partition("="))
            if not text:
                raise line.error(f"expected a line like '1N P 2C = Stayman', not {line.quoted}")
            with line.blamed():
                calls = joined_calls(auction)
                Auction(Seat.NORTH, calls)
            if calls in by_auction:
                raise line.error(f"{auction} is described twice")
            by_auction[calls] = text
        return cls(by_auction)

    def of(self, calls: Sequence[str]) -> str | None:
        """The last call's. Passes before the opening bid count only if a line has them."""
        from_opening = tuple(dropwhile(lambda call: call == PASS, calls))
        return self.by_auction.get(tuple(calls)) or self.by_auction.get(from_opening)
