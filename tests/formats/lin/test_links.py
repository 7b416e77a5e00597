"""Reading BBO's hand-viewer links."""

import contextlib
import textwrap
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings

from redouble.bridge.annotations import Remark
from redouble.bridge.boards import Board
from redouble.bridge.errors import InputError
from tests.support.files import read_bytes
from tests.support.lin_samples import (
    AUCTION,
    CALLS,
    DEAL,
    EAST,
    HANDS,
    NORTH,
    SOUTH,
    TRICK,
    WEST,
    damaged,
    skipping,
)

VIEWER = "https://www.bridgebase.com/tools/handviewer.html?"
LIN = f"pn|Sé,w,n,e|st||md|3{HANDS}|rh||ah|Board 7|sv|e|{AUCTION}an|5+ cards|{TRICK}mc|10|"
SEATS = f"s={SOUTH}&w={WEST}&n={NORTH}".lower()
SPELLED_OUT = (
    f"{VIEWER}{SEATS}&d=n&v=e&b=7&sn=S%C3%A9&wn=w&nn=n&en=e&p=s6sjsqsa&c=10&a=p1np3nppp(5+%20cards)"
)
LINKS = [
    f"{VIEWER}lin={LIN}",
    f"{VIEWER}lin={quote(LIN)}",
    f"{VIEWER}bbo=y&lin={quote_plus(LIN)}",
    f"{VIEWER}lin={quote(LIN, encoding='latin-1')}",
    SPELLED_OUT,
    SPELLED_OUT.replace("%20", " "),
    SPELLED_OUT.replace("&", "&amp;").replace("%C3%A9", "%u00E9"),
]


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize(
    "around",
    [
        "{0}",
        "Look at {0}. What now?",
        "#1 ({0})",
        "## Board 7: {0}",
        "[{0}]({0})",
        "<{0}>",
        '<a href="{0}">{0}</a>',
        "<iframe src='{0}' height='350px'/>",
        "| 1 | [Board 7]({0}) | hard |",
        '7,"{0}",x',
    ],
)
def test_a_link_among_other_text(caplog, link, around):
    text = f"Homework\n{around.format(link)}\n\nand again:\n{around.format(link)}\nBye"
    assert read_bytes(text) == read_bytes(LIN) * 2
    assert not caplog.text


def test_links_and_lin_may_mix():
    second = f"{VIEWER}{SEATS}&e={EAST}"
    boards = read_bytes(f"{LINKS[1]} and {second}\nmd|{HANDS}|\n{second}")
    assert [board.number for board in boards] == [7, 2, 3, 4]
    assert boards[1:] == [
        Board(DEAL, number=number, dealer=dealer, vulnerability="none")
        for number, dealer in ((2, "N"), (3, "S"), (4, "N"))
    ]


def test_an_auction_is_as_the_viewer_shows_it():
    [board] = read_bytes(VIEWER + SEATS + "&b=2&i=Hello&a=p1n!(15-17){Why}p3nppp&p=s6{+Fourth}")
    assert (board.dealer.letter, board.vulnerability.value, board.auction) == ("N", "None", CALLS)
    assert board.annotations.calls == {1: Remark("15-17", alert=True, comments=("Why",))}
    assert board.annotations.cards == {0: Remark(comments=("Fourth",))}
    assert board.annotations.comments == {"Deal": ("Hello",)}


def test_a_contract_without_an_auction():
    [board] = read_bytes(f"{VIEWER}{SEATS}&a=-3ne&p=s6")
    assert board == Board(DEAL, contract="3NT", declarer="E", play="S6")


def test_an_ending():
    [board] = read_bytes(f"{VIEWER}n=sa&e=sk&s=h2&w=c3")
    assert str(board.deal) == "N:A... K... .2.. ...3"


def test_names_are_only_text():
    [board] = read_bytes(f"{VIEWER}{SEATS}&nn=Ann Lee%2C Jr%7Cmb&en=E")
    assert board.tags == {"North": "Ann Lee, Jr|mb", "East": "E"}


def test_an_unknown_parameter_is_told_once(caplog):
    assert len(read_bytes(f"{VIEWER}{SEATS}&zz=1\n" * 3)) == 3
    assert caplog.text.count("parameter 'zz' is not read") == 1


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (f"s={SOUTH}&a=1cp?", "has only South's cards"),
        ("myhand=M-1-2", "Redouble opens no links"),
        ("linurl=https://example.org/a.lin", "Redouble opens no links"),
        ("lin=pn|a,b,c,d|", "has no deal"),
        (f"{SEATS}&d=q", "the dealer is n, e, s or w"),
        (f"{SEATS}&v=q", "the vulnerability is"),
    ],
)
def test_a_link_without_a_sound_deal(query, cause):
    for place in range(3):
        queries = [SEATS] * 3
        queries[place] = query
        boards, [error] = skipping("\n".join(VIEWER + each for each in queries))
        assert [board.number for board in boards] == [n for n in (1, 2, 3) if n != place + 1]
        assert f"boards, line {place + 1}: " in error
        assert cause in error


