"""The output formats of `redouble tcl`, beside Deal's."""

import re

import pytest

from tests.support.tcl import both, invented_tricks, ours, succeed, wild_lines

DEAL = "AKQ2 J93 T84 Q76|J3 AKQ2 J93 T854|T984 T84 AKQ2 J9|765 765 765 AK32"
SOLID = "AKQJT98765432   | AKQJT98765432  |  AKQJT98765432 |   AKQJT98765432"
PLAIN_FORMATS = ["default", "okb", "simpleokb", "pbn", "numeric", "article", "none"]


def in_turn(formats):
    """A script that writes each deal in every format, since each process costs time."""
    script = "".join(
        f"source /usr/share/deal/format/{name}\nproc as_{name} {{}} [info body write_deal]\n"
        for name in formats
    )
    return script + f"proc write_deal {{}} {{{'; '.join(f'as_{name}' for name in formats)}}}\n"


@pytest.mark.parametrize(
    "formats", [["simpleokb"], [name for name in PLAIN_FORMATS if name != "simpleokb"]]
)
def test_formats_of_one_deal_match_deal(debian_deal, tmp_path, formats):
    mine, real = both(debian_deal, tmp_path, in_turn(formats), wild_lines(60, longest=12))
    assert mine == real
    assert len(mine.out.splitlines()) >= 60 * 15


def test_variables_of_formats_match_deal(debian_deal, tmp_path):
    script = in_turn(["default", "numeric", "article", "okb"]) + (
        "set formatter::suitsymbols {s h d c}\n"
        "set formatter::voidsymbol {}\n"
        "array set handno {north N east E south S west W}\n"
        "set article_file mine.html\n"
        "main {okbox write 0 0 [hcp north]:; accept}\n"
        "proc flush_deal {} {\n"
        "  formatter::writer clear\n"
        "  foreach seat {north east south west} {formatter::puthand $seat}\n"
        "  formatter::writer write 0 0 Last\n"
        "  puts [formatter::writer compact]\n"
        "}\n"
    )
    mine, real = both(debian_deal, tmp_path, script, wild_lines(30, longest=12))
    assert mine == real
    assert list(mine.files) == ["mine.html"]


def test_suit_symbols_match_deal_when_it_can_print_them(debian_deal, tmp_path):
    # Debian's build leaves its output in Latin-1, and so prints question marks.
    script = "fconfigure stdout -encoding utf-8"
    mine, real = both(debian_deal, tmp_path, script, wild_lines(20), lang="C.UTF-8")
    assert mine == real
    assert "♠" in mine.out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "count"),
    [
        ("source /usr/share/deal/format/count", 1001),
        ("source /usr/share/deal/format/onehand; set outputhand east; set handcount 98", 10),
        ("source /usr/share/deal/format/practice", 8),
        (
            "set output sheet; set hands {west east}; source /usr/share/deal/format/pbn\n"
            "source /usr/share/deal/format/practice\n"
            'main {if {[hcp west] > 8} {set handcomment "[west] is too long\\nto fit"}; accept}',
            11,
        ),
    ],
)
def test_formats_that_gather_deals_match_deal(debian_deal, tmp_path, script, count):
    mine, real = both(debian_deal, tmp_path, script, wild_lines(count))
    assert mine == real
    assert mine.out


def test_formats_with_tricks_match_deal(debian_deal, tmp_path):
    script = in_turn(["ddline", "gibpar", "parArticle"]) + (
        # Deal's parscore does not know the word Both.
        "set particle(vul) [string map {Both All} $particle(vul)]\n"
        "set par::par(Date) 2001.02.03; set par::par(North) Ada\n"
        "main {\n"
        "  if {[incr seen] == 20} {par::dealerOrder west south; par::vulOrder EW All NS}\n"
        "  if {$seen == 30} {array set par::par {num 101 incr 2}}\n"
        "  accept\n"
        "}\n"
    )
    mine, real = both(debian_deal, tmp_path, script, invented_tricks(40), reader="ddline")
    assert mine == real
    assert '[Contract "Pass"]' in mine.out


def written(tmp_path, line, script, reader="line", lang="C"):
    (tmp_path / "deals").write_text(line + "\n")
    arguments = ["--trust-tables", "-I", f"{reader} deals", "-e", script, "1"]
    return succeed(ours(*arguments, cwd=tmp_path, env={"LANG": lang})).stdout


def test_the_default_diagram_has_suit_symbols_under_utf8(tmp_path):
    lines = written(tmp_path, DEAL, "", lang="C.UTF-8").splitlines()
    assert lines[0] == "          ♠ AKQ2"
    assert lines[7] == " ♣ AK32            ♣ T854"


def test_okb_shows_the_whole_of_a_thirteen_card_suit(tmp_path):
    assert written(tmp_path, SOLID, "source format/okb").count("AKQJT98765432") == 4


def test_par_article_scores_both_vulnerable_as_vulnerable(tmp_path):
    line = SOLID.replace(" ", ".") + "|13 0 0 0 0|0 13 0 0 0|0 0 13 0 0|0 0 0 13 0"
    out = written(tmp_path, line, "source format/parArticle; set particle(num) 3", "ddline")
    assert "Vulnerability: Both vul\nContract: 7 spades by North\nN/S score: 2210\n" in out


def test_par_is_dated_today(tmp_path):
    out = written(tmp_path, invented_tricks(1).strip(), "source format/par", "ddline")
    assert re.match(r'\[Date "\d{4}\.\d\d\.\d\d"\]\n\[Board "1"\]\n', out)


def test_practice_refuses_an_unknown_seat(tmp_path):
    result = ours("-e", "set hands {nroth}; source format/practice", cwd=tmp_path)
    assert result.returncode
    assert '"nroth" in $hands is not north' in result.stderr
    assert not list(tmp_path.iterdir())
