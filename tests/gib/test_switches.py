"""The switches of `redouble gib` that set how it bids, plays and reports."""

import re
import threading

import pytest

from redouble import Hand, Seat, Vulnerability
from redouble.bridge.auctions import parse_calls
from redouble.bridge.scoring import Scoring
from redouble.gib import robots
from redouble.gib.console import CommandInput
from redouble.robot.bidding.simulation.alternatives import chance_of_going_on
from redouble.robot.bidding.simulation.borel import Judge, Verdict
from redouble.robot.play.robots import Robot
from redouble.services.bid import load_systems
from tests.support.common import ROOT
from tests.support.gib_dialogue import (
    CLOSE_CALL,
    ENDING,
    GRAND,
    NORTH,
    OWN,
    RECORD,
    SOUTH,
    WEST,
    said,
)
from tests.support.small_system import RULES, WEAK_NOTRUMP, saved


@pytest.fixture
def asked(monkeypatch):
    """The settings and the view of each card that the robot decides."""
    questions, decide = [], Robot.decide

    def spy(robot, view):
        questions.append((robot.settings, view))
        return decide(robot, view)

    monkeypatch.setattr(Robot, "decide", spy)
    return questions


@pytest.mark.parametrize(
    ("switches", "expected"),
    [
        ("", {"scoring": Scoring.IMPS, "declaring_samples": 50, "defending_samples": 50}),
        ("-I", {"scoring": Scoring.IMPS, "signal_weight": 1.2, "bidding_trust": 0.5, "seed": 0}),
        ("-J", {"scoring": Scoring.MATCHPOINTS}),
        ("-m 7 9", {"declaring_samples": 7, "defending_samples": 9}),
        ("-K 60 30", {"scoring": Scoring.TOTAL, "part_scores": (60, 30)}),
        ("-LT 50", {"scoring": Scoring.PAR, "seconds": 50}),
        ("-LU", {"declaring_samples": 250, "defending_samples": 250, "bidding_trust": 1}),
        ("-golr 3 0.1 2 7", {"signal_weight": 3, "bidding_trust": 0.1, "breadth": 2, "seed": 7}),
    ],
)  # fmt: skip
def test_switches_set_how_the_robot_plays(gib, asked, switches, expected):
    assert said(gib(f"-qHW {switches}", ENDING + "s3"))[0].startswith("I play S")
    ((settings, _),) = asked
    assert {name: getattr(settings, name) for name in expected} == expected


def test_without_a_fixed_sample_an_early_card_has_a_limit_of_time(gib, monkeypatch):
    assert sum(robots._MOST_SECONDS.values()) < 60
    monkeypatch.setitem(robots._MOST_SECONDS, 13, 1e-9)
    assert "on 1 layout\n" in gib("-qsHW", RECORD + GRAND).out
    assert "on 2 layouts\n" in gib("-qsHWm 2 2", RECORD + GRAND).out


def test_the_summary_and_the_trace_may_go_to_a_file(gib, tmp_path):
    position = ENDING + "s3"
    plain, summary, trace = (gib(f"-qHWj{more} -m 3 3", position).out for more in ("", "s", "t"))
    assert "Tricks" not in plain
    assert re.search(
        r"on 3 layouts\n  Cards +IMPs +Tricks +Success\n(  S\w+ .* %\n){2,3}I play", summary
    )
    layouts = re.findall(r" %  N:(\S+) \S+ \S+ (\S+)  SQ=\d S9=\d S4=\d\n", trace)
    assert layouts == [(NORTH, WEST)] * 3
    assert gib("-qHWjf notes -m 3 3", position).out == plain
    assert (tmp_path / "notes").read_text() in trace
    assert "SQ=" in (tmp_path / "notes").read_text()