@pytest.mark.parametrize("link", [f"{VIEWER}myhand=M-1-2", "https://tinyurl.bridgebase.com/ab12"])
def test_a_lone_link_that_points_to_a_deal(link):
    with pytest.raises(InputError, match=r"line 2: .* Redouble opens no links"):
        read_bytes(f"Look:\n{link}")


@pytest.mark.parametrize("title", [f"# {LINKS[0]}", f"% {LINKS[0]}", f"From {VIEWER}myhand=1"])
def test_a_link_above_deals_of_another_format_is_a_title(title):
    assert read_bytes(f"{title}\n{DEAL}") == [Board(DEAL)]


def test_a_link_inside_another_address():
    link = f"https://mail.example.org/check?url={quote(LINKS[1], safe='')}&data=1"
    assert read_bytes(link) == read_bytes(LIN)


@pytest.mark.parametrize(
    ("layout", "numbers"),
    [
        ('<a href="{0}">1</a><a href="{1}">2</a><a href="{0}">3</a>', [1, 2, 1]),
        ('<a href="{0}">1</a><a href="{0}">2</a>', [1, 1]),
        ('<a href="{0}"><b>{0}</b></a> <a href="{0}">{0:.70}...</a>', [1, 1]),
        ("{0} {0}", [1, 1]),
        ("{0} <{0}> {1}<{1}>", [1, 2]),
    ],
)
def test_only_an_anchors_own_text_is_no_second_board(layout, numbers):
    text = layout.format(*(f"{VIEWER}b={number}&{SEATS}" for number in (1, 2)))
    assert [board.number for board in read_bytes(text)] == numbers


@pytest.mark.parametrize("margin", ["", "> "])
@pytest.mark.parametrize("link", [LINKS[0].replace("5+ ", "5+"), *LINKS[1:3]])
def test_wrapped_lin_links_are_joined(caplog, link, margin):
    expected = read_bytes(link) * 2
    for width in range(len(VIEWER), 100):
        lines = [link[start : start + width] for start in range(0, len(link), width)]
        text = textwrap.indent("\n".join([*lines, *lines, "Thanks"]), margin)
        assert read_bytes(text) == expected, width
    assert not caplog.text


def test_a_link_that_is_wrapped_at_its_spaces():
    assert read_bytes(LINKS[0].replace(" ", "\n")) == read_bytes(LIN)


def test_a_wrapped_link_is_never_cut_unseen(caplog):
    for cut in range(1, len(SPELLED_OUT)):
        caplog.clear()
        boards, errors = skipping(f"{LINKS[1]}\n\n{SPELLED_OUT[:cut]}\n{SPELLED_OUT[cut:]}")
        assert boards == read_bytes(LIN) * 2 or errors or "line 4" in caplog.text, cut


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("below", ["Thanks", "Board 2", "| a | b |", "https://example.org/a%20b"])
def test_text_below_a_link_is_not_joined_to_it(caplog, link, below):
    assert read_bytes(f"{link}\n{below}") == read_bytes(LIN)
    assert not caplog.text


def test_lin_below_a_link_is_a_board_of_its_own():
    assert read_bytes(f"{LINKS[0]}\n{LIN}") == read_bytes(LIN) * 2


@pytest.mark.parametrize("end", ["", "\n"])
def test_a_page_of_my_hands(caplog, end):
    lin = LIN.replace("Sé", "O'Neil")
    names, rest = lin.split("st|")
    row = (
        f'<td><A href="{VIEWER}bbo=y&amp;myhand=M-1-2" onclick="{{}};return false;">Movie</A></td>'
    )
    shown = row.format(f"hv_popuplin('{names}{quote('st|' + rest)}')")
    script = f"<script>address = '{VIEWER}lin=' + movie;</script>"
    boards, [error] = skipping(end.join([script, shown, row.format("hv_popup('M-1-2')"), shown]))
    assert boards == read_bytes(lin) * 2
    assert "Redouble opens no links" in error
    assert not caplog.text


@pytest.mark.parametrize("title", [f"% {LINKS[1]}", f"{{{LINKS[1]}}}", f"From {VIEWER}myhand=1"])
def test_a_link_in_a_pbn_files_heading_is_no_board(title):
    [board] = read_bytes(f'{title}\n[Deal "{DEAL}"]')
    assert not board.auction


@settings(max_examples=150)
@given(damaged("\n".join(LINKS[:2] + LINKS[4:]), ["", "%", "%uD800", "&", "(", "{", "'", "|", " "]))
def test_damaged_links_give_sound_boards_or_an_input_error(data):
    with contextlib.suppress(InputError):
        for board in read_bytes(data, on_damage=lambda error: None):
            assert Board(**vars(board)) == board
