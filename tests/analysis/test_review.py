"""`redouble review`, and the Python function behind it."""

import json
import os
import sys
from dataclasses import FrozenInstanceError, replace
from html.parser import HTMLParser

import pytest

from redouble import Board, Card, Seat, Slip, Solver, TrickTable, read_boards, review, write_boards
from redouble.reports import progress_bar
from tests.support.common import ROOT
from tests.support.lin_samples import AUCTION, HANDS
from tests.support.solved_list import LIST

EXAMPLE = ROOT / "examples" / "played.pbn"
BOARD = next(read_boards(EXAMPLE))
BARE = Board(BOARD.deal)
# South has just led towards dummy's tenace.
ENDING = Board("N:AQ.2.. 54.3.. 32.A.. K6.4..", contract="1NT", declarer="S", play="H4 H2 H3 HA S2")
ALL_SOLVED = bool(os.environ.get("REDOUBLE_ALL_SOLVED"))


@pytest.fixture
def file_of(tmp_path):
    def write(*boards, name="boards.jsonl"):
        write_boards(boards, tmp_path / name)
        return tmp_path / name

    return write


@pytest.fixture
def reviewed(redouble):
    """The objects of the boards, and the totals."""

    def run(*arguments, **more):
        result = redouble("review", *arguments, "--json", **more)
        assert result.status == 0, result.err
        *boards, last = map(json.loads, result.out.splitlines())
        return boards, last["totals"]

    return run


def losses(record):
    roles = ("lead", "declarer", "defence")
    return [(record[role]["cost"], record[role]["boards"]) for role in roles]


def test_a_lead_that_costs():
    found = review(BOARD)
    better = tuple(map(Card.parse, ["S9", "S8", "S6", "S2"]))
    south, king = Seat.SOUTH, Card.parse("SK")
    assert found.slips == (
        Slip(trick=1, seat=south, player=south, role="lead", card=king, cost=1, better=better),
    )
    assert (found.par.score, found.trace[:2], found.unexplained) == (-400, (9, 10), -1)
    with pytest.raises(FrozenInstanceError):
        found.slips = ()


def test_only_a_board_is_reviewed():
    with pytest.raises(TypeError, match="one Board"):
        review(str(EXAMPLE))
    with pytest.raises(TypeError, match="a Solver"):
        review(BOARD, solver=2)


def test_dummys_card_is_declarers_and_an_ending_has_no_par_or_lead(file_of, reviewed, redouble):
    play = (*ENDING.play, "S6", "SA")
    path = file_of(replace(ENDING, play=play, result=9))
    [board], totals = reviewed(path)
    assert board["slips"] == [
        {"trick": 2, "seat": "N", "player": "S", "role": "declarer", "card": "SA", "cost": 1}
        | {"better": ["SQ"]}
    ]
    assert (board["par"], board["score"], board["unexplained"]) == (None, None, None)
    assert losses(totals) == [(0, 0), (1, 1), (0, 1)]
    assert [each["name"] for each in totals["players"]] == ["East", "South", "West"]
    assert "South plays SA from dummy, which costs 1 trick." in redouble("review", path).out


def test_alternatives_are_solved_only_where_a_card_cost(monkeypatch):
    asked, card_values = [], Solver.card_values
    monkeypatch.setattr(Solver, "card_values", lambda *args: asked.append(1) or card_values(*args))
    assert review(BOARD, par=False).par is None
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("contract", "words"),
    [("4NT", "1 trick and lets the contract make."), ("3NT", "1 trick."), ("5NT", "1 trick.")],
)
def test_a_card_that_decides_the_contract(redouble, file_of, contract, words):
    path = file_of(replace(BOARD, auction=(), contract=contract))
    assert f"which costs {words}" in redouble("review", path, "--no-par").out


@pytest.mark.parametrize(("result", "gap"), [(11, 1), (10, 0), (8, -2), (None, None)])
def test_a_claim_is_blamed_on_no_card(file_of, reviewed, result, gap):
    [board], totals = reviewed(file_of(replace(BOARD, result=result)), "--no-par")
    assert (board["unexplained"], totals["unexplained"]) == (gap, bool(gap))
    assert losses(totals) == [(1, 1), (0, 1), (0, 1)]


