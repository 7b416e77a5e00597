"""`redouble plan` and `plan`: where the line starts, and how it is told."""

import json
from dataclasses import replace
from math import comb

import pytest

from redouble import Board, Card, Deal, InputError, plan, read_boards, write_boards
from redouble.robot.play.results import DeclarerPlan, Target
from redouble.robot.single_dummy import plans
from tests.support.common import ROOT
from tests.support.textbook_problems import PROBLEMS

RECORD = next(read_boards(ROOT / "examples" / "played.pbn"))
FINESSE = next(read_boards(ROOT / "examples" / "finesse.pbn"))
SAMPLED = DeclarerPlan(
    Card.parse("SJ"),
    9,
    0.9996,
    (0.9981, 0.99999),
    samples=100,
    fresh_samples=2500,
    layouts=(Target("23S + C9", "South has 2-3 spades and the ♣9"),),
    exhaustive=False,
    coverage=0.8,
    ceiling=1.0,
    steps=("Win in dummy with the ♠J.", "Then take your winners."),
    why="It plays for nine spades.",
)


@pytest.fixture
def planned(redouble, tmp_path):
    def run(boards, *options):
        write_boards(boards, tmp_path / "in.pbn")
        return redouble("plan", tmp_path / "in.pbn", "--threads", 1, *options)

    return run


@pytest.fixture
def planner_finds(monkeypatch):
    """Stands in for the planner, and gives the views that it is asked about."""

    def install(found):
        views = []
        monkeypatch.setattr(
            plans, "plan", lambda beliefs, *_, **__: views.append(beliefs.view) or found
        )
        return views

    return install


@pytest.mark.slow
def test_a_finesse_is_counted_exactly(planned):
    found = json.loads(planned([FINESSE], "--a-priori", "--samples", 10, "--json").out)
    # West has 12 of the 25 unseen cards. A count of the hand also drops a bare king.
    assert 12 / 25 + comb(18, 12) / comb(25, 13) <= found["chance"] < 0.5
    assert found["interval"] == [found["chance"]] * 2
    assert (found["card"][0], found["tricks"], found["exact"]) == ("S", 12, True)
    assert found["layouts"][0]["words"].endswith("the ♥K")
    assert found["layouts"][0]["notation"].endswith("+ HK")


@pytest.mark.slow
def test_hidden_cards_change_no_line(planned):
    deal = Deal.parse("S:AKQ.432.AKQJ.432 J5.J876.76.98765 432.AQ5.5432.AKQ -")
    boards = [FINESSE, replace(FINESSE, deal=deal)]
    one, two = map(json.loads, planned(boards, "--samples", 10, "--json").out.splitlines())
    assert one.pop("deal") != two.pop("deal")
    assert one == two
    assert one["interval"][0] < one["chance"] < one["interval"][1]
    first, second = (plan(board, samples=10, threads=2) for board in boards)
    assert first == replace(second, board=FINESSE)
    assert (str(first.card), first.chance) == (one["card"], one["chance"])


def test_a_contract_that_cannot_be_made_has_no_line():
    deal = "S:AKQ.432.AKQJ.432 JT98.AKQ.T98.JT9 432.765.5432.AKQ -"
    line = plan(Board(deal, contract="7NT", declarer="S"), lead="SJ", samples=2)
    assert (line.chance, line.reason) == (None, "the planner found no line that makes the contract")


def test_a_sampled_line_in_text_and_json(planned, planner_finds):
    planner_finds(SAMPLED)
    plain = planned([RECORD]).out.splitlines()
    assert plain[2:] == [
        "3NT by East. South leads SK.",
        "",
        " 1. Win in dummy with the ♠J.",
        " 2. Then take your winners.",
        "",
        "It plays for nine spades.",
        "Chance: at least 99.9 %. Double dummy: 100.0 %.",
        "That is against any defence on 2,500 fresh layouts; 95 % interval 99.8 % to 99.9 %.",
    ]
    assert planned([RECORD], "--layouts").out.splitlines() == [
        *plain,
        "",
        "It works on these layouts, by South's hand as dealt:",
        "  23S + C9",
        "    South has 2-3 spades and the ♣9",
        "These make up 80.0 % of the chance.",
    ]
    found = json.loads(planned([RECORD], "--json").out)
    assert (found["card"], found["tricks"], found["exact"]) == ("SJ", 9, False)
    assert (found["chance"], found["interval"]) == (0.9996, [0.9981, 0.99999])
    assert found["layouts"] == [SAMPLED.layouts[0]._asdict()]
    assert (found["ceiling"], found["steps"]) == (1, list(SAMPLED.steps))


def test_a_closed_gap_is_not_told_as_at_least(planned, planner_finds):
    planner_finds(SAMPLED._replace(exhaustive=True))
    assert "\nChance: 99.9 %." in planned([RECORD]).out


