"""What a page shows, for HTML and PDF alike. Lengths are points, from the top left corner."""

from typing import NamedTuple

PAPER_SIZES = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}
MARGIN = 36
# Between panels.
GUTTER = 5

BLACK, WHITE, RED = "#000000", "#ffffff", "#c4161c"
GREY, RULE, TINT = "#484848", "#8c8c8c", "#efefef"
RED_SUITS = "♥♦"
# What each space between cards gives up, as a share of the type's size.
TIGHTENING = 0.09


class Text(NamedTuple):
    """Words at a place in a panel.

    `y` is the baseline. `anchor` is the share of the text that is left of `x`: 0, 0.5 or 1.

    With a `width`, the text is squeezed to that. Hearts and diamonds are always red.
    """

    x: float
    y: float
    text: str
    size: float
    bold: bool = False
    colour: str = BLACK
    anchor: float = 0
    tight: bool = False
    width: float = 0


class Shape(NamedTuple):
    """A polygon, or with two points a line. A colour may be empty."""

    points: tuple[tuple[float, float], ...]
    fill: str = ""
    stroke: str = ""


Mark = Text | Shape


class Box(NamedTuple):
    """A rectangle."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def shape(self, fill: str = "", stroke: str = "") -> Shape:
        x, y, right, bottom = self.x, self.y, self.right, self.bottom
        return Shape(((x, y), (right, y), (right, bottom), (x, bottom)), fill, stroke)


class Panel(NamedTuple):
    """A part of a page. Marks are placed from its own corner, and later ones cover earlier."""

    width: float
    height: float
    marks: list[Mark]


class Page(NamedTuple):
    """One side of paper. A row's panels are equally high. The footer is on the bottom margin."""

    heading: Panel
    rows: list[list[Panel]]
    footer: Panel


def rule(x: float, y: float, to_x: float, to_y: float, colour: str = RULE) -> Shape:
    return Shape(((x, y), (to_x, to_y)), stroke=colour)


def short(number: float) -> str:
    return f"{round(number, 2):g}"
