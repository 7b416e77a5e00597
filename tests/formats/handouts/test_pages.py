"""What HTML and PDF handouts show, read back from the page."""

import random
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings

from redouble.bridge.annotations import Annotations, Passage, Remark
from redouble.bridge.boards import Board
from redouble.bridge.tables import TrickTable
from redouble.formats.handouts.pieces import card_words
from redouble.formats.read import read_boards
from tests.support.board_strategies import annotated_boards, random_board
from tests.support.files import RECORD_FILES, losses, written
from tests.support.handouts import assert_tidy, by_board, hands_in, rows_in, sheets

both = pytest.mark.parametrize("kind", ["html", "pdf"])
SUIT = "AKQJT98765432"
FREAKS = [
    Board(f"N:{SUIT}... .{SUIT}.. ..{SUIT}. ...{SUIT}", number=10**18 - 1),
    Board("N:.AKQJT98.AKQJT9. AKQJT98...AKQJT9 .765432.8765432. 765432...8765432", number=123456),
    Board("N:AKQJT9876.2.2.32 5.AKQJT987.43.54 43.65.AKQJT98.76 2.43.765.AKQJT98", number=4),
    Board("N:A.K.. K.A.. ..AK. ...AK", number=3),
]
DEAL = "N:Q73.AQ52.762.Q83 AT54.K6.KQT43.K9 K9862.873.98.J74 J.JT94.AJ5.AT652"
# Every entry differs from its neighbours. By strain from spades, and declarer from North.
TABLE = TrickTable((4, 8, 5, 7, 3, 9, 2, 10, 1, 11, 0, 12, 6, 7, 5, 8, 2, 9, 3, 10))
PLAYED = Board(
    DEAL,
    number=2,
    auction="1D P 1H X XX P 3NT P P P",
    play="S3 SA",
    result=10,
    tags={"North": "Anna", "East": "Bo", "South": "Cy", "West": "Di"},
    annotations=Annotations({4: Remark("three !H", alert=True), 6: Remark("to play")}),
)


def lesson(count, **tags):
    rng = random.Random(count)
    return [replace(random_board(rng, number + 1), tags=tags) for number in range(count)]


def hands(board, seats):
    return [str(board.deal)[2:].split()["NESW".index(seat)] for seat in seats]


def shown(pages):
    return [(number, hands_in(pieces)) for number, pieces in by_board(pages)]


@both
@pytest.mark.parametrize(("count", "paper"), [(5, "letter"), (8, "a4"), (23, "letter")])
def test_records_have_every_hand_in_its_place(kind, count, paper):
    boards = lesson(count) + FREAKS[:1]
    expected = [(board.number, hands(board, "NWES")) for board in boards]
    assert shown(sheets(boards, kind, paper=paper)) == expected


@both
def test_dealer_vulnerability_and_points(kind):
    boards = [Board(DEAL, number=number) for number in (1, 2, 3, 4)]
    rows = [rows_in(pieces) for _, pieces in by_board(sheets(boards, kind))]
    assert [each[0] for each in rows] == [
        "Board 1 Dealer North · None vulnerable",
        "Board 2 Dealer East · N-S vulnerable",
        "Board 3 Dealer South · E-W vulnerable",
        "Board 4 Dealer West · Both vulnerable",
    ]
    [(_, pieces)] = by_board(sheets(boards[:1], kind))
    middle = next(each for each in pieces if each.text == "HCP")
    near = [each for each in pieces if abs(each.x - middle.x) + abs(each.y - middle.y) < 26]
    assert rows_in(each for each in near if each != middle) == ["10", "11 15", "4"]


@both
@pytest.mark.parametrize(
    ("sheet", "sections"),
    [
        ("seats", {"North": "N", "East": "E", "South": "S", "West": "W"}),
        ("partnerships", {"North-South": "NS", "East-West": "WE"}),
        ("S", {"South": "S"}),
        ("EW", {"East-West": "WE"}),
    ],
)
def test_a_practice_sheet_has_its_own_hands(kind, sheet, sections):
    boards = lesson(2) + FREAKS
    pages = sheets(boards, kind, sheets=(sheet,))
    assert [page.pieces[0].text for page in pages] == list(sections)
    for page, seats in zip(pages, sections.values(), strict=True):
        assert shown([page]) == [(board.number, hands(board, seats)) for board in boards]


