"""Reading LIN."""

import contextlib
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redouble.bridge.annotations import Remark
from redouble.bridge.boards import Board
from redouble.bridge.errors import InputError
from redouble.formats import read as boards_file
from redouble.formats.reading import Detail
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

MOVIE = f"pn|s,w,n,e|st||md|3{HANDS}|rh||ah|Board 7|sv|e|{AUCTION}pg||{TRICK}pg||mc|10|"
UPLOAD = "qx|o{0}|md|3" + HANDS + "|rh||ah|Board {0}|sv|0|pg||\n"
VUGRAPH = f"""vg|Spring Cup,Segment 2,I,17,18,Reds,10,Blues,0|
rs|3NE+1,3NE=,PASS,4HWx-2|
pn|s1,w1,n1,e1,s2,w2,n2,e2|pg||
qx|o17|st||md|3{HANDS}{EAST}|sv|o|nt|Welcome back|pg||
{AUCTION}pc|s6|pc|sJ|pc|sQ|pc|sA|pg||
nt|A good start|pg||
mc|10|pg||
qx|c17|st||md|3{HANDS}{EAST}|sv|o|{AUCTION}pg||
qx|o18|st||md|4{HANDS}{EAST}|sv|n|mb|p|mb|p|mb|p|mb|p|pg||
qx|c18|st||md|4{HANDS}{EAST}|sv|n|pg||
"""


def only(record):
    [board] = read_bytes(f"md|3{HANDS}|{record}")
    return board


def labels_of(text):
    """MD stands for a deal."""
    boards = read_bytes(text.replace("MD", f"md|3{HANDS}|"))
    return [f"{board.number} {board.vulnerability.value}" for board in boards]


def test_a_played_board(caplog):
    names = {"South": "s", "West": "w", "North": "n", "East": "e"}
    labels = {"number": 7, "dealer": "N", "vulnerability": "EW", "tags": names}
    expected = Board(DEAL, auction=CALLS, play="S6 SJ SQ SA", result=10, **labels)
    assert read_bytes(f"{MOVIE}\n{MOVIE}") == [expected] * 2
    assert not caplog.text


@pytest.mark.parametrize(("digit", "dealer"), list(zip("1234", "SWNE", strict=True)))
@pytest.mark.parametrize("missing", range(5))
def test_hands_are_from_south_whoever_deals(digit, dealer, missing):
    hands = [hand * (place != missing) for place, hand in enumerate([SOUTH, WEST, NORTH, EAST])]
    assert read_bytes(f"md|{digit}{','.join(hands)}|") == [Board(DEAL, dealer=dealer)]


@pytest.mark.parametrize(
    "hands",
    [
        HANDS.lower(),
        HANDS.replace("T", "10"),
        HANDS.replace("S", "♠").replace("H", " ♥"),
        HANDS.replace("SK9862H873", "H378S2689K"),
        HANDS + "SHDC",
        HANDS[:-1],
    ],
)
def test_spellings_of_hands(hands):
    assert read_bytes(f"MD|3{hands}|")[0].deal == DEAL


def test_a_teachers_file_has_no_rooms():
    text = "Lesson 3 | splinters\n\n" + UPLOAD.format(5) + "Next week\n" + UPLOAD.format(6)
    assert read_bytes(text) == [
        Board(DEAL, number=number, dealer="N", vulnerability="none") for number in (5, 6)
    ]


def test_what_is_left_out_comes_from_the_place():
    boards = [Board(DEAL, number=n, vulnerability="none") for n in (1, 2, 3)]
    assert read_bytes(f"md|{HANDS}|\n" * 3) == boards


