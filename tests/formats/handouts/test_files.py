"""Handouts as files: their paper, their fonts, and users' text in them."""

import io
import re
import subprocess
import sys
from contextlib import closing

import pypdfium2 as pdfium
import pytest

from redouble import write_boards
from redouble.bridge.annotations import Annotations, Remark
from redouble.bridge.boards import Board
from redouble.bridge.errors import InputError
from redouble.formats.handouts import pdf
from redouble.formats.registry import format_named
from redouble.formats.writing import Style
from tests.support.files import losses, written
from tests.support.handouts import Html, assert_tidy, pdf_sheets, sheets

both = pytest.mark.parametrize("kind", ["html", "pdf"])
DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
NO_FONT = "characters that no font here can draw, which lose their accents or become ?"
HOSTILE = ["</title><script>", '"></svg><a x="', "</style>{0}&lt;", ") Tj \\ (%%EOF", "<b>♥</font>"]


def titled(title):
    return [Board(DEAL, tags={"Event": title})]


@pytest.fixture
def system_fonts(monkeypatch):
    """Sets the fonts that the system seems to have."""

    def install(*files):
        monkeypatch.setattr(pdf, "SYSTEM_FONTS", tuple(map(str, files)))
        pdf.font_for.cache_clear()

    yield install
    pdf.font_for.cache_clear()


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


@pytest.mark.parametrize(
    "title",
    [
        "Şişli Straße ♠♥♦♣",
        "Zażółć gęślą İğne Ελλάδα Турнир",
        # More characters than one part of a font holds.
        "".join(map(chr, (*range(0x400, 0x480), *range(0x1E00, 0x1E90)))),
    ],
    ids=["suits", "Europe", "many"],
)
def test_a_pdf_needs_no_font_of_the_system(system_fonts, title):
    system_fonts()
    [page] = sheets(titled(title), "pdf")
    assert page.text.replace(" ", "").startswith(title.replace(" ", ""))
    assert losses(titled(title), "pdf") == {}
    data = written(titled(title), "pdf")
    assert data.count(b"/BaseFont") == data.count(b"/FontFile2") > 1


def test_a_character_without_a_font_is_reported(system_fonts, tmp_path):
    (tmp_path / "damaged.ttf").write_bytes(b"\0\1\0\0 damaged")
    system_fonts(tmp_path / "damaged.ttf", "absent.ttf")
    boards = [*titled("Łódź 桥"), Board(DEAL), Board(DEAL, tags={"North": "王伟"})]
    text = sheets(boards, "pdf")[0].text
    assert text.startswith("Łódź ? Hand records")
    assert "North East South ??" in text
    assert losses(boards, "pdf") == {NO_FONT: 2}
    assert losses(boards, "html") == {}


@pytest.mark.parametrize("title", ["ברידג", "بريدج", "ब्रिज", "😀"])
def test_what_a_pdf_would_draw_wrongly_is_reported(title):
    assert losses(titled(title), "pdf") == {NO_FONT: 1}
    assert sheets(titled(title), "html")[0].text.startswith(title)


def test_the_fonts_of_the_system_fill_in():
    if not pdf.font_for("桥", bold=False):
        pytest.skip("no Chinese font is installed")
    assert sheets(titled("桥牌比赛"), "pdf")[0].text.replace(" ", "").startswith("桥牌比赛")
    assert losses(titled("桥牌比赛"), "pdf") == {}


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


def test_a_pdf_has_the_title_of_its_boards():
    with closing(pdfium.PdfDocument(written(titled("Łódź (1)"), "pdf"))) as document:
        assert document.get_metadata_value("Title") == "Łódź (1)"


def test_a_pdf_that_is_stopped_ends_at_the_page_that_it_has_reached():
    out, answers = io.BytesIO(), iter([False, False, True])
    writer = format_named("pdf").writer(out, Style())
    for board in titled("") * 60:
        writer.add(board)
    writer.is_stopped = lambda: next(answers)
    writer.finish()
    assert "ended it at page 3" in writer.shortfall
    assert len(pdf_sheets(out.getvalue())) == 3


@both
def test_a_handout_has_at_most_5000_boards(redouble, tmp_path, kind):
    format_named(kind).writer(io.BytesIO(), Style()).check_count(5000)
    path = tmp_path / f"set.{kind}"
    result = redouble("deal", "-e", "1", "-n", 10**9, "-o", path)
    assert (result.status, path.exists()) == (2, False)
    assert "a handout holds at most 5,000 boards" in result.err
    with pytest.raises(InputError, match="at most 5,000 boards"):
        write_boards(titled("") * 5001, path)


@pytest.mark.slow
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
