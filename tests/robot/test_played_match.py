"""`redouble match --play`: boards whose play decides the score."""

import json

import pytest

from redouble import Board, read_boards
from redouble.parallel import processes
from redouble.robot import match as matches
from redouble.robot.bidding.bidders import ExplainedCall
from redouble.robot.match import MatchScore, PlayedMatch
from redouble.robot.play.results import CardDecision

QUICK = "--play --simulate none --plan none --seed 1"


class Opener:
    """Bids 7NT as dealer, and always plays its first legal card, or its last."""

    system = None

    def __init__(self, place):
        self._place = place

    def call(self, view, their_system):
        return ExplainedCall("P" if view.calls else "7NT")

    def chooser(self, seat, their_system):
        return lambda view: CardDecision(view.legal_cards()[self._place])


@pytest.mark.parametrize(("dealer", "sign"), [("N", 1), ("E", -1)])
def test_the_better_declarer_wins(dealer, sign):
    # Cashed from the top, the spades run. Played from the bottom, the two loses to a defender.
    hands = "AKQJT987652.A.A. 43.KQJT98.KQJT9. .765.8765.765432 .432.432.AKQJT98"
    board = Board(f"{dealer}:{hands}", dealer=dealer, vulnerability="none")
    swing = PlayedMatch(Opener(0), Opener(-1)).swing(board)
    standing = MatchScore()
    standing.add(swing)
    good, bad = [room.result for room in swing.rooms][::sign]
    assert (good, swing.parting) == ((13, sign * 1520), None)
    assert sign * bad.score == -50 * (13 - bad.tricks) < 0
    assert swing.imps >= 17
    assert (standing.declared, standing.made) == ([1, 1], [1, 0])


def test_each_team_has_its_own_settings(redouble, monkeypatch):
    asked = []

    class Spy:
        def __init__(self, settings, table):
            self._settings = settings

        def decide(self, view):
            each = self._settings
            asked.append((view.seat.side, each.plans, each.defending_samples, each.seconds))
            return CardDecision(view.legal_cards()[0])

    monkeypatch.setattr(matches, "Robot", Spy)
    arguments = "-n 1 --seed 1 --play --plan first --card-samples 3/1,000 --time 2/0.5 --threads 1"
    out = redouble("match", *arguments.split()).out
    assert set(asked[:52]) == {(0, True, 3, 2), (1, False, 1000, 0.5)}
    assert set(asked[52:]) == {(1, True, 3, 2), (0, False, 1000, 0.5)}
    assert out.startswith(
        "First:  standard, by the book, with the planner, 3 samples a card, 2 s a deal\n"
        "Second: standard, by the book, without the planner, 1,000 samples a card, 0.5 s a deal\n"
    )


@pytest.mark.slow
def test_the_play_is_saved_and_is_the_same_on_any_number_of_workers(
    redouble, tmp_path, monkeypatch
):
    monkeypatch.setattr(processes, "_SECONDS_ALONE", 0)
    runs = []
    for threads in (1, 2):
        path = tmp_path / f"{threads}.pbn"
        arguments = f"-n 2 {QUICK} --card-samples 1/2 --json --threads {threads}"
        out = redouble("match", *arguments.split(), "-o", path).out
        runs.append((json.loads(out), list(read_boards(path))))
    assert runs[0] == runs[1]
    report, boards = runs[0]
    assert [len(board.play) for board in boards] == [52] * 4
    assert all(b.result == b.position().tricks_won(b.declarer) for b in boards)
    made = sum(board.result >= 6 + board.contract.level for board in boards)
    assert report["first"]["made"] + report["second"]["made"] == made


def test_a_bad_board_keeps_those_played(redouble, tmp_path):
    solid = "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"
    (source := tmp_path / "set.pbn").write_text(
        f'[Deal "{solid}"]\n\n[Deal "N:A... K... Q... J..."]'
    )
    arguments = f"{QUICK} --samples 1 --threads 1".split()
    status, out, err = redouble("match", source, *arguments, "-o", tmp_path / "out.pbn")
    assert (status, "1 board, seed 1" in out) == (2, True)
    assert err.endswith("error: board 2 is an ending, which cannot be bid\n")
    assert len(list(read_boards(tmp_path / "out.pbn"))) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--plan first", "add --play"),
        ("--play --card-samples 1/2/3", "as A/B"),
        ("--play --card-samples 5/0", "at least 1"),
        ("--play --time 0", "not a number of seconds"),
    ],
)
def test_bad_input(redouble, arguments, message):
    status, out, err = redouble("match", *arguments.split())
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("options", [QUICK, "--simulate none"])
def test_the_boards_to_play_are_not_written_over(redouble, tmp_path, options):
    path, text = tmp_path / "set.line", "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. -"
    path.write_text(text)
    result = redouble("match", path, *options.split(), "-o", tmp_path / "." / "set.line")
    assert (result.status, path.read_text()) == (2, text)
    assert "never written over" in result.err
