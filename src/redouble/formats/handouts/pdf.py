"""Handouts as PDF, written a page at a time."""

import unicodedata
from array import array
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import BinaryIO

from redouble.formats.handouts.drawing import (
    GUTTER,
    MARGIN,
    PAPER_SIZES,
    RED,
    RED_SUITS,
    TIGHTENING,
    Mark,
    Page,
    Panel,
    Shape,
    Text,
    short,
)
from redouble.formats.handouts.font_choice import FontChoice
from redouble.formats.handouts.pdf_file import PdfFile
from redouble.formats.handouts.writer import HandoutWriter
from redouble.formats.writing import Style


class PdfWriter(HandoutWriter):
    def __init__(self, out: BinaryIO, style: Style) -> None:
        super().__init__(out, style)
        self._fonts = FontChoice()
        self._runs = lru_cache(maxsize=1 << 14)(lambda *text: list(self._fonts.runs(*text)))
        self._code = lru_cache(maxsize=1 << 15)(self._drawn)

    def measure(self, text: str, bold: bool) -> float:
        return sum([font.width(run) for font, run in self._runs(text, bold)])

    def stand_in(self, character: str) -> str:
        if self._fonts.font_for(character, False):
            return character
        base = unicodedata.normalize("NFD", character)[0]
        return base if base.isalpha() and self._fonts.font_for(base, False) else "?"

    def write_pages(self, title: str, pages: Iterable[Page]) -> None:
        file, (width, height) = PdfFile(self.out), PAPER_SIZES[self.style.paper]
        tree, resources, kids = file.reserve(), file.reserve(), array("Q")
        shared = f"/Parent {tree} 0 R/MediaBox[0 0 {width} {height}]/Resources {resources} 0 R"
        for page in pages:
            contents = file.add_stream("\n".join(self._page(page, height)).encode())
            kids.append(file.add(f"<</Type/Page{shared}/Contents {contents} 0 R>>"))
        parts = (part for font in self._fonts.fonts for part in font.embed(file))
        file.add(f"<</Font<<{''.join(f'/{name} {at} 0 R' for name, at in parts)}>>>>", resources)
        references = " ".join(f"{kid} 0 R" for kid in kids)
        file.add(f"<</Type/Pages/Count {len(kids)}/Kids[{references}]>>", tree)
        file.finish(
            file.add(f"<</Type/Catalog/Pages {tree} 0 R/Lang(en)>>"),
            file.add(f"<</Title<feff{title.encode('utf-16-be').hex()}>/Producer(Redouble)>>"),
        )

    def _page(self, page: Page, height: float) -> Iterator[str]:
        yield ".6 w"
        top = height - MARGIN
        for row in ([page.heading], *page.rows):
            left: float = MARGIN
            for panel in row:
                yield self._panel(panel, left, top)
                left += panel.width + GUTTER
            top -= row[0].height + GUTTER
        yield self._panel(page.footer, MARGIN, MARGIN + page.footer.height)

    def _panel(self, panel: Panel, left: float, top: float) -> str:
        marks = "\n".join(map(self._code, panel.marks))
        return f"q 1 0 0 1 {short(left)} {short(top)} cm\n{marks}\nQ"

    def _drawn(self, mark: Mark) -> str:
        return _shape(mark) if isinstance(mark, Shape) else self._text(mark)

    def _text(self, text: Text) -> str:
        spacing = -TIGHTENING * text.size if text.tight else 0
        natural = self.measure(text.text, text.bold) * text.size + spacing * text.text.count(" ")
        width = text.width or natural
        scale = width / natural if text.width else 1
        x, y, size = short(text.x - text.anchor * width), short(-text.y), short(text.size)
        code = [f"BT {scale:.4g} 0 0 1 {x} {y} Tm {short(spacing)} Tw"]
        for font, run in self._runs(text.text, text.bold):
            for piece in run if font is self._fonts.suits else (run,):
                code.append(f"{_rgb(RED if piece in RED_SUITS else text.colour)} rg")
                code += [f"/{name} {size} Tf<{data.hex()}>Tj" for name, data in font.encoded(piece)]
        return " ".join(code) + " ET"


def _shape(shape: Shape) -> str:
    first, *others = (f"{short(x)} {short(-y)}" for x, y in shape.points)
    path = f"{first} m {' l '.join(others)} l"
    fill = shape.fill and f"{_rgb(shape.fill)} rg "
    stroke = shape.stroke and f"{_rgb(shape.stroke)} RG "
    paint = "b" if fill and stroke else "f" if fill else "s" if len(others) > 1 else "S"
    return f"{fill}{stroke}{path} {paint}"


@lru_cache
def _rgb(colour: str) -> str:
    return " ".join(f"{level / 255:.3g}" for level in bytes.fromhex(colour[1:]))
