"""Finds a font for each character of a PDF. The system's are opened only if Vera lacks one."""

import os
import struct
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property, partial
from itertools import groupby
from pathlib import Path

import reportlab
from reportlab.pdfbase.ttfonts import TTFError

from redouble.formats.handouts.pdf_fonts import Font, SuitFont, TrueTypeFont

FONT_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "$WINDIR/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
)
# Regular and bold, in lower case. DejaVu and Verdana look most like Vera.
_SYSTEM_FONTS = (
    ("dejavusans.ttf", "dejavusans-bold.ttf"),
    ("verdana.ttf", "verdanab.ttf", "verdana bold.ttf"),
    ("notosans-regular.ttf", "notosans-bold.ttf"),
    ("liberationsans-regular.ttf", "liberationsans-bold.ttf"),
    ("arial.ttf", "arialbd.ttf", "arial bold.ttf"),
    ("msyh.ttc", "msyhbd.ttc"),
    ("simsun.ttc",),
    ("msgothic.ttc",),
    ("malgun.ttf", "malgunbd.ttf"),
    ("arial unicode.ttf",),
    ("wqy-microhei.ttc",),
    ("wqy-zenhei.ttc",),
    ("droidsansfallbackfull.ttf",),
    ("uming.ttc",),
    ("nanumgothic.ttf", "nanumgothicbold.ttf"),
)


class FontChoice:
    def __init__(self) -> None:
        self.suits = SuitFont()
        folder = Path(reportlab.__file__).with_name("fonts")
        self._vera = [folder / "Vera.ttf", folder / "VeraBd.ttf"]
        self._opened: dict[Path, Font | None] = {}
        self._finders = [cache(partial(self._find, bold=bold)) for bold in (False, True)]

    @property
    def fonts(self) -> list[Font]:
        return [self.suits, *filter(None, self._opened.values())]

    def font_for(self, character: str, bold: bool) -> Font | None:
        return self._finders[bold](character)

    def runs(self, text: str, bold: bool) -> Iterator[tuple[Font, str]]:
        """Of text whose characters all have a font."""
        for font, run in groupby(text, self._finders[bold]):
            assert font is not None
            yield font, "".join(run)

    def _find(self, character: str, bold: bool) -> Font | None:
        if self.suits.has(character):
            return self.suits
        if _is_beyond_us(character):
            return None
        return next((font for font in self._candidates(bold) if font.has(character)), None)

    def _candidates(self, bold: bool) -> Iterator[Font]:
        """A regular font stands in for a bold one, and the other way round."""
        for path in self._paths(bold):
            if path not in self._opened:
                try:
                    self._opened[path] = TrueTypeFont(f"F{len(self._opened)}", path)
                except (TTFError, OSError, ValueError, LookupError, struct.error):
                    # Damaged, or its licence forbids embedding.
                    self._opened[path] = None
            if font := self._opened[path]:
                yield font

    def _paths(self, bold: bool) -> Iterator[Path]:
        yield from reversed(self._vera) if bold else self._vera
        for family in self._installed:
            yield from reversed(family) if bold else family

    @cached_property
    def _installed(self) -> list[list[Path]]:
        found: dict[str, Path] = {}
        for folder in FONT_FOLDERS:
            top = os.path.expandvars(os.path.expanduser(folder))  # noqa: PTH111
            for place, _, names in sorted(os.walk(top)):
                for name in names:
                    found.setdefault(name.lower(), Path(place, name))
        return [[found[name] for name in family if name in found] for family in _SYSTEM_FONTS]


def _is_beyond_us(character: str) -> bool:
    """Scripts that run from the right or join their letters would come out wrong, glyph by glyph.
    And ReportLab maps only 16-bit characters."""
    is_joined = "\u0900" <= character <= "\u109f" or "\u1780" <= character <= "\u18af"
    is_from_the_right = unicodedata.bidirectional(character) in ("R", "AL", "AN")
    return is_joined or is_from_the_right or character > "\uffff"
