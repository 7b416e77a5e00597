"""Reads handouts back as a person would: by where things are on the page."""

import ctypes
import re
from contextlib import closing
from html.parser import HTMLParser
from itertools import groupby
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tests.support.files import written


class Piece(NamedTuple):
    """Some text, and where its baseline starts, from the top left. `ink` is left, top, right and
    bottom, and is known only in PDF."""

    text: str
    x: float
    y: float
    is_red: bool = False
    ink: tuple = ()


class Sheet(NamedTuple):
    text: str
    pieces: list
    size: tuple = ()


def sheets(boards, kind, **style):
    data = written(boards, kind, **style)
    return pdf_sheets(data) if kind == "pdf" else Html(data).sheets


def pdf_sheets(data):
    with closing(pdfium.PdfDocument(data)) as document:
        return [_pdf_sheet(page) for page in document]


def _pdf_sheet(page):
    text, height, pieces = page.get_textpage(), page.get_height(), []

    def owner(place):
        return ctypes.cast(raw.FPDFText_GetTextObject(text, place), ctypes.c_void_p).value

    drawn = [at for at in range(text.count_chars()) if not raw.FPDFText_IsGenerated(text, at)]
    for _, run in groupby(drawn, owner):
        letters = {at: chr(raw.FPDFText_GetUnicode(text, at)) for at in run}
        inked = [at for at, letter in letters.items() if letter != " "]
        if not inked:
            continue
        x, y, colour = ctypes.c_double(), ctypes.c_double(), [ctypes.c_uint() for _ in "rgba"]
        raw.FPDFText_GetCharOrigin(text, inked[0], x, y)
        raw.FPDFText_GetFillColor(text, inked[0], *colour)
        left, bottom, right, top = zip(*map(text.get_charbox, inked), strict=True)
        ink = min(left), height - max(top), max(right), height - min(bottom)
        is_red = colour[0].value > colour[1].value + 100
        pieces.append(
            Piece("".join(letters.values()).strip(), x.value, height - y.value, is_red, ink)
        )
    return Sheet(" ".join(text.get_text_range().split()), pieces, page.get_size())


class Html(HTMLParser):
    """Pictures in a `div` stand side by side, and all else one under another."""

    def __init__(self, data):
        super().__init__()
        self.tags, self.attributes, self.title, self._pages, self._open = set(), set(), "", [], []
        self.feed(data.decode())
        assert not self._open
        self.sheets = [Sheet(" ".join(each.text for each in page), page) for page in self._pages]

    def handle_starttag(self, tag, attributes):
        values = dict(attributes)
        self.tags.add(tag)
        self.attributes.update(values)
        if tag != "meta":
            self._open.append(tag)
        if tag == "section":
            self._pages.append([])
            self._bottom = 0
        elif tag in ("div", "header", "footer"):
            self._right, self._top = 0, self._bottom
        elif tag == "svg":
            _, _, width, height = map(float, values["viewbox"].split())
            self._left, self._right = self._right, self._right + width
            self._bottom = self._top + height
        elif tag == "text":
            x, y = self._left + float(values["x"]), self._top + float(values["y"])
            self._pages[-1].append(Piece("", x, y))
        elif tag == "tspan":
            self._pages[-1][-1] = self._pages[-1][-1]._replace(is_red=values["class"] == "r")

    def handle_endtag(self, tag):
        assert self._open.pop() == tag

    def handle_data(self, data):
        if "text" in self._open:
            last = self._pages[-1][-1]
            self._pages[-1][-1] = last._replace(text=last.text + data.replace("\ufe0e", ""))
        elif "title" in self._open:
            self.title += data


def by_board(pages):
    """Each board's number, and the pieces under and to the right of it, in reading order."""
    for page in pages:
        labels = [each for each in page.pieces if re.fullmatch(r"Board \d+", each.text)]
        found = {label: [] for label in sorted(labels, key=lambda each: (round(each.y), each.x))}
        for piece in page.pieces:
            if above := [at for at in found if at.x <= piece.x + 2 and at.y <= piece.y + 1]:
                found[above[-1]].append(piece)
        yield from ((int(label.text.split()[1]), pieces) for label, pieces in found.items())


def hands_in(pieces):
    """As PBN, from the top and then from the left. A hand is a column of the four symbols."""
    hands = []
    for spade in (each for each in pieces if each.text == "♠"):
        column = [each for each in pieces if abs(each.x - spade.x) < 0.1 and each.y >= spade.y]
        symbols = sorted(column, key=lambda each: each.y)[:4]
        if [each.text for each in symbols] != list("♠♥♦♣"):
            continue
        assert [each.is_red for each in symbols] == [False, True, True, False]
        start = min(e.x for e in pieces if abs(e.y - spade.y) < 0.1 and e.x > spade.x)
        step = min(symbols[at + 1].y - symbols[at].y for at in range(3))
        tops = [each.y - 0.1 for each in symbols] + [symbols[-1].y + step + 0.1]
        lines = sorted((each.y, each.text) for each in pieces if abs(each.x - start) < 0.1)
        suits = [
            "".join(text for y, text in lines if tops[suit] < y < tops[suit + 1])
            for suit in range(4)
        ]
        assert all(suits)
        assert "T" not in "".join(suits)
        hand = re.sub("[ —]", "", ".".join(suit.replace("10", "T") for suit in suits))
        hands.append((spade.y, spade.x, hand))
    # A hand with a suit on two lines starts a little higher than the one beside it.
    placed = [(sum(other < y - 10 for other, *_ in hands), x, hand) for y, x, hand in hands]
    return [hand for *_, hand in sorted(placed)]


def rows_in(pieces):
    """The text of each baseline, from the top."""
    ordered = sorted(pieces, key=lambda each: (round(each.y, 1), each.x))
    lines = groupby(ordered, lambda each: round(each.y, 1))
    return [" ".join(each.text for each in line) for _, line in lines]


def assert_tidy(pages):
    """No ink is outside the margins, and no two pieces of text touch."""
    for page in pages:
        boxes = sorted((each.ink, each.text) for each in page.pieces)
        for place, ((left, top, right, bottom), text) in enumerate(boxes):
            assert 35 < left < right < page.size[0] - 35, text
            assert 35 < top < bottom < page.size[1] - 35, text
            for (other_left, other_top, _, other_bottom), other in boxes[place + 1 :]:
                # A J's hook reaches a little under what stands before it.
                if other_left > right - 0.6:
                    break
                assert other_top >= bottom or other_bottom <= top, (text, other)