@both
@pytest.mark.parametrize("sheet", ["N", "NS"])
def test_nothing_that_a_sheet_hides_changes_a_byte_of_it(kind, sheet):
    north, east, south, west = DEAL.split()
    plain = Board(
        f"{north} {west} {south} {east}" if sheet == "NS" else f"{north} {south} {west} {east}",
        number=2,
    )
    tags, notes = {**PLAYED.tags, "Description": "żółta kind"}, Annotations(comments={"": ("żal",)})
    rich = replace(PLAYED, tricks=TABLE, tags=tags, annotations=notes)
    style = {"sheets": (sheet,), "double_dummy": True}
    assert written([rich], kind, **style) == written([plain], kind, **style)


@both
def test_sections_come_in_order_on_numbered_pages(kind):
    boards = lesson(9, Event="Tuesday", Description="weak two")
    pages = sheets(boards, kind, sheets=("W", "records", "NS"), origin=f"seed {2**64 - 1}")
    names = ["West", "Hand records", "North-South", "North-South"]
    for number, (page, name) in enumerate(zip(pages, names, strict=True), 1):
        assert page.text.startswith(f"Tuesday {name} ")
        assert page.text.endswith(f"seed 18446744073709551615 Page {number}")
        assert page.text.count("weak two") == 9 * (name == "Hand records")


@pytest.mark.parametrize(
    ("count", "per_page"),
    [
        (8, (8, 8, 8, 8)),
        (16, (8, 8, 16, 8)),
        (24, (12, 8, 12, 8)),
        (32, (8, 8, 16, 8)),
        (36, (12, 6, 12, 6)),
    ],
)
def test_the_usual_sets_fill_their_pages(count, per_page):
    boards = [replace(board, tricks=TABLE) for board in lesson(count)]
    styles = [{}, {"double_dummy": True}, {"sheets": ("N",)}, {"sheets": ("NS",)}]
    for style, expected in zip(styles, per_page, strict=True):
        pages = written(boards, "html", **style).split(b"<section>")[1:]
        assert {page.count(b">Board ") for page in pages} == {expected}


@both
def test_the_table_and_par(kind):
    [(_, pieces)] = by_board(sheets([Board(DEAL, tricks=TABLE)], kind, double_dummy=True))
    corner = next(each for each in pieces if each.text == "NT")
    table = [e for e in pieces if e.x > corner.x - 85 and corner.y - 1 < e.y < corner.y + 60]
    assert rows_in(table) == [
        "♣ ♦ ♥ ♠ NT",
        "N 6 1 3 4 2",
        "S 5 0 2 5 3",
        "E 7 11 9 8 9",
        "W 8 12 10 7 10",
    ]
    # North-South's best save, 7♣X by North, costs 1700.
    assert "ParE-W+9206♦byW" in "".join(each.text for each in pieces).replace(" ", "")


@both
def test_par_for_a_save_a_passed_out_deal_and_an_unfinished_table(kind):
    save = TrickTable((8, 4, 8, 4, 3, 10, 3, 10, *[6] * 12))
    boards = [
        Board(DEAL, number=3, tricks=save),
        Board(DEAL, tricks=TrickTable((6,) * 20)),
        Board(DEAL, tricks=TrickTable((None, *TABLE.entries[1:]))),
    ]
    [page] = sheets(boards, kind, double_dummy=True)
    text = page.text.replace(" ", "")
    assert "ParE-W+3004♠X−2byN-S" in text
    assert "Par0Passedout" in text
    assert (text.count("Par"), text.count("?")) == (2, 1)


@both
def test_a_played_board(kind):
    [page] = sheets([PLAYED], kind)
    start = next(each for each in page.pieces if each.text == "3NT by West")
    rows = rows_in(each for each in page.pieces if each.x >= start.x - 1 and each.y >= start.y)
    assert [row.replace(" ", "") for row in rows[:-1]] == [
        "3NTbyWestE-W+430",
        "Lead♠3·10tricks(+1)",
        "WestNorthEastSouth",
        "DiAnnaBoCy",
        "1♦Pass",
        "1",
        "1♥XXX!Pass",
        "2",
        "3NTPassPassPass",
        "1three♥",
        "2toplay",
        "1N♠3♠AWinningcardsarebold",
    ]
    first_call = next(each for each in page.pieces if each.text in ("1", "1♦") and each.x > start.x)
    assert first_call.x == pytest.approx(
        next(e.x for e in page.pieces if e.text == "East"), abs=0.1
    )