@pytest.mark.slow
def test_two_lines_are_compared_from_any_card(planned):
    problem = next(each for each in PROBLEMS if each.name == "eight-ever")
    board = Board(problem.deal, contract=problem.contract, declarer=problem.declarer)
    options = "--after", problem.played, "--line", "DK", "--line", "♦J", "--a-priori"
    found = json.loads(planned([board], *options, "--samples", 10, "--json").out)
    finesse, drop = found["alternatives"]
    assert (finesse["start"], drop["start"], found["card"]) == (["DJ"], ["DK"], "DJ")
    assert finesse["chance"] == pytest.approx(float(problem.chance))
    assert (drop["loss"], drop["margin"]) == (finesse["chance"] - drop["chance"], 0)
    assert drop["loss"] > 0.1
    text = planned([board], *options, "--samples", 10).out
    assert f"DK      {100 * drop['chance']:.1f} %  {100 * drop['loss']:.1f}\n" in text
    assert "The best line from DK:\n 1. Play the ♦K." in text
    line = plan(board, after=problem.played, candidates=True, a_priori=True, samples=10)
    assert [each.chance for each in line.alternatives] == [finesse["chance"], drop["chance"]]


def test_a_line_that_gives_up_the_lead_is_not_taken_for_a_claim():
    deal = "S:AKQJ.A32.AK5432. T98.JT9.QJT.AQJT 432.KQ4.76.K5432 -"
    board = Board(deal, contract="3NT", declarer="S")
    line = plan(board, after="ST S2 S5 SA", lines=["CK"], samples=3, threads=1)
    # There are nine top tricks, but the defenders cash five clubs unless they break 4-4 or block.
    assert (line.ceiling, line.chance < 0.5) == (1, True)


def test_at_matchpoints_the_tricks_that_are_sure_are_named():
    deal = "S:AKQ.432.AKQJ.432 JT98.JT9.T98.JT9 432.AKQ.5432.AKQ -"
    line = plan(
        Board(deal, contract="3NT", declarer="S"), lead="SJ", scoring="matchpoints", samples=2
    )
    assert (line.mean_tricks, line.ceiling_tricks) == (13, 13)
    assert line.why.endswith("It takes thirteen tricks on every layout tried.")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--line", "SQ"], "SQ is a defender's"),
        (["--keep", "4", "--line", "SJ"], "SJ has been played"),
        (["--line", "SA SA"], "a line plays SA twice"),
        (["--line", ""], "a line needs at least one card"),
        (["--line", "SA"] * 13, "at most 12 lines"),
        (["--after", "SK SA"], "West is to play, but SA is East's card"),
        (["--after", "SK", "--lead", "SK"], "drop --lead"),
        (["--after", "SK", "--keep", "1"], "drop --keep"),
    ],
)
def test_cards_that_cannot_start_a_line(planned, options, cause):
    result = planned([RECORD], *options)
    assert result.status == 2
    assert cause in result.err


@pytest.mark.parametrize(
    ("changes", "options", "start", "sources"),
    [
        ({}, [], "SK", ["record"]),
        ({}, ["--keep", "3"], "SK SJ S3", ["record"] * 3),
        ({}, ["--keep", "2"], "SK SJ", ["record", "record", "robot"]),
        ({}, ["--lead", "♥8"], "H8", ["human"]),
        ({}, ["--after", "SK SJ"], "SK SJ", ["human", "human", "robot"]),
        ({}, ["--keep", "none"], "", ["robot"]),
        ({"play": ()}, [], "", ["robot"]),
        ({"result": None}, [], " ".join(map(str, RECORD.play)), ["record"] * 20),
    ],
)
def test_where_the_line_starts(planned, planner_finds, changes, options, start, sources):
    views = planner_finds(SAMPLED)
    found = json.loads(
        planned([replace(RECORD, **changes)], *options, "--samples", 2, "--json").out
    )
    assert found["sources"] == sources
    assert " ".join(found["played"]).startswith(start)
    (view,) = views
    assert [str(card) for card in view.played] == found["played"]
    assert (view.seat, view.turn.side) == (RECORD.declarer, RECORD.declarer.side)


def test_no_line_is_told_with_the_card_of_monte_carlo_play(planned, planner_finds):
    planner_finds(None)
    assert planned([RECORD]).out.splitlines()[-1] == (
        "No plan: the planner found no line that makes the contract. "
        "Monte Carlo play chooses SJ from dummy."
    )
    line = plan(RECORD)
    assert (str(line.card), line.chance, line.interval, line.exact) == ("SJ", None, None, False)


def test_boards_with_nothing_to_plan(planned):
    boards = [
        Board(RECORD.deal, auction="P P P P"),
        Board(RECORD.deal, contract="7NT", declarer="E", play=RECORD.play),
        Board(RECORD.deal),
    ]
    result = planned(boards, "--no-bid")
    assert result.status == 0
    assert [line for line in result.out.splitlines() if line.startswith("No plan")] == [
        "No plan: it is passed out.",
        "No plan: the contract is already beaten.",
        "No plan: it has no contract.",
    ]


def test_a_lead_that_cannot_be_made(planned):
    result = planned([RECORD], "--lead", "SA")
    assert result.status == 2
    assert "board 1: trick 1: South is to play, but SA is East's card" in result.err
    assert "drop --keep" in planned([RECORD], "--lead", "SK", "--keep", "all").err
    with pytest.raises(InputError, match="not both"):
        plan(RECORD, lead="SK", keep=1)
