"""Handouts as files: their paper, their fonts, and users' text in them."""

import gc
import io
import re
import subprocess
import sys
import tracemalloc
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
import pytest

from redouble.bridge.annotations import Annotations, Remark
from redouble.bridge.boards import Board
from redouble.formats.handouts import font_choice
from redouble.formats.registry import target_named
from redouble.formats.writing import Style
from tests.support.files import losses, written
from tests.support.handouts import Html, assert_tidy, pdf_sheets, sheets

both = pytest.mark.parametrize("kind", ["html", "pdf"])
DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
NO_FONT = "characters that no font here can draw, which lose their accents or become ?"
HOSTILE = ["</title><script>", '"></svg><a x="', "</style>{0}&lt;", ") Tj \\ (%%EOF", "<b>♥</font>"]


def titled(title):
    return [Board(DEAL, tags={"Event": title})]


def installed(name):
    return any(Path("/usr/share/fonts").rglob(name))


@both
@pytest.mark.parametrize("text", HOSTILE)
def test_users_text_stays_text(kind, text):
    tags = {"Event": text, "Description": text}
    notes = Annotations({0: Remark(text)}, comments={"": (text,)})
    boards = [Board(DEAL, auction="1S", tags=tags, annotations=notes)]
    [page] = sheets(boards, kind, origin=text)
    assert page.text.count(text) == 5
    [page] = sheets([Board(DEAL, tags={"West": text})], kind)
    assert text.replace(" ", "") in page.text.replace(" ", "")


def test_html_stands_alone():
    text = " ".join(HOSTILE)
    data = written(titled(text), "html", sheets=("records", "N", "NS"), origin=text)
    page = Html(data)
    structure = "html head meta title style body section header footer div svg polygon text tspan"
    assert page.tags == set(structure.split())
    assert not [name for name in page.attributes if re.match("on|src|href|style", name)]
    assert page.title == text
    body = data.decode().partition("</title>")[2]
    assert not re.search(r"url\(|@import|[♠♥♦♣](?!\ufe0e)", body)


@pytest.mark.parametrize(("paper", "size"), [("a4", (595.3, 841.9)), ("letter", (612, 792))])
def test_paper(paper, size):
    [page] = sheets(titled(""), "pdf", paper=paper)
    assert page.size == pytest.approx(size, abs=0.1)
    assert f"@page {{ size: {paper};".encode() in written(titled(""), "html", paper=paper)


@both
def test_control_characters_are_reported(kind):
    boards = titled("one\ntwo\x00\ud800 ♥\ufe0f")
    assert sheets(boards, kind)[0].text.startswith("one two?? ♥ Hand records")
    assert losses(boards, kind) == {"control characters, which become ?": 1}
    assert losses(titled(""), kind, origin="\udc80") == {"control characters, which become ?": 1}


def test_a_pdf_needs_no_font_of_the_system(monkeypatch):
    monkeypatch.setattr(font_choice, "FONT_FOLDERS", ())
    boards = titled("Şişli Straße ♠♥♦♣")
    assert sheets(boards, "pdf")[0].text.startswith("Şişli Straße ♠♥♦♣")
    assert losses(boards, "pdf") == {}
    data = written(boards, "pdf")
    assert data.count(b"/Type/Font/") == data.count(b"/FontFile2") + data.count(b"/CharProcs") == 3


def test_a_character_without_a_font_is_reported(monkeypatch, tmp_path):
    (tmp_path / "DejaVuSans.ttf").write_bytes(b"\0\1\0\0 damaged")
    monkeypatch.setattr(font_choice, "FONT_FOLDERS", (str(tmp_path),))
    boards = [*titled("Łódź 桥"), Board(DEAL), Board(DEAL, tags={"North": "Иван"})]
    text = sheets(boards, "pdf")[0].text
    assert text.startswith("Łódz ? Hand records")
    assert "North East South ????" in text
    assert losses(boards, "pdf") == {NO_FONT: 2}
    assert losses(boards, "html") == {}


@pytest.mark.parametrize("title", ["ברידג", "بريدج", "ब्रिज", "😀"])
def test_what_a_pdf_would_draw_wrongly_is_reported(title):
    assert losses(titled(title), "pdf") == {NO_FONT: 1}
    assert sheets(titled(title), "html")[0].text.startswith(title)


