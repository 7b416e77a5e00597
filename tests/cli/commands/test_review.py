"""`redouble review --player`: its reports and its options."""

import json
from dataclasses import replace

import pytest

from redouble import Board, review_player, write_boards

NAME = "Ann <b>Lee</b> SK"
# East throws the heart king under the ace.
BOARD = Board(
    "N:AQ4.QJ72.K95.QJ8 T872.K64.J83.K52 KJ3.A95.AQ72.T93 965.T83.T64.A764",
    dealer="S",
    auction="1NT P 3NT P P P",
    play="S9 S4 S2 SK HA H3 H2 HK",
    tags={"East": NAME, "West": "Bob"},
)


@pytest.fixture
def path(tmp_path):
    vulnerabilities = ("none", "none", "NS", "none")
    boards = [replace(BOARD, number=n, vulnerability=v) for n, v in enumerate(vulnerabilities, 1)]
    write_boards(boards, tmp_path / "boards.pbn")
    return tmp_path / "boards.pbn"


def test_each_report_begins_with_the_three_mistakes_that_cost_most(redouble, path):
    page, lines, text = (path.with_suffix(suffix) for suffix in (".html", ".jsonl", ".txt"))
    result = redouble("review", path, "--player", "lee", "-o", page, "-o", lines, "-o", text)
    assert (result.status, result.out) == (0, "")
    first, *boards = map(json.loads, lines.read_text().splitlines())
    summary = first["summary"]
    assert (summary["player"], summary["mistakes"], len(boards)) == (NAME, 4, 4)
    costs = [e["cost"] for b in boards for e in b["judgements"] if e["verdict"] == "mistake"]
    assert [each["cost"] for each in summary["worst"]] == sorted(costs, reverse=True)[:3]
    assert summary["worst"][0]["board"] == 1 + costs.index(max(costs))

    top, others = text.read_text().split("Other mistakes")
    assert (top.count("East plays HK after HA H3 H2"), others.count("East plays HK")) == (3, 1)
    html = page.read_text(encoding="utf-8")
    assert "Ann &lt;b&gt;Lee&lt;/b&gt; SK" in html
    assert "<b>Lee" not in html
    assert html.count('<div class="choice mistake">') == 4

    alone = review_player(replace(BOARD, vulnerability="none"), "E", threads=1).mistakes[0]
    assert (round(alone.cost, 2), alone.why) == (costs[0], boards[0]["judgements"][-1]["why"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--player", "carl"], f"one of {NAME} and Bob"),
        (["--scoring", "matchpoints"], "add --player"),
        (["--player", "E", "--scoring", "total"], "invalid choice"),
        (["--player", "E", "--room", "open"], "the boards name no rooms"),
    ],
)
def test_bad_options_are_explained(redouble, path, arguments, message):
    result = redouble("review", path, *arguments, "-o", path.with_suffix(".html"))
    assert result.status == 2
    assert message in result.err
    assert not path.with_suffix(".html").exists()


def test_the_function_takes_boards_and_not_a_file(path):
    with pytest.raises(TypeError, match="read_boards"):
        review_player(str(path), "E")