def test_a_result_that_the_whole_play_contradicts(redouble, file_of):
    position = BOARD.position()
    while cards := position.legal_cards():
        position = position.play(cards[0])
    taken = position.tricks_won("E")
    path = file_of(replace(BOARD, play=position.played, result=taken + 1))
    shown = redouble("review", path, "--no-par").out
    assert f"The result says {taken + 1}, but the cards give declarer {taken} tricks." in shown


def test_boards_without_play_count_for_nobody(redouble, reviewed, file_of, tmp_path):
    path = file_of(
        BARE,
        replace(BARE, auction="P P P P"),
        replace(BARE, contract="3NT"),
        replace(BOARD, play=()),
        replace(BOARD, play="S2"),
    )
    boards, totals = reviewed(path, "-o", tmp_path / "r.txt", "-o", tmp_path / "r.html")
    assert [board["score"] for board in boards] == [None, 0, None, -400, -400]
    assert {board["par"]["score"] for board in boards} == {-400}
    assert (totals["boards"], totals["played"]) == (5, 1)
    assert losses(totals) == [(0, 1), (0, 0), (0, 0)]
    for name in ("r.txt", "r.html"):
        text = (tmp_path / name).read_text(encoding="utf-8")
        for words in ("No contract is", "Passed out", "no declarer is", "No play is"):
            assert words in text


def test_two_rooms_share_a_table_but_not_their_players(reviewed, file_of, monkeypatch):
    solved, table = [], Solver.table
    monkeypatch.setattr(Solver, "table", lambda *args: solved.append(1) or table(*args))
    path = file_of(
        replace(BOARD, tags={"Room": "Open", "East": "one"}),
        replace(BOARD, tags={"Room": "Closed", "South": "one", "North": "?"}, vulnerability="EW"),
    )
    boards, totals = reviewed(path, "--threads", 2)
    assert ([board["par"]["score"] for board in boards], len(solved)) == ([-400, -600], 1)
    assert {each["name"]: losses(each) for each in totals["players"]} == {
        "one": [(1, 1), (0, 1), (0, 1)],
        "East, closed room": [(0, 0), (0, 1), (0, 0)],
        "North, closed room": [(0, 0), (0, 0), (0, 1)],
        "North, open room": [(0, 0), (0, 0), (0, 1)],
        "South, open room": [(1, 1), (0, 0), (0, 1)],
    }


def test_a_stored_table_is_checked_and_not_used(redouble, file_of):
    result = redouble("review", file_of(replace(BOARD, tricks=TrickTable((7,) * 20))))
    assert "Par: -400" in result.out
    assert "the file's own table has 7 for North in spades, not 5" in result.err


@pytest.mark.parametrize("start", ["", "https://www.bridgebase.com/tools/handviewer.html?lin="])
def test_lin_and_links_on_standard_input(reviewed, start):
    lin = f"pn|s,w,n,e|md|3{HANDS}|sv|o|{AUCTION}pc|SK|pc|SJ|pc|S3|pc|SA|mc|11|"
    [board], totals = reviewed("-", "--no-par", script=f"{start}{lin}\n")
    assert (board["slips"][0]["card"], board["unexplained"]) == ("SK", 1)
    assert [each["name"] for each in totals["players"]] == ["e", "n", "s"]


def test_a_damaged_board(redouble, tmp_path):
    sound, report = EXAMPLE.read_text(), tmp_path / "report.html"
    text = "\n".join([sound, sound.replace("Q73.", "Q7."), sound])
    result = redouble("review", "-", "--no-par", script=text)
    assert (result.status, result.out.count("Board 1")) == (2, 1)
    assert "standard input, line" in result.err
    assert redouble("review", "-", "--no-par", "-o", report, script=text).status == 2
    assert not list(tmp_path.iterdir())
    result = redouble("review", "-", "--no-par", "--skip-bad", script=text)
    assert "2 boards, 2 with recorded play." in result.out
    assert "1 bad board skipped." in result.err


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("r.pdf", "a review is .html"),
        ("boards.jsonl", "never written over"),
        ("no/r.txt", "No such"),
    ],
)
def test_outputs_that_are_refused(redouble, file_of, output, cause):
    path = file_of(BOARD)
    result = redouble("review", path, "-o", path.parent / output)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err
    assert list(read_boards(path))[0].play == BOARD.play  # noqa: RUF015


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data.replace("\ufe0e", "")


