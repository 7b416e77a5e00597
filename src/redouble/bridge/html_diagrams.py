"""Hands and deals as HTML, for notebooks.

Text takes the page's colour, so it suits light and dark themes. The layout is a table, which
survives where a viewer strips styles. The styles undo a notebook's stripes and alignment.
"""

from collections.abc import Sequence

from redouble.bridge.cards import SUIT_SYMBOLS, Suit, holding_in, holding_text

# About as legible on white as on black.
_RED = "#e5393f"
_PLAIN = "border:none;background:none;color:inherit"
_TEXT = "font-family:sans-serif;font-size:14px;line-height:1.35;text-align:left;white-space:nowrap"


def hand_diagram(cards: int) -> str:
    return f'<div style="{_TEXT}">{_suits(cards)}</div>'


def deal_diagram(hands: Sequence[int]) -> str:
    north, east, south, west = (_suits(cards) if cards else "" for cards in hands)
    style = "padding:.2em .6em;text-align:left"
    corner = _cell("", style)
    # A long suit of North's or South's runs on over the empty corner.
    rows = [
        corner + _cell(north, style, columns=2),
        _cell(west, style) + _cell(_compass(), f"{style};width:5em") + _cell(east, style),
        corner + _cell(south, style, columns=2),
    ]
    return _table(rows, f"border:none;{_TEXT}")


def _compass() -> str:
    style = "padding:0;width:1.9em;height:1.9em;text-align:center"
    rows = ["".join(_cell(mark.strip(), style) for mark in row) for row in (" N ", "W E", " S ")]
    return _table(rows, "border:1px solid #888;border-radius:4px;font-size:12px")


def _table(rows: list[str], style: str) -> str:
    body = "".join(f'<tr style="{_PLAIN}">{row}</tr>' for row in rows)
    layout = "width:auto;margin:0;table-layout:auto;border-collapse:separate;border-spacing:0"
    return f'<table style="{layout};color:inherit;{style}">{body}</table>'


def _cell(content: str, style: str, columns: int = 1) -> str:
    return f'<td colspan="{columns}" style="{_PLAIN};vertical-align:middle;{style}">{content}</td>'


def _suits(cards: int) -> str:
    return "<br>".join(_suit(suit, holding_in(cards, suit)) for suit in Suit)


def _suit(suit: Suit, holding: int) -> str:
    colour = _RED if suit in (Suit.HEARTS, Suit.DIAMONDS) else "inherit"
    # The selector stops phones from drawing the symbol as an emoji, in colours of its own.
    symbol = SUIT_SYMBOLS[suit] + "\ufe0e"
    ranks = " ".join(holding_text(holding)).replace("T", "10") or "—"
    return f'<span style="display:inline-block;width:1em;color:{colour}">{symbol}</span> {ranks}'
