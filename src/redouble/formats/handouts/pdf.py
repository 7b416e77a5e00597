"""Draws a handout's pages as PDF, with ReportLab."""

import struct
import threading
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

from reportlab import rl_config
from reportlab.lib.colors import HexColor
from reportlab.pdfbase.pdfmetrics import getFont, registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from redouble.bridge.cards import SUIT_SYMBOLS
from redouble.bridge.errors import RedoubleError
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
)
from redouble.formats.handouts.writer import HandoutWriter

# Chinese, Japanese and Korean fonts are too large to depend on. ReportLab looks for these by name.
SYSTEM_FONTS = (
    "msyh.ttc", "simsun.ttc", "msgothic.ttc", "malgun.ttf", "Arial Unicode.ttf", "wqy-microhei.ttc",
    "wqy-zenhei.ttc", "DroidSansFallbackFull.ttf", "uming.ttc", "NanumGothic.ttf",
)  # fmt: skip
_LINE_WIDTH = 0.6
# ReportLab's fonts belong to the process, and one cannot be embedded in two files at once.
_EMBEDDING = threading.Lock()


class PdfWriter(HandoutWriter):
    """Writes a handout as PDF, with its fonts embedded."""

    def measure(self, text: str, bold: bool) -> float:
        return _width(text, bold)

    def stand_in(self, character: str) -> str:
        if font_for(character, False):
            return character
        base = unicodedata.normalize("NFD", character)[0]
        return base if base.isalpha() and font_for(base, False) else "?"

    def write_pages(self, title: str, pages: Iterable[Page]) -> None:
        paper, font = PAPER_SIZES[self.style.paper], font_for(" ", False)
        # An invariant file has no date, so the same boards give the same bytes.
        canvas = Canvas(None, paper, invariant=True, initialFontName=font, lang="en")
        canvas.setTitle(title)
        canvas.setCreator("Redouble")
        canvas.setAuthor("")
        canvas.setSubject("")
        # Most marks recur on every page, and most of the others in another place.
        run_code = cache(partial(_run_code, canvas))

        @lru_cache(maxsize=1 << 15)
        def code(mark: Mark) -> str:
            return _shape_code(mark) if isinstance(mark, Shape) else _text_code(mark, run_code)

        def draw(panel: Panel, left: float, top: float) -> None:
            canvas.addLiteral(f"q 1 0 0 1 {left:.3f} {top:.3f} cm")
            canvas.addLiteral("\n".join([*map(code, panel.marks), "Q"]))

        for page in pages:
            canvas.setLineWidth(_LINE_WIDTH)
            top = paper[1] - MARGIN
            for row in ([page.heading], *page.rows):
                left: float = MARGIN
                for panel in row:
                    draw(panel, left, top)
                    left += panel.width + GUTTER
                top -= row[0].height + GUTTER
            draw(page.footer, MARGIN, MARGIN + page.footer.height)
            canvas.showPage()
        with _EMBEDDING:
            # Ascii85 is slow, and makes the file larger. Its only switch is the process's.
            usual, rl_config.useA85 = rl_config.useA85, False
            try:
                self.out.write(canvas.getpdfdata())
            finally:
                rl_config.useA85 = usual


# Marks are spelled here as PDF's operators. The canvas's own methods take twice as long as all the
# rest, since they format each number in Python.
def _shape_code(shape: Shape) -> str:
    first, *others = (f"{x:.3f} {-y:.3f}" for x, y in shape.points)
    path = f"{first} m {' l '.join(others)} l{' h' if len(others) > 1 else ''}"
    if not shape.fill:
        return f"{_rgb(shape.stroke)} RG {path} S"
    if not shape.stroke:
        return f"{_rgb(shape.fill)} rg {path} f"
    return f"{_rgb(shape.fill)} rg {_rgb(shape.stroke)} RG {path} B"


def _text_code(text: Text, run_code: Callable[[str | None, str, float], str]) -> str:
    spacing = -TIGHTENING * text.size if text.tight else 0
    natural = _width(text.text, text.bold) * text.size + spacing * text.text.count(" ")
    width = text.width or natural
    scale = width / natural if text.width else 1
    place = f"{scale:.5f} 0 0 1 {text.x - text.anchor * width:.3f} {-text.y:.3f}"
    runs = [
        f"{_rgb(RED if run[0] in RED_SUITS else text.colour)} rg {run_code(font, run, text.size)}"
        for font, run in _runs(text.text, text.bold)
    ]
    return f"BT {place} Tm {spacing:.4f} Tw {' '.join(runs)} ET"


def _run_code(canvas: Canvas, font_name: str | None, run: str, size: float) -> str:
    """ReportLab embeds a font in subsets, and gives each character a byte in one of them."""
    font, document = getFont(font_name), canvas._doc
    return " ".join(
        f"{font.getSubsetInternalName(subset, document)} {size:.4f} Tf <{codes.hex()}> Tj"
        for subset, codes in font.splitString(run, document)
    )


@cache
def _rgb(colour: str) -> str:
    return " ".join(f"{share:.6f}" for share in HexColor(colour).rgb())


@lru_cache(maxsize=1 << 14)
def _width(text: str, bold: bool) -> float:
    return float(sum(stringWidth(run, font, 1) for font, run in _runs(text, bold)))


@lru_cache(maxsize=1 << 14)
def _runs(text: str, bold: bool) -> list[tuple[str | None, str]]:
    """The text in parts that have one font and one colour each."""
    parts = groupby(text, lambda each: (font_for(each, bold), SUIT_SYMBOLS.find(each)))
    return [(font, "".join(run)) for (font, _), run in parts]


@cache
def font_for(character: str, bold: bool) -> str | None:
    """The name of a registered font that can draw it. A regular one may stand in for a bold one."""
    # Scripts that run from the right or join their letters would come out wrong, glyph by glyph.
    is_joined = "\u0900" <= character <= "\u109f" or "\u1780" <= character <= "\u18af"
    is_from_the_right = unicodedata.bidirectional(character) in ("R", "AL", "AN")
    # ReportLab maps only 16-bit characters.
    if is_joined or is_from_the_right or character > "\uffff":
        return None
    dejavu = ["DejaVuSans-Bold.ttf", "DejaVuSans.ttf"] if bold else ["DejaVuSans.ttf"]
    for file in (*(str(_dejavu_folder() / name) for name in dejavu), *SYSTEM_FONTS):
        if (font := _registered(file)) and getFont(font).face.charToGlyph.get(ord(character)):
            return font
    return None


@cache
def _dejavu_folder() -> Path:
    """Matplotlib comes with DejaVu Sans, which has the suits and all of Europe's letters."""
    # Importing it would take longer than drawing a handout.
    package = find_spec("matplotlib")
    if package is None or package.origin is None:
        raise RedoubleError("writing PDF needs the fonts of the package matplotlib: install it")
    return Path(package.origin).parent / "mpl-data" / "fonts" / "ttf"


@cache
def _registered(file: str) -> str | None:
    try:
        registerFont(TTFont(name := f"Redouble-{Path(file).stem}", file))
    except (TTFError, OSError, ValueError, LookupError, struct.error):
        # Missing or damaged, or its licence forbids embedding.
        return None
    return name