def test_labels_before_the_deal():
    line = "mn|Cup|pn|s,w,n,e|qx|o{0},BOARD {0}|rh||ah|Board {0}|md|3" + HANDS + "|sv|b|\n"
    boards = read_bytes(line.format(3) + "sa|0|mb|1C|an|!|pg||\n" + line.format(9))
    assert [(b.number, b.tags["Event"], b.auction) for b in boards] == [
        (3, "Cup", ("1C",)),
        (9, "Cup", ()),
    ]
    assert boards[0].annotations.calls == {0: Remark(alert=True)}


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("MDsv|o|pg||\nah|Board 6|MDsv|b|pg||", ["1 None", "6 All"]),
        ("MD\nsv|b|ah|Board 6|MD", ["1 None", "6 All"]),
        ("MD\nrh||ah|Board 6|pn|a,b,c,d|MDsv|b|", ["1 None", "6 All"]),
        ("MDmb|p|\nah|Board 6|sv|b|MDmb|p|", ["1 None", "6 All"]),
        ("MDmb|p|ah|Board 6|sv|b|MDmb|p|", ["1 None", "6 All"]),
        ("MD\npg||\nah|Board 6|\nsv|b|\nMD", ["1 None", "6 All"]),
        ("MDpg||\nsv|b|qx|o6|MD", ["1 None", "6 All"]),
        ("ah|Board 8|MDpg||\nsv|b|ah|Board 6|MDpg||", ["8 None", "6 All"]),
        ("ah|Board 8|MDpg||sv|b|ah|Board 6|MDpg||", ["8 None", "6 All"]),
        ("MDmb|p|ah|Board 6|sv|b|\nMDmb|p|", ["6 All", "2 None"]),
        ("MD\nah|Board 6|sv|b|\nMD", ["6 All", "2 None"]),
        ("MD\nah|Board 6|sv|b|pg||MD", ["6 All", "2 None"]),
        ("MD\nsv|b|MDsv|e|", ["1 All", "2 EW"]),
        ("pg||MDsv|b|MD", ["1 All", "2 None"]),
        ("qx|o1|MDpg||sv|b|qx|o2|MD", ["1 All", "2 None"]),
    ],
)
def test_number_and_vulnerability_stay_with_their_own_board(caplog, text, labels):
    assert labels_of(text) == labels
    assert not caplog.text


def test_a_vulnerability_without_a_board(caplog):
    assert labels_of("sv|b|MD\nsv|e|") == ["1 All"]
    assert "line 2: this vulnerability (sv|) has no board" in caplog.text


@pytest.mark.parametrize(
    ("heading", "number", "is_kept"),
    [
        ("Board 7 - Stayman", 7, True),
        ("Hand 7: 2 over 1", 7, True),
        ("Donne 12", 12, False),
        ("Donne n° 12", 12, False),
        ("Spel nr. 12", 12, False),
        ("Board%2019", 19, False),
        ("#4", 4, False),
        ("Lesson 3", 1, True),
        ("2 over 1", 1, True),
        ("Deal 3NT", 1, True),
    ],
)
def test_headings(heading, number, is_kept):
    board = only(f"ah|{heading}|")
    assert board.number == number
    assert board.annotations.comments == ({"Deal": (heading,)} if is_kept else {})


def test_a_second_heading_is_a_comment_or_the_next_boards():
    board = only("ah|Board 7|mb|p|ah|Board 7: the reply|mb|1S|")
    assert board.annotations.calls == {0: Remark(comments=("Board 7: the reply",))}
    titles = ["Board 7, open", "Board 7, closed"]
    for end in ("", "\n"):
        boards = read_bytes(end.join(f"ah|{title}|md|3{HANDS}|" for title in titles))
        assert [(board.number, board.annotations.comments) for board in boards] == [
            (7, {"Deal": (title,)}) for title in titles
        ]


@pytest.mark.parametrize("end", ["", "\n"])
@pytest.mark.parametrize(
    ("head", "layout"),
    [
        ("vg|Cup,1,I,1,3,A,0,B,0|rs|,|pn|h,h,h,h,i,i,i,i|pg||", "{slot}{names}{deal}sv|b|pg||"),
        ("pn|h,h,h,h,i,i,i,i|pg||", "{slot}{deal}{names}sv|b|pg||"),
        ("pn|h,h,h,h|", "{slot}{names}{deal}sv|b|"),
        ("mn|Cup|pn|h,h,h,h|pg||", "{slot}mn|Cup|{names}{deal}sv|b|"),
        ("pn|h,h,h,h|pg||", "{names}{slot}{deal}sv|b|"),
    ],
)
def test_a_board_may_repeat_the_labels_of_the_files_head(head, layout, end):
    lines = [
        layout.format(slot=f"qx|o{number}|", names=f"pn|{name},w,n,e|", deal=f"md|3{HANDS}|")
        for number, name in enumerate("ab", 1)
    ]
    boards = read_bytes(end.join([head, *lines]))
    assert [(b.number, b.tags["South"], b.vulnerability.value) for b in boards] == [
        (1, "a", "All"),
        (2, "b", "All"),
    ]


