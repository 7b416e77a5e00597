"""A line's steps and reasons, on problems whose lines are known."""

import re

import pytest

from redouble.bridge.cards import parse_cards
from redouble.robot.play.robots import Robot
from redouble.robot.play.settings import PlaySettings
from redouble.robot.single_dummy.plans import plan
from tests.support.plain_declarer import endings, view_of
from tests.support.textbook_problems import PROBLEMS

EVEN = PlaySettings(reads_cards=False, declaring_samples=20)
NAMED = {problem.name: problem for problem in PROBLEMS}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "steps", "reason"),
    [
        (
            "break-before-finesse",
            "Cash the ♥Q, ♥K and ♥A. If the hearts break, take your winners. If the hearts do not "
            "break, cross to the ♣J, then lead a spade from hand and finesse the queen. "
            "Then take your winners.",
            "It makes when East has the ♠K, or when hearts break 3-3.",
        ),
        (
            "ruff-before-drawing-trumps",
            "Cash the ♥K and ♥A. Ruff a heart in dummy.",
            "It plays for six spades, two hearts, four diamonds and one ruff.",
        ),
        (
            "hold-up-with-two-stoppers",
            "Duck: play the ♥2 from hand. Play diamonds to drive out the ♦A. "
            "Play clubs to drive out the ♣A.",
            "hearts break",
        ),
        ("duck-with-no-side-entry", "Duck, playing the ♣2.", "It fails only when clubs break 5-0."),
        ("run-the-nine", "Lead the ♠9 from dummy and let it run.", "when South has the ♠K."),
        ("keep-the-danger-hand-out", "Finesse the ♣9.", "No lie of the cards can beat it."),
    ],
)
def test_a_textbook_line_is_told_as_the_textbook_would(name, steps, reason):
    found = plan(Robot(EVEN).beliefs(NAMED[name].view), EVEN)
    assert " ".join(found.steps).startswith(steps)
    assert reason in found.why


@pytest.mark.slow
def test_steps_are_sentences_that_name_only_cards_still_in_play():
    named = 0
    for board in (*endings(7, 15), *endings(3, 15)):
        view = view_of(board)
        steps = plan(Robot(EVEN).beliefs(view), EVEN).steps
        assert 1 <= len(steps) <= 10
        assert all(re.fullmatch(r"[A-Z][^.]+\.", step) for step in steps)
        gone = set(view.played) - set(view.trick)
        cards = parse_cards(re.findall(r"[♠♥♦♣](?:10|\w)", " ".join(steps)))
        assert not gone.intersection(cards)
        named += len(cards)
    assert named > 30
