"""PBN files with slips in them, or joined, or in other programs' dialects."""

import pytest

from redouble import InputError
from tests.support.files import read_bytes, written

DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
TAG = f'[Deal "{DEAL}"]\n'


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (TAG.replace("Deal", "Dael"), "line 1: this Dael tag holds hands"),
        ('[Site "Hall"] ' + TAG.replace("Deal ", ""), "line 1: '[\"N:Q73"),
    ],
)
def test_a_slip_loses_only_its_own_board_and_is_counted(damaged, cause):
    errors = []
    boards = read_bytes(f"{damaged}\n{TAG}\n{TAG}{{two\nlines}}\n", on_damage=errors.append)
    assert [board.number for board in boards] == [2, 3]
    assert boards[1].annotations.comments == {"Deal": ("two\nlines",)}
    assert [cause in str(error) for error in errors] == [True]


def test_a_comment_may_quote_a_board_with_a_brace():
    text = f"{TAG};before\n;{TAG};{{ after\n"
    assert read_bytes(written(read_bytes(text), "pbn")) == read_bytes(text)


def test_a_title_may_have_brackets():
    assert [b.number for b in read_bytes(f"{TAG}\nPart 2 [advanced]\n\n{TAG}")] == [1, 2]


def test_files_joined_without_an_empty_line():
    boards = read_bytes(f'{TAG}% PBN 2.1\n[Event "Second"]\n{TAG}')
    assert [board.tags for board in boards] == [{}, {"Event": "Second"}]


def test_a_tag_between_boards_that_no_empty_line_parts(caplog):
    assert len(read_bytes(f'[Board "1"]\n{TAG}[Vulnerable "All"]\n[Board "2"]\n{TAG}')) == 2
    assert "line 4: another board starts" in caplog.text
    assert "Vulnerable tag above is taken for the earlier" in caplog.text


def test_percent_lines_at_either_end_are_kept():
    text = written(read_bytes(f"% my licence\n\n{TAG}\n% the end\n"), "pbn")
    assert b"% my licence" in text
    assert b"% the end" in text


def test_a_second_table_without_its_deal_is_read_only_where_that_is_the_custom():
    games = f'[Board "7"]\n{TAG}[Contract "2S"]\n\n[Contract "3NT"]\n'
    first, second = read_bytes(f"% PBN (c) 2021 rpbridge.net\n{games}")
    assert (second.number, second.deal, str(second.contract)) == (7, first.deal, "3NT")
    with pytest.raises(InputError, match="has no deal"):
        read_bytes(games)


@pytest.mark.parametrize(
    ("charset", "name"), [("ISO-8859-2", "Wałęsa"), ("GBK", "王伟"), ("windows-1251", "Громов")]
)
def test_a_declared_character_set(charset, name):
    text = f'% PBN 2.1\n%Content-type: text/x-pbn; charset={charset}\n[North "{name}"]\n{TAG}'
    assert read_bytes(text.encode(charset))[0].tags == {"North": name}
    assert read_bytes(text.encode())[0].tags == {"North": name}


@pytest.mark.parametrize("counts", [(1, 1), (1, 20), (20, 1), (2000, 1)])
@pytest.mark.parametrize("encodings", [("utf-8", "utf-16"), ("utf-16", "utf-8")])
def test_parts_of_two_widths_are_refused(counts, encodings):
    parts = [(f"{TAG}\n" * n).encode(each) for n, each in zip(counts, encodings, strict=True)]
    with pytest.raises(InputError, match="partly in UTF-16"):
        read_bytes(b"".join(parts))


@pytest.mark.parametrize("title", ["═" * 60, "♠♥♦♣" * 15, "桥牌俱乐部周二双人赛" * 6])
def test_wide_characters_are_no_such_part(title):
    assert len(read_bytes(f"{title}\n\n{TAG}".encode("utf-16"))) == 1