def test_text_from_the_file_stays_text(redouble, file_of, tmp_path):
    name = '<img src="x">&amp;'
    tags = dict.fromkeys(("Event", "Room", "South", "East"), name) | {"North": "a\x1b[2Jb"}
    path, report = file_of(replace(BOARD, tags=tags)), tmp_path / "report.html"
    assert redouble("review", path, "-o", report).out == ""
    page = Page(report.read_text(encoding="utf-8"))
    assert not {"img", "script", "link"} & set(page.tags)
    assert "src" not in page.attributes
    assert f"South ({name}) leads ♠K, which costs 1 trick. Better: ♠9 ♠8 ♠6 ♠2" in page.text
    assert ("♠K −1" in page.text, page.tags.count("mark")) == (True, 1)
    assert "a?[2Jb" in redouble("review", path, "--no-par").out


def test_a_terminal_shows_progress(redouble, monkeypatch):
    drawn = []
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr("redouble.services.boards._SECONDS_BEFORE_COUNTING", 0)
    monkeypatch.setattr(progress_bar.ProgressBar, "__call__", lambda _, state: drawn.append(state))
    redouble("review", EXAMPLE, "--no-par")
    assert (drawn[-1].done, drawn[-1].share) == (1, 1)


@pytest.mark.skipif(not LIST.exists(), reason="needs ../shared/data/solved")
def test_the_solved_list(records, reviewed, file_of, tmp_path):
    """The list gives no level, and the cost of a card does not depend on it."""
    some = records if ALL_SOLVED else records[::50]
    path = file_of(
        *(
            Board(
                each.deal,
                contract=f"1{each.opening.strain.label}",
                declarer=each.opening.leader.after(3),
                play=each.lines["PLAY"][1],
            )
            for each in some
        ),
        name="list.pbn",
    )
    boards, totals = reviewed(path, "--no-par", "-o", tmp_path / "list.txt")
    expected = {"lead": 0, "declarer": 0, "defence": 0}
    for record, board in zip(some, boards, strict=True):
        trace, played = record.numbers("TRACE")[1:], board["played"]
        moves = {played[n]: trace[n + 1] - trace[n] for n in range(len(trace) - 1)}
        costs = {card: abs(move) for card, move in moves.items() if move}
        assert {slip["card"]: slip["cost"] for slip in board["slips"]} == costs
        for place, move in enumerate(moves.values()):
            expected["declarer" if move < 0 else "defence" if place else "lead"] += abs(move)
        if played[0] in costs:
            values = record.card_values()
            best = {card for card in values if values[card] == max(values.values())}
            assert set(board["slips"][0]["better"]) == best
    assert {role: totals[role]["cost"] for role in expected} == expected
    if ALL_SOLVED:
        text = (tmp_path / "list.txt").read_text(encoding="utf-8")
        for figure in ("leads: 79.0 ± 1.3 %", "Declarer: 0.68 ± 0.03", "defence: 0.55 ± 0.03"):
            assert figure in text


def test_the_averages_and_their_errors(redouble, file_of):
    path = file_of(BOARD, *[replace(BOARD, play="S2")] * 3)
    assert "leads: 75.0 ± 25.0 % cost nothing, over 4" in redouble("review", path, "--no-par").out
    path = file_of(replace(ENDING, play=(*ENDING.play, "S6", "SA")), replace(BOARD, play="S2"))
    line = "Declarer: 0.50 ± 0.50 tricks lost a board, over 2 boards (1.00 over the 1 with such"
    assert line in redouble("review", path, "--no-par").out