def test_h_shows_what_each_player_sees_and_c_colours_it(gib):
    out = gib("-qHZh", ENDING, "s3").out
    assert " ".join(out.split()).endswith(
        "S K 10 2 H --- D --- C --- S Q 9 4 H --- D --- C --- West to play to S3; "
        "7N not vul (10 tricks taken) Enter play (and meaning) for W:"
    )
    assert "S  A J 3" in out
    coloured = gib("-qHZhC", ENDING, "s3").out
    assert re.findall(r"\x1b\[31m *(\w).*\x1b\[0m", coloured) == ["H", "D"] * 4
    assert re.sub(r"\x1b\[\d+m", "", coloured) == out


def test_h_shows_a_turn_again_only_if_another_was_shown_or_a_hand_was_entered(gib):
    def shown(typed):
        return re.findall(r"(\w+) to bid", gib("-qZzh", "s -", f"{typed}|q").out)

    assert shown("?|p !") == ["South"]
    assert shown("p|!") == ["South", "West", "South"]
    assert shown("p|! 1s") == ["South", "West", "West"]
    assert shown(f"=|{SOUTH}") == ["South", "South"]


def test_the_hand_that_was_entered_first_objects_first(gib):
    result = gib("-q", f"{OWN}{GRAND}hj {NORTH} h2 c5 ha d2", "da d9 d2|hk|q")
    assert "East cannot play HK: it is South's card" in result.err


@pytest.mark.slow
def test_r_has_the_reply_ready_before_the_card_is_entered(gib, asked, monkeypatch):
    expected = said(gib("-qHm 2 2", ENDING + "s3", "sq"))
    decide, line, is_ready = Robot.decide, CommandInput.line, threading.Event()

    def slow_line(source):
        assert source.name == "deal" or is_ready.wait(60)
        return line(source)

    def noted(robot, view):
        decision = decide(robot, view)
        if str(view.played[-1]) == "SQ":
            is_ready.set()
        return decision

    monkeypatch.setattr(CommandInput, "line", slow_line)
    monkeypatch.setattr(Robot, "decide", noted)
    asked.clear()
    assert said(gib("-qHRm 2 2", ENDING + "s3", "sq")) == expected == ["I play SK"]
    assert [str(view.played[41]) for _, view in asked][:3] == ["S4", "S9", "SQ"]
    assert sum(len(view.played) == 42 for _, view in asked) == 3


def test_switches_set_how_calls_are_simulated(gib, monkeypatch):
    def simulation(switches):
        out = gib(f"-qs {switches}", CLOSE_CALL).out
        found = re.search(r"on up to (\d+) deals:\nCall +(\w+).*\n((?:.*\n)*)I bid", out)
        return found and (int(found[1]), found[2], found[3].count("\n"))

    monkeypatch.setattr(robots, "_HASTY_SAMPLES", 2)
    monkeypatch.setattr(robots, "_PROBLEM_SAMPLES", 7)
    assert simulation("-P") == (2, "IMPs", 3)
    assert simulation("-PJ") == (2, "Matchpoint", 3)
    assert simulation("-PK 0 0") == (2, "Points", 3)
    assert simulation("-z") is simulation("-p 0") is None
    deals, _, candidates = simulation("-A")
    assert (deals, candidates > 3) == (7, True)


@pytest.mark.parametrize(("part_scores", "call"), [("0 0", "4S"), ("60 0", "P"), ("0 60", "4S")])
def test_the_robot_stops_low_when_its_part_score_makes_that_game(gib, part_scores, call):
    out = gib(f"-qK {part_scores}", "AQ875.K4.KQJ.A52\ns\n-\n1s p 2s p\n").out
    # With a flat hand, 3NT is as good a game.
    assert f"I bid {call}\n" in re.sub("3NT?", "4S", out)


def test_with_a_part_score_a_convention_is_weighed_against_stopping_low(gib):
    out = gib("-qsK 70 0", "KJ32.Q95.AQ72.T9\nn\n-\n1s p\n").out
    assert {"2NT", "2S", "P"} <= set(re.findall(r"^(\w+) +(?:book|[-+]?\d)", out, re.MULTILINE))