@both
@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"auction": "P P P P"}, "Passed out"),
        ({"tags": {"Contract": "Pass"}}, "Passed out"),
        (
            {"contract": "3NTX", "declarer": "N", "result": 7},
            "3NTX by North E-W +300 7 tricks (−2)",
        ),
        ({"result": 1}, "1 trick"),
        ({"result": 2, "tags": {"Room": "Closed"}}, "Closed room · 2 tricks"),
    ],
)
def test_a_result_without_all_its_parts(kind, fields, words):
    boards = [Board(DEAL, **fields)]
    assert words in sheets(boards, kind)[0].text
    assert losses(boards, kind) == {}


def squashed(page):
    return page.text.replace(" ", "")


def test_the_play_goes_by_tricks_with_the_winners_bold():
    board = replace(PLAYED, play="S3 SA S2 SJ DK D8 D5 D2 H6 H3 HJ HQ C3")
    text = squashed(sheets([board], "pdf")[0])
    for trick in ("1N♠3♠A♠2♠J", "2E♦K♦8♦5♦2", "3E♥6♥3♥J♥Q", "4N♣3"):
        assert trick in text
    play = written([board], "html").decode().rpartition("to play")[2]
    bold = re.findall('class="b">(.*?)</text>', play)
    assert sorted(re.sub("<.*?>|\ufe0e", "", card) for card in bold) == ["♠A", "♥Q", "♦K"]


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_a_whole_play_stays_on_the_page_of_its_board(paper):
    position = replace(PLAYED, play=()).position()
    while position.tricks_left:
        position = position.play(position.legal_cards()[0])
    pages = sheets([replace(PLAYED, play=position.played)] * 6, "pdf", paper=paper)
    last = "".join(map(card_words, position.played[-4:]))
    counts = [(page.text.count("Board"), squashed(page).count(last)) for page in pages]
    assert counts == [(3, 3), (3, 3)]
    assert_tidy(pages)


@both
def test_comments_come_in_the_order_of_events(kind):
    notes = Annotations(
        {4: Remark(comments=("Shows !H.",))},
        {1: Remark("Forced.")},
        {"Play end": ("Last.",), "Auction end": (r"Lead the \SQ!Shall we?",), "": ("First.",)},
    )
    boards = [replace(PLAYED, annotations=notes)]
    [page] = sheets(boards, kind)
    assert "First.East'sXXShows♥.Leadthe♠Q!Shallwe?Trick1,♠AForced.Last." in squashed(page)
    assert losses(boards, kind) == {}


@both
def test_a_comment_s_prose_is_rejoined_and_its_columns_are_kept(kind):
    typed = "One sentence\r\non two lines.\r\nAnother.\r\n\r\nAnna      190\r\nWilliam   184"
    [page] = sheets([Board(DEAL, annotations=Annotations(comments={"": (typed,)}))], kind)
    rows = ["One sentence on two lines.", "Another.", "Anna 190", "William 184"]
    assert rows_in(page.pieces)[-5:-1] == rows
    assert len({each.x for each in page.pieces if each.text in ("190", "184")}) == 1


@both
def test_a_long_comment_runs_on_over_pages(kind):
    typed = "word " * 3000 + "\n\n" + f"wide{' ' * 300}gap\n" * 2
    boards = [Board(DEAL, annotations=Annotations(comments={"": (typed,)})), PLAYED]
    pages = sheets(boards, kind)
    text = " ".join(page.text for page in pages)
    assert (text.count("word"), text.count("wide gap")) == (3000, 2)
    assert len(pages) > 2
    assert shown(pages) == [(board.number, hands(board, "NWES")) for board in boards]
    if kind == "pdf":
        assert_tidy(pages)


@both
def test_a_long_condition_stands_whole_under_its_board(kind):
    condition = "spades(north) >= 4 && clubs(north) <= 1 && hcp(north) >= 10 && hcp(north) <= 14"
    [page] = sheets(lesson(6, Description=condition), kind)
    assert page.text.count(condition) == 6


@both
def test_a_long_name_is_broken_between_its_words(kind):
    [page] = sheets(lesson(1, Description="splinter_in_diamonds_with_extras"), kind)
    assert "splinter_in_ diamonds_with_ extras" in page.text