def test_the_heads_names_outlast_a_boards_own():
    text = f"pn|h,,,|pg||qx|o1|pn|a,,,|md|3{HANDS}|qx|o2|md|3{HANDS}|"
    assert [board.tags["South"] for board in read_bytes(text)] == ["a", "h"]


def test_names_after_a_board_without_a_deal_are_the_next_boards():
    [board], [error] = skipping(f"pn|a,,,|qx|o1|\npn|b,,,|qx|o2|md|3{HANDS}|")
    assert (board.number, board.tags["South"]) == (2, "b")
    assert "line 1: the board that starts here has no deal" in error


def test_names_stay_with_their_own_board():
    text = f"md|3{HANDS}|\npn|a,b,c,d|md|3{HANDS}|\nmd|3{HANDS}|pn|e,f,g,h|\nmd|3{HANDS}|"
    assert [board.tags.get("South") for board in read_bytes(text)] == [None, "a", "e", None]


def test_a_vugraph_match(caplog):
    boards = read_bytes(VUGRAPH)
    assert [
        (b.number, b.tags["Room"], b.tags["North"], str(b.contract), b.result) for b in boards
    ] == [
        (17, "Open", "n1", "3NT", 10),
        (17, "Closed", "n2", "3NT", 9),
        (18, "Open", "n1", "None", None),
        (18, "Closed", "n2", "4HX", 8),
    ]
    match = {"Event": "Spring Cup", "Stage": "Segment 2", "HomeTeam": "Reds", "VisitTeam": "Blues"}
    assert match.items() <= boards[3].tags.items()
    assert boards[0].annotations.comments == {"Deal": ("Welcome back",)}
    assert boards[0].annotations.cards == {3: Remark(comments=("A good start",))}
    assert not caplog.text


def test_line_breaks_may_fall_anywhere(caplog):
    flat = VUGRAPH.replace("\n", "")
    expected = read_bytes(VUGRAPH)
    assert read_bytes(flat) == read_bytes(flat.replace("|", "|\n")) == expected
    flat = flat.replace("Welcome back", "").replace("A good start", "")
    for width in range(3, 45):
        wrapped = "\n".join(textwrap.wrap(flat, width, drop_whitespace=False))
        assert read_bytes(wrapped) == read_bytes(flat), width
    assert not caplog.text


def test_a_comment_may_have_lines_and_links():
    text = f"See\n# this\nhttps://www.bridgebase.com/tools/handviewer.html?s={SOUTH}"
    assert only(f"nt|{text}|pg||").annotations.comments == {"Deal": (text,)}


def test_players_may_change_during_a_match():
    change = "pn|S1,W1,N1,E1,S2,W2,N2,E2|pg||\n"
    boards = read_bytes(VUGRAPH.replace("qx|o18", change + "qx|o18") + change)
    assert [board.tags["North"] for board in boards] == ["n1", "n2", "N1", "N2"]
    boards = read_bytes(VUGRAPH.replace("mc|10|", change + "mc|10|"))
    assert [(board.tags["North"], board.result) for board in boards[:2]] == [("N1", 10), ("N2", 9)]


def test_a_pairs_tournament(caplog):
    head = "vg|Pairs, evening,BBO,P,1,2,,,,|rs|3NE=,,4SS-1,|pw|a,b,c,d,e,f,g,h|mp|7,,3,|bn|11,12|\n"
    boards = read_bytes(head + f"qx|o1|md|3{HANDS}|\nqx|o2|md|3{HANDS}|")
    assert [(b.number, b.tags["South"], b.result) for b in boards] == [(11, "a", 9), (12, "e", 9)]
    assert boards[0].tags["Event"] == "Pairs, evening"
    assert "Room" not in boards[0].tags
    assert "line 1: the LIN command mp| is not read" in caplog.text


def test_a_match_says_nothing_of_a_file_joined_to_it():
    assert read_bytes(VUGRAPH + MOVIE)[4] == read_bytes(MOVIE)[0]