def test_part_scores_reach_every_call(gib, monkeypatch):
    def judged(switches):
        asked = []

        def verdict(judge, state, hand, rivals, *, drops):
            asked.append((judge.part_scores, rivals))
            return Verdict(state.choose(hand), state.choose(hand))

        monkeypatch.setattr(Judge, "verdict", verdict)
        gib(f"-q {switches}", CLOSE_CALL)
        return asked

    monkeypatch.setattr(robots, "chance_of_going_on", lambda *_: 0.9)
    # The judge finds its own rivals, which may be to stop low.
    assert judged("-K 60 30") == [((60, 30), None)]
    assert judged("-K 0 0") == judged("-Kp 60 30 0.5") == judged("-Kz 60 30") == []


def test_the_chance_that_the_auction_goes_on_is_the_books(tmp_path):
    rules = str(saved(tmp_path, RULES))
    state = load_systems(rules, rules).state(Seat.SOUTH, Vulnerability.NONE)
    hand = Hand.parse("AKQ2.KJ3.Q84.J76").bits
    forcing, usual, final = (
        chance_of_going_on(state, hand, c, 0) for c in parse_calls("2C 1NT 7NT")
    )
    assert 1 == forcing > usual > final == 0


def test_m_psyches_in_a_short_suit_on_some_seeds(gib):
    def calls(switches):
        file = "2.J9543.8765.432 s -"
        return {said(gib(f"-qG small small {switches} -r {seed}", file))[0] for seed in range(8)}

    assert (calls("-M"), calls("")) == ({"I bid P", "I bid 1S"}, {"I bid P"})


def test_each_side_has_its_rules_and_y_describes_their_calls(gib, tmp_path):
    saved(tmp_path, WEAK_NOTRUMP, "sys.ns")
    saved(tmp_path, RULES, "sys.ew")
    saved(tmp_path, "# French\n1N = Régulier\n1N P 2C = Demande\n", "words")
    assert said(gib("-qFE", "AKQ2.J93.T84.Q76 e -")) == ["I bid 1C"]
    out = gib("-qFY words", "AKQ2.J93.T84.Q76 e - p").out
    assert "I bid 1N\nThat bid shows: Régulier\n" in out
    assert re.search(r"Régulier\n.*\n.*Demande", gib("-bFY words", "1N P 2C ?").out)


def test_a_lists_the_rules_and_details_one(gib):
    file = "AKQ52.KJ3.Q84.J7 e - p"
    out = gib("-qG small small -a 1 7", file).out
    assert re.findall(r"fits +(\w+) +small:(\d+)", out) == [("1NT", "6"), ("1S", "7"), ("1C", "9")]
    assert "condition: hcp >= 12 and S >= 5\n      outcome: 1NT at small:6 outranks it" in out
    assert re.search(r"East +P +0-11.*\nRules for South", gib("-qtG small small", file).out)
    assert "Rules" not in gib("-qG small small -a 2 7", file).out
    assert "condition: hcp >= 8 and (S" in gib("-bG small small -a 2 15", "1N P 2C ?").out


def test_switches_for_gibs_own_files_are_not_needed(gib):
    result = gib("-QVD 1")
    assert (result.status, re.findall(r"-(\w) is not needed", result.out)) == (0, ["D", "Q", "V"])
    # Callers take the answer from the line after the banner.
    result = gib("-dD 0", "n A... e 2... s 3... w 4... n n")
    assert (result.out, "-D is not needed" in result.err) == ("1\n", True)


def test_every_switch_has_a_row_in_the_manual_and_a_line_in_the_help(redouble):
    rows = re.findall(r"^\| (`-.*?) \|", (ROOT / "docs/reference/gib.md").read_text(), re.MULTILINE)
    letters = set("ACDEFGHIJKLMNPQRSTUVWXYZabcdfghijlmopqrstuvwxz")
    assert set(re.findall(r"`-(\w)", " ".join(rows))) == letters
    assert set(re.findall(r"\s-(\w)\b", redouble("gib", "--help").out)) == letters