@both
def test_the_longest_auction_runs_on_over_pages(kind):
    bids = [f"{level}{strain}" for level in range(1, 8) for strain in ("C", "D", "H", "S", "NT")]
    calls = "P P P " + " ".join(f"{bid} P P X P P XX P P" for bid in bids) + " P"
    notes = Annotations({3: Remark("word " * 900), 4: Remark("W" * 300)})
    board = Board(DEAL, auction=calls, annotations=notes, tags={"North": "Wm " * 30})
    pages = sheets([board, PLAYED], kind)
    text = " ".join(page.text for page in pages)
    assert (text.count("Pass"), text.count("word"), text.count("Wm")) == (214 + 5, 900, 30)
    assert sum(map(len, re.findall("WW+", text))) == 300
    assert "Board 1, continued" in pages[1].text
    if kind == "pdf":
        assert_tidy(pages)


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize(
    ("tags", "style"),
    [
        ({"Description": "W" * 12}, {"sheets": ("records", "E", "EW")}),
        ({"Event": "W" * 300}, {"sheets": ("records", "N", "NS")}),
        ({"Event": "Long jump " * 30, "Description": "W" * 56}, {"double_dummy": True}),
        ({"Description": "hcp(north)>=12&&" * 12}, {"double_dummy": True}),
        ({"Description": "a long kind " * 40}, {"double_dummy": True}),
    ],
)
def test_freaks_never_overlap_or_leave_the_page(paper, tags, style):
    # Par has a line for each of 3NT, 5♣ and 5♦.
    table = TrickTable((9, 0) * 4 + (11, 0) * 4 + (9, 0) * 2)
    boards = [
        replace(each, tags=tags, tricks=table if each.deal.size == 13 else None) for each in FREAKS
    ]
    pages = sheets(boards * 3, "pdf", paper=paper, origin="seed " + "9" * 200, **style)
    assert_tidy(pages)
    assert shown(pages)[:4] == [(board.number, hands(board, "NWES")) for board in boards]


@both
@settings(max_examples=10, deadline=None, derandomize=True)
@given(board=annotated_boards())
def test_any_board_reads_back(kind, board):
    pages = sheets([board], kind, double_dummy=True)
    assert shown(pages) == [(board.number, hands(board, "NWES"))]
    if kind == "pdf":
        assert_tidy(pages)


@pytest.mark.skipif(not RECORD_FILES, reason="the shared records are absent")
def test_a_real_match():
    boards = list(read_boards(next(each for each in RECORD_FILES if each.name == "f1us1bra.pbn")))
    pages = sheets(boards[:8], "pdf")
    assert shown(pages) == [(board.number, hands(board, "NWES")) for board in boards[:8]]
    assert "Campos Meckstroth Villas Boas Rodwell" in pages[0].text
    assert_tidy(pages)


@both
def test_titles_that_differ_stand_with_their_boards(kind):
    boards = [Board(DEAL, tags={"Event": title}) for title in ("Monday", "Friday", "?")]
    records, north = sheets(boards, kind, sheets=("records", "N"))
    titles = [{"Monday", "Friday"} & set(rows_in(each)) for _, each in by_board([records])]
    assert records.text.startswith("Hand records")
    assert titles == [{"Monday"}, {"Friday"}, set()]
    assert "day" not in north.text
    assert losses(boards, kind) == {}
    assert losses(boards, kind, sheets=("N",)) == {"titles that differ": 2}
    assert sheets(boards[:0:-1], kind)[0].text.startswith("Friday Hand records")


@both
def test_a_title_too_long_for_a_heading_is_not_cut(kind):
    boards = lesson(1, Event="word " * 100)
    assert sheets(boards, kind)[0].text.count("word") == 100
    assert losses(boards, kind, sheets=("N",)) == {"a title of over 300 characters": 1}


@both
def test_what_is_left_out_is_reported(kind):
    for sheet in ("records", "seats", "partnerships"):
        assert losses(lesson(2, Event="Class", Description="kind"), kind, sheets=(sheet,)) == {}
    notes = replace(
        PLAYED.annotations,
        cards={0: Remark(glyphs=(8,))},
        comments={"": ("Well bid",)},
        sections={"ScoreTable": ("1 2 430",)},
        after=(Passage({}, {"": ("The end",)}, {}),),
    )
    boards = [replace(PLAYED, tricks=TABLE, annotations=notes)]
    unshown = {"verdicts on calls and cards", "tables under tags", "text between boards"}
    assert set(losses(boards, kind, double_dummy=True)) == unshown
    assert set(losses(boards, kind)) == unshown | {"double-dummy tables without --double-dummy"}
    assert set(losses(boards, kind, sheets=("NS",), double_dummy=True)) == {
        *("auctions", "contracts", "play", "results", "players' names"),
        *("notes on calls", "comments", "double-dummy tables without --sheets records"),
    }
    assert "Par" not in sheets(boards, kind)[0].text


@both
def test_no_boards_give_one_page(kind):
    assert [page.text for page in sheets([], kind)] == ["Hand records Page 1"]