@pytest.mark.parametrize("calls", ["-p1Np3Nppp", "P 1NT Pass 3nt AP", "p|mb|1np3n|mb|ppp"])
def test_several_calls_in_one_command(calls):
    assert only(f"mb|{calls}|").auction == CALLS


def test_alerts_and_explanations():
    board = only("mb|1C!|an|16+ |mb|1D!d|an|0-7, no !S|nt|Hm|mb|r|an||mb|?|")
    assert board.auction == ("1C", "1D", "X", "XX")
    assert board.annotations.calls == {
        0: Remark("16+", alert=True),
        1: Remark(alert=True),
        2: Remark("0-7, no !S", comments=("Hm",)),
    }


def test_whole_play_gives_the_result():
    hands = ",".join(f"{suit}AKQJT98765432" for suit in "SHDC")
    cards = "".join(f"pc|{suit}{rank}|" for rank in "AKQJT98765432" for suit in "HDCS")
    [board] = read_bytes(f"md|1{hands}|mb|1Nppp|{cards}")
    assert (len(board.play), board.result) == (52, 0)
    assert only(AUCTION + TRICK).result is None


@pytest.mark.parametrize(
    ("record", "calls", "cards", "result", "warning"),
    [
        ("mb|1S|mb|1H|mb|p|", 1, 0, None, "East's 1H is insufficient over 1S; board 1 keeps the 1"),
        ("mb|1S|mb|8H|mb|p|", 1, 0, None, "'8H' is not a call"),
        (AUCTION + "mb|p|" + TRICK, 7, 4, None, "comes after the auction has ended"),
        (AUCTION + "pc|S6|pc|H4|mc|9|", 7, 1, 9, "H4 is a revoke"),
        (AUCTION + "pc|S6|pc|s|pc|SQ|", 7, 1, None, "'s' is not a card"),
        (AUCTION + TRICK + "up|1|pc|S4|mc|9|", 7, 4, None, "up| takes back cards"),
        ("mb|1S|ub|1|mb|2S|mb|ppp|mc|9|", 1, 0, None, "ub| takes back calls"),
        (TRICK, 0, 0, None, "cards are played, but there is no contract"),
        ("mc|9|", 0, 0, None, "tricks are claimed, but there is no contract"),
        (AUCTION + "mc|14|", 7, 0, None, "the claim '14' is not a number of tricks"),
        (AUCTION + TRICK + "mc|0|", 7, 4, 0, "the result is 0, but declarer wins 1 of the 1"),
        (AUCTION + "mc|1", 7, 0, 1, "mc|1 lacks its closing |"),
        ("zz|top|", 0, 0, None, "the LIN command zz| is not read"),
        ("pn|a,b,Jr,c,d|", 0, 0, None, "5 names cannot be given their seats"),
    ],
)
def test_a_faulty_record_keeps_its_deal(caplog, record, calls, cards, result, warning):
    board = only(record)
    assert (len(board.auction), len(board.play), board.result) == (calls, cards, result)
    assert "boards, line 1: " in caplog.text
    assert warning in caplog.text


def test_only_what_is_wanted_is_warned_of(caplog):
    assert read_bytes(f"md|3{HANDS}|zz|1|mb|1S1H|pc|SA|", detail=Detail.DEAL) == [Board(DEAL)]
    assert not caplog.text


@pytest.mark.parametrize(("listed", "warning"), [("3NE+2", "but 10 tricks"), ("4SE=", "unlike")])
def test_the_record_outranks_the_list_of_results(caplog, listed, warning):
    board = read_bytes(VUGRAPH.replace("3NE+1", listed))[0]
    assert (str(board.contract), board.result) == ("3NT", 10)
    assert "line 2: the list of results has" in caplog.text
    assert warning in caplog.text


def test_a_bar_in_a_comment(caplog):
    assert only("mb|1S|an|five|six|mb|p|").notes == {0: "five|six"}
    assert "the | before 'six' is read as part of a text" in caplog.text


