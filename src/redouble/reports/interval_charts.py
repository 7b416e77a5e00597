"""Estimates with their intervals, a row each, as SVG or PDF."""

import math
from collections.abc import Sequence
from textwrap import shorten, wrap
from typing import Any, NamedTuple

from reportlab.graphics import renderPDF, renderSVG
from reportlab.graphics.shapes import Circle, Drawing, Line, Rect, String
from reportlab.lib.colors import HexColor, white
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

_WIDTH, _MARGIN, _ROW, _LINE = 640, 20, 22, 16
_FONT, _SIZE = "Helvetica", 11
_LETTERS_A_LINE, _LETTERS_A_LABEL = 100, 36
_TICKS = 6
_INK, _STRONG, _FAINT, _GRID = map(HexColor, ("#222222", "#1f5fa8", "#858585", "#e2e2e2"))
# The standard fonts have no suit symbols.
_SUIT_LETTERS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC")


class Row(NamedTuple):
    """An estimate, with the ends of its interval."""

    label: str
    value: float
    low: float
    high: float
    note: str
    is_faint: bool


class Chart(NamedTuple):
    """Rows on one axis, with the words around them."""

    title: str
    subtitle: str
    rows: Sequence[Row]
    axis: str
    footnote: str


def drawn(chart: Chart, suffix: str) -> bytes:
    """`suffix` is .svg or .pdf."""
    drawing = _drawing(chart)
    if suffix == ".pdf":
        canvas = Canvas(None, pagesize=(drawing.width, drawing.height), invariant=True)
        renderPDF.draw(drawing, canvas, 0, 0)
        return bytes(canvas.getpdfdata())
    return str(renderSVG.drawToString(drawing)).encode()


def _drawing(chart: Chart) -> Any:
    subtitle = wrap(chart.subtitle, _LETTERS_A_LINE)
    bottom = _MARGIN + 3 * _LINE + 4
    top = bottom + _ROW * len(chart.rows)
    height = top + _LINE * (len(subtitle) + 2) + _MARGIN
    drawing = Drawing(_WIDTH, height)
    drawing.add(Rect(0, 0, _WIDTH, height, fillColor=white, strokeColor=None))
    drawing.add(_text(_MARGIN, height - _MARGIN - _SIZE, chart.title, fontSize=_SIZE + 2))
    for place, line in enumerate(subtitle):
        drawing.add(_text(_MARGIN, top + _LINE * (len(subtitle) - place) - 2, line))
    drawing.add(_text(_WIDTH / 2, _MARGIN + _LINE + 2, chart.axis, textAnchor="middle"))
    small = {"textAnchor": "middle", "fontSize": _SIZE - 2, "fillColor": _FAINT}
    drawing.add(_text(_WIDTH / 2, _MARGIN, chart.footnote, **small))
    _plot(drawing, chart.rows, bottom, top)
    return drawing


def _plot(drawing: Any, rows: Sequence[Row], bottom: int, top: int) -> None:
    labels = [shorten(row.label, _LETTERS_A_LABEL, placeholder="...") for row in rows]
    left = 2 * _MARGIN + max(stringWidth(label, _FONT, _SIZE) for label in labels)
    right = _WIDTH - 2 * _MARGIN - max(stringWidth(row.note, _FONT, _SIZE) for row in rows)
    ticks = _ticks(min(row.low for row in rows), max(row.high for row in rows))

    def across(value: float) -> float:
        return float(left + (right - left) * (value - ticks[0]) / (ticks[-1] - ticks[0]))

    for tick in ticks:
        x = across(tick)
        drawing.add(Line(x, bottom, x, top, strokeColor=_GRID if tick else _INK, strokeWidth=0.7))
        drawing.add(_text(x, bottom - _LINE + 2, f"{tick:g}", textAnchor="middle"))
    for place, (label, row) in enumerate(zip(labels, rows, strict=True)):
        y, colour = top - _ROW * (place + 0.5), _FAINT if row.is_faint else _STRONG
        drawing.add(
            Line(across(row.low), y, across(row.high), y, strokeColor=colour, strokeWidth=2)
        )
        drawing.add(Circle(across(row.value), y, 4, fillColor=colour, strokeColor=None))
        drawing.add(_text(_MARGIN, y - 4, label))
        drawing.add(_text(right + _MARGIN, y - 4, row.note, fillColor=_FAINT))


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that reach both ends."""
    if low == high:
        low, high = low - 1, high + 1
    rough = (high - low) / _TICKS
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _text(x: float, y: float, text: str, **style: object) -> Any:
    style = {"fontName": _FONT, "fontSize": _SIZE, "fillColor": _INK, **style}
    return String(x, y, text.translate(_SUIT_LETTERS), **style)
