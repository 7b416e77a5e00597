"""Handouts as one HTML file. Each panel is inline SVG, so it prints as the PDF does."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from html import escape

from redouble.bridge.cards import SUIT_SYMBOLS
from redouble.formats.handouts.drawing import (
    BLACK,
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
    short,
)
from redouble.formats.handouts.writer import HandoutWriter

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="only light">
<meta name="format-detection" content="telephone=no">
<title>{title}</title>
<style>
@page {{ size: {paper}; margin: {margin}pt {margin}pt {foot_margin}pt }}
body {{ margin: 0; font-family: Verdana, "DejaVu Sans", "Bitstream Vera Sans", sans-serif }}
section {{ display: flex; flex-direction: column; gap: {gutter}pt; margin: auto; width: {width}pt;
  min-height: {height}pt; background: #fff; break-inside: avoid }}
section + section {{ break-before: page }}
section > div {{ display: flex; gap: {gutter}pt; break-inside: avoid }}
footer {{ margin-top: auto }}
svg {{ display: block; flex: none; stroke-width: .6; font-variant-emoji: text;
  text-rendering: geometricPrecision; font-kerning: none; overflow: visible }}
.b {{ font-weight: bold }}
.m {{ text-anchor: middle }}
.e {{ text-anchor: end }}
.t {{ word-spacing: -{tightening}em }}
.r {{ fill: {red} }}
@media screen {{
  body {{ background: #dcdcdc }}
  section {{ margin: 16px auto; padding: {margin}pt; box-shadow: 0 1px 4px #0005 }}
}}
@media screen and (max-width: {paper_width}pt) {{
  section {{ width: auto; min-height: 0; margin: 0 0 12px; padding: 12px }}
  section > div {{ flex-wrap: wrap; justify-content: center }}
  svg {{ width: 100%; height: auto }}
  section > div svg {{ max-width: 420px }}
}}
</style>
</head>
<body>
"""
_SUIT = re.compile(f"[{SUIT_SYMBOLS}]")
# The reader's font is not known, so these allow for a wide one, such as Verdana or DejaVu.
_WIDTHS = {
    character: width
    for width, characters in {
        0.3: "il'",
        0.36: " .,·fj",
        0.45: '!"()-/:;IJ[\\]|rt',
        0.6: "?cekLFsvxyz",
        0.64: "$*0123456789EPT_`abdghnopqu{}",
        0.7: "ABCKRSVXYZ",
        0.79: "&DGHNOQU",
        0.86: "#+<=>M^w~−",
        0.9: SUIT_SYMBOLS,
    }.items()
    for character in characters
}


class HtmlWriter(HandoutWriter):
    """Writes a handout as HTML."""

    def measure(self, text: str, bold: bool) -> float:
        return sum(map(_width, text)) * (1.14 if bold else 1)

    def write_pages(self, title: str, pages: Iterable[Page]) -> None:
        width, height = PAPER_SIZES[self.style.paper]
        self.put(
            _HEAD.format(
                title=escape(title),
                paper=self.style.paper,
                paper_width=short(width),
                width=short(width - 2 * MARGIN),
                height=short(height - 2 * MARGIN),
                margin=MARGIN,
                # Browsers round the paper's size, and a full page must not spill over.
                foot_margin=MARGIN - 6,
                gutter=GUTTER,
                tightening=TIGHTENING,
                red=RED,
            )
        )
        for page in pages:
            rows = "".join(f"<div>{''.join(map(_svg, row))}</div>\n" for row in page.rows)
            self.put(
                f"<section>\n<header>{_svg(page.heading)}</header>\n{rows}"
                f"<footer>{_svg(page.footer)}</footer>\n</section>\n"
            )
        self.put("</body>\n</html>\n")


def _width(character: str) -> float:
    if character in _WIDTHS:
        return _WIDTHS[character]
    base = unicodedata.normalize("NFD", character)[0]
    if base.isascii() or base in "жмфшщыюЖМФШЩЫЮæœÆŒ":
        return _WIDTHS.get(base, 1.05)
    if base.isalpha() and base < "\u0800":
        return 0.8 if base.isupper() else 0.67
    return 1.05 if base <= "\uffff" else 1.3


def _svg(panel: Panel) -> str:
    width, height = short(panel.width), short(panel.height)
    return (
        f'<svg width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}">'
        f"{''.join(map(_element, panel.marks))}</svg>"
    )


@lru_cache(maxsize=1 << 15)
def _element(mark: Mark) -> str:
    if isinstance(mark, Shape):
        points = " ".join(f"{short(x)},{short(y)}" for x, y in mark.points)
        stroke = mark.stroke and f' stroke="{mark.stroke}"'
        return f'<polygon points="{points}" fill="{mark.fill or "none"}"{stroke}/>'
    chosen = {"b": mark.bold, "m": mark.anchor == 0.5, "e": mark.anchor == 1, "t": mark.tight}
    classes = " ".join(name for name, is_chosen in chosen.items() if is_chosen)
    attributes = f'x="{short(mark.x)}" y="{short(mark.y)}" font-size="{short(mark.size)}"'
    if classes:
        attributes += f' class="{classes}"'
    if mark.colour != BLACK:
        attributes += f' fill="{mark.colour}"'
    if mark.width:
        attributes += f' textLength="{short(mark.width)}" lengthAdjust="spacingAndGlyphs"'
    return f"<text {attributes}>{_SUIT.sub(_symbol, escape(mark.text))}</text>"


def _symbol(match: re.Match[str]) -> str:
    # The selector stops phones from drawing the symbol as an emoji, in colours of its own.
    symbol = f"{match[0]}\ufe0e"
    return f'<tspan class="r">{symbol}</tspan>' if match[0] in RED_SUITS else symbol
