"""Matches: boards scored by hand, the blame, the workers and the command."""

import json
import os
import re
import signal
import subprocess
import time

import pytest

from redouble import Board, TrickTable, read_boards
from redouble.bridge.auctions import Outcome
from redouble.bridge.errors import CancelledError, InputError, RedoubleError
from redouble.bridge.scoring import Scoring
from redouble.parallel import processes
from redouble.parallel.executor import INLINE, Executor
from redouble.robot.bidding.bidders import ExplainedCall, RuleBidder
from redouble.robot.bidding.simulation.borel import Judge
from redouble.robot.bidding.simulation.outcomes import ContractResult
from redouble.robot.bidding.system import load_system
from redouble.robot.match import Match, MatchScore, Room, Swing
from redouble.robot.play.results import CardDecision
from redouble.robot.play.robots import Robot
from redouble.services.bid import load_systems
from redouble.services.match import Entrant, MatchSettings, match
from tests.support.common import COMMAND

RULES = """system 1
opening
  {} "Long spades" S >= {}
  P "Nothing"
after 1S
  2S "A raise" S >= 3 and hcp >= 9
general after ...
  P "Nothing more"
"""
# Whoever holds all the spades takes every trick in them.
SOLID = "AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"
FLAT = "N:AKQJ.AKQ.AKQ.AKQ T98.JT98.JT9.JT9 765.765.8765.876 432.432.432.5432"
BOARDS = [
    # 4S+3 against 1S+6: 510 - 260 is 6 IMPs.
    Board(f"N:{SOLID}", number=1),
    Board(FLAT, number=2),
    # Vulnerable: 710 - 260 is 10 IMPs.
    Board(f"E:{SOLID}", number=3),
    # The stored tricks are believed: -200 - 110 is -7 IMPs.
    Board(f"S:{SOLID}", number=4, tricks=TrickTable((8,) * 20)),
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bold.rules").write_text(RULES.format("4S", 6))
    (tmp_path / "shy.rules").write_text(RULES.format("1S", 6))
    lines = [f'[Board "{board.number}"]\n[Deal "{board.deal}"]\n\n' for board in BOARDS[:3]]
    (tmp_path / "set.pbn").write_text("".join(lines))


@pytest.fixture
def eager_workers(monkeypatch):
    monkeypatch.setattr(processes, "_SECONDS_ALONE", 0)


def bidder(name):
    return RuleBidder(load_system(f"{name}.rules"))


class Parrot:
    """Makes one call whenever it is asked, and keeps what it was shown."""

    system = None

    def __init__(self, call):
        self._call, self.views = call, []

    def call(self, view, their_system):
        self.views.append(view)
        return ExplainedCall(self._call)


def test_boards_scored_by_hand():
    swings = list(map(Match(bidder("bold"), bidder("shy")).swing, BOARDS))
    assert [swing.imps for swing in swings] == [6, 0, 10, -7]
    assert [swing.parting for swing in swings] == [0, None, 3, 3]
    assert [room.result for room in swings[1].rooms] == [None, None]
    score = MatchScore()
    for swing in swings:
        score.add(swing)
    assert (score.boards, score.won, score.lost, score.mean) == (4, 2, 1, 2.25)
    # The standard deviation is 7.411, and Student's t is 3.182.
    assert score.interval == pytest.approx((2.25 - 11.79, 2.25 + 11.79), abs=0.01)
    assert score.losses(0) == []
    (blame,) = score.losses(1)
    assert (blame.reason, blame.boards, blame.imps) == (
        ("shy.rules:3", "Long spades", False),
        3,
        -9,
    )


def test_any_bidder_may_play_and_sees_only_its_own_hand():
    passer, board = Parrot("P"), BOARDS[2]
    swing = Match(passer, bidder("bold")).swing(board)
    assert swing.imps == -12
    assert [view.seat.letter for view in passer.views] == list("SNSNWE")
    for view in passer.views:
        assert (view.hand, view.dummy) == (board.deal.hands[view.seat], 0)
        assert (view.dealer, view.vulnerability) == (board.dealer, board.vulnerability)


def test_an_illegal_call_ends_the_match():
    with pytest.raises(RedoubleError, match=r"board 1: .*South's 1C is insufficient"):
        Match(Parrot("1C"), Parrot("P")).swing(BOARDS[0])


def test_an_ending_cannot_be_bid():
    with pytest.raises(InputError, match="board 1 is an ending"):
        Match(Parrot("P"), Parrot("P")).swing(Board("N:A... K... Q... J..."))


def test_workers_keep_the_rules_as_they_were_read(eager_workers, tmp_path):
    bidders = Match(bidder("bold"), bidder("shy"))
    (tmp_path / "bold.rules").unlink()
    swings = Executor(2).map(bidders.swing, BOARDS, holds_gil=True)
    assert [swing.imps for swing in swings] == [6, 0, 10, -7]


def test_a_cancelled_match_gives_the_boards_so_far():
    def progress(state):
        if state.done == 3:
            raise CancelledError("enough")

    entrant = Entrant("rules", simulates=False, plans=False, card_samples=1)
    systems, settings = (
        load_systems("shy.rules", "bold.rules"),
        MatchSettings(entrants=(entrant, entrant), worst=1),
    )
    result = match(systems, settings, BOARDS, executor=INLINE, progress=progress)
    assert (result.score.boards, result.score.imps, str(result.stopped_by)) == (3, -16, "enough")
    assert [swing.board.number for swing in result.worst] == [3]
    assert match(systems, settings, BOARDS, executor=INLINE).stopped_by is None


def test_the_report(redouble):
    arguments = "set.pbn --first shy.rules --second bold.rules --seed 1 --worst 1"
    status, out, err = redouble("match", *arguments.split())
    assert (status, err) == (0, "")
    assert out.startswith(
        "First:  shy.rules, by the book\n"
        "Second: bold.rules, by the book\n"
        "3 boards, seed 1: the first won 0, lost 2 and tied 1\n"
        "-16 IMPs, or -5.33 ± 12.50 (95 %) a board\n\n"
        "The first bidder's rules that lost most:\n"
        "    IMPs  Boards  Rule         Meaning\n"
        "     -16       2  shy.rules:3  Long spades\n\n"
        "Board 3 "
    )
    assert out.endswith(
        "First as N-S: P P P [4S] P P P: 4S by East, 13 tricks, N-S -710\n"
        "First as E-W: P P P [1S] P P P: 1S by East, 13 tricks, N-S -260\n"
        "The first's 1S: Long spades (shy.rules:3)\n"
        "The second's 4S: Long spades (bold.rules:3)\n"
        "The first loses 10 IMPs.\n"
    )


@pytest.mark.parametrize(("rule", "numbers"), [("shy.rules:3", [3, 1]), ("shy.rules:4", [])])
def test_the_worst_boards_of_one_rule(redouble, rule, numbers):
    arguments = f"set.pbn --first shy.rules --second bold.rules --worst 5 --rule {rule} --json"
    report = json.loads(redouble("match", *arguments.split()).out)
    assert [board["board"] for board in report["worst"]] == numbers
    rule = {"rule": "shy.rules:3", "meaning": "Long spades", "simulated": False}
    assert report["first"]["losses"] == [{"boards": 2, "imps": -16, "gain": -16, **rule}]


@pytest.mark.parametrize(
    ("scoring", "gains", "lines"),
    [
        # The losses are of 250 and 450 points, and Student's t is 4.303.
        ("imps", [-10, -6], ["-16 IMPs, or -5.33 ± 12.50 (95 %) a board", "loses 10 IMPs."]),
        ("total", [-450, -250], ["-700 points, or -233.3 ± 560.1 (95 %)", "loses 450 points."]),
        (
            "matchpoints",
            [-1, -1],
            ["0.5 out of 3 at board-a-match, or 16.7 % ± 71.7", "Net wins", "loses the board."],
        ),
    ],
)
def test_each_form_of_scoring(redouble, scoring, gains, lines):
    arguments = f"match set.pbn --first shy.rules --second bold.rules --worst 5 --scoring {scoring}"
    text = redouble(*arguments.split(), "-o", "out.pbn").out
    assert [line for line in lines if line not in text] == []
    report = json.loads(redouble(*arguments.split(), "--json").out)
    assert (report["scoring"], report["imps"], report["gain"]) == (scoring, -16, sum(gains))
    assert report["mean"] == pytest.approx(sum(gains) / 3)
    assert [(each["board"], each["gain"]) for each in report["worst"]] == [
        *zip([3, 1], gains, strict=True)
    ]
    assert report["first"]["losses"][0]["gain"] == sum(gains)
    is_board_a_match = next(read_boards("out.pbn")).tags.get("Scoring") == "BAM"
    assert is_board_a_match == ("percent" in report) == (scoring == "matchpoints")


def test_ten_points_win_a_board_only_where_they_count():
    rooms = tuple(Room((), Outcome(), ContractResult(10, score)) for score in (430, 420))
    swing = Swing(BOARDS[1], rooms)
    assert [swing.gain(Scoring(name)) for name in ("imps", "matchpoints", "total")] == [0, 1, 10]


def test_the_robots_bid_and_play_for_the_scoring(redouble, monkeypatch):
    aims, verdict = set(), Judge.verdict

    def weigh(judge, *arguments):
        aims.add(("call", judge.scoring))
        return verdict(judge, *arguments)

    def decide(robot, view):
        aims.add(("card", robot.settings.scoring))
        return CardDecision(next(iter(view.legal_cards())))

    monkeypatch.setattr(Judge, "verdict", weigh)
    monkeypatch.setattr(Robot, "decide", decide)
    arguments = "set.pbn -n 1 --first shy.rules --second bold.rules --simulate both --samples 1"
    redouble("match", *arguments.split(), "--play", "--scoring", "matchpoints", "--threads", 1)
    assert aims == {("call", Scoring.MATCHPOINTS), ("card", Scoring.MATCHPOINTS)}


def test_a_match_is_not_scored_at_par():
    with pytest.raises(InputError, match="cannot be scored at par"):
        MatchSettings(entrants=(Entrant("standard", False, False, 1),) * 2, scoring=Scoring.PAR)


@pytest.mark.parametrize(("worst", "numbers"), [("--worst 1", [3]), ("", [1, 2, 3])])
def test_saving_boards(redouble, worst, numbers):
    redouble("match", *f"set.pbn --first shy.rules --second bold.rules -o out.pbn {worst}".split())
    saved = list(read_boards("out.pbn"))
    assert [board.number for board in saved] == sorted(numbers * 2)
    assert [(str(b.contract), b.result, b.tags["East"], b.notes[3]) for b in saved[-2:]] == [
        ("4S", 13, "bold.rules, by the book", "Long spades"),
        ("1S", 13, "shy.rules, by the book", "Long spades"),
    ]


def test_the_result_is_the_same_on_any_number_of_workers(redouble, eager_workers):
    arguments = "-n 40 --seed 2 --first shy.rules --second bold.rules --simulate both --samples 4"
    one, three = (
        redouble("match", *arguments.split(), "--worst", 9, "--json", "--threads", threads)
        for threads in (1, 3)
    )
    assert one == three
    assert json.loads(one.out)["lost"] > 0


def test_a_seed_gives_the_deals_of_redouble_deal(redouble):
    redouble("deal", "-e", "1", "-n", 30, "--seed", 4, "-o", "dealt.pbn")
    arguments = ["--first", "shy.rules", "--second", "bold.rules", "--seed", 4, "--worst", 9]
    assert redouble("match", "dealt.pbn", *arguments) == redouble("match", "-n", 30, *arguments)


def test_the_bundled_system_with_simulation_meets_its_book(redouble):
    report = json.loads(redouble("match", "-n", 1, "--seed", 1, "--samples", 2, "--json").out)
    assert (report["boards"], report["interval"]) == (1, None)
    assert (report["first"]["simulates"], report["second"]["simulates"]) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--first missing.rules", "cannot read missing.rules"),
        ("--second set.pbn", "set.pbn:1:1: error"),
        ("missing.pbn", "missing.pbn"),
        ("shy.rules", "has no deals"),
        ("-n 0", "must be at least 1"),
        ("--simulate all", "invalid choice"),
        ("--simulate none --samples 5", "--samples needs a bidder that simulates"),
        ("--worst 1 --rule 12", "--rule takes a file and a line"),
        ("--rule shy.rules:3", "add --worst N"),
        ("--skip-bad", "needs a file"),
        ("-o -", "-o needs a file"),
        ("-o out.xyz", "out.xyz"),
    ],
)
def test_bad_input(redouble, arguments, message):
    status, out, err = redouble("match", *arguments.split())
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.timeout(60)
def test_ctrl_c_reports_the_boards_so_far(tmp_path):
    arguments = "match -n 1e9 --first shy.rules --second bold.rules --threads 2 --json -o all.pbn"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *arguments.split()], start_new_session=True, **pipes) as run:
        try:
            while not any(path.stat().st_size for path in tmp_path.glob("*.part")):
                assert run.poll() is None
                time.sleep(0.05)
            # Long enough for the workers to start. A terminal signals them too.
            time.sleep(1)
            os.killpg(run.pid, signal.SIGINT)
            out, err = run.communicate()
        finally:
            run.kill()
    boards = json.loads(out)["boards"]
    assert run.returncode == 130
    assert err.decode().endswith(f"Interrupted after {boards:,} boards.\n")
    assert b"Traceback" not in err
    assert len(list(read_boards("all.pbn"))) == 2 * boards


@pytest.mark.slow
def test_a_rules_meaning_names_its_suits(redouble, tmp_path):
    rules = tmp_path / "wild.rules"
    rules.write_text('system 1\nextends standard\nopening\n  7M 999 "Long {M}: a slam" M >= 5\n')
    arguments = ("match", "--first", rules, "-n", 12, "--seed", 1, "--worst", 3)
    text, keys = redouble(*arguments).out, json.loads(redouble(*arguments, "--json").out)
    assert keys["first"]["losses"][0]["meaning"] == "Long hearts/spades: a slam"
    assert "Long hearts/spades: a slam" in text
    assert not re.search(r"\{\w+\}", text + json.dumps(keys))