@pytest.mark.parametrize("sound", [UPLOAD.format(7), MOVIE + "\n"])
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (NORTH, "", "the deal has only South's and West's cards"),
        (HANDS, "", "no hand is given"),
        ("SK9", "SK", "South has 12 cards"),
        ("SK9", "SQ9", "the card SQ is dealt twice"),
        ("SK9", "SKx", "South's hand: 'SKX862' has an x"),
        ("SK9", "SKZ", "South's hand: 'Z'"),
        ("md|3", "md|5", "the dealer is 1 to 4"),
        (NORTH, f"{NORTH},{EAST},{EAST}", "a deal has four hands, not 5"),
        ("sv|", "sv|q", "the vulnerability is o, n, e or b"),
        ("|sv|", "sv|", "stands where a command"),
        ("md|", "mx|", "has no deal"),
    ],
)
def test_damage_loses_only_its_own_board(sound, old, new, cause):
    boards, [error] = skipping(sound + sound.replace(old, new) + sound)
    assert boards == read_bytes(sound * 2)
    assert "boards, line 2: " in error
    assert cause in error


@pytest.mark.parametrize("sound", [UPLOAD.format(7), MOVIE + "\n"])
def test_a_line_that_is_cut_short_is_never_lost_unseen(sound):
    for length in range(len("qx|o7"), sound.index(NORTH) + len(NORTH)):
        for rest in (sound, ""):
            boards, errors = skipping(f"{sound}{sound[:length]}\n{rest}")
            assert boards == read_bytes(sound + rest), length
            assert len(errors) == 1, length


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize(
    "sound",
    [
        MOVIE,
        UPLOAD.format(7).strip(),
        f"md|3{HANDS}|",
        f"st||md|3{HANDS}|",
        f"md|3{HANDS}|sv|b|mb|p|",
        f"nt|Hello|md|3{HANDS}|",
        f"ah|Board 7|sv|b|md|3{HANDS}|",
    ],
)
def test_a_lost_bar_costs_no_other_board(sound, place):
    expected = read_bytes(f"{sound}\n" * 3)
    del expected[place]
    for bar in (index for index, character in enumerate(sound) if character == "|"):
        lines = [sound] * 3
        lines[place] = sound[:bar] + sound[bar + 1 :]
        boards, errors = skipping("\n".join(lines))
        assert len(boards) + len(errors) == 3, lines[place]
        others = boards if errors else boards[:place] + boards[place + 1 :]
        assert others == expected, lines[place]


@pytest.mark.parametrize(
    "first", [f"pn s,w,n,e md 3{HANDS} sv o", f"md3{HANDS}", f"st%7C%7Cmd%7C3{HANDS}%7C"]
)
def test_a_damaged_first_board_does_not_hide_the_format(first):
    boards, errors = skipping(f"{first}\nTitle\n{first}\n{MOVIE}")
    assert boards == read_bytes(MOVIE)
    assert ["line 1" in errors[0], "line 3" in errors[1], len(errors)] == [True, True, 2]


def test_a_damaged_first_line_of_another_format_is_not_taken_for_lin():
    boards, [_] = skipping(f"{NORTH} {EAST} {SOUTH} {WEST[:-1]}\n{DEAL}")
    assert boards == [Board(DEAL, number=2)]


def test_a_file_without_line_breaks_is_streamed(monkeypatch):
    board = MOVIE + "nt|Well played|"
    expected = read_bytes(board) * 900
    chunks = iter([("\ufeff" + board * 300).encode(), *[board.encode() * 300] * 3])
    monkeypatch.setattr(boards_file, "input_chunks", lambda path: chunks)
    boards = boards_file.read_boards("long.lin")
    first = next(boards)
    assert next(chunks), "the last chunks are not yet read"
    assert [first, *boards] == expected


def test_a_deal_in_another_format_is_not_passed_over():
    boards, [error] = skipping(f"{MOVIE}\n{DEAL}\n{MOVIE}")
    assert len(boards) == 2
    assert "line 2" in error


@pytest.mark.slow
@settings(max_examples=200)
@given(
    damaged(VUGRAPH + MOVIE, ["", "|", "\n", ",", "qx|c1|", "pn|", "up|", "an|", "&#0;", "9" * 30])
    | st.binary().map(b"md|".__add__)
)
def test_any_bytes_give_sound_boards_or_an_input_error(data):
    with contextlib.suppress(InputError):
        for board in read_bytes(data, on_damage=lambda error: None):
            assert Board(**vars(board)) == board
