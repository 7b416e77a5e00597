"""What people write around a board: notes on its calls and cards, comments and tables."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple


class Remark(NamedTuple):
    """What is said of one call or card. `note` explains it, and `glyphs` are PBN's verdicts."""

    note: str = ""
    alert: bool = False
    glyphs: tuple[int, ...] = ()
    comments: tuple[str, ...] = ()


class Passage(NamedTuple):
    """What stands between boards, such as a heading or a page of a bulletin. See `Annotations`."""

    tags: Mapping[str, str]
    comments: Mapping[str, tuple[str, ...]]
    sections: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Annotations:
    """All that is written around one board.

    `calls` and `cards` are by place in the auction and the play, from 0.

    `comments` are by the PBN tag that they follow, or "" if they open the board, or "Auction end"
    and "Play end". `sections` are the rows under a tag. An auction or a play that the laws forbid
    stands there whole, as PBN, beside its "Auction notes" or "Play notes".
    `escapes` are PBN's `%` lines, in which programs keep their settings.
    """

    calls: Mapping[int, Remark] = field(default_factory=dict)
    cards: Mapping[int, Remark] = field(default_factory=dict)
    comments: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    sections: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    before: tuple[Passage, ...] = ()
    after: tuple[Passage, ...] = ()
    escapes: tuple[str, ...] = field(default=(), compare=False)

    def notes_on_calls(self) -> tuple[Remark, ...]:
        """What the table was told of each call, up to the last that has an alert or a note."""
        remarks = (
            self.calls.get(place, Remark()) for place in range(max(self.calls, default=-1) + 1)
        )
        return tuple(Remark(each.note, each.alert) for each in remarks)

    def comments_by_stage(self) -> tuple[list[str], list[str], list[str]]:
        """Those on no call or card: before the auction, between it and the play, and after that."""
        stages = (("Auction",), ("Auction end", "Play"), ("Play end",))
        on_deal = [tag for tag in self.comments if not any(tag in stage for stage in stages)]
        opening, middle, closing = (
            [text for tag in tags for text in self.comments.get(tag, ())]
            for tags in ((*on_deal, *stages[0]), *stages[1:])
        )
        return opening, middle, closing

    def commentary(self) -> str:
        opening, middle, closing = self.comments_by_stage()
        on_calls, on_cards = (
            [text for place in sorted(remarks) for text in remarks[place].comments]
            for remarks in (self.calls, self.cards)
        )
        texts = (*opening, *on_calls, *middle, *on_cards, *closing)
        return "\n\n".join(filter(None, map(str.strip, texts)))

    def with_commentary(self, text: str) -> "Annotations":
        """The text takes the place of every comment. Notes, alerts and verdicts stay."""
        if not isinstance(text, str):
            raise TypeError(f"commentary is text, not {type(text).__name__}")
        calls, cards = (
            {
                place: each._replace(comments=())
                for place, each in remarks.items()
                if each.note or each.alert or each.glyphs
            }
            for remarks in (self.calls, self.cards)
        )
        # LIN has no other place for a comment on the whole board.
        comments = {"Deal": (text,)} if (text := "\n".join(text.strip().splitlines())) else {}
        return replace(self, calls=calls, cards=cards, comments=comments)


NO_ANNOTATIONS = Annotations()