@pytest.mark.parametrize(
    ("font", "title"),
    [
        ("DejaVuSans.ttf", "Zażółć gęślą İğne Ελλάδα Турнир"),
        # More characters than one part of a font holds.
        ("DejaVuSans.ttf", "".join(map(chr, (*range(0x400, 0x480), *range(0x1E00, 0x1E90))))),
        ("wqy-microhei.ttc", "桥牌比赛"),
    ],
    ids=["Europe", "many", "Chinese"],
)
def test_the_fonts_of_the_system_fill_in(font, title):
    if not installed(font):
        pytest.skip(f"{font} is not installed")
    pages = sheets(titled(title), "pdf")
    assert pages[0].text.replace(" ", "").startswith(title.replace(" ", ""))
    assert losses(titled(title), "pdf") == {}


@pytest.mark.parametrize(
    ("vulnerability", "dark"), [("none", ""), ("NS", "NS"), ("EW", "WE"), ("both", "NWES")]
)
def test_the_compass_shows_vulnerability_in_black_and_white(vulnerability, dark):
    data = written([Board(DEAL, vulnerability=vulnerability)], "pdf")
    letters = {each.text: each.ink for each in pdf_sheets(data)[0].pieces}
    with closing(pdfium.PdfDocument(data)) as document:
        bitmap = document[0].render(scale=2, grayscale=True)
        picture = bitmap.to_numpy().copy()

    def above(letter):
        left, top, right, _ = letters[letter]
        return picture[round(2 * top) - 2, round(left + right)]

    assert "".join(seat for seat in "NWES" if above(seat) < 128) == dark


def test_a_pdf_says_where_each_of_its_objects_is():
    data = written(titled("Łódź (1)") * 30, "pdf", sheets=("records", "N"))
    start = int(data.split()[-2])
    assert data[start:].startswith(b"xref\n0 ")
    offsets = re.findall(rb"(\d{10}) 00000 n \n", data[start:])
    assert len(offsets) == data.count(b"\nendobj\n")
    for number, offset in enumerate(offsets, 1):
        assert data[int(offset) :].startswith(b"%d 0 obj" % number)
    with closing(pdfium.PdfDocument(data)) as document:
        assert document.get_metadata_value("Title") == "Łódź (1)"


@both
def test_memory_does_not_grow_with_the_set(kind):
    class Nowhere(io.RawIOBase):
        def write(self, data):
            return len(data)

    def peak(count):
        with closing(target_named(kind).writer(Nowhere(), Style(sheets=("N",)))) as writer:
            board = Board(DEAL)
            # This empties Python's free lists, whose state would shift a peak by 50 kB.
            gc.collect()
            tracemalloc.start()
            for _ in range(count):
                writer.add(board)
            writer.finish()
            most = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        return most

    # The first run loads the fonts. Page footers then add 52 bytes a board to a PDF's bounded
    # caches, where keeping even its compressed pages would add over 100.
    peak(16)
    assert peak(1024) - peak(256) < 80 * 768


def test_the_command_writes_the_same_bytes_every_time(tmp_path):
    (tmp_path / "in.txt").write_text(DEAL)
    for name in ("one", "two"):
        arguments = f"in.txt {name}.pdf -o {name}.html --double-dummy --sheets records,seats"
        command = [sys.executable, "-m", "redouble", "convert", *arguments.split()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        assert "warning" not in done.stderr
    for kind in ("pdf", "html"):
        assert (tmp_path / f"one.{kind}").read_bytes() == (tmp_path / f"two.{kind}").read_bytes()
    pages = pdf_sheets((tmp_path / "one.pdf").read_bytes())
    assert len(pages) == 5
    # East takes nine tricks in notrump.
    assert re.search(r" E( \d+){4} 9 W ", pages[0].text)
    assert_tidy(pages)


@pytest.mark.parametrize("count", [2, 20])
def test_a_title_past_the_limit_is_refused_however_many_boards_are_dealt(redouble, tmp_path, count):
    path = tmp_path / "set.pdf"
    result = redouble("deal", "-e", "1", "-n", count, "--title", "x" * 10_001, "-o", path)
    assert (result.status, path.exists()) == (2, False)
    assert "the limit in a handout is 10,000" in result.err
